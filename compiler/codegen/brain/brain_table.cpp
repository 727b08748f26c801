// The abi::Brain of one cell type. An offer is compiled anew for each type of worker that it fits, so that
// there it is just one more action.
#include <optional>
#include <set>

#include "compiler/codegen/brain/brain.h"
#include "compiler/codegen/brain/schedule.h"
#include "compiler/codegen/brain/scoring.h"
#include "compiler/codegen/brain/scoring_lanes.h"
#include "compiler/codegen/emit.h"
#include "compiler/codegen/planning/planning.h"

namespace gai::codegen {

namespace {

using Sees = Clauses::Sees;

bool is_instant(Generator& generator, const check::Option& option) {
  const lower::Plan& plan = generator.plan;
  const bool leaves_trace = !option.claims.empty() || option.penalty != nullptr || option.rest != nullptr;
  if (option.kind != check::OptionKind::Choice || option.steps.size() != 1 || leaves_trace) return false;
  const check::Step& step = option.steps[0];
  const check::Action& action = plan.program.actions[step.action];
  const auto is_blind = [&](const Expr* code) { return !plan.analysis.of(*code).depends_on_asker; };
  const bool lasts = action.is_extern || !action.steps.empty() || action.until != nullptr ||
                     action.duration != nullptr || !action.claims.empty() || !action.bindings.empty();
  return !lasts && std::ranges::all_of(step.arguments, is_blind) &&
         std::ranges::all_of(lower::clauses_of(action), is_blind) &&
         !generator.accesses.is_contended(action) && !generator.accesses.hooks_depend_on_each_other(action);
}

bool passes_bindings(const check::Program& program, const check::Option& option) {
  if (option.steps.empty()) return false;
  const check::Step& step = option.steps[0];
  const check::Action& action = program.actions[step.action];
  if (!action.bindings.empty() || step.arguments.size() != option.bindings.size()) return false;
  for (size_t i = 0; i < step.arguments.size(); ++i) {
    const Expr& argument = *step.arguments[i];
    const bool is_binding =
        argument.op == Op::Local && argument.as<check::LocalId>() == option.bindings[i].local;
    // Scoring skips a binding that is gone, but not an optional one.
    if (!is_binding || argument.type != program.locals[action.parameters[i]].type ||
        argument.type->is(TypeKind::Optional)) {
      return false;
    }
  }
  return true;
}

bool is_guarded(const lower::Plan& plan, const check::Option& option) {
  if (option.kind != check::OptionKind::Choice) return false;
  const check::Step& step = option.steps.front();
  const check::Action& action = plan.program.actions[step.action];
  if (action.when != nullptr || action.requirement != nullptr || !action.claims.empty() ||
      !action.bindings.empty())
    return true;
  // Scoring skips a binding that is gone. Arguments that may fault or draw are read only when they are due.
  const auto may_be_gone = [](const Expr* argument) {
    const Op op = lower::narrowest(*argument).op;
    return argument->type->is_cell() && op != Op::Local && op != Op::Self;
  };
  const auto is_harmless = [&](const Expr* argument) {
    return !plan.analysis.of(*argument).may_fault && !plan.analysis.of(*argument).draws;
  };
  return std::ranges::any_of(step.arguments, may_be_gone) && std::ranges::all_of(step.arguments, is_harmless);
}

// To ask twice whether a combination can start would then change its chances.
bool guard_draws(const lower::Plan& plan, const check::Option& choice) {
  const check::Action& action = plan.program.actions[choice.steps.front().action];
  std::vector<const Expr*> code(choice.steps.front().arguments.begin(), choice.steps.front().arguments.end());
  code.insert(code.end(), {action.when, action.requirement});
  for (const check::Binding& binding : action.bindings) code.push_back(binding.values);
  for (const auto* claims : {&choice.claims, &action.claims}) {
    for (const check::Claim& claim : *claims) code.insert(code.end(), {claim.cell, claim.pool, claim.slots});
  }
  return std::ranges::any_of(
      code, [&](const Expr* part) { return part != nullptr && plan.analysis.of(*part).draws; });
}

class BrainTable {
 public:
  BrainTable(Generator& generator, const lower::CellType& type)
      : generator_(generator),
        ir_(generator.ir),
        program_(generator.program),
        type_(type),
        brain_(program_.classes[type.id].brain),
        repertoire_(generator.plan, type.id) {
    std::set<int32_t> numbers;
    for (const check::OptionId id : brain_.options) {
      if (const std::optional<int32_t> group = program_.options[id].group) numbers.insert(*group);
    }
    groups_.assign(numbers.begin(), numbers.end());
    groups_.emplace_back();
  }

