// The first stage of a turn, which reviews what is running. It ends a goal that is met, and cancels an option
// or an action that is no longer valid. The `why_` functions give the reason for the log, or null if all is
// well.
#include "runtime/brain/judging.h"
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

bool has_passed_commit(const abi::Block& block, const Cursor& cursor) {
  const abi::Node* end =
      cursor.state == CursorState::Finished ? block.nodes.end() : &block.nodes[cursor.node];
  return std::ranges::find(block.nodes.begin(), end, abi::NodeKind::Commit, &abi::Node::kind) != end;
}

}  // namespace

Stage Lifecycle::review() {
  at_.after_ending = Stage::Decide;
  if (!channel_->option) return decide();
  go_to({&channel_->root, 0});
  const abi::Option& option = turn_.running_option();
  if (has_lost_bound_cell()) return end_option(Ending::Cancelled, why_option_is_invalid());
  if (!channel_->has_begun && branch_->request == Request::Refused)
    return end_option(Ending::Cancelled, refusal_of(option));
  if (option.kind == abi::OptionKind::Goal) {
    if (turn_.holds(option.wants, turn_.running_activity())) {
      at_.skips_decision = channel_->has_begun && option.finish != nullptr;
      return end_option(channel_->has_begun ? Ending::Succeeded : Ending::Cancelled, "it is met");
    }
    // A goal is committed to one plan, and has to win again for another.
    if (branch_->plan.empty() && turn_.fault == 0 && std::exchange(channel_->is_committed, false))
      return Stage::Review;
  }
  if (option.kind == abi::OptionKind::Work) {
    const char* reason = why_offer_is_invalid();
    if (reason != nullptr && turn_.fault == 0) return lose_tasks(reason);
  }
  if (turn_.fault != 0) return Stage::Review;
  if (option.claims != nullptr && why_option_is_invalid() != nullptr)
    return end_option(Ending::Cancelled, why_option_is_invalid());
  return review_steps();
}

inline bool Lifecycle::has_lost_bound_cell() const {
  const abi::Option& option = turn_.running_option();
  if (!channel_->is_committed) return turn_.refers_to_gone(*option.record, channel_->option_record());
  return has_gone_cell(block_at(*channel_, brain_, {&channel_->root, 0}), option.needed_cells,
                       turn_.state.view.slots);
}

const char* Lifecycle::why_option_is_invalid() const {
  if (has_lost_bound_cell()) return "a bound cell is gone";
  const bool has_lost_claim = !channel_->is_committed && has_lost_claimed_cell(channel_->root, 0);
  return has_lost_claim ? "a cell that it claims is gone" : nullptr;
}

// Once the offer has started, it is reviewed like any task.
const char* Lifecycle::why_offer_is_invalid() {
  if (!turn_.state.cells.is_alive(channel_->object) && !(channel_->has_arrived && channel_->is_committed))
    return "its object is gone";
  if (channel_->has_arrived) return nullptr;
  const abi::Action& offer = brain_.actions[*channel_->offer];
  const abi::Activity activity = turn_.trial_activity(offer_record(turn_, offer, channel_->object));
  switch (turn_.choose_variant(offer, activity, Turn::Claims::Ignore)) {
    case Blocker::None: return nullptr;
    case Blocker::When: return "the offer's `when` is false";
    case Blocker::Requires: return "the offer's `requires` is false";
    case Blocker::NoVariant: return "the offer's `for` list is empty";
    default: return "the offer no longer stands";
  }
}

// The slot of an offer is skipped here, since `why_offer_is_invalid` checks its object.
bool Lifecycle::has_lost_claimed_cell(const Branch& branch, uint32_t depth) const {
  return std::ranges::any_of(branch.holds, [&](const Hold& hold) {
    return hold.depth == depth && hold.state != HoldState::Released && !hold.key.is_of_offer() &&
           !turn_.state.cells.is_alive(hold.key.cell);
  });
}

