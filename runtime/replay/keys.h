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

// Calls `visit(action, token)` for each action of the cell that waits for the game, in source order.
template <typename Visit>
void for_each_open_action(runtime::State& state, abi::Ref cell, const Visit& visit) {
  runtime::Mind* mind = brains_of(state).find(cell);
  if (mind == nullptr) return;
  const abi::Brain& brain = brains_of(state).brain_of(cell);
  for_each_branch(*mind, brain, [&](const runtime::Branch& branch) {
    if (branch.call == runtime::HostedCall::Open)
      visit(brain.actions[branch.tasks.back().action], branch.token);
  });
}

}  // namespace gai::replay
