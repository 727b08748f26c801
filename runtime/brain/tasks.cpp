// The life of an action.
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"

namespace gai::runtime {

inline const char* Lifecycle::flaw_at(uint32_t level) {
  const Task& task = mind_.tasks[level];
  const abi::Action& action = action_at(level);
  if (turn_.refers_to_gone(*action.record, mind_.records.at(task.record)))
    return "a cell of its action is gone";
  if (!task.has_started() && mind_.request == Request::Refused) return "another cell got the claim";
  if (action.when != nullptr && !turn_.holds(action.when, activity_at(level)))
    return "the action's `when` is false";
  if (action.requirement != nullptr && task.phase != TaskPhase::Reached &&
      !turn_.holds(action.requirement, activity_at(level))) {
    return "the action's `requires` is false";
  }
  return nullptr;
}

const char* Lifecycle::coming_flaw() {
  if (mind_.offer && !turn_.state.cells.is_alive(mind_.object)) return "its object is gone";
  for (uint32_t level = 0; level < mind_.tasks.size(); ++level) {
    if (const char* flaw = flaw_at(level)) return flaw;
  }
  return mind_.call == HostedCall::Failed ? "the host has failed an action" : nullptr;
}

void Lifecycle::review_tasks() {
  for (uint32_t level = 0; level < mind_.tasks.size(); ++level) {
    const Task& task = mind_.tasks[level];
    const char* flaw = flaw_at(level);
    if (flaw == nullptr) continue;

    // A step of a plan, or the first of a choice, that never starts leaves the cell free to decide again.
    const bool is_first = level == 0 && mind_.step == 0;
    if (task.has_started() || is_first || (level == 0 && !mind_.plan.empty())) {
      if (!task.has_started() && turn_.running_option().kind == abi::OptionKind::Choice)
        mind_.has_begun = false;
      lose_tasks(flaw);
    } else {
      fail_task(level, flaw);
    }
    return;
  }
}

void Lifecycle::push_task(uint32_t action, const void* record) {
  mind_.tasks.reserve(1, turn_.blocks());
  const uint32_t place = mind_.records.push(*brain_.actions[action].record, record, turn_.blocks());
  mind_.tasks.push({.action = action, .record = place});
  has_changed_ = true;
}

// `activity` has a record with the action's parameters.
Lifecycle::Progress Lifecycle::begin_step(uint32_t action, const abi::Activity& activity) {
  const Blocker bar = turn_.choose_variant(brain_.actions[action], activity);
  if (turn_.fault != 0) return Progress::Going;
  push_task(action, activity.record);
  const uint32_t level = mind_.tasks.size() - 1;
  return bar == Blocker::None ? advance_task(level) : fail_task(level, "a step cannot start");
}

// `steps` belong to the task before `level`, or to the option.
Lifecycle::Progress Lifecycle::advance_steps(abi::Array<abi::Step> steps, uint32_t level) {
  const auto counter = [&]() -> uint32_t& { return level == 0 ? mind_.step : mind_.tasks[level - 1].step; };
  Progress progress = Progress::Going;
  if (level < mind_.tasks.size()) {
    progress = advance_task(level);
  } else {
    const abi::Step& step = steps[counter()];
    const abi::Activity owner = level == 0 ? turn_.running_activity() : activity_at(level - 1);
    void* record = turn_.new_record(*brain_.actions[step.action].record);
    turn_.run(step.arguments, owner, record);
    progress = begin_step(step.action, with_record(owner, record));
  }
  if (progress != Progress::Finished) return progress;
  return ++counter() == steps.size ? Progress::Finished : Progress::Going;
}

Lifecycle::Progress Lifecycle::advance_task(uint32_t level) {
  const abi::Action& action = action_at(level);
  if (level != 0 && turn_.fault == 0 && stack_floor_below(0) < turn_.worker.stack_floor) {
    turn_.fault = abi::fault_at(action.site, abi::Problem::TooDeep);
  }
  if (turn_.fault != 0) return Progress::Going;

  if (mind_.tasks[level].phase == TaskPhase::Due) {
    mind_.tasks[level].phase = TaskPhase::Claiming;
    if (action.claims != nullptr) ask(turn_.claims_of(action, activity_at(level)));
    if (mind_.request == Request::Pending) return Progress::Going;
  }
  auto outcome = abi::Outcome::GoOn;
  if (mind_.tasks[level].phase == TaskPhase::Claiming) outcome = start_task(level);

  if (outcome == abi::Outcome::GoOn && mind_.tasks[level].phase == TaskPhase::Running) {
    const Progress progress = approach(level);
    if (progress == Progress::Failed) return progress;
    if (progress == Progress::Finished) {
      Task& task = mind_.tasks[level];
      task.phase = TaskPhase::Reached;
      task.finishes = turn_.now;
      if (action.duration != nullptr && !task.is_hosted)
        task.finishes += turn_.duration(action.duration, activity_at(level), 0);
      outcome = hook_at(level, action.reached);
    }
  }
  if (outcome == abi::Outcome::GoOn) {
    const Task& task = mind_.tasks[level];
    if (task.phase == TaskPhase::Reached && turn_.now >= task.finishes) {
      outcome = abi::Outcome::Done;
    } else if (!task.is_hosted) {
      outcome = hook_at(level, action.tick);
    }
  }
  if (outcome == abi::Outcome::GoOn) return Progress::Going;
  return outcome == abi::Outcome::Done ? finish_task(level) : fail_task(level, "an action has failed");
}

abi::Outcome Lifecycle::start_task(uint32_t level) {
  Task& task = mind_.tasks[level];
  const abi::Action& action = brain_.actions[task.action];
  task.phase = TaskPhase::Running;
  task.began = turn_.now;
  task.previous = mind_.previous;
  task.is_hosted =
      action.parameters != nullptr && turn_.state.brains.host().runs(turn_.worker.cell_type, task.action);
  if (task.is_hosted) mind_.call = HostedCall::Wanted;
  mind_.last_action = MaybeIndex(task.action);
  has_changed_ = has_started_action_ = true;
  log_action(turn_, "starts", task, nullptr, BrainEventKind::ActionBegins);
  return hook_at(level, action.start);
}

// Finished means that the action is reached.
Lifecycle::Progress Lifecycle::approach(uint32_t level) {
  const abi::Action& action = action_at(level);
  if (mind_.tasks[level].is_hosted) {
    if (mind_.call == HostedCall::Failed) return fail_task(level, "the host has failed an action");
    return mind_.call == HostedCall::Done ? Progress::Finished : Progress::Going;
  }
  if (action.steps.size != 0) return advance_steps(action.steps, level + 1);
  // An edit has taken its `do` away, but the step that is under way runs to its end.
  if (level + 1 < mind_.tasks.size())
    return advance_task(level + 1) == Progress::Failed ? Progress::Failed : Progress::Going;
  return action.until == nullptr || turn_.holds(action.until, activity_at(level)) ? Progress::Finished
                                                                                  : Progress::Going;
}

Lifecycle::Progress Lifecycle::finish_task(uint32_t level) {
  const abi::Action& action = action_at(level);
  if (level + 1 < mind_.tasks.size()) cancel_tasks(level + 1, "its parent is done");
  mind_.tasks[level].phase = TaskPhase::Finished;
  if (hook_at(level, action.finish) == abi::Outcome::Fail) return fail_task(level, "an action has failed");
  hook_at(level, action.effects);
  log_action(turn_, "finishes", mind_.tasks[level]);
  pop_task(mind_, brain_, turn_.blocks());
  has_changed_ = true;
  return Progress::Finished;
}

// The failure of a step is that of all the tasks around it. A choice waits for the innermost `retry` there
// is.
Lifecycle::Progress Lifecycle::fail_task(uint32_t level, const char* why) {
  log_action(turn_, "fails at", mind_.tasks[level]);
  int64_t choice_retry = kActionRetry;
  for (uint32_t outer = 0; outer <= level; ++outer) {
    const abi::Action& action = action_at(outer);
    const abi::Activity activity = activity_at(outer);
    const int64_t retry = turn_.duration(action.retry, activity, kActionRetry);
    if (action.retry != nullptr) choice_retry = retry;
    // Work has a `retry` of its own, which an offer's only adds to.
    const bool can_be_left_out = action.offer != nullptr ? action.retry != nullptr : action.is_planned != 0;
    if (can_be_left_out && mind_.tasks[outer].has_started())
      turn_.cool_down_variant(mind_.tasks[outer].action, activity.record, retry);
  }
  if (turn_.running_option().kind == abi::OptionKind::Choice) {
    turn_.cool_down_combination(*mind_.option, mind_.records.at(0), choice_retry, Wait::Retry);
    end_option(Ending::Failed, why);
  } else {
    lose_tasks(why);
  }
  return Progress::Failed;
}

void Lifecycle::cancel_tasks(uint32_t from_level, const char* why) {
  while (mind_.tasks.size() > from_level) {
    const Task& task = mind_.tasks.back();
    const abi::Action& action = brain_.actions[task.action];
    if (task.has_started() && task.phase != TaskPhase::Finished) {
      log_action(turn_, "cancels", task, why);
      const bool has_self = action.offer == nullptr || turn_.state.cells.is_alive(mind_.object);
      if (has_self) hook_at(mind_.tasks.size() - 1, action.cancel);
    }
    pop_task(mind_, brain_, turn_.blocks());
    has_changed_ = true;
  }
}

// On behalf of the innermost task, or of the option. What is held further out outlasts it, and needs no
// asking.
void Lifecycle::ask(const ClaimRequest& wanted) {
  const auto covers = [&](const Hold& hold) {
    return hold.key == wanted.key && hold.state != HoldState::Released;
  };
  if (turn_.fault != 0 || std::ranges::any_of(mind_.holds, covers)) return;
  mind_.holds.reserve(1, turn_.blocks());
  mind_.holds.push({wanted.key, wanted.slots, mind_.tasks.size(), HoldState::Asked});
  mind_.request = Request::Pending;
  has_changed_ = true;
}

void Lifecycle::ask(std::span<const abi::Claim> claims) {
  for (const abi::Claim& claim : claims) ask({{claim.cell, claim.pool}, claim.slots});
}

}  // namespace gai::runtime
