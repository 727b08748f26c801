// Decides the form of the code that runs a cell type's `update` blocks and results.
#pragma once

#include "compiler/lower/lower.h"

namespace gai::lower {

// Of a function that is written out where it is called.
inline constexpr uint32_t kLargestExpansion = 2'000;

// The plan's memos are settled by now; its cell types are not.
Kernel plan_kernel(const Plan& plan, check::ClassId type);
void plan_lanes(const Plan& plan, check::ClassId type, Kernel& kernel);

}  // namespace gai::lower