// While its `do` runs, an action needs only the cells that it will still use.
inline const char* Lifecycle::why_task_is_invalid(Branch& branch, uint32_t level) {
  const Task& task = branch.tasks[level];
  const abi::Action& action = brain_.actions[task.action];
  void* record = branch.records.at(task.record);
  const bool runs_block = !action.block.empty() && task.has_started() && !task.is_hosted;
  // An offer that has committed goes on whatever its `when` says, and outlives an object that it has no use
  // for.
  const bool has_object = has_self(action, record);
  const bool is_committed_offer = action.offer != nullptr && runs_block && channel_->is_committed &&
                                  (!has_object || has_passed_commit(action.block, task.cursor));
  if (!has_object && !is_committed_offer) return "its object is gone";
  if (runs_block ? has_gone_cell({action.block, *action.record, record, &task}, action.needed_cells,
                                 turn_.state.view.slots)
                 : turn_.refers_to_gone(*action.record, record))
    return "a cell of its action is gone";
  if (!task.has_started() && branch.request == Request::Refused) return kClaimRefused;
  if (action.claims != nullptr && has_lost_claimed_cell(branch, level + 1))
    return "a cell that its action claims is gone";
  if (action.when != nullptr && !is_committed_offer) {
    const Judging judging(turn_, {&branch, level + 1});
    if (!turn_.holds(action.when, turn_.task_activity(task, record))) return "the action's `when` is false";
  }
  if (action.requirement != nullptr && task.phase != TaskPhase::Reached &&
      !turn_.holds(action.requirement, turn_.task_activity(task, record))) {
    return "the action's `requires` is false";
  }
  return nullptr;
}

inline bool Lifecycle::block_lacks_cell(Place place) const {
  const Cursor& cursor = place.cursor();
  if (!cursor.is_at_node()) return false;
  const RunningBlock block = block_at(*channel_, brain_, place);
  if (cursor.state == CursorState::Moving) return turn_.refers_to_gone(block.record_type, block.record);
  if (block.code.needs_cells == 0) return false;
  const abi::Node& node = block.code.nodes[cursor.node];
  const abi::Liveness& live = cursor.state == CursorState::Waiting ? node.while_waiting : node.once_ended;
  return has_gone_cell(block, live.cells, turn_.state.view.slots);
}

// Looks from the outermost step inwards, and stops at a fault.
inline Lifecycle::Flaw Lifecycle::find_flaw_in(Branch& branch) {
  for (uint32_t level = 0;; ++level) {
    if (block_lacks_cell({&branch, level})) return {"a cell that it still needs is gone", {&branch, level}};
    if (level == branch.tasks.size()) return {};
    const char* reason = why_task_is_invalid(branch, level);
    if (reason != nullptr || turn_.fault != 0) return {reason, {&branch, level}, true};
  }
}

Lifecycle::Flaw Lifecycle::find_flaw_below(Branch& branch) {
  Flaw flaw = find_flaw_in(branch);
  for (Branch& child : branch.children) {
    if (flaw.place.branch == nullptr && child.status != BranchStatus::Ended) flaw = find_flaw_below(child);
  }
  return flaw;
}

Lifecycle::Flaw Lifecycle::find_flaw_around(Branch& branch) {
  const Flaw outer = &branch == &channel_->root ? Flaw{} : find_flaw_around(channel_->parent_of(branch));
  return outer.place.branch != nullptr ? outer : find_flaw_in(branch);
}

const char* Lifecycle::why_it_will_end() {
  if (has_lost_bound_cell()) return why_option_is_invalid();
  if (const char* reason = channel_->offer ? why_offer_is_invalid() : nullptr) return reason;
  if (const char* reason = why_option_is_invalid()) return reason;
  Flaw flaw = find_flaw_below(channel_->root);
  for_each_branch(channel_->root, [&](Branch& branch) {
    if (flaw.reason == nullptr && branch.call == HostedCall::Failed)
      flaw = {"the host has failed an action", {&branch, branch.tasks.size() - 1}};
  });
  if (flaw.reason == nullptr) return nullptr;
  go_to(flaw.place);
  return find_try().branch == nullptr ? flaw.reason : nullptr;
}

