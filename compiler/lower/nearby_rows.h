// Code that asks for a cell's neighbours can run on copies of rows that are near each other in space
// (runtime/world/nearby_rows.h). This finds which kernels gain by that, and which vars have to be copied.
#pragma once

#include "compiler/lower/code.h"

namespace gai::lower {

// A cell's effects must all be in one thread's log, and its brain would run in another task.
inline bool can_run_on_nearby_rows(const CellType& type) {
  return !type.kernel.has_effects || !type.mind_column;
}

// Sets `row_order` and `nearby_vars`. It takes the functions as the last pass has left them.
void plan_nearby_rows(const Plan& plan, const ir::Module& module, const CellType& type, CellCode& code);

}  // namespace gai::lower
