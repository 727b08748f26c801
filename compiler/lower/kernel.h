// Decides the form of the code that runs a cell type's `update` blocks and results.
#pragma once

#include "compiler/lower/lower.h"

namespace gai::lower {

// The plan's memos are settled by now; its cell types are not.
Kernel plan_kernel(const Plan& plan, check::ClassId type);

}  // namespace gai::lower
