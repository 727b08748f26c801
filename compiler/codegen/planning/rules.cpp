#include "compiler/codegen/planning/rules.h"

#include <bit>

namespace gai::codegen {

namespace {

// A rule, and where each of its bindings and inputs lies in the record of a variant.
struct RuleRecord {
  RuleRecord(const Generator& generator, Imagined owner, const lower::PlannedRule& planned)
      : world(std::move(owner)), rule(planned) {
    std::vector<TypeRef> fields;
    for (const check::Binding& binding : rule.bindings)
      fields.push_back(generator.program.locals[binding.local].type);
    for (const Expr* input : rule.inputs)
      fields.insert(fields.end(), {generator.type(TypeKind::Int), input->type});
    layout = generator.plan.layouts->record(fields);
  }

  uint32_t fault_offset(size_t input) const { return layout.offsets[rule.bindings.size() + (2 * input)]; }
  uint32_t value_offset(size_t input) const { return layout.offsets[rule.bindings.size() + (2 * input) + 1]; }

  Imagined world;
  const lower::PlannedRule& rule;
  lower::Layout layout;
};

void enter_planning_cell(Body& body, const RuleRecord& record) {
  body.scope.frame = body.parameter(0);
  body.scope = scope_of(body, {&record.world->type, load_field(body.parameter(0), &abi::Imagination::row)});
}

void bind_from(Body& body, const RuleRecord& record, Val address) {
  for (size_t i = 0; i < record.rule.bindings.size(); ++i) {
    bind(body, record.rule.bindings[i].local,
         body.load(record.layout.fields[i], body.ir.offset(address, record.layout.offsets[i])));
  }
}

// An action that is only planned has not started.
std::optional<Value> brain_word(Body& body, const Expr& expr) {
  if (expr.op == Op::Elapsed || expr.op == Op::Previous) return body.zero(expr.type);
  if (expr.op != Op::Running) return std::nullopt;
  return Value{expr.type, {load_field(body.parameter(0), &abi::Imagination::running) != body.ir.i32(0)}};
}

// The search may never need the input, so its fault waits, and must leave some budget for the next input.
Val attempt_input(Body& body, const Expr& input, Val address) {
  Ir& ir = body.ir;
  const auto evaluate = [&] { body.store(emit(body, input), address); };
  if (body.plan.analysis.of(input).is_flat) return body.attempt(evaluate);
  const Val frame = body.scope.frame;
  const Val depth = load_field(frame, &abi::Frame::depth_left, region::kFrame);
  const Val steps = load_field(frame, &abi::Frame::steps_left, region::kFrame);
  const Val fault = body.attempt(evaluate);
  ir.when(fault != ir.i32(0), [&] {
    const Val left = load_field(frame, &abi::Frame::steps_left, region::kFrame);
    store_field(frame, &abi::Frame::steps_left, larger(left, steps >> 1), region::kFrame);
    store_field(frame, &abi::Frame::depth_left, depth, region::kFrame);
  });
  return fault;
}

void add_variant(Body& body, const RuleRecord& record) {
  Ir& ir = body.ir;
  const lower::PlannedRule& rule = record.rule;
  const Val address = ir.stack_bytes(record.layout.size);
  ir.clear(address, record.layout.size);
  for (size_t i = 0; i < rule.bindings.size(); ++i) {
    body.store(read_local(body, rule.bindings[i].local), ir.offset(address, record.layout.offsets[i]));
  }
  for (size_t i = 0; i < rule.inputs.size(); ++i) {
    ir.store(attempt_input(body, *rule.inputs[i], ir.offset(address, record.value_offset(i))),
             ir.offset(address, record.fault_offset(i)));
  }
  const Val imagination = body.parameter(0);
  body.raise_if_any(ir.call(load_field(imagination, &abi::Imagination::add_variant), Scalar::I32,
                            std::array{imagination, address}));
}

void ground_from(Body& body, const RuleRecord& record, size_t binding) {
  const check::Action& action = *record.rule.action;
  if (binding < action.bindings.size()) {
    for_each(body, *action.bindings[binding].values, Walk::Whole, [&](const Value& element) {
      const check::LocalId local = action.bindings[binding].local;
      bind(body, local, convert(body, element, body.program.locals[local].type, action.span));
      ground_from(body, record, binding + 1);
    });
  } else if (action.when == nullptr) {
    add_variant(body, record);
  } else {
    // A fault rules out this variant alone.
    Ir& ir = body.ir;
    const Val holds = ir.stack_bytes(1);
    const Val fault = attempt_input(body, *action.when, holds);
    ir.when(fault != ir.i32(0), [&] {
      store_field(body.parameter(0), &abi::Imagination::when_fault, fault);
      ir.clear(holds, 1);
    });
    body.when(*body.load(action.when->type, holds), [&] { add_variant(body, record); });
  }
}

void write_ground(Body& body, const RuleRecord& record) {
  enter_planning_cell(body, record);
  body.intercept = [&](const Expr& expr) { return brain_word(body, expr); };
  if (record.rule.action != nullptr) {
    ground_from(body, record, 0);
  } else {
    bind_from(body, record, body.parameter(1));
    add_variant(body, record);
  }
}

bool changes_in_place(const Expr& write) {
  return write.as<check::Assignment>() != check::Assignment::Set || &lower::root_of(write[0]) != &write[0];
}

void write_clause(Body& body, const RuleRecord& record, const Expr& code) {
  Ir& ir = body.ir;
  const Val address = body.parameter(1);
  const Val out = body.parameter(2);
  enter_planning_cell(body, record);
  bind_from(body, record, address);
  imagine(body, record.world);
  body.intercept = [&, imagined = body.intercept](const Expr& expr) -> std::optional<Value> {
    const std::vector<const Expr*>& inputs = record.rule.inputs;
    const auto input = static_cast<size_t>(std::ranges::find(inputs, &expr) - inputs.begin());
    if (input == inputs.size()) {
      const std::optional<Value> word = brain_word(body, expr);
      return word ? word : imagined(expr);
    }
    body.raise_if_any(ir.load(Scalar::I32, ir.offset(address, record.fault_offset(input))));
    return body.load(expr.type, ir.offset(address, record.value_offset(input)));
  };
  if (code.op != Op::Write) {
    const Value value = emit(body, code);
    if (!value.parts.empty()) body.store(value, out);
    return;
  }
  const Variable target = body.variable(body.load(lower::root_of(code[0]).type, out));
  assign_within(body, code, {.variable = target});
  body.store(body.get(target), out);
}

// Spells out a clause such as `mood == Mood.calm`, which cannot fault and needs no record, so that all its
// copies can share one function. Large domains are mostly made of these.
std::optional<std::string> spelling_of(const lower::Domain& domain, const check::Program& program,
                                       const Expr& code) {
  const auto literal = [](const Expr& expr) -> std::optional<int32_t> {
    if (expr.op != Op::Literal) return std::nullopt;
    if (const auto* whole = std::get_if<int32_t>(&expr.detail)) return *whole;
    if (const auto* real = std::get_if<float>(&expr.detail)) return std::bit_cast<int32_t>(*real);
    return std::nullopt;
  };
  const bool is_write = code.op == Op::Write && code.as<check::Assignment>() != check::Assignment::Divide;
  const bool compares = code.is(Family::Comparison);
  if (!is_write && !compares) return std::nullopt;
  const std::optional<int32_t> bits = literal(code[1]);
  const bool is_own = code[0].op == Op::Global || (code[0].op == Op::Member && lower::is_self(code[0][0]));
  const std::optional<lower::Subject> subject = lower::subject_of(program, code[0]);
  if (!bits || !is_own || !subject) return std::nullopt;
  const std::string how = is_write ? "set" + std::to_string(static_cast<int>(code.as<check::Assignment>()))
                                   : "test" + std::to_string(static_cast<int>(code.op));
  return how + "." + std::to_string(domain.numbers.at(*subject)) + "." + std::to_string(*bits);
}

class RuleTable {
 public:
  RuleTable(Generator& generator, const Imagined& world, const lower::PlannedRule& rule)
      : generator_(generator),
        ir_(generator.ir),
        domain_(world->domain),
        rule_(rule),
        record_(std::make_shared<const RuleRecord>(generator, world, rule)),
        name_(world->name + (rule.action == nullptr ? ".wants" : ".action." + rule.action->name)) {}