  Val emit() {
    static const std::vector<check::Binding> kNoBindings;
    std::vector<Record<abi::Action>> actions;
    for (const check::ActionId id : brain_.actions) actions.push_back(action(id, nullptr));
    add_offers(actions);
    std::vector<Record<abi::Option>> options;
    for (const check::OptionId id : brain_.options) options.push_back(option(id));
    const bool plans_claims = std::ranges::any_of(brain_.actions, [&](check::ActionId id) {
      return is_plannable(program_.actions[id]) && !program_.actions[id].claims.empty();
    });
    const Clauses clauses(generator_, {.type = &type_, .name = name_of("brain", "", 0)}, kNoBindings);
    return Record<abi::Brain>(ir_)
        .set(&abi::Brain::actions, actions)
        .set(&abi::Brain::options, options)
        .set(&abi::Brain::groups, groups())
        .set(&abi::Brain::think_every, clauses.value("think_every", brain_.think_every))
        .set(&abi::Brain::longest_think_interval,
             clauses.value("longest_think_interval", brain_.longest_think_interval))
        .set(&abi::Brain::first_offer, brain_.actions.size())
        .set(&abi::Brain::facts, fact_names())
        .set(&abi::Brain::column, type_.mind_column.value_or(0))
        .set(&abi::Brain::plans_claims, plans_claims)
        .emit("brain");
  }

 private:
  std::string name_of(const char* kind, const std::string& name, uint32_t number) const {
    return std::string(kind) + "." + program_.classes[type_.id].name + "." + std::to_string(type_.index) +
           "." + name + "." + std::to_string(number);
  }

  Table fact_names() {
    std::vector<Val> names;
    for (const check::MemberId id : program_.classes[type_.id].members) {
      const check::Member& member = program_.members[id];
      if (member.kind == check::MemberKind::Fact) names.push_back(ir_.text(member.name));
    }
    return constant_table(ir_, "facts", names);
  }

  // On one line.
  Record<abi::Phrase> phrase(source::Span span, std::string text = {}) {
    if (text.empty()) {
      for (const char letter : generator_.sources.text(span)) {
        const bool is_space = letter == ' ' || letter == '\n' || letter == '\t';
        if (!is_space || !text.ends_with(' ')) text += is_space ? ' ' : letter;
      }
    }
    return Record<abi::Phrase>(ir_)
        .set(&abi::Phrase::text, text)
        .set(&abi::Phrase::site, generator_.site(span));
  }

  Val phrase_of(const Expr* expr) {
    return expr == nullptr ? ir_.zero(Scalar::Pointer) : phrase(expr->span).emit("phrase");
  }

  std::vector<Record<abi::Read>> read_table(const std::vector<abi::Read>& reads) {
    std::vector<Record<abi::Read>> records;
    for (const abi::Read& read : reads) {
      records.emplace_back(ir_)
          .set(&abi::Read::part, read.part)
          .set(&abi::Read::by_any, read.by_any)
          .set(&abi::Read::of_others, read.of_others);
    }
    return records;
  }

  // What actions and options have in common. `offer` is the declaration, if it is one.
  template <typename Struct, typename Declared>
  Record<Struct> describe(const Declared& declared, const Clauses& clauses, const check::Action* offer) {
    std::vector<Record<abi::Step>> steps;
    for (const check::Step& step : declared.steps) {
      const Val arguments = clauses.arguments(step, steps.size());
      steps.emplace_back(ir_)
          .set(&abi::Step::action, std::ranges::find(brain_.actions, step.action) - brain_.actions.begin())
          .set(&abi::Step::arguments, arguments)
          .set(&abi::Step::reads, read_table(generator_.accesses.reads_of(step, offer)));
    }
    return Record<Struct>(ir_)
        .set(&Struct::name, declared.name)
        .set(&Struct::was, declared.was)
        .set(&Struct::claims_digest, declared.claims_digest)
        .set(&Struct::literal, generator_.literal(declared.name))
        .set(&Struct::site, generator_.site(declared.span))
        .set(&Struct::record, clauses.record_descriptor())
        .set(&Struct::claim_count, declared.claims.size())
        .set(&Struct::claims, clauses.claims(declared.claims))
        .set(&Struct::start, clauses.hook("start", declared.hooks.start))
        .set(&Struct::tick, clauses.hook("tick", declared.hooks.tick))
        .set(&Struct::finish, clauses.hook("finish", declared.hooks.finish))
        .set(&Struct::cancel, clauses.cancel_hook(declared.hooks.cancel))
        .set(&Struct::until, clauses.condition("until", declared.until))
        .set(&Struct::retry, clauses.value("retry", declared.retry, Sees::Nothing))
        .set(&Struct::steps, steps);
  }

  Val parameters_descriptor(const check::Action& action) {
    std::vector<FieldInfo> fields;
    for (const check::LocalId id : action.parameters) {
      fields.push_back({program_.locals[id].name, program_.locals[id].type});
    }
    return generator_.record_descriptor(fields);
  }

