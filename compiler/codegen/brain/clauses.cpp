#include "compiler/codegen/brain/clauses.h"

#include <array>

#include "compiler/codegen/emit.h"
#include "compiler/codegen/planning/planning.h"

namespace gai::codegen {

namespace {

Value leave_hook(Body& body, const Expr& jump, abi::Outcome outcome) {
  body.ir.store(body.ir.i32(static_cast<int64_t>(outcome)), body.parameter(1));
  body.ir.ret(body.ir.i32(0));
  return body.zero(jump.type);
}

std::optional<Value> emit_brain_word(Body& body, const Expr& expr) {
  constexpr double kMicrosecondsInASecond = 1e6;
  Ir& ir = body.ir;
  const Val activity = activity_of(body);
  switch (expr.op) {
    case Op::Done: return leave_hook(body, expr, abi::Outcome::Done);
    case Op::Fail: return leave_hook(body, expr, abi::Outcome::Fail);
    case Op::Previous: return Value{expr.type, {load_field(activity, &abi::Activity::previous)}};
    case Op::Running: return Value{expr.type, {load_field(activity, &abi::Activity::running) != ir.i32(0)}};
    case Op::Site: return body.load(expr.type, address_of(activity, &abi::Activity::site));
    case Op::Elapsed: {
      const Val passed = body.view(&abi::View::time) - load_field(activity, &abi::Activity::began);
      const Val seconds = ir.convert(passed, Scalar::F64) / ir.f64(kMicrosecondsInASecond);
      return Value{expr.type, {ir.convert(seconds, Scalar::F32)}};
    }
    default: return std::nullopt;
  }
}

// An offer's `self` is not the cell whose goal may be running, so its facts are all false and stay so.
Val facts_of(Body& body) {
  const Location& self = body.scope.self.location.value();
  if (self.is_running) return load_field(activity_of(body), &abi::Activity::facts);
  const uint32_t size = (abi::fact_words(fact_count(body.program, self.type->id)) + 1) * 8;
  const Val facts = body.ir.stack_bytes(size);
  body.ir.clear(facts, size);
  return facts;
}

Val scalar_or(Body& body, const Expr* expr, TypeKind kind, Val otherwise) {
  return expr == nullptr ? otherwise : *emit_returnable(body, *expr, body.generator.type(kind));
}

}  // namespace

Clauses::Clauses(Generator& generator, Subject subject, const std::vector<check::Binding>& bindings)
    : generator_(&generator), subject_(std::move(subject)), bindings_(&bindings) {
  for (const check::Binding& binding : bindings) subject_.locals.push_back(binding.local);
  for (const check::LocalId id : subject_.locals) field_types_.push_back(generator.program.locals[id].type);
  if (subject_.object != nullptr) field_types_.front() = generator.program.types.of(subject_.object->id);
  offsets_ = generator.plan.layouts->record(field_types_).offsets;
}

Val Clauses::record_descriptor() const {
  std::vector<FieldInfo> fields;
  for (size_t i = 0; i < field_types_.size(); ++i) {
    fields.push_back({generator_->program.locals[subject_.locals[i]].name, field_types_[i]});
  }
  if (subject_.object != nullptr) fields.front().name = "self";
  return generator_->record_descriptor(fields);
}

Val Clauses::field_address(Body& body, Val record, size_t field) const {
  return body.ir.offset(record, offsets_[field]);
}

// The object becomes `self`. The worker stays the running cell, so its writes are its own.
void Clauses::enter_object(Body& body, check::LocalId worker) const {
  Value running = body.scope.self;
  running.type = body.program.locals[worker].type;
  const Value object = body.load(field_types_.front(), load_field(activity_of(body), &abi::Activity::record));
  with_location(body, object, body.unit().type, subject_.span, [&](const Location& location) {
    body.scope = scope_of(body, location);
    return body.unit();
  });
  body.scope.locals[worker] = {.value = running};
}

void Clauses::enter(Body& body, Sees sees) const {
  const Val row = load_field(activity_of(body), &abi::Activity::row);
  body.scope = scope_of(body, {.type = subject_.type, .row = row, .is_running = true});
  body.intercept = [&body](const Expr& expr) { return emit_brain_word(body, expr); };

  const bool as_optionals = sees == Sees::AllAsOptionals;
  const std::vector<check::LocalId>& locals = as_optionals ? subject_.cancel_locals : subject_.locals;
  const bool is_offer = subject_.object != nullptr;
  if (is_offer) enter_object(body, locals.front());
  if (sees == Sees::Nothing) return;

  const Val record = load_field(activity_of(body), &abi::Activity::record);
  const size_t count = sees == Sees::Parameters ? parameter_count() : locals.size();
  for (size_t i = is_offer ? 1 : 0; i < count; ++i) {
    Value value = body.load(field_types_[i], field_address(body, record, i));
    if (as_optionals) {
      value = convert(body, value, body.program.locals[locals[i]].type, subject_.span);
      if (value.type->is(TypeKind::Optional) && value.type->element->is_cell()) value = scrubbed(body, value);
    }
    bind(body, locals[i], value);
  }
}

Function Clauses::declare(const std::string& clause, Sees sees, Writer write) const {
  const Signature signature{subject_.name + "." + clause, {Scalar::Pointer, Scalar::Pointer}};
  return generator_->function(signature, [clauses = *this, sees, write = std::move(write)](Body& body) {
    clauses.enter(body, sees);
    write(body, body.parameter(1));
  });
}

Val Clauses::function(const std::string& clause, Sees sees, Writer write) const {
  return generator_->ir.address(declare(clause, sees, std::move(write)));
}

Val Clauses::cold_function(const std::string& clause, Sees sees, const Writer& write) const {
  return generator_->ir.address(generator_->cold([&] { return declare(clause, sees, write); }));
}

Val Clauses::value(const std::string& clause, const Expr* expr, Sees sees) const {
  if (expr == nullptr) return absent();
  return function(clause, sees,
                  [expr](Body& body, Val out) { body.store(emit_returnable(body, *expr, expr->type), out); });
}

Val Clauses::condition(const std::string& clause, const Expr* expr) const {
  if (expr == nullptr) return absent();
  return function(clause, Sees::All, [expr](Body& body, Val out) {
    body.ir.store(body.ir.convert(scalar_or(body, expr, TypeKind::Bool, {}), Scalar::I32), out);
  });
}

Val Clauses::all_hold(const std::string& clause, std::vector<const Expr*> conditions) const {
  if (conditions.empty()) return absent();
  return cold_function(clause, Sees::All, [conditions = std::move(conditions)](Body& body, Val out) {
    Ir& ir = body.ir;
    ir.store(ir.i32(0), out);
    for (const Expr* condition : conditions)
      ir.when(!scalar_or(body, condition, TypeKind::Bool, {}), [&] { ir.ret(ir.i32(0)); });
    ir.store(ir.i32(1), out);
  });
}

Val Clauses::planned_condition(const std::string& clause, const Expr* expr) const {
  if (expr == nullptr) return absent();
  return function(clause, Sees::All, [expr](Body& body, Val out) {
    body.ir.store(body.ir.convert(emit_real_condition(body, *expr, facts_of(body)), Scalar::I32), out);
  });
}

Val Clauses::hook(const std::string& clause, const Expr* code) const {
  if (code == nullptr) return absent();
  const bool follows_decision = clause != "tick";
  return function(clause, Sees::All, [code, follows_decision](Body& body, Val /*out*/) {
    body.may_know_target = follows_decision;
    emit_returnable(body, *code, body.unit().type);
  });
}

Val Clauses::cancel_hook(const Expr* code) const {
  if (code == nullptr) return absent();
  return function("cancel", Sees::AllAsOptionals,
                  [code](Body& body, Val /*out*/) { emit_returnable(body, *code, body.unit().type); });
}

Val Clauses::effects(const check::Action& action) const {
  if (action.effects.empty()) return absent();
  return function("effects", Sees::All,
                  [&action](Body& body, Val /*out*/) { emit_real_effects(body, action, facts_of(body)); });
}

Val Clauses::claims(const std::vector<check::Claim>& claims) const {
  if (claims.empty()) return absent();
  return function("claims", Sees::All, [&claims](Body& body, Val out) {
    Ir& ir = body.ir;
    for (const check::Claim& claim : claims) {
      const Value cell = emit_returnable(body, *claim.cell, claim.cell->type);
      const bool is_reference = !cell.parts.empty() && (*cell).type() == Scalar::I64;  // `none` is not
      store_field(out, &abi::Claim::cell, is_reference ? *cell : ir.i64(0));
      store_field(out, &abi::Claim::pool, scalar_or(body, claim.pool, TypeKind::Tag, ir.i32(0)));
      store_field(out, &abi::Claim::slots, scalar_or(body, claim.slots, TypeKind::Int, ir.i32(1)));
      out = ir.offset(out, sizeof(abi::Claim));
    }
  });
}

void Clauses::walk_variants(Body& body, size_t level, Val visitor) const {
  Ir& ir = body.ir;
  if (level == bindings_->size()) {
    const Val accepted =
        ir.call(load_field(visitor, &abi::VariantVisitor::accept), Scalar::I32, std::array{visitor});
    ir.when(accepted != ir.i32(0), [&] { ir.ret(ir.i32(0)); });
    return;
  }
  const check::Binding& binding = (*bindings_)[level];
  const size_t field = parameter_count() + level;
  for_each(body, *binding.values, Walk::MayStop, [&](const Value& element) {
    const Value value = convert(body, element, field_types_[field], binding.values->span);
    bind(body, binding.local, value);
    body.store(value, field_address(body, load_field(activity_of(body), &abi::Activity::record), field));
    walk_variants(body, level + 1, visitor);
  });
}

Val Clauses::variants() const {
  if (bindings_->empty()) return absent();
  return function("variants", Sees::Parameters,
                  [clauses = *this](Body& body, Val visitor) { clauses.walk_variants(body, 0, visitor); });
}

Val Clauses::arguments(const check::Step& step, size_t number) const {
  if (step.arguments.empty()) return absent();
  return function("do." + std::to_string(number), Sees::All, [&step](Body& body, Val out) {
    const std::vector<check::LocalId>& parameters = body.program.actions[step.action].parameters;
    std::vector<Value> values;
    for (size_t i = 0; i < parameters.size(); ++i) {
      values.push_back(emit_returnable(body, *step.arguments[i], body.program.locals[parameters[i]].type));
    }
    body.store_record(values, out);
  });
}

Val Clauses::terms(const check::Option& work) const {
  if (work.accepts == nullptr && work.range == nullptr) return absent();
  return function("terms", Sees::All, [&work](Body& body, Val out) {
    if (work.accepts != nullptr) {
      body.store(emit_returnable(body, *work.accepts, work.accepts->type),
                 address_of(out, &abi::OfferFilter::accepts));
      store_field(out, &abi::OfferFilter::has_accepts, body.ir.i32(1));
    }
    if (work.range != nullptr)
      store_field(out, &abi::OfferFilter::range, scalar_or(body, work.range, TypeKind::Float, {}));
  });
}

}  // namespace gai::codegen
