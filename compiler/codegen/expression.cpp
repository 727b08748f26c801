// Sends each node to the file that emits it.
#include "compiler/codegen/brain/brain.h"
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

Value emit_literal(Body& body, const Expr& expr) {
  Ir& ir = body.ir;
  if (const auto* truth = std::get_if<bool>(&expr.detail)) return {expr.type, {ir.boolean(*truth)}};
  if (const auto* whole = std::get_if<int32_t>(&expr.detail)) return {expr.type, {ir.i32(*whole)}};
  if (const auto* real = std::get_if<float>(&expr.detail)) return {expr.type, {ir.f32(*real)}};
  return emit_text(body, expr.type, expr.as<std::string>());
}

Value emit_construct(Body& body, const Expr& expr) {
  Value whole{expr.type};
  for (const Value& field : emit_operands(body, expr)) {
    whole.parts.insert(whole.parts.end(), field.parts.begin(), field.parts.end());
  }
  return whole;
}

Value emit_attempt(Body& body, const Expr& expr) {
  const Variable outcome = body.variable(body.zero(expr.type));
  body.attempt([&] { body.set(outcome, some(body.ir, expr.type, emit(body, expr[0]))); });
  return body.get(outcome);
}

Value emit_family(Body& body, const Expr& expr) {
  switch (expr.operation().family) {
    case Family::Number: return emit_number_builtin(body, expr);
    case Family::Geometry: return emit_geometry_builtin(body, expr);
    case Family::Chance: return emit_chance_builtin(body, expr);
    case Family::List: return emit_list_builtin(body, expr);
    case Family::Cells: return emit_cell_builtin(body, expr);
    case Family::Effect: return emit_effect(body, expr);
    case Family::Brain: return emit_brain_query(body, expr);
    case Family::Graph: return emit_graph_call(body, expr);
    case Family::Control: return emit_control(body, expr);
    default: return emit_operator(body, expr);
  }
}

Value emit_node(Body& body, const Expr& expr) {
  Ir& ir = body.ir;
  switch (expr.op) {
    case Op::Literal: return emit_literal(body, expr);
    case Op::None: return body.zero(expr.type);
    case Op::Some: return some(ir, expr.type, emit(body, expr[0]));
    case Op::MakeList: return emit_list_literal(body, expr);
    case Op::MakeMap: return emit_map_literal(body, expr);
    case Op::Construct: return emit_construct(body, expr);
    case Op::Range: return collect(body, expr);
    case Op::Local: return read_local(body, expr.as<check::LocalId>());
    case Op::Self: return body.scope.self;
    case Op::NamedCell: {
      const Val index = ir.i32(index_of(expr.as<check::NamedCellId>()));
      return body.load(expr.type, body.view_entry(&abi::View::named_cells, index), body.fixed());
    }
    case Op::Global: return emit_global(body, expr);
    case Op::Member: return emit_member(body, expr);
    case Op::Field: return body.generator.shapes.field(borrow(body, expr[0]), expr.as<int32_t>());
    case Op::Index: return emit_index(body, expr);
    case Op::Lookup: return emit_lookup(body, expr);
    case Op::Time: return {expr.type, {body.view(&abi::View::time)}};
    case Op::Iteration: return {expr.type, {body.view(&abi::View::iteration)}};
    case Op::Dt:
      if (body.in_host()) return {expr.type, {body.view(&abi::View::dt)}};
      return {expr.type, {load_field(body.scope.frame, &abi::Frame::dt, region::kFrame)}};
    case Op::Attempt: return emit_attempt(body, expr);
    case Op::Call: return emit_call(body, expr);

    case Op::Assign: emit_assign(body, expr); return body.unit();
    case Op::Expect: emit_expect(body, expr); return body.unit();
    default: return emit_family(body, expr);
  }
}

// How many operands the node needs the values of, before it does anything.
size_t eager_operands(const Expr& expr) {
  switch (expr.op) {
    case Op::Block:
    case Op::Let:
    case Op::Lambda: return 0;
    case Op::And:
    case Op::Or:
    case Op::If:
    case Op::IfLet:
    case Op::While:
    case Op::For: return 1;
    default: return expr.operands.size();
  }
}