  bool ignores_worker(const check::Action& offer, const Expr* clause) const {
    if (!offer.bindings.empty()) return false;
    if (clause == nullptr) return true;
    const lower::Traits traits = generator_.plan.analysis.of(*clause);
    return !traits.draws && !traits.depends_on_asker && !lower::any_node(*clause, [&](const Expr& node) {
      return node.op == Op::Local && node.as<check::LocalId>() == offer.parameters[0];
    });
  }

  Val offer_table(check::ActionId id, const check::Offer& offer, const lower::CellType& object,
                  const Clauses& clauses) {
    const std::vector<check::ActionId>& offers = program_.classes[object.id].brain.offers;
    std::vector<Val> tags;
    tags.reserve(offer.tags.size());
    for (const std::string& tag : offer.tags) tags.push_back(ir_.i32(generator_.literal(tag)));
    return Record<abi::Offer>(ir_)
        .set(&abi::Offer::object_type, object.index)
        .set(&abi::Offer::number, std::ranges::find(offers, id) - offers.begin())
        .set(&abi::Offer::cell_set, generator_.plan.cell_set(object.id))
        .set(&abi::Offer::tags, constant_table(ir_, "tags", tags))
        .set(&abi::Offer::slots, clauses.value("slots", offer.slots, Sees::Nothing))
        .set(&abi::Offer::ignores_worker, ignores_worker(program_.actions[id], offer.slots) &&
                                              ignores_worker(program_.actions[id], program_.actions[id].when))
        .emit("offer");
  }

  Record<abi::Action> action(check::ActionId id, const lower::CellType* object) {
    static_assert(static_cast<int>(check::Interruptible::Never) ==
                  static_cast<int>(abi::Interruptible::Never));
    const check::Action& action = program_.actions[id];
    std::string name = name_of("action", action.name, index_of(id));
    if (object != nullptr) name += ".of." + std::to_string(object->index);
    const Clauses clauses(generator_,
                          {&type_, object, name, action.span, action.parameters, action.cancel_locals},
                          action.bindings);
    Record<abi::Action> record = describe<abi::Action>(action, clauses, action.offer ? &action : nullptr);
    record.set(&abi::Action::interruptible, action.interruptible)
        .set(&abi::Action::is_planned, is_plannable(action))
        .set(&abi::Action::is_contended, generator_.accesses.is_contended(action))
        .set(&abi::Action::duration_follows_reached, generator_.accesses.duration_follows_reached(action))
        .set(&abi::Action::reads, read_table(generator_.accesses.reads_of(action)))
        .set(&abi::Action::variants, clauses.variants())
        .set(&abi::Action::when, clauses.condition("when", action.when))
        .set(&abi::Action::requirement, clauses.planned_condition("requires", action.requirement))
        .set(&abi::Action::when_phrase, phrase_of(action.when))
        .set(&abi::Action::requirement_phrase, phrase_of(action.requirement))
        .set(&abi::Action::reached, clauses.hook("reached", action.hooks.reached))
        .set(&abi::Action::duration, clauses.value("duration", action.duration))
        .set(&abi::Action::effects, clauses.effects(action));
    if (action.is_extern) record.set(&abi::Action::parameters, parameters_descriptor(action));
    if (action.offer) record.set(&abi::Action::offer, offer_table(id, *action.offer, *object, clauses));
    return record;
  }

  bool fits(const check::Action& offer, const lower::CellType& object) const {
    const std::optional<check::ClassId> wanted = lower::class_of(program_.locals[offer.parameters[0]].type);
    const std::optional<check::MemberId> here = lower::position_of(program_, type_.id);
    const std::optional<check::MemberId> there = lower::position_of(program_, object.id);
    const bool is_in_same_space =
        !here || !there || program_.members[*here].type == program_.members[*there].type;
    return is_in_same_space && (!wanted || lower::includes(program_, type_.id, *wanted));
  }

  void add_offers(std::vector<Record<abi::Action>>& actions) {
    const auto is_work = [&](check::OptionId id) {
      return program_.options[id].kind == check::OptionKind::Work;
    };
    if (std::ranges::none_of(brain_.options, is_work)) return;
    for (const lower::CellType& object : generator_.plan.cell_types) {
      for (const check::ActionId id : program_.classes[object.id].brain.offers) {
        if (fits(program_.actions[id], object)) actions.push_back(action(id, &object));
      }
    }
  }

