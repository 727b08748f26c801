// A rule is grounded once, in the real world: that lists its variants, and computes for each the inputs,
// which no plan can affect. Its conditions, effects and cost then run many times, in imagined states, and
// read those inputs.
#include "compiler/lower/planning/goal_code.h"

#include <bit>

#include "compiler/lower/functions/functions.h"

namespace gai::lower {

using namespace check;

namespace {

// For the limit on a script's size, since many goals over many actions are large even where they need no
// code.
constexpr size_t kLooksPerOperation = 8;
constexpr size_t kOperationsPerEntry = 2;

size_t count_entries(const Domain& domain) {
  size_t entries = domain.variables.size();
  for (const PlannedRule& rule : domain.actions)
    entries += 1 + rule.tests.size() + rule.conditions.size() + rule.flips.size() + rule.effects.size();
  return entries;
}

const std::string& name_of(const Program& program, Subject subject) {
  return subject.is_global ? program.globals[subject.global()].name : program.members[subject.member()].name;
}

// Spells out a clause such as `mood == Mood.calm`, which cannot fault and needs no record, so that all its
// copies can share one function. Large domains are mostly made of these.
std::optional<std::string> spelling_of(const Program& program, const Expr& code) {
  const bool is_write = code.op == Op::Write && code.as<Assignment>() != Assignment::Divide;
  if ((!is_write && !code.is(Family::Comparison)) || code[1].op != Op::Literal) return std::nullopt;
  const auto* whole = std::get_if<int32_t>(&code[1].detail);
  const auto* real = std::get_if<float>(&code[1].detail);
  const bool is_own = code[0].op == Op::Global || (code[0].op == Op::Member && is_self(code[0][0]));
  const std::optional<Subject> subject = subject_of(program, code[0]);
  if ((whole == nullptr && real == nullptr) || !is_own || !subject) return std::nullopt;
  std::string how(code.operation().name);
  if (is_write)
    how = code.as<Assignment>() == Assignment::Set ? "set"
                                                   : operation_of(operator_of(code.as<Assignment>())).name;
  return (subject->is_global ? "global." : "own.") + name_of(program, *subject) + "." + how + "." +
         std::to_string(whole != nullptr ? *whole : std::bit_cast<int32_t>(*real));
}

class GoalBuilder {
 public:
  GoalBuilder(Lowering& lowering, const CellType& type, const Option& goal, GoalCode& code)
      : lowering_(lowering),
        program_(lowering.program),
        build_(lowering.at(goal.span)),
        type_(type),
        code_(code) {}

  void build() {
    const Domain& domain = code_.state.domain;
    for (const PlannedVariable& variable : domain.variables) {
      if (definition_of(program_, variable.subject) != nullptr) add_lazies(variable);
    }
    for (const PlannedRule& action : domain.actions)
      add_rule(action, code_.state.name + ".action." + action.action->name);
    add_rule(domain.goal, code_.state.name + ".wants");
  }

 private:
  void add_lazies(const PlannedVariable& variable) {
    const Subject subject = variable.subject;
    if (subject.is_global) {
      code_.lazies[{subject, nullptr}] =
          variable.is_derived ? add_derive(subject, nullptr) : lazy_instance(lowering_, subject.global());
      return;
    }
    for (const CellType* type : lowering_.plan.types_in(program_.members[subject.member()].owner)) {
      if (!variable.is_derived) {
        code_.lazies[{subject, type}] = lazy_instance(lowering_, *type, subject.member());
      } else if (variable.is_foreign || type == &type_) {
        code_.lazies[{subject, type}] = add_derive(subject, type);
      }
    }
  }

