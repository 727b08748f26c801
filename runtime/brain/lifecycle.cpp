// The loop that drives a turn through its stages.
#include "runtime/brain/lifecycle.h"

#include <utility>

#include "runtime/brain/failed_jobs.h"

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
    case Stage::BeginStep:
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
  while (at_.stage != Stage::Done && at_.awaiting == Awaiting::Nothing) {
    at_.stage = run_stage(at_.stage);
    if (turn_.fault == 0 || excuse_fault()) continue;
    if (mind_.option) remember_fault();
    return true;
  }
  if (at_.stage == Stage::Done && (at_.has_started_action || !mind_.option)) mind_.previous = {};
  return has_changed_;
}

[[gnu::always_inline]] inline Stage Lifecycle::run_stage(Stage stage) {
  switch (stage) {
    case Stage::Review: return review();
    case Stage::Decide: return decide();
    case Stage::Adopt: return adopt();
    case Stage::AdvanceOption: return advance_option();
    case Stage::WorkUntil: return work_until();
    case Stage::OptionTick: return option_tick();
    case Stage::BeginStep: return begin_step();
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
  if (!mind_.option || !is_recoverable(turn_.fault) || excuse == Excuse::None) return false;
  const abi::Fault fault = std::exchange(turn_.fault, 0);
  const int32_t shown_row = turn_.row;
  if (excuse == Excuse::WhenWithoutOwnWrites) turn_.row = turn_.worker.row;
  const char* reason = why_option_is_invalid();
  if (reason == nullptr && !option_when_holds()) reason = "its `when` is false";
  const bool ends_option = reason != nullptr;
  if (reason == nullptr) reason = why_it_will_end();
  turn_.row = shown_row;
  if (reason == nullptr || turn_.fault != 0) {
    turn_.fault = fault;
    return false;
  }
  at_.stage = ends_option ? end_option(Ending::Cancelled, reason) : lose_tasks(reason);
  return true;
}

// A job, combination or variant in whose code the brain keeps faulting is left out for a while, as if it had
// failed. Otherwise it would win again at once, and the cell would never get to the others.
void Lifecycle::remember_fault() {
  if (!is_recoverable(turn_.fault)) return;
  if (mind_.offer && turn_.state.cells.is_alive(mind_.object)) {
    remember_failure(turn_, JobFailure::Withdrawn, kWorkRetry);
  } else if (!mind_.plan.empty() && !mind_.tasks.empty() && action_at(0).variants != nullptr) {
    turn_.count_fault(false, mind_.tasks[0].action, mind_.records.at(mind_.tasks[0].record));
  } else {
    turn_.count_fault(true, *mind_.option, mind_.records.at(0));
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
    const PendingWrites pending = find_writes_under_decision(&each);
    all.needs_copy |= pending.needs_copy;
    if (all.awaiting != Awaiting::Population && pending.awaiting != Awaiting::Nothing)
      all.awaiting = pending.awaiting;
  }
  return all;
}

abi::Outcome Lifecycle::run_hook(abi::Routine hook, const abi::Activity& activity) {
  const EffectLog::Mark logged = turn_.worker.log.mark();
  const size_t staged = turn_.worker.undo.entries().size();
  const abi::Outcome outcome = turn_.hook(hook, activity);
  if (turn_.fault != 0) {
    turn_.worker.log.truncate(logged);
    turn_.worker.undo.restore(staged);
  }
  return outcome;
}

}  // namespace gai::runtime
