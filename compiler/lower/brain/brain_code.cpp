// Which clauses an action and an option have, and what each of them sees.
#include <algorithm>

#include "compiler/lower/brain/block_code.h"
#include "compiler/lower/brain/rating.h"
#include "compiler/lower/brain/scoring.h"
#include "compiler/lower/brain/shortcuts.h"
#include "compiler/lower/functions/functions.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

void require_few(size_t count, source::Span span, const std::string& whole, const std::string& parts) {
  if (count > abi::kMostBrainParts)
    throw TooLarge(span, whole + " has more than " + std::to_string(abi::kMostBrainParts) + " " + parts);
}

class BrainBuilder {
 public:
  BrainBuilder(Lowering& lowering, const CellType& type)
      : lowering_(lowering),
        program_(lowering.program),
        type_(type),
        brain_(program_.classes[type.id].brain),
        offers_(find_offers()),
        action_index_(lowering.plan, lowering.module, type.id, taken_offers()),
        achievements_(lowering, type, action_index_),
        has_one_channel_(channels_of(program_, brain_).size() == 1) {}

  BrainCode build() {
    const source::Span span = program_.classes[type_.id].span;
    require_few(brain_.actions.size() + offers_.size(), span, "this cell", "actions and offers to take");
    require_few(brain_.options.size(), span, "this cell", "options");
    BrainCode code;
    for (const ActionId id : brain_.actions) code.actions.push_back(action(id, nullptr));
    for (const auto& [id, object] : offers_) code.actions.push_back(action(id, object));
    for (const OptionId id : brain_.options) code.options.push_back(option(id));
    code.achievements = std::move(achievements_).take();
    const Clauses clauses(lowering_, {.type = &type_, .name = "brain." + lowering_.name_of(type_)});
    code.think_every = clauses.value("think_every", brain_.think_every);
    code.longest_think_interval = clauses.value("longest_think_interval", brain_.longest_think_interval);
    return code;
  }

 private:
  using Offers = std::vector<std::pair<ActionId, const CellType*>>;  // each with its type of object

  template <typename Declared>
  void add_common_clauses(ActivityCode& code, const Declared& declared, const Clauses& clauses,
                          TakenOffer offer) {
    code.record = clauses.record();
    code.claims = clauses.claims(declared.claims);
    code.start = clauses.hook("start", declared.hooks.start);
    code.tick = clauses.hook("tick", declared.hooks.tick, Timing::EveryIteration);
    code.until = clauses.condition("until", declared.until);
    code.finish = clauses.hook("finish", declared.hooks.finish);
    code.cancel = clauses.cancel_hook(declared.hooks.cancel);
    code.retry = clauses.value("retry", declared.retry, Sees::Nothing);
    code.block = add_block(clauses, declared.body, offer, achievements_);
    require_few(code.block.nodes.size(), declared.span, "this `do`", "steps and branches");
  }

  ActionCode action(ActionId id, const CellType* object) {
    const Action& action = program_.actions[as_run_by(program_, id, type_.id)];
    const std::string owner =
        lowering_.name_of(type_) + (object != nullptr ? ".at." + lowering_.name_of(*object) : "");
    const Clauses clauses(lowering_, {&type_, object, "action." + owner + "." + action.name, action.span,
                                      action.parameters, action.bindings, action.cancel_locals});
    ActionCode code{{}, id};
    add_common_clauses(code, action, clauses, {action.offer ? &action : nullptr, object});
    code.variants = clauses.variants();
    code.when = clauses.condition("when", action.when);
    code.requirement = clauses.condition("requires", action.requirement);
    code.reached = clauses.hook("reached", action.hooks.reached);
    code.duration = clauses.value("duration", action.duration);
    code.effects = clauses.effects(action.effects);
    ir::Nodes around_block{action.offer ? nullptr : action.when,
                           action.requirement,
                           action.duration,
                           action.hooks.tick,
                           action.hooks.reached,
                           action.hooks.finish};
    around_block.insert(around_block.end(), action.effects.begin(), action.effects.end());
    code.needed_cells = cells_used_by(clauses, around_block);
    // An offer's `when` is not read once its object is gone, so it needs only its bindings.
    for (const CellPath& cell : cells_used_by(clauses, {action.offer ? action.when : nullptr})) {
      if (cell.variable != 0) code.needed_cells.push_back(cell);
    }
    code.reads = lowering_.accesses.reads_of(action);
    code.is_contended = lowering_.accesses.is_contended(action);
    code.duration_follows_reached = lowering_.accesses.duration_follows_reached(action);
    if (action.offer) {
      code.object = object;
      code.slots = clauses.value("slots", action.offer->slots, Sees::Nothing);
      code.rate = add_rating_function(clauses, action.offer->rating, Sees::Nothing);
      code.ignores_worker = ignores_worker(lowering_.plan, action);
    }
    return code;
  }

