// How actions and options end other than by finishing their last step, and what an ending leaves behind.
#include <cmath>

#include "runtime/brain/failed_jobs.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"

namespace gai::runtime {

// The task at `level` fails, and with it all those around it.
Stage Lifecycle::fail(uint32_t level, const char* why, bool lacks_claim) {
  log_action(turn_, "fails at", mind_.tasks[level]);
  at_.level = level;
  at_.lacks_claim = lacks_claim;
  at_.why = why;
  return Stage::FailTask;
}

// The option's actions cannot go on. That ends a choice and work, but only the plan of a goal.
Stage Lifecycle::lose_tasks(const char* why, Ending ending) {
  if (is_running(abi::OptionKind::Choice)) return end_option(ending, why);
  if (is_running(abi::OptionKind::Goal)) return cancel_from(0, why, Stage::DropPlan);
  at_.ending = ending;
  at_.why = why;
  return Stage::FailWork;
}

Stage Lifecycle::end_option(Ending ending, const char* why) {
  at_.ending = ending;
  return cancel_from(0, why, Stage::OptionHook);
}

Stage Lifecycle::cancel_from(uint32_t level, const char* why, Stage then) {
  at_.why = why;
  at_.first_cancelled = level;
  at_.after_cancel = then;
  return level < mind_.tasks.size() ? Stage::CancelTasks : then;
}

// Applies the cooldowns of a failed task and of those around it. A choice takes the innermost `retry`.
Stage Lifecycle::fail_task() {
  for (uint32_t level = 0; level <= at_.level; ++level) {
    if (must_wait(action_at(level).reads, abi::ClauseKind::Cooldown)) return Stage::FailTask;
  }
  const Wait wait = at_.lacks_claim ? Wait::Claim : Wait::Retry;
  int64_t choice_retry = kActionRetry;
  for (uint32_t level = 0; level <= at_.level; ++level) {
    const abi::Action& action = action_at(level);
    const abi::Activity activity = activity_at(level);
    const int64_t retry = turn_.duration(action.retry, activity, kActionRetry);
    if (action.retry != nullptr) choice_retry = retry;
    // Work has a `retry` of its own, which an offer's only adds to.
    const bool can_be_left_out = action.offer != nullptr ? action.retry != nullptr : action.is_planned != 0;
    if (can_be_left_out && mind_.tasks[level].has_started())
      turn_.cool_down_variant(mind_.tasks[level].action, activity.record, retry, wait);
  }
  if (turn_.fault != 0) return Stage::FailTask;
  if (is_running(abi::OptionKind::Choice))
    turn_.cool_down_combination(*mind_.option, mind_.records.at(0), choice_retry, wait);
  // An offer that cannot start as the worker arrives has been withdrawn.
  const bool is_withdrawn = mind_.has_arrived && !mind_.tasks[0].has_started();
  return lose_tasks(at_.why, is_withdrawn ? Ending::Cancelled : Ending::Failed);
}

// After a job has failed for the first time, the worker goes straight on to another. Otherwise it pauses.
Stage Lifecycle::fail_work() {
  const abi::Option& work = turn_.running_option();
  if (work.retry != nullptr && must_wait(work.reads, abi::ClauseKind::Cooldown)) return Stage::FailWork;
  if (at_.ending == Ending::Failed && pass_over_variant(turn_)) return end_option(Ending::Failed, at_.why);
  const abi::Activity activity = turn_.running_activity();
  const int64_t retry = turn_.duration(work.retry, activity, kWorkRetry);
  if (turn_.fault != 0) return Stage::FailWork;
  const JobFailure failure = at_.ending == Ending::Failed ? JobFailure::Failed : JobFailure::Withdrawn;
  const bool has_failed_before =
      turn_.state.cells.is_alive(mind_.object) && remember_failure(turn_, failure, retry);
  if (failure == JobFailure::Withdrawn || has_failed_before)
    turn_.cool_down_combination(*mind_.option, activity.record, retry, Wait::Retry);
  return end_option(Ending::Failed, at_.why);
}

Stage Lifecycle::cancel_tasks() {
  while (mind_.tasks.size() > at_.first_cancelled) {
    const Task& innermost = mind_.tasks.back();
    const abi::Action& action = brain_.actions[innermost.action];
    if (innermost.has_started() && innermost.phase != TaskPhase::Finished) {
      const bool has_self = action.offer == nullptr || turn_.state.cells.is_alive(mind_.object);
      const bool has_hook = has_self && action.cancel != nullptr;
      if (has_hook && must_wait(action.reads, abi::ClauseKind::Cancel)) return Stage::CancelTasks;
      log_action(turn_, "cancels", innermost, at_.why);
      if (has_hook) turn_.hook(action.cancel, turn_.task_activity(innermost));
      if (turn_.fault != 0) return Stage::CancelTasks;
    }
    pop_task(mind_, brain_, turn_.blocks());
    has_changed_ = true;
  }
  return at_.after_cancel;
}

Stage Lifecycle::give_up_plan() {
  log_option(turn_, "drops the plan of", turn_.running_option(), mind_.records.at(0), at_.why);
  drop_plan(mind_, brain_, turn_.blocks());
  return at_.after_ending == Stage::Done ? Stage::OptionTick : at_.after_ending;
}

// Runs a goal's `finish` or `cancel` hook.
Stage Lifecycle::option_hook() {
  const abi::Option& option = turn_.running_option();
  const bool has_succeeded = at_.ending == Ending::Succeeded;
  const abi::Routine hook = has_succeeded ? option.finish : option.cancel;
  if (mind_.has_begun && hook != nullptr) {
    if (must_wait(option.reads, has_succeeded ? abi::ClauseKind::Finish : abi::ClauseKind::Cancel))
      return Stage::OptionHook;
    if (turn_.hook(hook, turn_.running_activity()) == abi::Outcome::Fail) at_.ending = Ending::Failed;
    if (turn_.fault != 0) return Stage::OptionHook;
  }
  return give_up_option();
}

Stage Lifecycle::give_up_option() {
  GAI_ASSERT(mind_.tasks.empty());
  const abi::Option& option = turn_.running_option();
  const bool is_work = option.kind == abi::OptionKind::Work;
  const bool has_succeeded = at_.ending == Ending::Succeeded;
  if (mind_.has_begun) {
    const bool runs_code = option.penalty != nullptr || (has_succeeded && option.rest != nullptr);
    if (runs_code && must_wait(option.reads, abi::ClauseKind::Cooldown)) return Stage::DropOption;
    if (option.penalty != nullptr) add_penalty(option, turn_.running_activity());
    if (has_succeeded && (option.rest != nullptr || is_work)) {
      turn_.cool_down_option(*mind_.option, turn_.duration(option.rest, turn_.running_activity(), kWorkRest),
                             Wait::Rest);
    } else if (at_.ending == Ending::Failed && option.kind == abi::OptionKind::Goal) {
      turn_.cool_down_combination(*mind_.option, mind_.records.at(0), kActionRetry, Wait::Retry);
    }
    if (turn_.fault != 0) return Stage::DropOption;
    if (has_succeeded && is_work) remember_success(turn_);
  }
  const char* verb = at_.ending == Ending::Failed ? "fails at" : "gives up";
  log_option(turn_, has_succeeded ? "completes" : verb, option, mind_.records.at(0), at_.why,
             BrainEventKind::OptionEnds);
  drop_option(mind_, brain_, turn_.blocks());
  has_changed_ = true;
  return at_.after_ending;
}

void Lifecycle::add_penalty(const abi::Option& option, const abi::Activity& activity) {
  const float sum = turn_.penalty_of(*mind_.option) + turn_.evaluate(option.penalty, activity, 0.0F);
  const float seconds = turn_.evaluate(option.penalty_time, activity, 0.0F);
  if (turn_.fault == 0 && std::isnan(sum)) turn_.fault = abi::fault_at(option.site, abi::Problem::BadScore);
  if (turn_.fault != 0) return;
  OptionState& state = mind_.option_states()[*mind_.option];
  state.penalty = sum;
  state.penalty_began = turn_.now;
  state.penalty_seconds = seconds;
}

}  // namespace gai::runtime
