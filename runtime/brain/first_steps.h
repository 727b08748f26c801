// Predicts the steps that an action starts with: the first step of its `do`, the first of that step's `do`,
// and so on. They all start in the action's first iteration, so the action needs their claims as much as its
// own.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Whether one of those steps has a `claims` clause.
inline bool first_step_claims(const abi::Brain& brain, const abi::Action& action) {
  for (const abi::Node* call = action.block.opening_call(); call != nullptr;) {
    const abi::Action& step = brain.actions[call->subject];
    if (step.claims != nullptr) return true;
    call = step.block.opening_call();
  }
  return false;
}

// Gives the claims of those steps, in the turn's scratch memory. It stops at a step that a `start` hook could
// affect or that cannot start, and leaves no fault. `activity` has the action's whole record.
std::pmr::vector<abi::Claim> predict_first_claims(Turn& turn, const abi::Action& action,
                                                  abi::Activity activity);

}  // namespace gai::runtime
