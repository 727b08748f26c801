// The loop that drives a turn through its stages.
#include "runtime/brain/lifecycle.h"

#include <utility>

namespace gai::runtime {
namespace {

// Whether the stage runs code that the `when` of the option or of its actions is there to protect.
bool is_guarded_by_when(Stage stage) {
  switch (stage) {
    case Stage::Decide:
    case Stage::Adopt:
    case Stage::FailTask:
    case Stage::FailWork:
    case Stage::CancelTasks:
    case Stage::DropPlan:
    case Stage::OptionHook:
    case Stage::DropOption:
    case Stage::Done: return false;
    default: return true;
  }
}

}  // namespace

bool Lifecycle::run() {
  while (at_.stage != Stage::Done && at_.awaiting == Awaiting::Nothing) {
    at_.stage = run_stage(at_.stage);
    if (turn_.fault != 0 && !excuse_fault()) return true;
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

// Code may run where a `when` around it has stopped holding: between two decisions, and in a turn that is
// resumed after writes have landed. If it faults there, as `target!` does under `when target != none`, the
// script is not to blame. The option or the action is cancelled, as it was about to be.
bool Lifecycle::excuse_fault() {
  if (!mind_.option || !is_recoverable(turn_.fault) || !is_guarded_by_when(at_.stage)) return false;
  const abi::Fault fault = std::exchange(turn_.fault, 0);
  const char* flaw = option_flaw();
  if (flaw == nullptr && !when_still_holds()) flaw = "its `when` is false";
  const bool ends_option = flaw != nullptr;
  if (flaw == nullptr && awaited_ != Awaiting::Nothing) flaw = coming_flaw();
  if (flaw == nullptr || turn_.fault != 0) {
    turn_.fault = fault;
    return false;
  }
  at_.stage = ends_option ? end_option(Ending::Cancelled, flaw) : lose_tasks(flaw);
  return true;
}

bool Lifecycle::must_wait_to_decide() {
  return turn_.worker.turn_effects != 0 &&
         std::ranges::any_of(brain_.options, [&](const abi::Option& option) {
           return must_wait(option.reads, abi::ClauseKind::Entry);
         });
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