  void add_scoring(Record<abi::Option>& record, const check::Option& option, const Clauses& clauses) const {
    const bool needs_only_best = option.kind == check::OptionKind::Choice && !option.bindings.empty() &&
                                 pick_for(option.group).method == check::PickMethod::Highest;
    const bool best_can_start =
        needs_only_best && option.claims.empty() && !is_guarded(generator_.plan, option);
    // Only lanes are so much faster that it pays to try the best one first.
    if (best_can_start || (needs_only_best && !guard_draws(generator_.plan, option) &&
                           level_of_lanes(generator_.plan, option, schedule_of(generator_.plan, option)))) {
      record.set(&abi::Option::score_best, scoring_function(clauses, option, Scoring::Leader));
    }
    if (!best_can_start) record.set(&abi::Option::score, scoring_function(clauses, option, Scoring::Leaders));
    record.set(&abi::Option::survey, scoring_function(clauses, option, Scoring::Survey));
  }

  Record<abi::Option> option(check::OptionId id) {
    static_assert(static_cast<int>(check::OptionKind::Work) == static_cast<int>(abi::OptionKind::Work));
    const check::Option& option = program_.options[id];
    const Clauses clauses(generator_,
                          {&type_,
                           nullptr,
                           name_of("option", option.name, index_of(id)),
                           option.span,
                           {},
                           option.cancel_locals},
                          option.bindings);
    std::vector<Record<abi::Phrase>> conditions;
    std::vector<const Expr*> repeatable;
    for (const Expr* condition : schedule_of(generator_.plan, option).conditions) {
      conditions.push_back(phrase(condition->span));
      if (!generator_.plan.analysis.of(*condition).draws) repeatable.push_back(condition);
    }
    std::vector<Record<abi::Phrase>> considerations;
    for (const check::Consideration& one : option.considerations) {
      considerations.push_back(phrase(one.input->span, one.label));
    }
    Record<abi::Option> record = describe<abi::Option>(option, clauses, nullptr);
    add_scoring(record, option, clauses);
    record.set(&abi::Option::kind, option.kind)
        .set(&abi::Option::group, std::ranges::find(groups_, option.group) - groups_.begin())
        .set(&abi::Option::is_instant, is_instant(generator_, option))
        .set(&abi::Option::is_guarded, is_guarded(generator_.plan, option))
        .set(&abi::Option::passes_bindings, passes_bindings(program_, option))
        .set(&abi::Option::conditions, conditions)
        .set(&abi::Option::considerations, considerations)
        .set(&abi::Option::when, clauses.all_hold("when", repeatable))
        .set(&abi::Option::reads, read_table(generator_.accesses.reads_of(option, type_.id)))
        .set(&abi::Option::penalty, clauses.value("penalty", option.penalty, Sees::Nothing))
        .set(&abi::Option::penalty_time, clauses.value("penalty_time", option.penalty_time, Sees::Nothing))
        .set(&abi::Option::rest, clauses.value("rest", option.rest, Sees::Nothing))
        .set(&abi::Option::terms, clauses.terms(option));
    if (option.kind != check::OptionKind::Goal) return record;
    return record.set(&abi::Option::domain, domain_table(generator_, type_, repertoire_, option))
        .set(&abi::Option::wants, clauses.planned_condition("wants", option.wants))
        .set(&abi::Option::variants, clauses.variants());
  }

  // A group's own `pick` goes before the general one, and a later one before an earlier.
  check::Pick pick_for(std::optional<int32_t> group) const {
    check::Pick chosen;
    for (const check::Pick& pick : brain_.picks) {
      if (pick.group ? pick.group == group : !chosen.group) chosen = pick;
    }
    return chosen;
  }

  std::vector<Record<abi::Group>> groups() {
    static_assert(static_cast<int>(check::PickMethod::Within) == static_cast<int>(abi::Pick::Within));
    std::vector<Record<abi::Group>> records;
    for (const std::optional<int32_t> group : groups_) {
      std::vector<Val> members;
      for (size_t i = 0; i < brain_.options.size(); ++i) {
        if (program_.options[brain_.options[i]].group == group)
          members.push_back(ir_.i32(static_cast<int64_t>(i)));
      }
      if (members.empty()) continue;
      const check::Pick pick = pick_for(group);
      records.emplace_back(ir_)
          .set(&abi::Group::options, constant_table(ir_, "group", members))
          .set(&abi::Group::has_number, group.has_value())
          .set(&abi::Group::number, group.value_or(0))
          .set(&abi::Group::pick, pick.method)
          .set(&abi::Group::amount, ir_.f32(pick.amount));
    }
    return records;
  }

  Generator& generator_;
  Ir& ir_;
  const check::Program& program_;
  const lower::CellType& type_;
  const check::Brain& brain_;
  lower::Repertoire repertoire_;
  std::vector<std::optional<int32_t>> groups_;  // ascending, and last the options without one
};

}  // namespace

Val brain_table(Generator& generator, const lower::CellType& type) {
  return BrainTable(generator, type).emit();
}

}  // namespace gai::codegen
