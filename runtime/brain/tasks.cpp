// The stages of Lifecycle that run an action, from its start to its effects. A step advances before the
// action around it, so a turn goes down the stack of tasks to the innermost, and then up again.
#include <utility>

#include "runtime/brain/first_steps.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/offer_search.h"

namespace gai::runtime {
namespace {

const char* why_step_cannot_start(Blocker blocker) {
  switch (blocker) {
    case Blocker::CellGone: return "a step cannot start: a cell that it needs is gone";
    case Blocker::NoVariant: return "a step cannot start: its `for` list is empty";
    case Blocker::When: return "a step cannot start: its `when` is false";
    case Blocker::Requires: return "a step cannot start: its `requires` is false";
    case Blocker::Claim: return "a step cannot start: its claim is taken";
    case Blocker::NoSlots: return "a step cannot start: its claim has no slots";
    case Blocker::AmountTooLarge: return "a step cannot start: it claims more than there is";
    case Blocker::ClaimedCellGone: return "a step cannot start: the cell that it claims is gone";
    default: return "a step cannot start: it is ruled out by a fault";
  }
}

}  // namespace

void Lifecycle::push_task(uint32_t action, const void* record) {
  branch_->tasks.reserve(1, turn_.blocks());
  const uint32_t place = push_record(branch_->records, brain_.actions[action], record, turn_.blocks());
  branch_->tasks.push({.action = shortened(action), .record = place});
  for (Hold& hold : branch_->holds) {
    if (hold.is_early && hold.state != HoldState::Released) hold.depth = branch_->tasks.size();
  }
  has_changed_ = true;
}

// A change of level goes through the loop in `run`, so deep sequences take no more stack than flat ones.
Stage Lifecycle::enter_level(uint32_t level) {
  at_.level = level;
  return level < branch_->tasks.size() ? Stage::AdvanceTask : Stage::AdvanceBlock;
}

// The offer is the one step of a work that has arrived.
Stage Lifecycle::begin_offer() {
  const abi::Action& offer = brain_.actions[*channel_->offer];
  if (must_wait(offer.reads, abi::ClauseKind::Entry)) return Stage::AdvanceBlock;
  return begin_action(*channel_->offer,
                      with_record(turn_.running_activity(), offer_record(turn_, offer, channel_->object)));
}

// `activity` has a record with the action's parameters.
Stage Lifecycle::begin_action(uint32_t action, const abi::Activity& activity) {
  const Blocker blocker = turn_.choose_variant(brain_.actions[action], activity);
  if (turn_.fault != 0) return Stage::AdvanceBlock;
  push_task(action, activity.record);
  return blocker == Blocker::None ? advance_task()
                                  : fail(why_step_cannot_start(blocker), blocker == Blocker::Claim);
}

Stage Lifecycle::advance_task() {
  switch (task().phase) {
    case TaskPhase::Due:
      task().phase = TaskPhase::Claiming;
      if (action().offer != nullptr && !channel_->offer)
        ask(turn_.slot_of_offer(*action().offer, activity()));
      if (action().claims != nullptr) ask(turn_.claims_of(action(), activity()));
      if (at_.only_claims) ask_for_first_steps();
      if (turn_.fault != 0) return Stage::AdvanceTask;
      return branch_->request == Request::Pending ? leave_level() : start();
    case TaskPhase::Claiming: return start();
    case TaskPhase::Running: return approach();
    default: return stay();
  }
}

Stage Lifecycle::start() {
  GAI_ASSERT(task().phase == TaskPhase::Claiming && branch_->request == Request::None);
  const abi::Action& declared = action();
  if (at_.only_claims) return Stage::Done;
  if (declared.start != nullptr && must_wait(declared.reads, abi::ClauseKind::Start)) return Stage::Start;
  Task& started = task();
  started.phase = TaskPhase::Running;
  started.began = turn_.now;
  started.previous = channel_->previous;
  started.is_hosted = declared.parameters != nullptr &&
                      brains_of(turn_.state).host().runs(turn_.worker.cell_type, started.action);
  if (started.is_hosted) branch_->call = HostedCall::Wanted;
  mind_.last_action = MaybeIndex(started.action);
  has_changed_ = at_.has_started_action = true;
  log_action(turn_, "starts", *branch_, started, nullptr, BrainEventKind::ActionBegins);
  if (declared.start == nullptr) return approach();
  const abi::Outcome outcome = run_hook(declared.start, activity());
  if (turn_.fault != 0) return Stage::Start;
  return outcome == abi::Outcome::GoOn ? approach() : jump(outcome);
}

Stage Lifecycle::approach() {
  const abi::Action& declared = action();
  if (task().is_hosted) {
    if (branch_->call == HostedCall::Failed) return fail("the host has failed an action");
    return branch_->call == HostedCall::Done ? reach() : keep_waiting();
  }
  if (!declared.block.empty()) return enter_level(at_.level + 1);
  if (declared.until == nullptr) return reach();
  if (must_wait(declared.reads, abi::ClauseKind::Until)) return Stage::Approach;
  const bool is_reached = turn_.holds(declared.until, activity());
  if (turn_.fault != 0) return Stage::Approach;
  return is_reached ? reach() : tick();
}

Stage Lifecycle::reach() {
  task().phase = TaskPhase::Reached;
  task().finishes = turn_.now;
  return action().duration_follows_reached != 0 ? reached() : duration();
}

Stage Lifecycle::duration() {
  const abi::Action& declared = action();
  if (declared.duration != nullptr && !task().is_hosted) {
    if (must_wait(declared.reads, abi::ClauseKind::Duration)) return Stage::Duration;
    task().finishes += turn_.duration(declared.duration, activity(), 0);
    if (turn_.fault != 0) return Stage::Duration;
  }
  return declared.duration_follows_reached != 0 ? stay() : Stage::Reached;
}

Stage Lifecycle::reached() {
  const abi::Action& declared = action();
  if (declared.reached != nullptr) {
    if (must_wait(declared.reads, abi::ClauseKind::Reached)) return Stage::Reached;
    const abi::Outcome outcome = run_hook(declared.reached, activity());
    if (turn_.fault != 0) return Stage::Reached;
    if (outcome != abi::Outcome::GoOn) return jump(outcome);
  }
  return declared.duration_follows_reached != 0 ? Stage::Duration : stay();
}

Stage Lifecycle::stay() { return turn_.now >= task().finishes ? finish() : tick(); }

Stage Lifecycle::tick() {
  const abi::Action& declared = action();
  has_waited_ = true;
  if (declared.tick == nullptr || task().is_hosted || at_.only_claims) return leave_level();
  if (must_wait(declared.reads, abi::ClauseKind::Tick)) return Stage::Tick;
  const abi::Outcome outcome = run_hook(declared.tick, activity());
  if (turn_.fault != 0) return Stage::Tick;
  return outcome == abi::Outcome::GoOn ? leave_level() : jump(outcome);
}

// Leaves a step that is done for this iteration. What follows is the `tick` of the task or the option around
// it, or the next branch.
Stage Lifecycle::leave_level() {
  if (at_.level < branch_->tasks.size()) branch_->has_acted = true;
  if (at_.level == 0) return is_in_root() ? option_tick() : Stage::NextBranch;
  --at_.level;
  return Stage::Tick;
}

// Handles a hook that has ended with `done` or `fail`.
Stage Lifecycle::jump(abi::Outcome outcome) {
  if (outcome == abi::Outcome::Fail) return fail("an action has failed");
  return cancel_from(at_.level + 1, "its parent is done", Stage::Finish);
}

// Checks the `requires` of the innermost action and of the sequences around it.
bool Lifecycle::requirements_hold() {
  for (const Branch* branch = branch_;; branch = &channel_->parent_of(*branch)) {
    for (const Task& task : branch->tasks) {
      if (!turn_.holds(brain_.actions[task.action].requirement, turn_.task_activity(*branch, task)))
        return false;
    }
    if (branch == &channel_->root) return true;
  }
}

Stage Lifecycle::finish() {
  GAI_ASSERT(task().has_started() && at_.level + 1 == branch_->tasks.size());
  const abi::Action& declared = action();
  if (declared.is_contended != 0) {
    if (!std::exchange(may_finish_contended_, false)) {
      at_.awaiting = Awaiting::SerialFinish;
      return Stage::Finish;
    }
    const bool holds = requirements_hold();
    if (turn_.fault != 0) return Stage::Finish;
    if (!holds) return lose_step("the action's `requires` is false as its effects land");
  }
  auto outcome = abi::Outcome::GoOn;
  if (declared.finish != nullptr) {
    if (must_wait(declared.reads, abi::ClauseKind::Finish)) return Stage::Finish;
    outcome = run_hook(declared.finish, activity());
    if (turn_.fault != 0) return Stage::Finish;
  }
  task().phase = TaskPhase::Finished;
  return outcome == abi::Outcome::Fail ? jump(outcome) : effects();
}

Stage Lifecycle::effects() {
  const abi::Action& declared = action();
  if (declared.effects != nullptr) {
    if (must_wait(declared.reads, abi::ClauseKind::Effects)) return Stage::Effects;
    run_hook(declared.effects, activity());
    if (turn_.fault != 0) return Stage::Effects;
  }
  log_action(turn_, "finishes", *branch_, task());
  pop_task(*branch_, brain_, turn_.blocks());
  has_changed_ = true;
  branch_->has_acted = true;
  if (at_.level == 0 && !branch_->plan.empty()) return end_plan_step();
  return is_at_option() && channel_->has_arrived ? end_option(Ending::Succeeded, nullptr) : end_step();
}

// Asks for the claims of the action's first steps together with its own. If a cell that has lost a claim
// asked for them only as each step began, it would lose again in every iteration.
void Lifecycle::ask_for_first_steps() {
  if (!first_step_claims(brain_, action())) return;
  const std::pmr::vector<abi::Claim> claims = predict_first_claims(turn_, action(), activity());
  if (!turn_.are_free(claims)) return;
  const uint32_t own = branch_->holds.size();
  ask(claims);
  for (uint32_t index = own; index < branch_->holds.size(); ++index) branch_->holds[index].is_early = true;
}

// Asks for a claim for the innermost task, or for the option if there is none. A claim that is held further
// out lasts longer, so only an amount beyond it is asked for.
void Lifecycle::ask(const ClaimRequest& wanted) {
  const auto covers = [&](const Hold& hold) {
    return hold.key == wanted.key && hold.state != HoldState::Released;
  };
  // A claim that was granted ahead of this step is now the step's own.
  for (Hold& hold : branch_->holds) {
    if (hold.key == wanted.key && hold.state == HoldState::Held) hold.is_early = false;
  }
  int64_t held = 0;
  bool is_held = false;
  for (const Branch* branch = branch_;; branch = &channel_->parent_of(*branch)) {
    held += amount_in(branch->holds, wanted.key, covers);
    is_held |= std::ranges::any_of(branch->holds, covers);
    if (branch == &channel_->root) break;
  }
  const auto missing = static_cast<int32_t>(std::max<int64_t>(wanted.amount - held, 0));
  if (turn_.fault != 0 || (missing == 0 && is_held)) return;
  branch_->holds.reserve(1, turn_.blocks());
  branch_->holds.push(
      {wanted.key, wanted.slots, branch_->tasks.size(), HoldState::Asked, missing, !wanted.has_amount});
  branch_->request = Request::Pending;
  has_changed_ = true;
}

void Lifecycle::ask(std::span<const abi::Claim> claims) {
  for (const abi::Claim& claim : claims) ask(request_for(claim));
}

}  // namespace gai::runtime