  bool can_take(const Action& offer, const CellType& object) const {
    const std::optional<ClassId> wanted = class_of(program_.locals[offer.parameters[0]].type);
    const std::optional<MemberId> here = position_of(program_, type_.id);
    const std::optional<MemberId> there = position_of(program_, object.id);
    const bool is_in_same_space =
        !here || !there || program_.members[*here].type == program_.members[*there].type;
    return is_in_same_space && (!wanted || includes(program_, type_.id, *wanted));
  }

  Offers find_offers() const {
    Offers offers;
    if (std::ranges::none_of(brain_.options, [&](OptionId id) { return takes_offers(program_.options[id]); }))
      return offers;
    for (const CellType& object : lowering_.plan.cell_types) {
      for (const ActionId id : program_.classes[object.id].brain.offers) {
        if (can_take(program_.actions[id], object)) offers.emplace_back(id, &object);
      }
    }
    return offers;
  }

  std::vector<TakenOffer> taken_offers() const {
    std::vector<TakenOffer> taken;
    for (const auto& [id, object] : offers_)
      taken.push_back({&program_.actions[as_run_by(program_, id, type_.id)], object});
    return taken;
  }

  // Whether every cell scores the option in every iteration, and never while it is running.
  bool is_always_scored(const Option& option) const {
    const auto never_comes_first = [&](OptionId id) {
      const Option& other = program_.options[id];
      const bool is_more_urgent = other.group && (!option.group || *other.group < *option.group);
      return !is_more_urgent && other.computed_group == nullptr &&
             is_instant(lowering_.plan, lowering_.accesses, other);
    };
    return brain_.think_every == nullptr && has_one_channel_ &&
           std::ranges::all_of(brain_.options, never_comes_first);
  }

  void add_scoring(OptionCode& code, const Option& option, const Clauses& clauses,
                   const Schedule& schedule) const {
    const bool needs_only_best = option.kind == OptionKind::Choice && !option.bindings.empty() &&
                                 !code.group_varies && always_picks_highest(brain_, option);
    const bool best_can_start = needs_only_best && option.claims.empty() && !code.is_guarded;
    // Only lanes are so much faster that it pays to try the best one first.
    if (best_can_start || (needs_only_best && !guard_draws(lowering_.plan, option) && schedule.lane_level))
      code.score_best = add_scoring_function(clauses, option, schedule, Scoring::Best);
    if (!best_can_start) code.score = add_scoring_function(clauses, option, schedule, Scoring::AboveBar);
    if (best_can_start && is_always_scored(option))
      code.score_ahead = add_scoring_ahead(clauses, option, schedule);
    code.survey = add_scoring_function(clauses, option, schedule, Scoring::Survey);
  }

  OptionCode option(OptionId id) {
    const Option& option = program_.options[id];
    const Plan& plan = lowering_.plan;
    const Clauses clauses(lowering_, {&type_,
                                      nullptr,
                                      "option." + lowering_.name_of(type_) + "." + option.name,
                                      option.span,
                                      {},
                                      option.bindings,
                                      option.cancel_locals});
    const Schedule schedule = schedule_of(plan, option);
    OptionCode code{{}, id};
    add_common_clauses(code, option, clauses, {});
    code.conditions = schedule.conditions;
    code.needed_cells =
        cells_used_by(clauses, {option.wants, option.until, option.hooks.tick, option.hooks.finish});
    // All channels decide before any of them acts.
    code.is_instant = has_one_channel_ && is_instant(plan, lowering_.accesses, option);
    code.always_wins = always_wins(program_, brain_, option);
    code.wins_once_committed = wins_once_committed(program_, brain_, option);
    code.is_guarded = is_guarded(plan, option);
    code.passes_bindings = passes_bindings(program_, option);
    code.reads = lowering_.accesses.reads_of(option, type_.id);
    code.group_varies = group_varies(plan, option);
    code.computed_group =
        clauses.value("group", option.computed_group, code.group_varies ? Sees::All : Sees::Nothing);
    code.rate = add_rating_function(clauses, option.rating, Sees::All);
    add_scoring(code, option, clauses, schedule);

    ir::Nodes repeatable = schedule.conditions;
    std::erase_if(repeatable, [&](const Expr* condition) { return plan.analysis.of(*condition).draws; });
    code.when = clauses.all_hold("when", repeatable);
    code.penalty = clauses.value("penalty", option.penalty, Sees::Nothing);
    code.penalty_time = clauses.value("penalty_time", option.penalty_time, Sees::Nothing);
    code.rest = clauses.value("rest", option.rest, Sees::Nothing);
    code.terms = clauses.terms(option);
    if (option.kind == OptionKind::Goal) {
      code.variants = clauses.variants();
      code.wants = clauses.condition("wants", option.wants);
      code.goal = add_goal(lowering_, type_, action_index_, option);
    }
    return code;
  }

  Lowering& lowering_;
  const Program& program_;
  const CellType& type_;
  const Brain& brain_;
  Offers offers_;
  ActionIndex action_index_;
  Achievements achievements_;
  bool has_one_channel_;
};

}  // namespace

BrainCode add_brain(Lowering& lowering, const CellType& type) { return BrainBuilder(lowering, type).build(); }

}  // namespace gai::lower
