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
  const abi::Ref cell = state_.cells.in_slot(static_cast<uint32_t>(token));
  Mind* mind = brains_of(state_).find(cell);
  return mind != nullptr && any_branch(*mind, brains_of(state_).brain_of(cell), [&](Branch& branch) {
           if (branch.call != HostedCall::Open || branch.token != token) return false;
           branch.call = succeeded ? HostedCall::Done : HostedCall::Failed;
           brains_of(state_).wake_up(cell);
           return true;
         });
}

void HostActions::restart_calls() {
  brains_of(state_).for_each([](Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) {
    for_each_branch(mind, brain, [](Branch& branch) { branch.token = 0; });
  });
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
    for_each_branch(mind, brain, [&](Branch& branch) {
      if (branch.call == HostedCall::Open) start_call(branch, brain, cell);
    });
  });
}

void HostActions::settle(Mind& mind, const abi::Brain& brain, abi::Ref cell) noexcept {
  for_each_branch(mind, brain, [&](Branch& branch) {
    // A call without a token comes from a save. The host has not heard of it, so it needs no cancel.
    if (!std::exchange(branch.owes_cancel, false) || branch.token == 0) return;
    guarded([&] {
      post({&brain.actions[branch.token_action], nullptr, cell, branch.token, state_.view.iteration});
    });
  });
  for_each_branch(mind, brain, [&](Branch& branch) {
    if (branch.call == HostedCall::Wanted) start_call(branch, brain, cell);
  });
}

// The bindings follow the parameters in the action's record, but the host gets them as a struct of their own.
const void* HostActions::copy_bindings(const abi::Action& action, const void* record) {
  if (action.bindings == nullptr) return nullptr;
  void* bindings = std::memset(arguments_.take(action.bindings->size), 0, action.bindings->size);
  const abi::Field* in_record = action.record->fields.begin() + action.parameters->fields.size;
  for (const abi::Field& field : action.bindings->fields)
    copy_bytes(offset_by(bindings, field.offset), offset_by(record, (in_record++)->offset), field.type->size);
  own_lists(*action.bindings, bindings, arguments_);
  return bindings;
}

void HostActions::start_call(Branch& branch, const abi::Brain& brain, abi::Ref cell) noexcept {
  const Task& task = branch.tasks.back();
  const abi::Action& action = brain.actions[task.action];
  if (++pending_.calls == 0) pending_.calls = 1;
  branch.token = uint64_t{pending_.calls} << 32 | slot_of(cell);
  branch.token_action = task.action;
  const abi::Problem problem = guarded([&] {
    const void* record = branch.records.at(task.record);
    const void* arguments =
        action.parameters->size == 0 ? &action : clone(*action.parameters, record, arguments_);
    post({&action, arguments, cell, branch.token, state_.view.iteration, copy_bindings(action, record)});
  });
  branch.call = problem == abi::Problem::None ? HostedCall::Open : HostedCall::Failed;
  if (branch.call == HostedCall::Failed) brains_of(state_).wake_up(cell);
}

}  // namespace gai::runtime
