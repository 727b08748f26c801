// How actions and options end other than by finishing their last step, and what an ending leaves behind.
#include <cmath>

#include "runtime/brain/failed_jobs.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"

namespace gai::runtime {
namespace {

// Finds the Branch in which the next thing is to be cancelled, and closes the forks that have ended.
Branch& innermost_to_cancel(Branch& outermost) {
  Branch* branch = &outermost;
  while (!branch->children.empty()) {
    const ThinVector<Branch>& children = branch->children;
    Branch* next = std::ranges::find(children, BranchStatus::Leaving, &Branch::status);
    if (next == children.end()) next = std::ranges::find(children, BranchStatus::Running, &Branch::status);
    if (next != children.end()) {
      branch = next;
    } else {
      children.resize(0);
    }
  }
  return *branch;
}

}  // namespace

// The task at the present level fails, and with it all those around it, up to a `try`.
Stage Lifecycle::fail(const char* why, bool lacks_claim) {
  log_action(turn_, "fails at", *branch_, task());
  at_.failed_tasks = at_.level + 1;
  at_.lacks_claim = lacks_claim;
  at_.why = why;
  return Stage::FailTask;
}

// The code of the block at the present level has said `fail`, or its `achieve` has no plan.
Stage Lifecycle::fail_block(const char* why) {
  if (at_.level != 0) log_action(turn_, "fails at", *branch_, branch_->tasks[at_.level - 1]);
  at_.failed_tasks = at_.level;
  at_.lacks_claim = false;
  at_.why = why;
  return Stage::FailTask;
}

// The step at the present level cannot go on. The nearest `try` or `achieve` around it takes over, if there
// is one.
Stage Lifecycle::lose_step(const char* why, Ending ending) {
  const Place handler = find_try();
  leave_for(handler.branch != nullptr ? handler : Place{&channel_->root, 0});
  if (handler.branch == nullptr) return lose_tasks(why, ending);
  if (is_in_achieve(handler)) return cancel_from(0, why, Stage::DropPlan);
  const abi::Array<abi::Node> nodes = block_at(*channel_, brain_, handler).code.nodes;
  Cursor& cursor = handler.cursor();
  cursor.node = nodes[cursor.node].on_failure;
  cursor.state = CursorState::Ended;
  return cancel_from(handler.level, why, Stage::Recover, nodes[cursor.node].defers);
}

// The option's actions cannot go on. That ends a choice and work, but only the plan of a goal.
Stage Lifecycle::lose_tasks(const char* why, Ending ending) {
  go_to({&channel_->root, 0});
  if (is_running(abi::OptionKind::Choice)) return end_option(ending, why);
  if (is_running(abi::OptionKind::Goal)) return cancel_from(0, why, Stage::DropPlan);
  at_.ending = ending;
  at_.why = why;
  return Stage::FailWork;
}

Stage Lifecycle::end_option(Ending ending, const char* why) {
  go_to({&channel_->root, 0});
  at_.ending = ending;
  return cancel_from(0, why, Stage::OptionHook);
}

// Cancels all that runs under the Branch's cursor at `level`, and runs the defers that this cursor leaves.
Stage Lifecycle::cancel_from(uint32_t level, const char* why, Stage then, uint32_t kept_defers) {
  at_.why = why;
  at_.first_cancelled = level;
  at_.kept_defers = kept_defers;
  at_.after_cancel = then;
  const bool has_work = level < branch_->tasks.size() || !branch_->children.empty() ||
                        branch_->cursor_at(level).defers != kept_defers;
  return has_work ? Stage::CancelTasks : then;
}

// Finds the innermost cursor, from the present one outwards, that is within a `try` or takes the steps of an
// `achieve`. Its `branch` is null if there is none.
Place Lifecycle::find_try() const {
  for (Place outer = place();;) {
    if (is_in_achieve(outer)) return outer;
    const Cursor& cursor = outer.cursor();
    if (cursor.is_at_node() &&
        block_at(*channel_, brain_, outer).code.nodes[cursor.node].on_failure != abi::kNoNode)
      return outer;
    if (outer.level != 0) {
      --outer.level;
    } else if (outer.branch != &channel_->root) {
      outer = top_of(channel_->parent_of(*outer.branch));
    } else {
      return {};
    }
  }
}

// Visits the tasks between two cursors, the outermost first.
template <typename Visit>
void Lifecycle::for_each_failing(Place innermost, Place outermost, const Visit& visit) {
  Branch& branch = *innermost.branch;
  const bool is_outermost = &branch == outermost.branch;
  if (!is_outermost) for_each_failing(top_of(channel_->parent_of(branch)), outermost, visit);
  for (uint32_t level = is_outermost ? outermost.level : 0; level < innermost.level; ++level)
    visit(branch, branch.tasks[level]);
}

// Applies the cooldowns of the tasks that fail. A choice takes the innermost `retry`.
Stage Lifecycle::fail_task() {
  const Place handler = find_try();
  const Place innermost{branch_, at_.failed_tasks};
  const Place outermost = handler.branch != nullptr ? handler : Place{&channel_->root, 0};
  bool is_suspended = false;
  for_each_failing(innermost, outermost, [&](const Branch& /*branch*/, const Task& failing) {
    is_suspended = is_suspended || must_wait(brain_.actions[failing.action].reads, abi::ClauseKind::Cooldown);
  });
  if (is_suspended) return Stage::FailTask;
  const Wait wait = at_.lacks_claim ? Wait::Claim : Wait::Retry;
  int64_t choice_retry = kActionRetry;
  for_each_failing(innermost, outermost, [&](const Branch& branch, const Task& failing) {
    const abi::Action& declared = brain_.actions[failing.action];
    const abi::Activity of_task = turn_.task_activity(branch, failing);
    const int64_t retry = turn_.duration(declared.retry, of_task, kActionRetry);
    if (declared.retry != nullptr) choice_retry = retry;
    // Work has a `retry` of its own, which an offer's only adds to.
    const bool is_job = declared.offer != nullptr && channel_->offer;
    const bool can_be_left_out = is_job ? declared.retry != nullptr : declared.is_planned != 0;
    if (can_be_left_out && failing.has_started())
      turn_.cool_down_variant(failing.action, of_task.record, retry, wait);
  });
  if (turn_.fault != 0) return Stage::FailTask;
  if (handler.branch == nullptr && is_running(abi::OptionKind::Choice))
    turn_.cool_down_combination(*channel_->option, channel_->option_record(), choice_retry, wait);
  // An offer that cannot start as the worker arrives has been withdrawn.
  const bool is_withdrawn = channel_->has_arrived && !channel_->root.tasks[0].has_started();
  return lose_step(at_.why, is_withdrawn ? Ending::Cancelled : Ending::Failed);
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
      turn_.state.cells.is_alive(channel_->object) && remember_failure(turn_, failure, retry);
  if (failure == JobFailure::Withdrawn || has_failed_before)
    turn_.cool_down_combination(*channel_->option, activity.record, retry, Wait::Retry);
  return end_option(Ending::Failed, at_.why);
}

// The tree itself shows how far this has got, so a suspended turn simply comes here again.
Stage Lifecycle::cancel_tasks() {
  for (;;) {
    const Place top = top_of(innermost_to_cancel(*branch_));
    const bool stays = top == Place{branch_, at_.first_cancelled};
    if (top.cursor().defers != (stays ? at_.kept_defers : 0)) {
      if (!run_defer(top)) return Stage::CancelTasks;
    } else if (stays) {
      return at_.after_cancel;
    } else if (top.level == 0) {
      drop_steps(*top.branch, brain_, turn_.blocks());
      top.branch->status = BranchStatus::Ended;
    } else if (!cancel_innermost(*top.branch)) {
      return Stage::CancelTasks;
    }
  }
}

// Gives false if the turn has to wait for the task's hook, or has faulted in it.
bool Lifecycle::cancel_innermost(Branch& branch) {
  const Task& innermost = branch.tasks.back();
  const abi::Action& declared = brain_.actions[innermost.action];
  if (innermost.has_started() && innermost.phase != TaskPhase::Finished) {
    const bool has_hook =
        declared.cancel != nullptr && has_self(declared, branch.records.at(innermost.record));
    if (has_hook && must_wait(declared.reads, abi::ClauseKind::Cancel)) return false;
    log_action(turn_, "cancels", branch, innermost, at_.why);
    if (has_hook) turn_.hook(declared.cancel, turn_.task_activity(branch, innermost));
    if (turn_.fault != 0) return false;
  }
  pop_task(branch, brain_, turn_.blocks());
  has_changed_ = true;
  return true;
}

// A `try` or an `achieve` has caught a failure. If the review has found that, the block can still go on in
// this turn.
Stage Lifecycle::recover() {
  if (at_.after_ending == Stage::Decide) return Stage::Review;
  branch_->has_acted = true;
  return leave_level();
}

Stage Lifecycle::give_up_plan() {
  if (!is_in_root()) {
    log_step(turn_, "drops the plan of", *awaited_step(*channel_, brain_, channel_->parent_of(*branch_)),
             at_.why);
    drop_plan(*branch_, brain_, turn_.blocks());
    return recover();
  }
  log_option(turn_, "drops the plan of", turn_.running_option(), channel_->option_record(), at_.why);
  drop_plan(*branch_, brain_, turn_.blocks());
  channel_->must_decide = true;
  if (at_.after_ending == Stage::Done) return Stage::OptionTick;
  return channel_->is_committed ? Stage::Review : at_.after_ending;
}

// Runs a goal's `finish` or `cancel` hook.
Stage Lifecycle::option_hook() {
  const abi::Option& option = turn_.running_option();
  const bool has_succeeded = at_.ending == Ending::Succeeded;
  const abi::Routine hook = has_succeeded ? option.finish : option.cancel;
  if (channel_->has_begun && hook != nullptr) {
    if (must_wait(option.reads, has_succeeded ? abi::ClauseKind::Finish : abi::ClauseKind::Cancel))
      return Stage::OptionHook;
    if (turn_.hook(hook, turn_.running_activity()) == abi::Outcome::Fail) at_.ending = Ending::Failed;
    if (turn_.fault != 0) return Stage::OptionHook;
  }
  return give_up_option();
}

Stage Lifecycle::give_up_option() {
  GAI_ASSERT(branch_->tasks.empty());
  const abi::Option& option = turn_.running_option();
  const bool is_work = option.kind == abi::OptionKind::Work;
  const bool has_succeeded = at_.ending == Ending::Succeeded;
  if (channel_->has_begun) {
    const bool runs_code = option.penalty != nullptr || (has_succeeded && option.rest != nullptr);
    if (runs_code && must_wait(option.reads, abi::ClauseKind::Cooldown)) return Stage::DropOption;
    if (option.penalty != nullptr) add_penalty(option, turn_.running_activity());
    if (has_succeeded && (option.rest != nullptr || is_work)) {
      turn_.cool_down_option(*channel_->option,
                             turn_.duration(option.rest, turn_.running_activity(), kWorkRest), Wait::Rest);
    } else if (at_.ending == Ending::Failed && option.kind == abi::OptionKind::Goal) {
      turn_.cool_down_combination(*channel_->option, channel_->option_record(), kActionRetry, Wait::Retry);
    }
    if (turn_.fault != 0) return Stage::DropOption;
    if (has_succeeded && is_work) remember_success(turn_);
  }
  const char* verb = at_.ending == Ending::Failed ? "fails at" : "gives up";
  log_option(turn_, has_succeeded ? "completes" : verb, option, channel_->option_record(), at_.why,
             BrainEventKind::OptionEnds);
  drop_option(mind_, brain_, *channel_, turn_.blocks());
  has_changed_ = true;
  return at_.after_ending;
}

void Lifecycle::add_penalty(const abi::Option& option, const abi::Activity& activity) {
  const float sum = turn_.penalty_of(*channel_->option) + turn_.evaluate(option.penalty, activity, 0.0F);
  const float seconds = turn_.evaluate(option.penalty_time, activity, 0.0F);
  if (turn_.fault == 0 && std::isnan(sum)) turn_.fault = abi::fault_at(option.site, abi::Problem::BadScore);
  if (turn_.fault != 0) return;
  OptionTimers& timers = mind_.make_timers(brain_, *channel_->option, turn_.blocks());
  timers.penalty = sum;
  timers.penalty_began = turn_.now;
  timers.penalty_seconds = seconds;
}

}  // namespace gai::runtime
