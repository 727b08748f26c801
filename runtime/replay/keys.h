// How a replay identifies the script's calls to the game. Neither the order of the calls, nor their number,
// nor tokens, slots or interned strings play a part, as those depend on threads, tiers, caches and on what
// the game has read. Cells count by the serials that `names` gives.
#pragma once

#include "runtime/brain/brains.h"
#include "runtime/values/hash.h"
#include "runtime/world/state.h"

namespace gai::replay {

// The arguments must have been weighed.
inline uint64_t key_of_call(const abi::Extern& called, const void* arguments, const runtime::Names& names) {
  runtime::Hasher hasher;
  hasher.add_text(called.name);
  hasher.add_value(*called.arguments, arguments, names);
  return hasher.digest();
}

inline bool is_start(const runtime::ActionEvent& event) { return event.arguments != nullptr; }

inline uint64_t key_of_start(const runtime::ActionEvent& event, const runtime::Names& names) {
  runtime::Hasher hasher;
  hasher.add(names.identify(event.cell).serial);
  hasher.add_text(event.action->name);
  hasher.add_value(*event.action->parameters, event.arguments, names);
  if (event.bindings != nullptr) hasher.add_value(*event.action->bindings, event.bindings, names);
  return hasher.digest();
}

// Calls `visit(action, branch)` for each action of the cell that waits for the game, in source order.
template <typename Visit>
void for_each_open_action(runtime::State& state, abi::Ref cell, const Visit& visit) {
  runtime::Mind* mind = brains_of(state).find(cell);
  if (mind == nullptr) return;
  const abi::Brain& brain = brains_of(state).brain_of(cell);
  for_each_branch(*mind, brain, [&](const runtime::Branch& branch) {
    if (branch.call == runtime::HostedCall::Open) visit(brain.actions[branch.tasks.back().action], branch);
  });
}

// How many of the cell's open runs of one action come before that of `branch`. They are ordered by their
// arguments first, so that an edit which swaps branches does not swap the game's answers.
inline uint32_t rank_of_run(runtime::State& state, abi::Ref cell, const abi::Action& action,
                            const runtime::Branch& branch, const runtime::Names& names) {
  const auto key_of = [&](const abi::Action& called, const runtime::Branch& run) {
    runtime::Hasher hasher;
    hasher.add_value(*called.parameters, run.records.at(run.tasks.back().record), names);
    return hasher.digest();
  };
  uint32_t rank = 0;
  bool is_past = false;
  for_each_open_action(state, cell, [&](const abi::Action& other, const runtime::Branch& run) {
    is_past = is_past || &run == &branch;
    if (&run == &branch || std::string_view(other.name) != action.name) return;
    const uint64_t own = key_of(action, branch);
    if (const uint64_t key = key_of(other, run); key < own || (key == own && !is_past)) ++rank;
  });
  return rank;
}

}  // namespace gai::replay
