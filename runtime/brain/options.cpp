// The life of an option.
#include <cmath>

#include "runtime/brain/decision.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/search.h"
#include "runtime/world/timer.h"

namespace gai::runtime {

bool Lifecycle::run(bool may_decide) {
  if (mind_.option) may_decide &= review();
  if (may_decide && mind_.is_due(turn_.now)) decide();
  if (mind_.option && mind_.request == Request::None) advance();
  if (has_started_action_ || !mind_.option) mind_.previous = {};
  return has_changed_;
}

bool Lifecycle::review() {
  const abi::Option& option = turn_.running_option();
  if (turn_.refers_to_gone(*option.record, mind_.records.at(0))) {
    end_option(Ending::Cancelled, "a bound cell is gone");
  } else if (!mind_.has_begun && mind_.request == Request::Refused) {
    if (option.kind == abi::OptionKind::Work) {
      fail_work("another cell got the slot");
    } else {
      end_option(Ending::Cancelled, "another cell got the claim");
    }
  } else if (option.kind == abi::OptionKind::Goal && turn_.holds(option.wants, turn_.running_activity())) {
    const bool must_see_writes = mind_.has_begun && option.finish != nullptr;
    end_option(mind_.has_begun ? Ending::Succeeded : Ending::Cancelled, "it is met");
    return !must_see_writes;
  } else {
    if (option.kind == abi::OptionKind::Work) review_work();
    review_tasks();
    if (!mind_.plan.empty() && mind_.tasks.empty()) review_plan();
  }
  return true;
}

// Once the offer has started, it is reviewed like any task.
void Lifecycle::review_work() {
  if (!turn_.state.cells.is_alive(mind_.object)) return fail_work("its object is gone");
  if (mind_.has_arrived) return;
  const abi::Action& offer = brain_.actions[*mind_.offer];
  const abi::Activity activity = turn_.trial_activity(offer_record(turn_, offer, mind_.object));
  if (turn_.choose_variant(offer, activity, Turn::Claims::Ignore) != Blocker::None)
    fail_work("the offer no longer stands");
}

void Lifecycle::review_plan() {
  const PlannedStep& due = mind_.plan[mind_.step];
  const abi::Activity activity = with_record(turn_.running_activity(), mind_.records.at(due.record));
  if (turn_.find_blocker(brain_.actions[due.action], activity) != Blocker::None)
    lose_tasks("its next step cannot start");
}

void Lifecycle::decide() {
  schedule_decision();
  if (Probe* probe = turn_.state.probe) probe->decision_begins(turn_);
  Decision decision(turn_);
  const Candidate* winner = decision.make();
  if (turn_.fault != 0) return;

  if (winner != nullptr && winner->is_running) {
    if (winner->renews_held) {
      mind_.held = winner->fresh;
      mind_.held_since = turn_.now;
    }
    if (!winner->plan.empty()) adopt_plan(winner->plan);
  } else if (winner != nullptr || !decision.is_overruled()) {
    if (const MaybeIndex interrupted = mind_.action()) mind_.previous = interrupted;
    if (mind_.option) end_option(Ending::Cancelled, "it has lost");
    if (winner != nullptr && perform_at_once(*winner)) return;
    if (winner != nullptr) adopt(*winner);
  }
  // What could not take over gets its chance as soon as the action allows.
  mind_.must_decide = decision.is_overruled();
}

// Decisions that come early keep the cell's place in the interval, or a signal to all would bunch them up.
void Lifecycle::schedule_decision() {
  const bool is_first = !std::exchange(mind_.has_decided, true);
  mind_.must_decide = false;
  if (brain_.think_every == nullptr) return;
  const int64_t interval = turn_.duration(brain_.think_every, turn_.trial_activity(nullptr), 0);
  const int64_t now = turn_.now;
  int64_t& due = mind_.next_decision;
  if (interval == 0) {
    due = 0;
  } else if (is_first) {
    due = now + 1 + place_in_interval(turn_.serial(), interval);
  } else if (due == 0 || now - due >= std::max(interval, turn_.state.view.dt_microseconds)) {
    due = now + interval;
  } else if (due <= now) {
    due += interval;
  } else if (due - now > interval) {
    due = now + 1 + place_in_interval(turn_.serial(), interval);
  }
}

// What begins and ends in one turn need not be recorded as running, unless someone watches. Whether it was
// done.
bool Lifecycle::perform_at_once(const Candidate& winner) {
  const abi::Option& option = brain_.options[winner.option];
  if (option.is_instant == 0 || turn_.fault != 0 || turn_.state.probe != nullptr || is_logged(turn_))
    return false;
  const abi::Step& step = option.steps[0];
  const abi::Action& action = brain_.actions[step.action];
  const abi::Frame frame = turn_.worker.frame;
  abi::Activity activity = turn_.trial_activity(winner.record);
  if (option.passes_bindings == 0) {
    void* arguments = turn_.new_record(*action.record);
    turn_.run(step.arguments, activity, arguments);
    activity.record = arguments;
  }
  const bool is_certain =
      option.passes_bindings != 0 && action.when == nullptr && action.requirement == nullptr;
  if (!is_certain && turn_.find_blocker(action, activity) != Blocker::None && turn_.fault == 0) {
    turn_.worker.frame = frame;
    return false;
  }
  turn_.hook(action.start, activity);
  turn_.hook(action.reached, activity);
  turn_.hook(action.finish, activity);
  turn_.hook(action.effects, activity);
  mind_.last_action = MaybeIndex(step.action);
  mind_.must_decide = true;
  return true;
}

void Lifecycle::adopt(const Candidate& winner) {
  if (turn_.fault != 0) return;
  const abi::Option& option = brain_.options[winner.option];
  mind_.records.push(*option.record, winner.record, turn_.blocks());
  mind_.option = MaybeIndex(winner.option);
  mind_.held = winner.fresh;
  mind_.held_since = turn_.now;
  has_changed_ = true;
  log_choice(turn_, option, winner);

  adopt_plan(winner.plan);
  if (option.kind == abi::OptionKind::Work) {
    const abi::Action& offer = brain_.actions[winner.offer.action];
    mind_.object = winner.offer.object;
    mind_.offer = MaybeIndex(winner.offer.action);
    ask(turn_.slot_of_offer(*offer.offer, turn_.trial_activity(offer_record(turn_, offer, mind_.object))));
  }
  if (option.claims != nullptr) ask(turn_.claims_of(option, turn_.running_activity()));
}

void Lifecycle::adopt_plan(std::span<const PlanStep> steps) {
  if (steps.empty()) return;
  mind_.plan.reserve(static_cast<uint32_t>(steps.size()), turn_.blocks());
  for (const PlanStep& step : steps) {
    const uint32_t record =
        mind_.records.push(*brain_.actions[step.action].record, step.bindings, turn_.blocks());
    mind_.plan.push({step.action, record, step.cost});
  }
  log_plan(turn_, steps);
}

void Lifecycle::advance() {
  const abi::Option& option = turn_.running_option();
  if (!mind_.has_begun) {
    mind_.has_begun = true;
    mind_.began = turn_.now;
    if (option.start != nullptr && ends_goal(option.start)) return;
  }
  switch (option.kind) {
    case abi::OptionKind::Goal: return advance_goal();
    case abi::OptionKind::Work: return advance_work();
    case abi::OptionKind::Choice:
      if (advance_steps(option.steps, 0) == Progress::Finished) end_option(Ending::Succeeded, nullptr);
  }
}

// A goal outlives its plans: only `wants` and a decision end it.
void Lifecycle::advance_goal() {
  if (!mind_.plan.empty()) {
    if (mind_.tasks.empty()) {
      const PlannedStep& due = mind_.plan[mind_.step];
      push_task(due.action,
                turn_.new_record(*brain_.actions[due.action].record, mind_.records.at(due.record)));
    }
    if (advance_task(0) == Progress::Finished && ++mind_.step == mind_.plan.size())
      drop_plan(mind_, brain_, turn_.blocks());
  }
  if (const abi::Routine tick = turn_.running_option().tick) ends_goal(tick);
}

// Runs a hook, which may say `done` or `fail`.
bool Lifecycle::ends_goal(abi::Routine hook) {
  const abi::Outcome outcome = turn_.hook(hook, turn_.running_activity());
  if (outcome == abi::Outcome::GoOn) return false;
  end_option(outcome == abi::Outcome::Done ? Ending::Succeeded : Ending::Failed, "its hook says so");
  return true;
}

void Lifecycle::advance_work() {
  const abi::Option& work = turn_.running_option();
  Progress progress = Progress::Going;
  if (mind_.has_arrived) {
    progress = advance_task(0);
  } else {
    if (work.steps.size != 0) {
      progress = advance_steps(work.steps, 0);
    } else if (turn_.holds(work.until, turn_.running_activity())) {
      progress = Progress::Finished;
    }
    if (progress == Progress::Failed) return;
    if (progress == Progress::Going) {
      const abi::Outcome outcome = turn_.hook(work.tick, turn_.running_activity());
      if (outcome == abi::Outcome::GoOn) return;
      if (outcome == abi::Outcome::Fail) return fail_work("its hook says so");
      cancel_tasks(0, "the worker has arrived");
    }
    mind_.has_arrived = true;
    void* record = offer_record(turn_, brain_.actions[*mind_.offer], mind_.object);
    progress = begin_step(*mind_.offer, with_record(turn_.running_activity(), record));
  }
  if (progress == Progress::Finished) end_option(Ending::Succeeded, nullptr);
}

void Lifecycle::end_option(Ending ending, const char* why) {
  const abi::Option& option = turn_.running_option();
  if (!mind_.tasks.empty()) cancel_tasks(0, why);
  if (mind_.has_begun) {
    const abi::Routine hook = ending == Ending::Succeeded ? option.finish : option.cancel;
    if (hook != nullptr && turn_.hook(hook, turn_.running_activity()) == abi::Outcome::Fail)
      ending = Ending::Failed;
    if (option.penalty != nullptr) add_penalty(option, turn_.running_activity());
    if (ending == Ending::Succeeded && (option.rest != nullptr || option.kind == abi::OptionKind::Work)) {
      turn_.cool_down_option(*mind_.option, turn_.duration(option.rest, turn_.running_activity(), kWorkRest),
                             Wait::Rest);
    } else if (ending == Ending::Failed && option.kind == abi::OptionKind::Goal) {
      turn_.cool_down_combination(*mind_.option, mind_.records.at(0), kActionRetry, Wait::Retry);
    }
  }
  const char* verb = ending == Ending::Failed ? "fails at" : "gives up";
  log_option(turn_, ending == Ending::Succeeded ? "completes" : verb, option, mind_.records.at(0), why,
             BrainEventKind::OptionEnds);
  drop_option(mind_, brain_, turn_.blocks());
  has_changed_ = true;
}

void Lifecycle::add_penalty(const abi::Option& option, const abi::Activity& activity) {
  const float sum = turn_.penalty_of(*mind_.option) + turn_.evaluate(option.penalty, activity, 0.0F);
  const float seconds = turn_.evaluate(option.penalty_time, activity, 0.0F);
  if (turn_.fault == 0 && std::isnan(sum)) turn_.fault = abi::fault_at(option.site, abi::Problem::BadScore);
  if (turn_.fault != 0) return;
  OptionState& option_state = mind_.option_states()[*mind_.option];
  option_state.penalty = sum;
  option_state.penalty_began = turn_.now;
  option_state.penalty_seconds = seconds;
}

void Lifecycle::fail_work(const char* why) {
  const abi::Activity activity = turn_.running_activity();
  turn_.cool_down_combination(*mind_.option, activity.record,
                              turn_.duration(turn_.running_option().retry, activity, kWorkRetry),
                              Wait::Retry);
  end_option(Ending::Failed, why);
}

// The option's actions cannot go on.
void Lifecycle::lose_tasks(const char* why) {
  switch (turn_.running_option().kind) {
    case abi::OptionKind::Work: return fail_work(why);
    case abi::OptionKind::Choice: return end_option(Ending::Cancelled, why);
    case abi::OptionKind::Goal:
      cancel_tasks(0, why);
      log_option(turn_, "drops the plan of", turn_.running_option(), mind_.records.at(0), why);
      drop_plan(mind_, brain_, turn_.blocks());
  }
}

}  // namespace gai::runtime