  // A lazy val that a plan can affect is computed anew in each state, with the random stream that it really
  // has.
  InstanceId add_derive(Subject lazy, const CellType* type) {
    const Expr* value = type == nullptr
                            ? definition_of(program_, lazy)
                            : program_.members[version_in(program_, type->id, lazy.member())].value;
    const ir::Builder build = build_.at(value->span);
    const uint32_t marks = lowering_.analysis.of(*value).draws ? ir::kHasStream : 0U;
    ir::Function function{.name = code_.state.name + ".derive.",
                          .kind = ir::Kind::Derive,
                          .span = value->span,
                          .outputs = {type_of(program_, lazy)}};
    if (type != nullptr) {
      function.name += lowering_.name_of(*type) + ".";
      function.self = type->id;
    }
    function.name += name_of(program_, lazy);
    const Expr* reset = type == nullptr
                            ? build.statement(Op::ResetFrame, {}, lazy.global(), marks)
                            : build.statement(Op::ResetFrame, {build.self(type->id)}, lazy.member(), marks);
    function.body = build.block({reset, build.output(0, build.returnable(value, function.outputs[0]))});
    return lowering_.add(std::move(function), &code_.state);
  }

  void add_rule(const PlannedRule& rule, const std::string& name) {
    const VariantRecord record(lowering_.module, rule);
    if (!record.fields.empty() || (rule.action != nullptr && rule.action->when != nullptr))
      code_.grounds[&rule] = add_ground(rule, record, name + ".ground");
    for (const PlannedClause& condition : rule.conditions)
      add_clause(rule, record, condition, name + ".condition");
    for (const PlannedClause& effect : rule.effects) add_clause(rule, record, effect, name + ".effect");
    if (rule.cost) add_clause(rule, record, *rule.cost, name + ".cost");
  }

  // An action that is only planned has not started, so it has no past.
  const Expr* as_planned(const Expr* code) const {
    if (code->is(Family::Activity))
      return ir::replace(lowering_.module, *code, code->op == Op::Running ? Op::PlanIsRunning : Op::Zero);
    return ir::map_values(lowering_.module, code, [&](const Expr* operand) { return as_planned(operand); });
  }

  ir::Nodes read_bindings(const PlannedRule& rule, const VariantRecord& record) const {
    ir::Nodes statements;
    for (size_t i = 0; i < rule.bindings.size(); ++i)
      statements.push_back(build_.let(rule.bindings[i].local, build_.input(i, record.fields[i])));
    return statements;
  }

  // The search may never need `value`, so its fault waits, and must leave some budget for what comes next.
  const Expr* attempt(const Expr& value, const Expr* store) const {
    return build_.attempt(store, lowering_.analysis.of(value).is_flat ? 0U : ir::kKeepsBudget);
  }

  const Expr* add_variant(const PlannedRule& rule, const VariantRecord& record) const {
    ir::Nodes stores;
    for (size_t i = 0; i < rule.bindings.size(); ++i)
      stores.push_back(build_.output(i, build_.read(rule.bindings[i].local)));
    for (size_t i = 0; i < rule.inputs.size(); ++i) {
      const Expr* store = build_.output(record.value_field(i), as_planned(rule.inputs[i]));
      stores.push_back(build_.output(record.fault_field(i), attempt(*rule.inputs[i], store)));
    }
    return build_.statement(Op::AddVariant, {build_.block(std::move(stores))});
  }

  // A fault in `when` rules out this variant alone.
  const Expr* if_allowed(const Expr& when, const Expr* code) const {
    const LocalId holds = build_.declare("holds", build_.type(TypeKind::Bool), true);
    ir::Nodes statements{build_.let(holds, build_.literal(false))};
    const Expr* fault =
        build_.bind(statements, "fault", attempt(when, build_.assign(holds, as_planned(&when))));
    statements.push_back(build_.when(build_.is_fault(fault), build_.statement(Op::SkipVariant, {fault})));
    statements.push_back(build_.when(build_.read(holds), code));
    return build_.block(std::move(statements));
  }

  // An action lists its variants itself. The goal has one, whose bindings are the function's inputs.
  InstanceId add_ground(const PlannedRule& rule, const VariantRecord& record, std::string name) const {
    ir::Function function{
        .name = std::move(name), .kind = ir::Kind::Ground, .self = type_.id, .outputs = record.fields};
    const Expr* code = add_variant(rule, record);
    if (rule.action == nullptr) {
      function.inputs = record.fields;
      ir::Nodes statements = read_bindings(rule, record);
      statements.push_back(code);
      code = build_.block(std::move(statements));
    } else {
      if (rule.action->when != nullptr) code = if_allowed(*rule.action->when, code);
      for (auto binding = rule.bindings.rbegin(); binding != rule.bindings.rend(); ++binding)
        code =
            build_.statement(Op::For, {as_planned(binding->values), code}, binding->local, ir::kOverBindings);
    }
    function.body = code;
    return lowering_.add(std::move(function));
  }

