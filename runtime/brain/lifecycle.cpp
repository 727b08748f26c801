// The loop that drives a turn through its stages.
#include "runtime/brain/lifecycle.h"

#include <utility>

#include "runtime/brain/failed_jobs.h"
#include "runtime/brain/sleep.h"

namespace gai::runtime {
namespace {

// Which `when` can excuse a fault in a stage: see `excuse_fault`.
enum class Excuse : uint8_t {
  None,
  AnyWhen,
  // The action is finishing. Its own hooks may well have made `when` false, which does not stop it.
  WhenWithoutOwnWrites,
};

Excuse excuse_in(Stage stage) {
  switch (stage) {
    case Stage::Review:
    case Stage::AdvanceOption:
    case Stage::WorkUntil:
    case Stage::OptionTick:
    case Stage::AdvanceBlock:
    case Stage::Achieve:
    case Stage::ResumeCall:
    case Stage::AdvanceTask:
    case Stage::Start:
    case Stage::Approach:
    case Stage::Tick: return Excuse::AnyWhen;
    case Stage::Duration:
    case Stage::Reached:
    case Stage::Finish: return Excuse::WhenWithoutOwnWrites;
    default: return Excuse::None;
  }
}

}  // namespace

bool Lifecycle::run() {
  turn_.sleep.until = 0;
  const bool has_channels = brain_.channels.size > 1;
  if (has_channels) channel_start_ = mark_effects();
  if (has_channels && at_.pass == Pass::Only && !enter_first_channel()) return false;
  do {
    if (!run_channel()) return has_changed_ || turn_.fault != 0;
  } while (has_channels && enter_next_channel());
  if (has_waited_) fall_asleep(turn_);
  return has_changed_;
}

// Runs the channel's part of the pass. Gives false if the turn is suspended or has faulted.
[[gnu::always_inline]] inline bool Lifecycle::run_channel() {
  const size_t earlier_effects = turn_.worker.log.others.size();
  while (at_.stage != Stage::Done && at_.awaiting == Awaiting::Nothing) {
    at_.stage = run_stage(at_.stage);
    if (turn_.fault == 0 || excuse_fault()) continue;
    if (channel_->option) remember_fault();
    if (!contain_in_channel()) return false;
  }
  if (channel_->has_begun && turn_.worker.log.others.size() > earlier_effects)
    commit_by_despawns(earlier_effects);
  if (at_.stage != Stage::Done) return false;
  if (at_.has_started_action || !channel_->option) channel_->previous = {};
  return true;
}

// A brain that despawns a cell that its option binds, as by picking it up, means to go on without it. So it
// commits, and also lets go of its claims on that cell.
void Lifecycle::commit_by_despawns(size_t first_effect) {
  for (const Effect& effect : std::span(turn_.worker.log.others).subspan(first_effect)) {
    if (effect.kind != Effect::Kind::Despawn) continue;
    if (has_field_with(*turn_.running_option().record, channel_->option_record(), effect.target)) commit();
    if (channel_->has_arrived && effect.target == channel_->object &&
        !brain_.actions[*channel_->offer].block.empty())
      commit();
    for_each_branch(channel_->root, [&](Branch& branch) {
      for (Hold& hold : branch.holds) {
        if (hold.key.cell != effect.target || hold.state != HoldState::Held || hold.key.is_of_offer())
          continue;
        hold.state = HoldState::Released;
        has_changed_ = true;
      }
    });
  }
}

[[gnu::always_inline]] inline Stage Lifecycle::run_stage(Stage stage) {
  switch (stage) {
    case Stage::Review: return review();
    case Stage::Decide: return decide();
    case Stage::Adopt: return adopt();
    case Stage::Preempt: return preempt();
    case Stage::AdvanceOption: return advance_option();
    case Stage::WorkUntil: return work_until();
    case Stage::OptionTick: return option_tick();
    case Stage::AdvanceBlock: return advance_block();
    case Stage::Achieve: return achieve();
    case Stage::NextBranch: return next_branch();
    case Stage::EndFork: return end_fork();
    case Stage::Recover: return recover();
    case Stage::ResumeCall: return resume_call();
    case Stage::AdvanceTask: return advance_task();
    case Stage::Start: return start();
    case Stage::Approach: return approach();
    case Stage::Reach: return reach();
    case Stage::Duration: return duration();
    case Stage::Reached: return reached();
    case Stage::Tick: return tick();
    case Stage::Finish: return finish();
    case Stage::Effects: return effects();
    case Stage::FailTask: return fail_task();
    case Stage::FailWork: return fail_work();
    case Stage::CancelTasks: return cancel_tasks();
    case Stage::DropPlan: return give_up_plan();
    case Stage::OptionHook: return option_hook();
    case Stage::DropOption: return give_up_option();
    case Stage::Done: break;
  }
  return Stage::Done;
}

// Code may run where a `when` around it has stopped holding: between two decisions, and after a hook of the
// same turn. If it faults there, as `target!` does under `when target != none`, the script is not to blame.
// The option or the action is cancelled, as it was about to be.
bool Lifecycle::excuse_fault() {
  const Excuse excuse = excuse_in(at_.stage);
  if (!channel_->option || !is_recoverable(turn_.fault) || excuse == Excuse::None) return false;
  const abi::Fault fault = std::exchange(turn_.fault, 0);
  const int32_t shown_row = turn_.row;
  if (excuse == Excuse::WhenWithoutOwnWrites) turn_.row = turn_.worker.row;
  const char* reason = why_option_is_invalid();
  if (reason == nullptr && !option_when_holds()) reason = "its `when` is false";
  const bool ends_option = reason != nullptr;
  if (reason == nullptr && channel_->offer) reason = why_offer_is_invalid();
  const Flaw flaw = reason == nullptr ? find_flaw_around(*branch_) : Flaw{reason};
  turn_.row = shown_row;
  if (flaw.reason == nullptr || turn_.fault != 0) {
    turn_.fault = fault;
    return false;
  }
  if (reason != nullptr) {
    at_.stage = ends_option ? end_option(Ending::Cancelled, reason) : lose_tasks(reason);
  } else {
    leave_for(flaw.place);
    at_.stage = lose_step(flaw.reason);
  }
  return true;
}

// A job, combination or variant in whose code the brain keeps faulting is left out for a while, as if it had
// failed. Otherwise it would win again at once, and the cell would never get to the others.
void Lifecycle::remember_fault() {
  if (!is_recoverable(turn_.fault)) return;
  const Branch& root = channel_->root;
  if (channel_->offer && turn_.state.cells.is_alive(channel_->object)) {
    remember_failure(turn_, JobFailure::Withdrawn, kWorkRetry);
  } else if (!root.plan.empty() && !root.tasks.empty() &&
             brain_.actions[root.tasks[0].action].record->fields.size != 0) {
    turn_.count_fault(false, root.tasks[0].action, root.records.at(root.tasks[0].record));
  } else {
    turn_.count_fault(true, *channel_->option, channel_->option_record());
  }
}

bool Lifecycle::catch_up(PendingWrites pending) {
  at_.awaiting = pending.awaiting;
  if (pending.awaiting != Awaiting::Nothing) return true;
  if (pending.needs_copy &&
      std::exchange(effects_in_copy_, turn_.worker.turn_effects) != turn_.worker.turn_effects)
    show_own_writes(turn_);
  return false;
}

PendingWrites Lifecycle::find_writes_under_decision(const abi::Option* option) const {
  if (option != nullptr) return find_pending_writes(turn_, option->reads, abi::ClauseKind::Entry);
  PendingWrites all;
  for (const abi::Option& each : brain_.options) {
    if (each.channel != at_.channel) continue;
    const PendingWrites pending = find_writes_under_decision(&each);
    all.needs_copy |= pending.needs_copy;
    if (all.awaiting != Awaiting::Population && pending.awaiting != Awaiting::Nothing)
      all.awaiting = pending.awaiting;
  }
  return all;
}

abi::Outcome Lifecycle::run_hook(abi::Routine hook, const abi::Activity& activity) {
  const EffectMark before = mark_effects();
  const abi::Outcome outcome = turn_.hook(hook, activity);
  if (turn_.fault != 0) drop_effects_since(before);
  return outcome;
}

void Lifecycle::drop_effects_since(const EffectMark& mark) {
  turn_.worker.log.truncate(mark.logged);
  turn_.worker.undo.restore(mark.staged);
}

}  // namespace gai::runtime
