// A look ahead at the steps that an action starts with: the first of its `do`, the first of that one's, and
// so on. They all start in the action's first iteration, so their claims are as good as its own.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Whether one of those steps has a `claims` clause.
inline bool first_step_claims(const abi::Brain& brain, const abi::Action& action) {
  for (const abi::Action* step = &action; step->steps.size != 0;) {
    step = &brain.actions[step->steps[0].action];
    if (step->claims != nullptr) return true;
  }
  return false;
}

// Their claims, for the rest of the turn. It stops at a step that a `start` hook may have a say in, or that
// cannot start, and leaves no fault. `activity` has the action's whole record.
std::pmr::vector<abi::Claim> foresee_first_steps(Turn& turn, const abi::Action& action,
                                                 abi::Activity activity);

}  // namespace gai::runtime
