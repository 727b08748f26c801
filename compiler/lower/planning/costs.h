// Compile-time bounds on an action's `cost`. The planner's estimates count on the least that a step can cost.
#pragma once

#include <optional>

#include "compiler/check/program.h"

namespace gai::lower {

std::optional<float> constant_cost(const check::Program& program, const check::Expr& cost);
// No valid cost that the expression gives is smaller.
float least_cost(const check::Program& program, const check::Expr& cost);

}  // namespace gai::lower
