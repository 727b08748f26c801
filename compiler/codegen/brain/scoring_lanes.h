// Scores a block of targets at once, where an option's first binding is a query for cells of one type and all
// that follows is arithmetic. It finds the very leader that the plain loop would; if a lane faults, that loop
// runs instead.
#pragma once

#include <functional>

#include "compiler/codegen/body.h"
#include "compiler/codegen/brain/schedule.h"

namespace gai::codegen {

bool can_score_in_lanes(const lower::Plan& plan, const check::Option& option, const Schedule& schedule);

// What the plain loop shares with the lanes.
struct Contest {
  const check::Option& option;
  const Schedule& schedule;
  std::vector<Val> factors;  // the weight, then the considerations; set if no binding changes them
  std::function<Val(size_t index)> compute_factor;
  Val has_running;
  std::function<Value(size_t level)> running_binding;
  Val penalty;
  Val bar;
  const std::vector<Variable>& leader;  // its fresh score, then its bindings
  const Variable& running_fresh;
};

// Whether it got through, and so has set the contest's two results.
Val score_in_lanes(Body& body, const Contest& contest);

}  // namespace gai::codegen
