// Sends each node to the file that translates its family, and translates the simplest values and reads
// itself.
#include <stdexcept>

#include "compiler/codegen/brain/scoring.h"
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

Value emit_literal(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  if (const auto* truth = std::get_if<bool>(&expr.detail)) return {expr.type, {llvm.boolean(*truth)}};
  if (const auto* whole = std::get_if<int32_t>(&expr.detail)) return {expr.type, {llvm.i32(*whole)}};
  if (const auto* real = std::get_if<float>(&expr.detail)) return {expr.type, {llvm.f32(*real)}};
  const auto& text = expr.as<std::string>();
  return text.empty() ? body.zero(expr.type) : symbol_of(body, expr.type, body.generator.literal(text));
}

Value emit_value(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Literal: return emit_literal(body, expr);
    case Op::None:
    case Op::Zero: return body.zero(expr.type);
    case Op::Some: return some(body.llvm, expr.type, emit(body, expr[0]));
    case Op::MakeList: return emit_list_literal(body, expr);
    case Op::MakeMap: return emit_map_literal(body, expr);
    case Op::Data: return emit_data(body, expr);
    case Op::Construct: return joined(expr.type, emit_operands(body, expr));
    case Op::Range: return collect(body, expr);
    default: untranslatable(expr);
  }
}

Value read_global(Body& body, check::GlobalId id) {
  const TypeRef type = body.program.globals[id].type;
  if (body.plan.layouts->holds_cells(type)) body.settle();
  const uint32_t offset = body.plan.global_offsets[body.plan.global_indices.at(id)];
  return body.load(type, body.llvm.offset(body.view(&abi::View::globals), offset), body.fixed());
}

Value emit_read(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Local: return read_local(body, expr.as<check::LocalId>());
    case Op::Self:
      // A case of a type switch knows more of its type than the function does.
      return body.scope.self.location ? body.scope.self : Value{expr.type, body.scope.self.parts};
    case Op::NamedCell: {
      const Val index = body.llvm.i32(index_of(expr.as<check::NamedCellId>()));
      return body.load(expr.type, body.view_entry(&abi::View::named_cells, index), body.fixed());
    }
    case Op::Global: return read_global(body, expr.as<check::GlobalId>());
    case Op::Member:
      return read_stored(body, emit_receiver(body, expr[0]), expr.as<check::MemberId>(), expr.span);
    case Op::Field: return body.generator.shapes.field(borrow(body, expr[0]), expr.as<int32_t>());
    case Op::Index: return emit_index(body, expr);
    case Op::Lookup: return emit_lookup(body, expr);
    case Op::IsWatched: return {expr.type, {body.view(&abi::View::is_watched) != body.llvm.i32(0)}};
    case Op::Time: return {expr.type, {body.view(&abi::View::time)}};
    case Op::Iteration: return {expr.type, {body.view(&abi::View::iteration)}};
    case Op::Dt:
      if (body.in_host()) return {expr.type, {body.view(&abi::View::dt)}};
      return {expr.type, {load_field(body.scope.frame, &abi::Frame::dt, region::kFrame)}};
    default: untranslatable(expr);
  }
}

Value emit_node(Body& body, const Expr& expr) {
  switch (expr.operation().family) {
    case Family::Value: return emit_value(body, expr);
    case Family::Read: return emit_read(body, expr);
    case Family::Arithmetic:
    case Family::Logic:
    case Family::Comparison:
    case Family::Cast: return emit_operator(body, expr);
    case Family::Control: return emit_control(body, expr);
    case Family::Call: return emit_call(body, expr);
    case Family::Effect: return emit_effect(body, expr);
    case Family::Activity: return emit_activity(body, expr);
    case Family::Number: return emit_number_builtin(body, expr);
    case Family::Geometry: return emit_geometry_builtin(body, expr);
    case Family::Chance: return emit_chance_builtin(body, expr);
    case Family::List: return emit_list_builtin(body, expr);
    case Family::Cells: return emit_cell_builtin(body, expr);
    case Family::Graph: return emit_graph_call(body, expr);
    case Family::Brain: return emit_brain_query(body, expr);
    case Family::Lazy: return emit_lazy(body, expr);
    case Family::Record: return emit_record_access(body, expr);
    case Family::Kernel: return emit_kernel_part(body, expr);
    case Family::Lanes: return emit_lane_operation(body, expr);
    case Family::Scoring: return emit_scoring(body, expr);
    case Family::Planning: return emit_planning(body, expr);
    case Family::Step: break;
  }
  untranslatable(expr);
}

// Host code gets copies of the world's lists, since they may be freed while it holds them.
Value retain(Body& body, const Value& value, source::Span span) {
  if (!body.in_host() || !body.plan.layout(value.type).holds_lists) return value;
  const Val address = body.spill(value);
  body.request(span, &abi::Services::keep, body.generator.descriptor(value.type), address,
               body.llvm.i32(static_cast<int64_t>(abi::Lifetime::Turn)));
  return body.load(value.type, address);
}

}  // namespace

void untranslatable(const Expr& expr) {
  throw std::logic_error("internal error: there is no code for `" + std::string(expr.operation().name) + "`");
}

void show_value(Body& body, std::string_view label, const Value& value, source::Span span) {
  body.request(span, &abi::Services::note_value, body.llvm.text(label), body.generator.descriptor(value.type),
               body.spill(value));
}

Value borrow(Body& body, const Expr& expr) {
  Value value = emit_node(body, expr);
  constexpr size_t kPartsOfBuiltin = 16;  // which may be a loop or a polynomial
  if (expr.op != Op::Literal)
    body.generator.size.add(
        expr.op == Op::Builtin ? kPartsOfBuiltin : std::max<size_t>(value.parts.size(), 1), expr.span);
  if (is_marked(expr, ir::kShown)) show_value(body, body.generator.sources.text(expr.span), value, expr.span);
  return value;
}

Value emit(Body& body, const Expr& expr) {
  Value value = borrow(body, expr);
  if (expr.op == Op::Local) disown(body, expr.as<check::LocalId>());
  return expr.has(check::kBorrows) ? retain(body, value, expr.span) : value;
}

Value borrow_receiver(Body& body, const Expr& expr) {
  return is_marked(expr, ir::kCopiesReceiver) ? emit(body, expr[0]) : borrow(body, expr[0]);
}

Val emit_condition(Body& body, const Expr& expr) {
  const Value value = emit(body, expr);
  return value.parts.empty() ? body.llvm.boolean(false) : *value;
}

std::vector<Value> emit_operands(Body& body, const Expr& expr, size_t first) {
  std::vector<Value> values;
  for (size_t i = first; i < expr.operands.size(); ++i) values.push_back(emit(body, expr[i]));
  return values;
}

Value symbol_of(Body& body, TypeRef type, Val literal) {
  const Val literals = load_field(body.context, &abi::Context::literals, body.fixed());
  return body.load(type, body.llvm.element(literals, literal, sizeof(abi::Symbol)), body.fixed());
}

}  // namespace gai::codegen
