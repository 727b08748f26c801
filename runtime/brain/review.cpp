// The first stage of a turn, which reviews what is running. It ends a goal that is met, and cancels an option
// or an action that is no longer valid. The `why_` functions give the reason for the log, or null if all is
// well.
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/offer_search.h"
#include "runtime/values/ownership.h"

namespace gai::runtime {
namespace {

constexpr const char* kClaimRefused = "another cell got the claim";

const char* refusal_of(const abi::Option& option) {
  if (option.kind != abi::OptionKind::Work) return kClaimRefused;
  return option.claims == nullptr ? "another cell got the slot" : "another cell got the slot or the claim";
}

}  // namespace

Stage Lifecycle::review() {
  at_.after_ending = Stage::Decide;
  if (!mind_.option) return decide();
  const abi::Option& option = turn_.running_option();
  if (turn_.refers_to_gone(*option.record, mind_.records.at(0)))
    return end_option(Ending::Cancelled, why_option_is_invalid());
  if (!mind_.has_begun && mind_.request == Request::Refused)
    return end_option(Ending::Cancelled, refusal_of(option));
  if (option.kind == abi::OptionKind::Goal && turn_.holds(option.wants, turn_.running_activity())) {
    if (mind_.has_begun && option.finish != nullptr) at_.may_decide = false;
    return end_option(mind_.has_begun ? Ending::Succeeded : Ending::Cancelled, "it is met");
  }
  if (option.kind == abi::OptionKind::Work) {
    const char* reason = why_offer_is_invalid();
    if (reason != nullptr && turn_.fault == 0) return lose_tasks(reason);
  }
  if (turn_.fault != 0) return Stage::Review;
  if (option.claims != nullptr && has_lost_claimed_cell(0))
    return end_option(Ending::Cancelled, why_option_is_invalid());
  return review_tasks();
}

const char* Lifecycle::why_option_is_invalid() const {
  if (turn_.refers_to_gone(*turn_.running_option().record, mind_.records.at(0)))
    return "a bound cell is gone";
  return has_lost_claimed_cell(0) ? "a cell that it claims is gone" : nullptr;
}

// Once the offer has started, it is reviewed like any task.
const char* Lifecycle::why_offer_is_invalid() {
  if (!turn_.state.cells.is_alive(mind_.object)) return "its object is gone";
  if (mind_.has_arrived) return nullptr;
  const abi::Action& offer = brain_.actions[*mind_.offer];
  const abi::Activity activity = turn_.trial_activity(offer_record(turn_, offer, mind_.object));
  switch (turn_.choose_variant(offer, activity, Turn::Claims::Ignore)) {
    case Blocker::None: return nullptr;
    case Blocker::When: return "the offer's `when` is false";
    case Blocker::Requires: return "the offer's `requires` is false";
    case Blocker::NoVariant: return "the offer's `for` list is empty";
    default: return "the offer no longer stands";
  }
}

// The slot of an offer is skipped here, since `why_offer_is_invalid` checks its object.
bool Lifecycle::has_lost_claimed_cell(uint32_t depth) const {
  return std::ranges::any_of(mind_.holds, [&](const Hold& hold) {
    return hold.depth == depth && hold.state != HoldState::Released &&
           (hold.key.pool & ClaimKey::kOffer) == 0 && !turn_.state.cells.is_alive(hold.key.cell);
  });
}

inline const char* Lifecycle::why_task_is_invalid(uint32_t level) {
  const Task& task = mind_.tasks[level];
  const abi::Action& action = action_at(level);
  if (turn_.refers_to_gone(*action.record, mind_.records.at(task.record)))
    return "a cell of its action is gone";
  if (!task.has_started() && mind_.request == Request::Refused) return kClaimRefused;
  if (action.claims != nullptr && has_lost_claimed_cell(level + 1))
    return "a cell that its action claims is gone";
  if (action.when != nullptr && !turn_.holds(action.when, activity_at(level)))
    return "the action's `when` is false";
  if (action.requirement != nullptr && task.phase != TaskPhase::Reached &&
      !turn_.holds(action.requirement, activity_at(level))) {
    return "the action's `requires` is false";
  }
  return nullptr;
}

const char* Lifecycle::why_it_will_end() {
  if (const char* reason = mind_.offer ? why_offer_is_invalid() : nullptr) return reason;
  if (const char* reason = why_option_is_invalid()) return reason;
  for (uint32_t level = 0; level < mind_.tasks.size(); ++level) {
    if (const char* reason = why_task_is_invalid(level)) return reason;
  }
  return mind_.call == HostedCall::Failed ? "the host has failed an action" : nullptr;
}

Stage Lifecycle::review_tasks() {
  for (uint32_t level = 0; level < mind_.tasks.size(); ++level) {
    const char* reason = why_task_is_invalid(level);
    if (turn_.fault != 0) return Stage::Review;
    if (reason == nullptr) continue;
    if (reason == kClaimRefused && claim_another_variant(level)) return Stage::Done;
    return turn_.fault != 0 ? Stage::Review : give_up_task(level, reason);
  }
  const bool is_blocked = !mind_.plan.empty() && mind_.tasks.empty() && next_plan_step_is_blocked();
  if (turn_.fault != 0) return Stage::Review;
  return is_blocked ? lose_tasks("its next step cannot start") : decide();
}

// The innermost task has lost a claim. A step of a plan must keep its variant, as later steps build on it.
bool Lifecycle::claim_another_variant(uint32_t level) {
  const uint32_t index = mind_.tasks[level].action;
  const abi::Action& action = brain_.actions[index];
  if (action.variants == nullptr || (level == 0 && !mind_.plan.empty())) return false;
  abi::Activity activity = level == 0 ? turn_.running_activity() : activity_at(level - 1);
  activity.record = clone(*action.record, mind_.records.at(mind_.tasks[level].record), turn_.worker.scratch);
  if (turn_.choose_variant(action, activity) != Blocker::None || turn_.fault != 0) return false;
  pop_task(mind_, brain_, turn_.blocks());
  push_task(index, activity.record);
  mind_.tasks[level].phase = TaskPhase::Claiming;
  ask(turn_.claims_of(action, activity_at(level)));
  return true;
}

Stage Lifecycle::give_up_task(uint32_t level, const char* reason) {
  if (mind_.tasks[level].has_started()) return lose_tasks(reason);
  // An option whose first step never starts has not failed, and leaves the cell free to decide again. Nor has
  // a goal, whichever step it is, or work that another cell was quicker at.
  const bool lacks_claim = reason == kClaimRefused;
  const bool is_in_first_step = level == 0 && (mind_.step == 0 || !mind_.plan.empty());
  if (level == 0 && lacks_claim && is_running(abi::OptionKind::Work))
    return end_option(Ending::Cancelled, reason);
  if (!is_in_first_step) return fail(level, reason, lacks_claim);
  if (is_running(abi::OptionKind::Choice)) mind_.has_begun = false;
  return lose_tasks(reason);
}

bool Lifecycle::next_plan_step_is_blocked() {
  const PlannedStep& due = mind_.plan[mind_.step];
  const abi::Activity activity = with_record(turn_.running_activity(), mind_.records.at(due.record));
  return turn_.find_blocker(brain_.actions[due.action], activity) != Blocker::None;
}

bool Lifecycle::option_when_holds() {
  return turn_.holds(turn_.running_option().when, turn_.running_activity());
}

// An option may begin later than the decision that chose it, as when it has waited for a claim. Until it has
// begun, `running` can be taken either way.
bool Lifecycle::when_still_holds() {
  return has_decided_ || option_when_holds() ||
         turn_.holds(turn_.running_option().when, turn_.trial_activity(mind_.records.at(0)));
}

// Cancels an option whose `when` has stopped holding before any of its code has run.
Stage Lifecycle::abandon_option() {
  mind_.has_begun = false;
  at_.after_ending = Stage::Decide;
  return end_option(Ending::Cancelled, "its `when` is false");
}

}  // namespace gai::runtime
