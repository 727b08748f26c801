#include "runtime/brain/search.h"

#include "runtime/brain/surroundings.h"
#include "runtime/values/equal.h"

namespace gai::runtime {
namespace {

const char* describe(Exclusion exclusion, const abi::Action& action) {
  switch (exclusion) {
    case Exclusion::Unplanned:
      if (action.offer != nullptr)
        return "an offer needs a goal with `accepts` or `range`, and with its layer if it has one";
      return action.is_planned != 0 ? "it is in none of the goal's layers"
                                    : "actions with parameters are not planned";
    case Exclusion::NoFreeSlot: return "it has no free slot";
    case Exclusion::Running: return "it is running around this plan";
    case Exclusion::NoVariant:
      if (action.offer != nullptr) return "it is not accepted, or open at no object in range";
      return "its `for` and `when` leave no variant that helps";
    case Exclusion::ClaimTaken: return "its claim is taken";
    case Exclusion::Retrying: return "it waits to retry";
    case Exclusion::InfiniteCost: return "its cost is infinite";
    case Exclusion::None: break;
  }
  return "";
}

}  // namespace

// A search may release the scratch memory that is taken while it runs, so what must last is taken here.
GoalRequest::GoalRequest(Turn& turn, const abi::Option& goal, const abi::Activity& activity)
    : turn_(turn), goal_(goal), activity_(activity), trial_(turn.trial_activity(nullptr)) {
  constexpr size_t kMostBytes = size_t{256} << 20;
  const bool filters =
      turn.brain.plans_claims != 0 || !turn.mind.extras().cooldowns.empty() || goal.terms != nullptr;
  terms = {.domain = goal.domain,
           .world = this,
           .row = turn.row,
           .bindings = activity.record,
           .facts = activity.running != 0 && turn.brain.facts.size != 0 ? activity.facts : nullptr,
           .running = activity.running != 0,
           .filter = filters ? this : nullptr,
           .most_bytes = std::min(kMostBytes, turn.state.memory.limit() / 8)};
  if (goal.is_achievement == 0) return;
  const Surroundings surroundings = surroundings_in(goal, activity.record, turn.brain);
  around_ = surroundings.actions;
  if (!around_.empty()) terms.filter = this;
  if (turn.brain.facts.size != 0) terms.facts = turn.mind.facts(turn.brain, surroundings.channel);
  terms.running = true;
}

bool GoalRequest::is_step(const PlanStep& step, uint32_t action, const void* bindings) const {
  return step.action == action && equal(*turn_.brain.actions[action].record, step.bindings, bindings);
}

Exclusion GoalRequest::exclusion_of(uint32_t action, const void* bindings) {
  const abi::Action& declared = turn_.brain.actions[action];
  const auto is_this = [&](const PlanStep& step) { return is_step(step, action, bindings); };
  if (!only_.empty() && std::ranges::none_of(only_, is_this)) return Exclusion::NoVariant;
  if (std::ranges::count(around_, static_cast<int32_t>(action)) != 0) return Exclusion::Running;
  if (turn_.find_cooldown(false, action, bindings) != nullptr) return Exclusion::Retrying;
  if (declared.claims == nullptr && declared.offer == nullptr) return Exclusion::None;
  const abi::Activity activity = with_record(trial_, turn_.new_record(*declared.record, bindings));
  const bool has_slot = turn_.has_free_slot(declared, activity);
  const bool is_free = has_slot && turn_.are_free(turn_.claims_of(declared, activity));
  if (turn_.contain_fault() == 0 && is_free) return Exclusion::None;
  return has_slot ? Exclusion::ClaimTaken : Exclusion::NoFreeSlot;
}

abi::List GoalRequest::offer_objects(uint32_t action) {
  if (!offers_)
    offers_.emplace(turn_, static_cast<uint32_t>(&goal_ - turn_.brain.options.begin()), activity_);
  return view_of<abi::Ref>(offers_->list_objects(action));
}

float GoalRequest::distance_to(abi::Ref cell) const {
  const Cells& cells = turn_.state.cells;
  if (!cells.has_position(turn_.worker.cell_type) || !cells.has_position(cells.slot(cell).cell_type))
    return 0;
  return distance_between(cells.position_of(cell), turn_.position());
}

template <typename Run>
const PlanOutcome& GoalRequest::run(const Run& run_planner) {
  static constexpr PlanOutcome kFaulted{.status = PlanStatus::Faulted};
  if (turn_.fault != 0) return kFaulted;
  const Stopwatch stopwatch =
      turn_.state.stopwatch(turn_.worker, ProfileArea::Planning, turn_.worker.cell_type);
  const PlanOutcome& outcome = run_planner(turn_.brain_scratch.planner);
  if (turn_.fault != 0) return kFaulted;
  if (outcome.status == PlanStatus::Faulted) {
    turn_.fault = outcome.fault;
  } else if (turn_.contained_fault == 0) {
    turn_.contained_fault = outcome.fault;
  }
  return outcome;
}

const PlanOutcome& GoalRequest::search() {
  return run([&](Planner& planner) -> const PlanOutcome& { return planner.search(turn_.worker, terms); });
}

const PlanOutcome& GoalRequest::check(std::span<const PlanStep> plan) {
  only_ = plan;
  terms.filter = this;
  return run([&](Planner& planner) -> const PlanOutcome& {
    return planner.check(turn_.worker, terms, plan, *this);
  });
}

const PlanOutcome& search_at_once(Turn& turn, const abi::Option& goal, const abi::Activity& activity) {
  constexpr PlanningWork kWorkPerStep = 2;
  if (turn.worker.steps_allowed <= 0 && turn.fault == 0)
    turn.fault = abi::fault_at(goal.site, abi::Problem::TooMuchWork);
  GoalRequest request(turn, goal, activity);
  request.terms.stops_at_fault = true;
  const PlanOutcome& outcome = request.search();
  turn.worker.steps_allowed -= outcome.work / kWorkPerStep;
  if (turn.fault == 0) turn.fault = turn.contained_fault;
  return outcome;
}

void append_obstacle(std::pmr::string& out, const Obstacle& obstacle, const abi::Brain& brain) {
  const auto say = [&](const char* before, const char* quoted, const char* after) {
    out.append(before).append("`").append(quoted).append("`").append(after);
  };
  const char* condition = obstacle.condition.text;
  const bool has_excluded = obstacle.exclusion != Exclusion::None;
  switch (obstacle.kind) {
    case Obstacle::Kind::None: return;
    case Obstacle::Kind::NoAchiever:
      say(has_excluded ? "no usable action achieves " : "nothing achieves ", condition, "");
      break;
    case Obstacle::Kind::AchieversBlocked:
      say("every action that could achieve ", condition, " is blocked itself");
      break;
    case Obstacle::Kind::NeverTrue: say("no series of actions makes ", condition, " true"); break;
    case Obstacle::Kind::Shortage: say("supplies run short: ", condition, " cannot hold often enough"); break;
    case Obstacle::Kind::NeverTogether:
      if (obstacle.other.text == nullptr)
        return say("", condition, " can never hold together with the rest of its clause");
      say("", condition, " and ");
      say("", obstacle.other.text, " can never hold together");
  }
  if (!has_excluded) return;
  const abi::Action& action = brain.actions[obstacle.action];
  say("; ", action.name, " could, but ");
  out += describe(obstacle.exclusion, action);
}

}  // namespace gai::runtime
