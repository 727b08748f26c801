// The stages of Lifecycle that run an option, from the decision that chooses it to its last step.
#include "runtime/brain/decision.h"
#include "runtime/brain/dry_run.h"
#include "runtime/brain/first_steps.h"
#include "runtime/brain/instant.h"
#include "runtime/brain/judging.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/offer_search.h"
#include "runtime/brain/schedule.h"
#include "runtime/brain/sleep.h"

namespace gai::runtime {

Stage Lifecycle::decide() {
  go_to({&channel_->root, 0});
  if (at_.pass != Pass::Only && is_preempted()) return challenge_preemption();
  if (brain_.longest_think_interval != nullptr && !channel_->is_due(turn_.now)) follow_think_interval(turn_);
  if (!at_.may_decide || at_.skips_decision || !channel_->is_due(turn_.now)) return advance_option();
  effects_at_decision_ = turn_.worker.turn_effects;
  if (effects_at_decision_ != 0 && catch_up(find_writes_under_decision(nullptr))) return Stage::Decide;

  schedule_decision(turn_);
  if (Probe* probe = turn_.state.probe) probe->decision_begins(turn_);
  if (is_unrivalled(*channel_, brain_) && !is_running(abi::OptionKind::Goal)) {
    has_decided_ = true;
    return advance_option();
  }
  Decision decision(turn_);
  winner_ = decision.make();
  if (turn_.fault != 0) return Stage::Decide;

  if (winner_ != nullptr ? winner_->is_running : decision.is_overruled()) {
    has_decided_ = winner_ != nullptr;
    if (winner_ != nullptr && winner_->renews_held) renew_hold(*winner_);
    if (winner_ != nullptr) adopt_plan(*winner_, *branch_);
    // If a better option could not interrupt, the brain keeps deciding, so that it wins as soon as the action
    // allows.
    channel_->must_decide = decision.is_overruled();
    return advance_option();
  }
  return replace_option();
}

// The channel stays due unless it has a winner, so that it decides in full as soon as it is free.
Stage Lifecycle::challenge_preemption() {
  if (!at_.may_decide || at_.skips_decision || !channel_->is_due(turn_.now) ||
      !may_preempt(brain_, at_.channel, preempting_rank(mind_, brain_, at_.channel))) {
    return Stage::Done;
  }
  effects_at_decision_ = turn_.worker.turn_effects;
  if (effects_at_decision_ != 0 && catch_up(find_writes_under_decision(nullptr))) return Stage::Decide;
  if (Probe* probe = turn_.state.probe) probe->decision_begins(turn_);
  winner_ = Decision(turn_).make();
  if (turn_.fault != 0) return Stage::Decide;
  if (winner_ == nullptr || winner_->is_running) return Stage::Done;
  schedule_decision(turn_);
  return turn_.fault != 0 ? Stage::Decide : replace_option();
}

// Makes way for the winner, or for none.
Stage Lifecycle::replace_option() {
  has_decided_ = true;
  if (!channel_->option) return adopt();
  if (const MaybeIndex interrupted = channel_->root.action()) channel_->previous = interrupted;
  at_.after_ending = Stage::Adopt;
  return end_option(Ending::Cancelled, why_it_has_lost());
}

void Lifecycle::renew_hold(const Candidate& winner) {
  channel_->held = winner.fresh;
  const abi::Option& option = turn_.running_option();
  if (option.group_varies != 0 || (option.preempts != 0 && option.computed_group != nullptr))
    channel_->group = winner.group;
  if (option.has_hold != 0) channel_->held_since = turn_.now;
}

const char* Lifecycle::why_it_has_lost() {
  if (!is_logged(turn_) && turn_.state.probe == nullptr) return "";
  const DryRun dry_run(turn_);
  return option_when_holds() || turn_.fault != 0 ? "it has lost" : "its `when` is false";
}

// If the `cancel` hooks of the loser have replaced values that the decision rested on, it is made again.
Stage Lifecycle::adopt() {
  if (!has_decided_) return Stage::Decide;
  if (turn_.worker.turn_effects != effects_at_decision_) {
    const PendingWrites pending =
        find_writes_under_decision(winner_ != nullptr ? &brain_.options[winner_->option] : nullptr);
    if (catch_up(pending) || pending.needs_copy) return Stage::Decide;
  }
  channel_->must_decide = false;
  if (winner_ == nullptr || perform_at_once(*winner_)) return Stage::Done;

  const abi::Option& option = brain_.options[winner_->option];
  push_record(branch_->records, option, winner_->record, turn_.blocks());
  channel_->option = MaybeIndex(winner_->option);
  renew_hold(*winner_);
  has_changed_ = true;
  log_choice(turn_, option, *winner_);

  adopt_plan(*winner_, *branch_);
  if (option.kind == abi::OptionKind::Work) {
    const abi::Action& offer = brain_.actions[winner_->offer.action];
    channel_->object = winner_->offer.object;
    channel_->offer = MaybeIndex(winner_->offer.action);
    ask(turn_.slot_of_offer(*offer.offer,
                            turn_.trial_activity(offer_record(turn_, offer, channel_->object))));
  }
  if (option.claims != nullptr) {
    const Judging judging(turn_);
    ask(turn_.claims_of(option, turn_.running_activity()));
  }
  return turn_.fault != 0 ? Stage::Adopt : advance_option();
}

// Gives whether the choice was performed without being recorded as running: see instant.h.
bool Lifecycle::perform_at_once(const Candidate& winner) {
  const abi::Option& option = brain_.options[winner.option];
  if (option.is_instant == 0 || turn_.worker.turn_effects != 0 || at_.only_claims ||
      turn_.state.probe != nullptr || is_logged(turn_)) {
    return false;
  }
  const abi::Frame frame = turn_.worker.frame;
  const EffectMark before = mark_effects();
  if (!perform_instantly(turn_, option, winner.record)) return false;
  if (turn_.fault == 0 || !is_recoverable(turn_.fault)) return true;
  // Only a choice that is recorded as running can have its fault excused, so it is performed again as one.
  drop_effects_since(before);
  turn_.worker.frame = frame;
  turn_.worker.turn_effects = 0;
  turn_.worker.turn_weight = 0;
  turn_.fault = 0;
  channel_->must_decide = false;
  return false;
}

void Lifecycle::adopt_plan(const Candidate& winner, Branch& branch) {
  const std::span<const PlanStep> steps = winner.plan;
  if (steps.empty()) return;
  branch.may_be_cheaper = !winner.is_cheapest;
  branch.plan.reserve(static_cast<uint32_t>(steps.size()), turn_.blocks());
  for (const PlanStep& step : steps) {
    const uint32_t record =
        branch.records.push(*brain_.actions[step.action].record, step.bindings, turn_.blocks());
    branch.plan.push({step.action, record, step.cost});
  }
  log_plan(turn_, steps);
}

void Lifecycle::push_plan_step() {
  const PlannedStep& due = branch_->plan[branch_->plan_step];
  push_task(due.action,
            turn_.new_record(*brain_.actions[due.action].record, branch_->records.at(due.record)));
}

Stage Lifecycle::advance_option() {
  at_.after_ending = Stage::Done;
  if (at_.pass == Pass::Decide || !channel_->option || branch_->request != Request::None) return Stage::Done;
  if (at_.only_claims && !next_action_has_claims()) return Stage::Done;
  const abi::Option& option = turn_.running_option();
  if (!channel_->has_begun) {
    // The options that it has preempted have run their `cancel` and their defers since the decision.
    const bool may_be_stale = option.preempts != 0 && at_.pass == Pass::Advance &&
                              (turn_.worker.turn_effects != 0 || awaited_ != Awaiting::Nothing);
    if (may_be_stale && must_wait(option.reads, abi::ClauseKind::Entry)) return Stage::AdvanceOption;
    if (option.start != nullptr || may_be_stale) {
      if (must_wait(option.reads, abi::ClauseKind::Start)) return Stage::AdvanceOption;
      if (!when_still_holds()) return turn_.fault != 0 ? Stage::AdvanceOption : abandon_option();
    }
    channel_->has_begun = true;
    channel_->began = turn_.now;
    if (option.start != nullptr) {
      const abi::Outcome outcome = run_hook(option.start, turn_.running_activity());
      if (turn_.fault != 0) return Stage::AdvanceOption;
      if (outcome != abi::Outcome::GoOn) return end_goal(outcome);
    }
  }
  if (option.kind == abi::OptionKind::Goal) return advance_goal();
  const bool travels_by_tick =
      option.kind == abi::OptionKind::Work && !channel_->has_arrived && option.block.empty();
  return travels_by_tick ? work_until() : enter_level(0);
}

bool Lifecycle::next_action_has_claims() const {
  const Branch& root = channel_->root;
  const bool is_new_choice =
      is_running(abi::OptionKind::Choice) && root.cursor.state == CursorState::Starting;
  const abi::Node* call = is_new_choice ? turn_.running_option().block.opening_call() : nullptr;
  if (!root.tasks.empty() || (root.plan.empty() && call == nullptr)) return false;
  const abi::Action& next =
      brain_.actions[call != nullptr ? call->subject : root.plan[root.plan_step].action];
  return next.claims != nullptr || next.offer != nullptr || first_step_claims(brain_, next);
}

// A goal outlives its plans: only `wants`, its hooks and a decision end it.
Stage Lifecycle::advance_goal() {
  if (branch_->plan.empty()) return option_tick();
  if (branch_->tasks.empty()) {
    const PlannedStep& due = branch_->plan[branch_->plan_step];
    const abi::Action& action = brain_.actions[due.action];
    if (must_wait(action.reads, abi::ClauseKind::Entry)) return Stage::AdvanceOption;
    const bool may_have_changed =
        awaited_ != Awaiting::Nothing || (at_.pass == Pass::Advance && turn_.worker.turn_effects != 0);
    const bool is_blocked = may_have_changed && !has_decided_ && next_plan_step_is_blocked(*branch_);
    if (turn_.fault != 0) return Stage::AdvanceOption;
    if (is_blocked) return lose_tasks("its next step cannot start");
    push_plan_step();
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
  channel_->has_arrived = true;
  go_to({&channel_->root, 0});
  branch_->cursor.state = CursorState::Finished;
  return cancel_from(0, "the worker has arrived", Stage::AdvanceBlock);
}

// Runs the `tick` of a goal, or of a work whose worker has not arrived yet.
Stage Lifecycle::option_tick() {
  const abi::Option& option = turn_.running_option();
  if (option.tick == nullptr || channel_->has_arrived || at_.only_claims) return Stage::Done;
  if (must_wait(option.reads, abi::ClauseKind::Tick)) return Stage::OptionTick;
  const abi::Outcome outcome = run_hook(option.tick, turn_.running_activity());
  if (turn_.fault != 0) return Stage::OptionTick;
  if (outcome == abi::Outcome::GoOn) return Stage::Done;
  if (option.kind == abi::OptionKind::Goal) return end_goal(outcome);
  return outcome == abi::Outcome::Done ? arrive() : lose_tasks("its hook says so", Ending::Failed);
}

Stage Lifecycle::end_plan_step() {
  if (++branch_->plan_step == branch_->plan.size()) {
    drop_plan(*branch_, brain_, turn_.blocks());
    channel_->must_decide |= is_in_root();
  }
  return is_in_root() ? option_tick() : Stage::NextBranch;
}

}  // namespace gai::runtime
