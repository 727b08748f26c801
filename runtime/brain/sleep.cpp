#include "runtime/brain/sleep.h"

#include <limits>

namespace gai::runtime {
namespace {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

// Each function gives the time of the next turn that is needed, which is 0 for the very next.
class Alarm {
 public:
  explicit Alarm(Turn& turn) : turn_(turn), brain_(turn.brain) {}

  int64_t for_channel(Channel& channel) {
    const int64_t decision = for_decision(channel);
    if (!channel.option || decision <= turn_.now) return decision;
    const abi::Option& option = brain_.options[*channel.option];
    if (option.kind != abi::OptionKind::Choice || !channel.has_begun) return 0;
    return std::min(decision, for_branch(channel, channel.root));
  }

  Sleep sleep{};  // all but its `until`

 private:
  int64_t for_decision(Channel& channel) const {
    if (channel.must_decide || brain_.longest_think_interval != nullptr) return 0;
    if (brain_.think_every != nullptr) return channel.next_decision;
    const abi::Channel& main = brain_.channels[0];
    const bool has_no_options = &channel == &turn_.mind.main && main.first_group == main.end_group;
    return has_no_options || is_unrivalled(channel, brain_) ? kNever : 0;
  }

  // A cell that is gone already would never wake the brain.
  bool is_intact(const RunningBlock& block) {
    const abi::Type* locals = block.code.locals;
    if (!holds_cells(block.record_type) && (locals == nullptr || !holds_cells(*locals))) return true;
    sleep.wakes_at_despawn = true;
    return !has_gone_field(block.record_type, block.record) &&
           (locals == nullptr || !has_gone_field(*locals, block.locals()));
  }

  // Also within structs, as a block may need such a field.
  bool has_gone_field(const abi::Type& type, const void* record) const {
    const auto has_gone_part = [&](const abi::Field& field) {
      return field.type->kind == abi::Kind::Struct &&
             has_gone_field(*field.type, offset_by(record, field.offset));
    };
    return holds_cells(type) &&
           (turn_.refers_to_gone(type, record) || std::ranges::any_of(type.fields, has_gone_part));
  }

  bool is_passive(const Task& task) const {
    const abi::Action& action = brain_.actions[task.action];
    return task.has_started() && (task.is_hosted || action.tick == nullptr) && action.when == nullptr &&
           action.requirement == nullptr;
  }

  // The innermost task may have clauses, if no other task has. A write to a fact could not be taken back.
  // The host's answer to an action wakes the brain.
  int64_t for_action(const Branch& branch, const Task& task) {
    const bool has_answer = branch.call == HostedCall::Done || branch.call == HostedCall::Failed;
    if (!task.has_started() || has_answer) return 0;
    const bool has_reached = task.phase == TaskPhase::Reached;
    const int64_t ends = has_reached ? task.finishes : kNever;
    if ((has_reached || task.is_hosted) && is_passive(task)) return ends;
    if (sleep.phase != TickPhase::None || brain_.facts.size != 0) return 0;
    // Only a whole turn reads a `when` without the action's own claims: see judging.h.
    const abi::Action& action = brain_.actions[task.action];
    const auto is_own = [&](const Hold& hold) { return hold.depth == branch.tasks.size(); };
    if (action.when != nullptr && std::ranges::any_of(branch.holds, is_own)) return 0;
    sleep.began = task.began;
    sleep.record = branch.records.at(task.record);
    sleep.action = task.action;
    sleep.previous = task.previous;
    sleep.phase = has_reached ? TickPhase::Reached : TickPhase::Approaching;
    if (task.is_hosted) sleep.phase = TickPhase::Hosted;
    return ends;
  }

  int64_t for_branch(Channel& channel, Branch& branch) {
    if (branch.status == BranchStatus::Ended) return kNever;
    const bool ends_in_action =
        !branch.tasks.empty() &&
        (branch.tasks.back().phase == TaskPhase::Reached || branch.tasks.back().is_hosted ||
         brain_.actions[branch.tasks.back().action].block.empty());
    const std::span<const Task> outer(branch.tasks.begin(), branch.tasks.size() - (ends_in_action ? 1 : 0));
    if (!std::ranges::all_of(outer, [&](const Task& task) { return is_passive(task); })) return 0;
    for (uint32_t level = 0; level <= branch.tasks.size(); ++level) {
      if (!is_intact(block_at(channel, brain_, {&branch, level}))) return 0;
    }
    sleep.wakes_at_despawn |= !branch.holds.empty();
    if (ends_in_action) return for_action(branch, branch.tasks.back());
    const abi::Node* step = awaited_step(channel, brain_, branch);
    if (step == nullptr || abi::has_condition(step->kind)) return 0;
    int64_t soonest = step->kind == abi::NodeKind::Wait ? branch.wakes_at : kNever;
    for (Branch& child : branch.children) {
      if (soonest != 0) soonest = std::min(soonest, for_branch(channel, child));
    }
    return soonest;
  }

  Turn& turn_;
  const abi::Brain& brain_;
};

// The clauses run in the order of a whole turn, so that they draw the same random numbers.
[[gnu::always_inline]] inline bool goes_on(Turn& turn) {
  const Sleep& task = turn.sleep;
  const abi::Action& action = turn.brain.actions[task.action];
  const abi::Activity activity =
      turn.task_activity({.previous = task.previous, .began = task.began}, task.record);
  if (action.when != nullptr && !turn.holds(action.when, activity)) return false;
  if (task.phase != TickPhase::Reached) {
    if (action.requirement != nullptr && !turn.holds(action.requirement, activity)) return false;
    if (task.phase == TickPhase::Hosted) return true;
    if (turn.holds(action.until, activity)) return false;
  }
  if (turn.hook(action.tick, activity) != abi::Outcome::GoOn || turn.fault != 0) return false;
  // A despawn may commit the option.
  const auto logged = std::span(turn.worker.log.others).subspan(turn.worker.turn_start.others);
  return std::ranges::none_of(logged, [](const Effect& one) { return one.kind == Effect::Kind::Despawn; });
}

}  // namespace

bool tick_asleep(const Turn::Batch& batch, int32_t row) noexcept {
  Turn turn(batch, row);
  const Shortcut shortcut(turn);
  if (goes_on(turn)) return true;
  shortcut.take_back();
  return false;
}

void fall_asleep(Turn& turn) {
  Alarm alarm(turn);
  int64_t soonest = kNever;
  for_each_channel(turn.mind, turn.brain, [&](Channel& channel) {
    if (soonest > turn.now) soonest = std::min(soonest, alarm.for_channel(channel));
  });
  turn.sleep = alarm.sleep;
  turn.sleep.until = soonest;
}

}  // namespace gai::runtime
