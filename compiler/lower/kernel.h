// Plans a cell type's kernel, the function that runs its `update` blocks and results: which writes it keeps
// in registers, and whether it needs the effect log.
#pragma once

#include "compiler/lower/lower.h"

namespace gai::lower {

// The largest function that is inlined into a kernel, as `Traits::own_size`.
inline constexpr uint32_t kLargestExpansion = 2'000;
// The most nodes that a kernel in lanes may have, with all that is inlined into it.
inline constexpr uint32_t kLargestLanes = 8'000;

// The plan's memos are settled by now; its cell types are not.
Kernel plan_kernel(const Plan& plan, check::ClassId type);

}  // namespace gai::lower