  Record<abi::Rule> describe() {
    Record<abi::Rule> table(ir_);
    table.set(&abi::Rule::tests, literals(rule_.tests, true))
        .set(&abi::Rule::conditions, clauses(rule_.conditions))
        .set(&abi::Rule::flips, literals(rule_.flips, false))
        .set(&abi::Rule::effects, clauses(rule_.effects))
        .set(&abi::Rule::least_cost, ir_.f32(rule_.least_cost))
        .set(&abi::Rule::action, rule_.index);
    if (rule_.cost) table.set(&abi::Rule::cost, clause(*rule_.cost).emit("cost"));
    if (record_->layout.fields.empty() && (rule_.action == nullptr || rule_.action->when == nullptr))
      return table;

    std::vector<FieldInfo> fields;
    for (const TypeRef type : record_->layout.fields) fields.push_back({"", type});
    const Function ground =
        generator_.function({name_ + ".ground", {Scalar::Pointer, Scalar::Pointer}},
                            [record = record_](Body& body) { write_ground(body, *record); });
    return table.set(&abi::Rule::record, generator_.record_descriptor(fields))
        .set(&abi::Rule::ground, ground);
  }

 private:
  std::string text_of(const Expr& expr) const { return std::string(generator_.sources.text(expr.span)); }