Stage Lifecycle::review_steps() {
  const Flaw flaw = branch_->children.empty() ? find_flaw_in(*branch_) : find_flaw_below(*branch_);
  if (flaw.place.branch != nullptr) {
    go_to(flaw.place);
    if (turn_.fault != 0) return Stage::Review;
    if (!flaw.is_of_task) return lose_step(flaw.reason);
    if (flaw.reason == kClaimRefused && claim_another_variant())
      return is_in_root() ? Stage::Done : Stage::Review;
    return turn_.fault != 0 ? Stage::Review : give_up_task(flaw.reason);
  }
  const bool is_blocked =
      !branch_->plan.empty() && branch_->tasks.empty() && next_plan_step_is_blocked(*branch_);
  if (turn_.fault != 0) return Stage::Review;
  return is_blocked ? lose_tasks("its next step cannot start") : decide();
}

// The innermost task has lost a claim. A step of a plan must keep its variant, as later steps build on it.
bool Lifecycle::claim_another_variant() {
  const uint32_t index = task().action;
  const abi::Action& declared = action();
  if (declared.variants == nullptr || (at_.level == 0 && !branch_->plan.empty())) return false;
  void* record = clone(*declared.record, branch_->records.at(task().record), turn_.worker.scratch);
  const abi::Activity caller = activity_in(block_at(*channel_, brain_, place()));
  if (turn_.choose_variant(declared, with_record(caller, record)) != Blocker::None || turn_.fault != 0)
    return false;
  pop_task(*branch_, brain_, turn_.blocks());
  push_task(index, record);
  task().phase = TaskPhase::Claiming;
  ask(turn_.claims_of(declared, activity()));
  return true;
}

Stage Lifecycle::give_up_task(const char* reason) {
  if (task().has_started()) return lose_step(reason);
  // An option whose first step never starts has not failed, and leaves the cell free to decide again. Nor has
  // a goal, whichever step it is, or work that another cell was quicker at.
  const bool lacks_claim = reason == kClaimRefused;
  if (!is_at_option() || find_try().branch != nullptr) return fail(reason, lacks_claim);
  if (lacks_claim && is_running(abi::OptionKind::Work)) return end_option(Ending::Cancelled, reason);
  const Cursor& cursor = branch_->cursor;
  if (cursor.is_at_node() && cursor.node != 0) return fail(reason, lacks_claim);
  if (is_running(abi::OptionKind::Choice)) channel_->has_begun = false;
  return lose_tasks(reason);
}

bool Lifecycle::next_plan_step_is_blocked(const Branch& branch) {
  const PlannedStep& due = branch.plan[branch.plan_step];
  const abi::Action& declared = brain_.actions[due.action];
  const abi::Activity activity = with_record(turn_.running_activity(), branch.records.at(due.record));
  return turn_.find_blocker(declared, activity) != Blocker::None || !turn_.has_free_slot(declared, activity);
}

bool Lifecycle::option_when_holds() {
  const Judging judging(turn_);
  return channel_->is_committed || turn_.holds(turn_.running_option().when, turn_.running_activity());
}

// An option may begin later than the decision that chose it, as when it has waited for a claim. Until it has
// begun, `running` can be taken either way.
bool Lifecycle::when_still_holds() {
  const Judging judging(turn_);
  return has_decided_ || option_when_holds() ||
         turn_.holds(turn_.running_option().when, turn_.trial_activity(channel_->option_record()));
}

// Cancels an option whose `when` has stopped holding before any of its code has run.
Stage Lifecycle::abandon_option() {
  channel_->has_begun = false;
  at_.after_ending = Stage::Decide;
  return end_option(Ending::Cancelled, "its `when` is false");
}

}  // namespace gai::runtime
