// Scores a block of targets at once, where one of an option's bindings is a query for cells of one type and
// all that follows is arithmetic. It finds the very leader that the plain loop would; if a lane faults, that
// loop runs instead.
#pragma once

#include <functional>
#include <optional>

#include "compiler/codegen/body.h"
#include "compiler/codegen/brain/schedule.h"

namespace gai::codegen {

// The binding from which on lanes can score, if there is one.
std::optional<size_t> level_of_lanes(const lower::Plan& plan, const check::Option& option,
                                     const Schedule& schedule);

// What the plain loop shares with the lanes.
struct Contest {
  const check::Option& option;
  const Schedule& schedule;
  const std::vector<Value>& outer;  // the bindings before the query
  std::vector<Val> factors;  // the weight, then the considerations; set if only those bindings change them
  std::function<Val(size_t index)> compute_factor;
  Val has_running;
  std::function<Value(size_t level)> running_binding;
  Val penalty;
  Val bar;                              // its address
  const std::vector<Variable>& leader;  // its fresh score, then its bindings
  const Variable& running_fresh;
};

// Whether it got through, and so has brought the contest's bar and its two results up to date.
Val score_in_lanes(Body& body, const Contest& contest);

}  // namespace gai::codegen