// Control leaves at an operand of type Never, as in `1 + { return }`, so the node itself is not needed.
bool emit_until_exit(Body& body, const Expr& expr) {
  const auto eager = std::span(expr.operands).first(eager_operands(expr));
  const auto exit = std::ranges::find_if(eager, [](const Expr* operand) {
    return operand->op != Op::Lambda &&
           (operand->op == Op::Given ? (*operand)[0] : *operand).type->is(TypeKind::Never);
  });
  if (exit == eager.end()) return false;
  for (const Expr* operand : std::span(eager.begin(), exit + 1)) {
    const bool is_place = operand == eager.front() && (expr.op == Op::Assign || expr.op == Op::Write);
    if (operand->op != Op::Lambda && !is_place)
      emit(body, operand->op == Op::Given ? (*operand)[0] : *operand);
  }
  return true;
}

}  // namespace

Value borrow(Body& body, const Expr& expr) {
  if (body.intercept) {
    if (std::optional<Value> given = body.intercept(expr)) return *std::move(given);
  }
  if (const auto known = body.scope.premises.find(&expr); known != body.scope.premises.end())
    return known->second;
  if (emit_until_exit(body, expr)) return body.zero(expr.type);
  if (body.in_lanes()) {
    if (std::optional<Value> apart = emit_apart_from_lanes(body, expr)) return *std::move(apart);
  }
  Value value = emit_node(body, expr);
  constexpr size_t kPartsOfBuiltin = 16;  // which may be a loop or a polynomial
  if (expr.op != Op::Literal)
    body.generator.count_code(expr.op == Op::Builtin ? kPartsOfBuiltin : value.parts.size(), expr.span);
  if (body.shown.contains(&expr)) show_value(body, expr, value);
  return value;
}

Value emit(Body& body, const Expr& expr) {
  Value value = borrow(body, expr);
  if (expr.op == Op::Local) disown(body, expr.as<check::LocalId>());
  return expr.has(check::kBorrows) ? retain(body, value, expr.span) : value;
}

Value borrow_receiver(Body& body, const Expr& expr) {
  const bool is_disturbed =
      std::any_of(expr.operands.begin() + 1, expr.operands.end(),
                  [&](const Expr* operand) { return body.plan.analysis.of(*operand).changes; });
  return is_disturbed ? emit(body, expr[0]) : borrow(body, expr[0]);
}

Value retain(Body& body, const Value& value, source::Span span) {
  if (!body.in_host() || !body.plan.layout(value.type).holds_lists) return value;
  const Val address = body.spill(value);
  body.request(span, &abi::Services::keep, body.generator.descriptor(value.type), address,
               body.ir.i32(static_cast<int64_t>(abi::Lifetime::Turn)));
  return body.load(value.type, address);
}

Value emit_branch(Body& body, const Expr& expr) {
  constexpr uint32_t kLongestAlwaysRun = 60;
  const lower::Traits traits = body.plan.analysis.of(expr);
  if (traits.is_flat && traits.own_size <= kLongestAlwaysRun) return emit(body, expr);
  return body.unless_idle(expr.type, [&] { return emit(body, expr); });
}

Val emit_condition(Body& body, const Expr& expr) {
  const Value value = emit(body, expr);
  return value.parts.empty() ? body.ir.boolean(false) : *value;
}

std::vector<Value> emit_operands(Body& body, const Expr& expr, size_t first) {
  std::vector<Value> values;
  for (size_t i = first; i < expr.operands.size(); ++i) values.push_back(emit(body, expr[i]));
  return values;
}

Value emit_text(Body& body, TypeRef type, const std::string& text) {
  if (text.empty()) return body.zero(type);
  const Val literals = load_field(body.context, &abi::Context::literals, body.fixed());
  const int64_t offset = int64_t{body.generator.literal(text)} * int64_t{sizeof(abi::Symbol)};
  return body.load(type, body.ir.offset(literals, offset), body.fixed());
}

}  // namespace gai::codegen
