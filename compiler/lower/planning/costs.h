// What is known of a cost before the script runs.
#pragma once

#include <optional>

#include "compiler/check/program.h"

namespace gai::lower {

std::optional<float> constant_cost(const check::Program& program, const check::Expr& cost);
// No valid cost that the expression gives is smaller.
float least_cost(const check::Program& program, const check::Expr& cost);

}  // namespace gai::lower