  const Expr* with_inputs(const PlannedRule& rule, const VariantRecord& record, const Expr* code) const {
    std::map<const Expr*, const Expr*> reads;
    for (size_t i = 0; i < rule.inputs.size(); ++i) {
      const ir::Builder build = build_.at(rule.inputs[i]->span);
      const Expr* fault = build.input(record.fault_field(i), build.type(TypeKind::Int));
      reads.try_emplace(rule.inputs[i],
                        build.sequence({build.statement(Op::Raise, {fault}),
                                        build.input(record.value_field(i), rule.inputs[i]->type)}));
    }
    return ir::substitute(lowering_.module, code, reads);
  }

  void add_clause(const PlannedRule& rule, const VariantRecord& record, const PlannedClause& clause,
                  const std::string& name) {
    if (clause.input) return;
    const std::optional<std::string> spelling = spelling_of(program_, *clause.code);
    if (const auto shared = spelling ? shared_clauses_.find(*spelling) : shared_clauses_.end();
        shared != shared_clauses_.end()) {
      code_.clauses[&clause] = shared->second;
      return;
    }

    ir::Function function{.name = spelling ? code_.state.name + "." + *spelling : name,
                          .kind = ir::Kind::PlanClause,
                          .self = type_.id};
    ir::Nodes statements;
    if (!spelling) {
      function.inputs = record.fields;
      statements = read_bindings(rule, record);
    }
    const Expr* value = as_planned(with_inputs(rule, record, clause.code));
    if (value->op == Op::Write) {
      // The output comes with the variable's old value.
      const TypeRef type = root_of((*clause.code)[0]).type;
      const LocalId target = build_.declare("target", type, true);
      const Expr* place = ir::with_root(lowering_.module, value->operands[0], build_.read(target));
      statements.push_back(build_.let(target, build_.make(Op::OldOutput, type, {}, int32_t{0})));
      statements.push_back(
          ir::replace(lowering_.module, *value, Op::Assign, value->detail, {place, value->operands[1]}));
      value = build_.read(target);
    }
    statements.push_back(build_.output(0, value));
    function.outputs = {value->type};
    function.body = build_.block(std::move(statements));
    code_.clauses[&clause] = lowering_.add(std::move(function), &code_.state);
    if (spelling) shared_clauses_[*spelling] = code_.clauses[&clause];
  }

  Lowering& lowering_;
  const Program& program_;
  const ir::Builder build_;
  const CellType& type_;
  GoalCode& code_;
  std::map<std::string, InstanceId> shared_clauses_;  // by spelling
};

}  // namespace

VariantRecord::VariantRecord(const ir::Module& module, const PlannedRule& rule)
    : bindings(rule.bindings.size()) {
  for (const Binding& binding : rule.bindings) fields.push_back(module.locals[binding.local].type);
  for (const Expr* input : rule.inputs)
    fields.insert(fields.end(), {module.program.types.basic(TypeKind::Int), input->type});
}

std::shared_ptr<const GoalCode> add_goal(Lowering& lowering, const CellType& type,
                                         const ActionIndex& action_index, const Option& goal) {
  size_t looks = 0;
  Domain domain = plan_domain(lowering.plan, action_index, goal, [&] {
    if (++looks % kLooksPerOperation == 0) lowering.planning_size.add(1, goal.span);
  });
  lowering.planning_size.add(count_entries(domain) * kOperationsPerEntry, goal.span);
  Subjects variables;
  for (const PlannedVariable& variable : domain.variables) variables.insert(variable.subject);
  auto code = std::make_shared<GoalCode>(GoalCode{{"plan." + lowering.name_of(type) + "." + goal.name,
                                                   std::move(domain),
                                                   {lowering.plan, std::move(variables)}},
                                                  goal.span,
                                                  goal.limit});
  GoalBuilder(lowering, type, goal, *code).build();
  return code;
}

}  // namespace gai::lower
