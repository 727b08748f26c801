// The stages of Lifecycle that run an option, from the decision that chooses it to its last step.
#include "runtime/brain/decision.h"
#include "runtime/brain/dry_run.h"
#include "runtime/brain/first_steps.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/offer_search.h"
#include "runtime/world/timer.h"

namespace gai::runtime {

Stage Lifecycle::decide() {
  if (brain_.longest_think_interval != nullptr && !mind_.is_due(turn_.now)) follow_think_interval();
  if (!at_.may_decide || !mind_.is_due(turn_.now)) return advance_option();
  effects_at_decision_ = turn_.worker.turn_effects;
  if (effects_at_decision_ != 0 && catch_up(find_writes_under_decision(nullptr))) return Stage::Decide;

  schedule_decision();
  if (Probe* probe = turn_.state.probe) probe->decision_begins(turn_);
  Decision decision(turn_);
  winner_ = decision.make();
  if (turn_.fault != 0) return Stage::Decide;

  if (winner_ != nullptr ? winner_->is_running : decision.is_overruled()) {
    has_decided_ = winner_ != nullptr;
    if (winner_ != nullptr && winner_->renews_held) {
      mind_.held = winner_->fresh;
      mind_.held_since = turn_.now;
    }
    if (winner_ != nullptr) adopt_plan(*winner_);
    // If a better option could not interrupt, the brain keeps deciding, so that it wins as soon as the action
    // allows.
    mind_.must_decide = decision.is_overruled();
    return advance_option();
  }
  has_decided_ = true;
  if (!mind_.option) return adopt();
  if (const MaybeIndex interrupted = mind_.action()) mind_.previous = interrupted;
  at_.after_ending = Stage::Adopt;
  return end_option(Ending::Cancelled, why_it_has_lost());
}

const char* Lifecycle::why_it_has_lost() {
  if (!is_logged(turn_) && turn_.state.probe == nullptr) return "";
  const DryRun dry_run(turn_);
  return option_when_holds() || turn_.fault != 0 ? "it has lost" : "its `when` is false";
}

// An early decision keeps the cell's place in the interval. Otherwise a signal to all cells would make them
// all decide in the same iterations from then on.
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

// An interval that shrinks takes effect within the new interval. A fault in it is left to the next decision.
void Lifecycle::follow_think_interval() {
  const DryRun dry_run(turn_);
  const int64_t interval = turn_.duration(brain_.longest_think_interval, turn_.trial_activity(nullptr), 0);
  if (turn_.fault == 0 && mind_.next_decision - turn_.now > interval)
    mind_.next_decision = turn_.now + place_in_interval(turn_.serial(), interval);
}

// If the `cancel` hooks of the loser have replaced values that the decision rested on, it is made again.
Stage Lifecycle::adopt() {
  if (!has_decided_) return Stage::Decide;
  if (turn_.worker.turn_effects != effects_at_decision_) {
    const PendingWrites pending =
        find_writes_under_decision(winner_ != nullptr ? &brain_.options[winner_->option] : nullptr);
    if (catch_up(pending) || pending.needs_copy) return Stage::Decide;
  }
  mind_.must_decide = false;
  if (winner_ == nullptr || perform_at_once(*winner_)) return Stage::Done;

  const abi::Option& option = brain_.options[winner_->option];
  mind_.records.push(*option.record, winner_->record, turn_.blocks());
  mind_.option = MaybeIndex(winner_->option);
  mind_.held = winner_->fresh;
  mind_.held_since = turn_.now;
  has_changed_ = true;
  log_choice(turn_, option, *winner_);

  adopt_plan(*winner_);
  if (option.kind == abi::OptionKind::Work) {
    const abi::Action& offer = brain_.actions[winner_->offer.action];
    mind_.object = winner_->offer.object;
    mind_.offer = MaybeIndex(winner_->offer.action);
    ask(turn_.slot_of_offer(*offer.offer, turn_.trial_activity(offer_record(turn_, offer, mind_.object))));
  }
  if (option.claims != nullptr) ask(turn_.claims_of(option, turn_.running_activity()));
  return turn_.fault != 0 ? Stage::Adopt : advance_option();
}

// A fast path for a choice that begins and ends in one turn: unless a probe or the log is watching, it need
// not be recorded as running. Gives whether the choice was performed.
bool Lifecycle::perform_at_once(const Candidate& winner) {
  const abi::Option& option = brain_.options[winner.option];
  if (option.is_instant == 0 || turn_.worker.turn_effects != 0 || at_.only_claims ||
      turn_.state.probe != nullptr || is_logged(turn_)) {
    return false;
  }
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
  if (is_recoverable(turn_.fault)) turn_.count_fault(true, winner.option, winner.record);
  return true;
}

void Lifecycle::adopt_plan(const Candidate& winner) {
  const std::span<const PlanStep> steps = winner.plan;
  if (steps.empty()) return;
  mind_.may_be_cheaper = !winner.is_cheapest;
  mind_.plan.reserve(static_cast<uint32_t>(steps.size()), turn_.blocks());
  for (const PlanStep& step : steps) {
    const uint32_t record =
        mind_.records.push(*brain_.actions[step.action].record, step.bindings, turn_.blocks());
    mind_.plan.push({step.action, record, step.cost});
  }
  log_plan(turn_, steps);
}

Stage Lifecycle::advance_option() {
  at_.after_ending = Stage::Done;
  if (!mind_.option || mind_.request != Request::None) return Stage::Done;
  if (at_.only_claims && !next_action_has_claims()) return Stage::Done;
  const abi::Option& option = turn_.running_option();
  if (!mind_.has_begun) {
    if (option.start != nullptr) {
      if (must_wait(option.reads, abi::ClauseKind::Start)) return Stage::AdvanceOption;
      if (!when_still_holds()) return turn_.fault != 0 ? Stage::AdvanceOption : abandon_option();
    }
    mind_.has_begun = true;
    mind_.began = turn_.now;
    if (option.start != nullptr) {
      const abi::Outcome outcome = run_hook(option.start, turn_.running_activity());
      if (turn_.fault != 0) return Stage::AdvanceOption;
      if (outcome != abi::Outcome::GoOn) return end_goal(outcome);
    }
  }
  if (option.kind == abi::OptionKind::Goal) return advance_goal();
  const bool travels_by_tick =
      option.kind == abi::OptionKind::Work && !mind_.has_arrived && option.steps.size == 0;
  return travels_by_tick ? work_until() : enter_level(0);
}

bool Lifecycle::next_action_has_claims() const {
  const bool has_next = mind_.tasks.empty() && (!mind_.plan.empty() || is_running(abi::OptionKind::Choice));
  if (!has_next) return false;
  const abi::Action& next =
      brain_.actions[mind_.plan.empty() ? turn_.running_option().steps[mind_.step].action
                                        : mind_.plan[mind_.step].action];
  return next.claims != nullptr || first_step_claims(brain_, next);
}

// A goal outlives its plans: only `wants`, its hooks and a decision end it.
Stage Lifecycle::advance_goal() {
  if (mind_.plan.empty()) return option_tick();
  if (mind_.tasks.empty()) {
    const PlannedStep& due = mind_.plan[mind_.step];
    const abi::Action& action = brain_.actions[due.action];
    if (must_wait(action.reads, abi::ClauseKind::Entry)) return Stage::AdvanceOption;
    const bool is_blocked = awaited_ != Awaiting::Nothing && !has_decided_ && next_plan_step_is_blocked();
    if (turn_.fault != 0) return Stage::AdvanceOption;
    if (is_blocked) return lose_tasks("its next step cannot start");
    push_task(due.action, turn_.new_record(*action.record, mind_.records.at(due.record)));
  }
  return enter_level(0);
}

Stage Lifecycle::end_goal(abi::Outcome outcome) {
  return end_option(outcome == abi::Outcome::Done ? Ending::Succeeded : Ending::Failed, "its hook says so");
}

Stage Lifecycle::work_until() {
  const abi::Option& work = turn_.running_option();
  if (must_wait(work.reads, abi::ClauseKind::Until)) return Stage::WorkUntil;
  const bool has_arrived = turn_.holds(work.until, turn_.running_activity());
  if (turn_.fault != 0) return Stage::WorkUntil;
  return has_arrived ? arrive() : option_tick();
}

Stage Lifecycle::arrive() {
  mind_.has_arrived = true;
  at_.level = 0;
  return cancel_from(0, "the worker has arrived", Stage::BeginStep);
}

// Runs the `tick` of a goal, or of a work whose worker has not arrived yet.
Stage Lifecycle::option_tick() {
  const abi::Option& option = turn_.running_option();
  if (option.tick == nullptr || mind_.has_arrived || at_.only_claims) return Stage::Done;
  if (must_wait(option.reads, abi::ClauseKind::Tick)) return Stage::OptionTick;
  const abi::Outcome outcome = run_hook(option.tick, turn_.running_activity());
  if (turn_.fault != 0) return Stage::OptionTick;
  if (outcome == abi::Outcome::GoOn) return Stage::Done;
  if (option.kind == abi::OptionKind::Goal) return end_goal(outcome);
  return outcome == abi::Outcome::Done ? arrive() : lose_tasks("its hook says so", Ending::Failed);
}

Stage Lifecycle::option_step_finished() {
  const abi::Option& option = turn_.running_option();
  if (option.kind == abi::OptionKind::Goal) {
    if (++mind_.step == mind_.plan.size()) drop_plan(mind_, brain_, turn_.blocks());
    return option_tick();
  }
  if (!mind_.has_arrived && ++mind_.step != option.steps.size) return option_tick();
  const bool has_travelled = option.kind == abi::OptionKind::Work && !mind_.has_arrived;
  return has_travelled ? arrive() : end_option(Ending::Succeeded, nullptr);
}

}  // namespace gai::runtime
