// The operations through which planned code talks to the planner. Its Frame is the start of an
// abi::PlanState, in the functions that it calls too.
#include <array>
#include <limits>

#include "compiler/codegen/emit.h"
#include "runtime/abi/planning.h"

namespace gai::codegen {
namespace {

Value read_imagined(Body& body, int32_t variable, TypeRef type, Val cell) {
  LlvmBuilder& llvm = body.llvm;
  const Val plan_state = body.scope.frame;
  const Val address = llvm.stack(Scalar::Pointer);
  body.raise_if_any(llvm.call(load_field(plan_state, &abi::PlanState::read), Scalar::I32,
                              std::array{plan_state, llvm.i32(variable), cell, address}));
  return body.load(type, llvm.load(Scalar::Pointer, address));
}

Value emit_imagined_read(Body& body, const Expr& expr) {
  if (expr.operands.empty()) return read_imagined(body, expr.as<int32_t>(), expr.type, body.llvm.i64(0));
  const Value cell = emit_receiver(body, expr[0]);
  if (!cell.location) body.require(is_alive(body, *cell), abi::Problem::CellGone, expr.span);
  return read_imagined(body, expr.as<int32_t>(), expr.type, *cell);
}

// `within` or `nearest` among cells that the plan moves, which the spatial index knows nothing of.
Value query_moved_cells(Body& body, const Expr& query, int32_t position) {
  LlvmBuilder& llvm = body.llvm;
  const std::vector<Value> in = emit_operands(body, query);
  const Expr everyone{Op::Builtin, body.program.types.list(query.type->element), query.span,
                      Builtin::AllCells};
  const auto for_each_other = [&](const std::function<void(const Value&, Val)>& visit) {
    for_each(body, emit_cell_builtin(body, everyone), Walk::Whole, query.span, [&](const Value& cell) {
      body.when(*cell != body.scope.asker, [&] {
        visit(cell, distance_between(in[0], read_imagined(body, position, in[0].type, *cell)));
      });
    });
  };
  if (query.is(Builtin::Within)) {
    ListBuilder found(body, body.zero(query.type), query.span);
    for_each_other(
        [&](const Value& cell, Val distance) { body.when(distance <= *in[1], [&] { found.add(cell); }); });
    return found.finish();
  }
  const Variable nearest = body.variable(body.zero(query.type));
  const Variable least = body.variable(
      {body.generator.type(TypeKind::Float), {llvm.f32(std::numeric_limits<float>::infinity())}});
  for_each_other([&](const Value& cell, Val distance) {
    body.when(distance < *body.get(least), [&] {
      body.set(least, {least.type, {distance}});
      body.set(nearest, {query.type, cell.parts});
    });
  });
  return body.get(nearest);
}

Value emit_imagined_query(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const int32_t position = expr.as<int32_t>();
  const Builtin builtin = expr.type->is(TypeKind::List) ? Builtin::Within : Builtin::Nearest;
  const Expr query{Op::Builtin, expr.type, expr.span, builtin, expr.operands};
  const Val plan_state = body.scope.frame;
  const Val has_moved = llvm.call(load_field(plan_state, &abi::PlanState::changes_others), Scalar::I32,
                                  std::array{plan_state, llvm.i32(position), body.scope.asker});
  return body.choose(
      has_moved != llvm.i32(0), query.type, [&] { return query_moved_cells(body, query, position); },
      [&] { return emit_cell_builtin(body, query); });
}

Value list_offer_objects(Body& body, const Expr& expr) {
  const Val plan_state = body.scope.frame;
  const Val list = body.room_for(expr.type);
  body.raise_if_any(body.llvm.call(load_field(plan_state, &abi::PlanState::offer_objects), Scalar::I32,
                                   std::array{plan_state, body.llvm.i32(expr.as<int32_t>()), list}));
  return body.load(expr.type, list);
}

// The planner compares records as bytes, so their padding must be zero.
void add_variant(Body& body, const Expr& expr) {
  const Val plan_state = body.scope.frame;
  body.llvm.clear(body.outputs.address, body.outputs.layout.size);
  emit(body, expr[0]);
  body.raise_if_any(body.llvm.call(load_field(plan_state, &abi::PlanState::add_variant), Scalar::I32,
                                   std::array{plan_state, body.outputs.address}));
}

}  // namespace

Value emit_planning(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::ImaginedRead: return emit_imagined_read(body, expr);
    case Op::ImaginedQuery: return emit_imagined_query(body, expr);
    case Op::OfferObjects: return list_offer_objects(body, expr);
    case Op::PlanIsRunning:
      return {expr.type, {load_field(body.scope.frame, &abi::PlanState::running) != body.llvm.i32(0)}};
    case Op::AddVariant: add_variant(body, expr); break;
    case Op::SkipVariant:
      store_field(body.scope.frame, &abi::PlanState::when_fault, *emit(body, expr[0]));
      break;
    default: untranslatable(expr);
  }
  return body.unit();
}

}  // namespace gai::codegen
