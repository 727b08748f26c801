#include "runtime/brain/host_actions.h"

#include "runtime/brain/brains.h"
#include "runtime/values/ownership.h"
#include "runtime/world/guard.h"

namespace gai::runtime {

HostActions::HostActions(State& state)
    : state_(state),
      first_action_(&state.memory),
      is_hosted_(&state.memory),
      events_(&state.memory),
      pending_(state.memory),
      arguments_(state.memory),
      lost_actions_(state.memory) {
  for (const abi::CellType& type : state.module.cell_types) {
    first_action_.push_back(static_cast<uint32_t>(is_hosted_.size()));
    if (type.brain != nullptr) is_hosted_.resize(is_hosted_.size() + type.brain->actions.size);
  }
}

void HostActions::bind(std::string_view name, bool is_hosted) {
  for (uint32_t type = 0; type < first_action_.size(); ++type) {
    const abi::Brain* brain = state_.module.cell_types[type].brain;
    for (uint32_t index = 0; brain != nullptr && index < brain->actions.size; ++index) {
      const abi::Action& action = brain->actions[index];
      if (action.parameters != nullptr && name == action.name)
        is_hosted_[first_action_[type] + index] = is_hosted;
    }
  }
}

bool HostActions::answer(uint64_t token, bool succeeded) {
  Mind* mind = brains_of(state_).find(state_.cells.in_slot(static_cast<uint32_t>(token)));
  if (mind == nullptr || mind->call != HostedCall::Open || mind->token != token) return false;
  mind->call = succeeded ? HostedCall::Done : HostedCall::Failed;
  return true;
}

void HostActions::restart_calls() {
  brains_of(state_).for_each(
      [](Mind& mind, const abi::Brain& /*brain*/, abi::Ref /*cell*/) { mind.token = 0; });
  pending_.must_restart = true;
}

void HostActions::inherit(const HostActions& old) {
  pending_.calls = old.pending_.calls;
  pending_.must_restart = old.pending_.must_restart;
  for (const ActionEvent& event : old.pending_.waiting) cancel_lost_call(event);
}

void HostActions::cancel_lost_call(ActionEvent event) {
  const abi::Action name_only{.name = lost_actions_.copy_text(event.action->name).data()};
  event.action = static_cast<const abi::Action*>(lost_actions_.copy(&name_only, sizeof name_only));
  pending_.waiting.push_back(event);
}

void HostActions::clear_events() {
  events_.clear();
  arguments_.reset();
}

void HostActions::open() {
  events_.insert(events_.end(), pending_.waiting.begin(), pending_.waiting.end());
  pending_.waiting.clear();
  is_open_ = true;
  if (!std::exchange(pending_.must_restart, false)) return;
  brains_of(state_).for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref cell) {
    if (mind.call != HostedCall::Open) return;
    mind.call = HostedCall::Wanted;
    settle(mind, brain, cell);
  });
}

void HostActions::settle(Mind& mind, const abi::Brain& brain, abi::Ref cell) noexcept {
  const int32_t iteration = state_.view.iteration;
  // A call without a token comes from a save. The host has not heard of it, so it needs no cancel.
  if (std::exchange(mind.owes_cancel, false) && mind.token != 0) {
    guarded([&] { post({&brain.actions[mind.token_action], nullptr, cell, mind.token, iteration}); });
  }
  if (mind.call != HostedCall::Wanted) return;
  const Task& task = mind.tasks.back();
  const abi::Action& action = brain.actions[task.action];
  if (++pending_.calls == 0) pending_.calls = 1;
  mind.token = uint64_t{pending_.calls} << 32 | slot_of(cell);
  mind.token_action = task.action;
  const abi::Problem problem = guarded([&] {
    const void* arguments = action.parameters->size == 0
                                ? &action
                                : clone(*action.parameters, mind.records.at(task.record), arguments_);
    post({&action, arguments, cell, mind.token, iteration});
  });
  mind.call = problem == abi::Problem::None ? HostedCall::Open : HostedCall::Failed;
}

}  // namespace gai::runtime