  std::vector<Record<abi::Literal>> literals(const std::vector<lower::PlannedLiteral>& planned,
                                             bool are_tests) {
    std::vector<Record<abi::Literal>> tables;
    for (const lower::PlannedLiteral& literal : planned) {
      Record<abi::Literal>& table = tables.emplace_back(ir_);
      table.set(&abi::Literal::bit, domain_.numbers.at(literal.subject))
          .set(&abi::Literal::value, literal.value);
      if (!are_tests) continue;
      table.set(&abi::Literal::text, text_of(*literal.origin))
          .set(&abi::Literal::site, generator_.site(literal.origin->span))
          .set(&abi::Literal::unplanned_writer, literal.unplanned_writer);
    }
    return tables;
  }

  uint32_t cell_code(lower::Whose cell) const {
    switch (cell.kind) {
      case lower::Whose::Kind::Own: return abi::Access::kOwn;
      case lower::Whose::Kind::Binding: return record_->layout.offsets[cell.index];
      case lower::Whose::Kind::Input: return record_->value_offset(cell.index);
      default: return abi::Access::kAnyCell;
    }
  }

  Record<abi::Access> access(const lower::PlannedAccess& planned) {
    return Record<abi::Access>(ir_)
        .set(&abi::Access::variable, domain_.numbers.at(planned.subject))
        .set(&abi::Access::cell, cell_code(planned.cell));
  }

  Record<abi::Clause> clause(const lower::PlannedClause& planned) {
    const Expr& code = *planned.code;
    std::vector<Record<abi::Access>> reads;
    for (const lower::PlannedAccess& read : planned.reads) reads.push_back(access(read));
    Record<abi::Clause> table(ir_);
    table.set(&abi::Clause::reads, reads)
        .set(&abi::Clause::site, generator_.site(code.span))
        .set(&abi::Clause::term, planned.term)
        .set(&abi::Clause::asks_world, planned.asks_world)
        .set(&abi::Clause::unplanned_writer, planned.unplanned_writer);
    if (code.op == Op::Write) {
      table.set(&abi::Clause::target, access(planned.target))
          .set(&abi::Clause::reads_target, changes_in_place(code));
    } else {
      table.set(&abi::Clause::text, text_of(code));
    }
    if (planned.input) return table.set(&abi::Clause::input, record_->fault_offset(*planned.input));

    const std::optional<std::string> spelling = spelling_of(domain_, generator_.program, code);
    const Signature signature{
        spelling ? record_->world->name + "." + *spelling : name_ + "." + std::to_string(functions_++),
        {Scalar::Pointer, Scalar::Pointer, Scalar::Pointer}};
    return table.set(&abi::Clause::run, generator_.function(signature, [record = record_, &code](Body& body) {
      write_clause(body, *record, code);
    }));
  }

  std::vector<Record<abi::Clause>> clauses(const std::vector<lower::PlannedClause>& planned) {
    std::vector<Record<abi::Clause>> tables;
    tables.reserve(planned.size());
    for (const lower::PlannedClause& one : planned) tables.push_back(clause(one));
    return tables;
  }

  Generator& generator_;
  Ir& ir_;
  const lower::Domain& domain_;
  const lower::PlannedRule& rule_;
  std::shared_ptr<const RuleRecord> record_;
  std::string name_;
  int functions_ = 0;
};

}  // namespace

Record<abi::Rule> describe_rule(Generator& generator, const Imagined& world, const lower::PlannedRule& rule) {
  return RuleTable(generator, world, rule).describe();
}

}  // namespace gai::codegen
