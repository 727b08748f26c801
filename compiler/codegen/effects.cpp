// Effects on the world. Each is a service call, which logs it for cell code and lands it at once for the
// host.
#include "compiler/codegen/abi_enums.h"
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

Val record_of(Body& body, const std::vector<Value>& values) {
  std::vector<FieldInfo> fields;
  fields.reserve(values.size());
  for (const Value& value : values) fields.push_back({"", value.type});
  return body.generator.record_descriptor(fields);
}

void evaluate_path(Body& body, const Expr& place, std::vector<Record<abi::PathStep>>& path,
                   std::vector<Value>& keys) {
  if (&lower::root_of(place) == &place) return;
  evaluate_path(body, place[0], path, keys);
  if (place.op == Op::Field) {
    path.emplace_back(body.llvm).set(&abi::PathStep::index, place.as<int32_t>());
  } else {
    path.emplace_back(body.llvm).set(&abi::PathStep::index, keys.size());
    keys.push_back(emit(body, place[1]));
  }
}

void emit_write(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const Expr& root = lower::root_of(expr[0]);
  const Value cell = root.op == Op::Member ? emit_receiver(body, root[0]) : Value{};
  std::vector<Record<abi::PathStep>> path;
  std::vector<Value> operands;
  evaluate_path(body, expr[0], path, operands);
  operands.push_back(emit(body, expr[1]));
  const auto assignment = expr.as<check::Assignment>();
  if (assignment == check::Assignment::Divide && operands.back().type->is(TypeKind::Int)) {
    body.require(*operands.back() != llvm.i32(0), abi::Problem::DivisionByZero, expr.span);
  }
  const Val write = Record<abi::Write>(llvm)
                        .set(&abi::Write::path, path)
                        .set(&abi::Write::operands, record_of(body, operands))
                        .set(&abi::Write::operation, to_abi(assignment))
                        .set(&abi::Write::site, body.generator.site(expr.span))
                        .emit("write");
  const Val record = body.spill_record(operands);
  // An index means what it would to a read, which sees no cell that is gone.
  if (!path.empty() && body.plan.layouts->holds_cells(root.type)) body.settle();

  if (root.op == Op::Global) {
    const Val global = llvm.i32(body.plan.global_indices.at(root.as<check::GlobalId>()));
    body.request(expr.span, &abi::Services::write_global, write, global, record);
    return;
  }
  const Val column = column_of(body, cell, root.as<check::MemberId>());
  if (is_marked(expr, ir::kOwn)) {
    body.request(expr.span, &abi::Services::write_own, write, column, record);
  } else {
    body.when(is_of(body, cell, std::nullopt),
              [&] { body.request(expr.span, &abi::Services::write_cell, write, *cell, column, record); });
  }
}

Value emit_spawn(Body& body, const Expr& expr) {
  const lower::CellType& type = body.plan.cell_type(expr.as<check::ClassId>());
  const Value spawned =
      body.ask(expr.span, body.program.types.of(type.id), &abi::Services::spawn, body.llvm.i32(type.index),
               body.spill_record(emit_operands(body, expr)), body.generator.site(expr.span));
  return expr.type->is_cell() ? spawned : body.unit();
}

// A literal `none` has a flag where a reference would be.
Val ref_in(Body& body, const Value& cell) { return (*cell).type() == Scalar::I64 ? *cell : body.llvm.i64(0); }

void emit_send(Body& body, const Expr& expr) {
  // The arguments stand first in the text.
  const Val arguments = body.spill_record(emit_operands(body, expr, 1));
  const Value to = emit(body, expr[0]);
  const bool to_list = to.type->is(TypeKind::List);
  const Val cells =
      to_list ? to.data() : body.spill({body.generator.type(TypeKind::AnyCell), {ref_in(body, to)}});
  body.request(expr.span, &abi::Services::send, body.llvm.i32(index_of(expr.as<check::SignalId>())),
               arguments, cells, to_list ? to.length() : body.llvm.i32(1), body.generator.site(expr.span));
}

// The script must run the same with and without a recorder, so the frame is put back and a fault is dropped.
void emit_draw(Body& body, const Expr& expr) {
  const Val frame = body.scope.frame;
  const Val draws = load_field(frame, &abi::Frame::draws, region::kFrame);
  const Val steps = load_field(frame, &abi::Frame::steps_left, region::kFrame);
  const Val depth = load_field(frame, &abi::Frame::depth_left, region::kFrame);
  body.attempt([&] {
    const std::vector<Value> values = emit_operands(body, expr);
    body.service(&abi::Services::draw, body.llvm.i32(expr.as<int32_t>()), record_of(body, values),
                 body.spill_record(values));
  });
  store_field(frame, &abi::Frame::draws, draws, region::kFrame);
  store_field(frame, &abi::Frame::steps_left, steps, region::kFrame);
  store_field(frame, &abi::Frame::depth_left, depth, region::kFrame);
}

// A rule only looks on, so the test goes on with the random numbers and the steps that it had.
void emit_rule(Body& body, const Expr& expr) {
  const Val frame = body.scope.frame;
  const Val draws = load_field(frame, &abi::Frame::draws, region::kFrame);
  const Val steps = load_field(frame, &abi::Frame::steps_left, region::kFrame);
  const Val holds = emit_condition(body, expr[0]);
  store_field(frame, &abi::Frame::draws, draws, region::kFrame);
  store_field(frame, &abi::Frame::steps_left, steps, region::kFrame);
  body.when(!holds, [&] {
    const Expr rule{Op::Literal, body.generator.type(TypeKind::String), expr.span, expr.detail};
    const Expr iteration{Op::Iteration, body.generator.type(TypeKind::Int), expr.span};
    show_value(body, "the broken rule", emit(body, rule), expr.span);
    show_value(body, "iteration", emit(body, iteration), expr.span);
  });
  body.require(holds, abi::Problem::ExpectFailed, expr.span);
}

void emit_expect(Body& body, const Expr& expr) {
  body.service(&abi::Services::begin_expect);
  if (std::holds_alternative<std::string>(expr.detail)) return emit_rule(body, expr);
  body.require(emit_condition(body, expr[0]), abi::Problem::ExpectFailed, expr[0].span);
}

}  // namespace

Value emit_effect(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Spawn: return emit_spawn(body, expr);
    case Op::Assign: emit_assign(body, expr); break;
    case Op::Write: emit_write(body, expr); break;
    case Op::Expect: emit_expect(body, expr); break;
    case Op::Draw: emit_draw(body, expr); break;
    case Op::Despawn:
      body.request(expr.span, &abi::Services::despawn, ref_in(body, emit(body, expr[0])));
      break;
    case Op::Send: emit_send(body, expr); break;
    case Op::Emit:
      body.request(expr.span, &abi::Services::emit, body.llvm.i32(index_of(expr.as<check::SignalId>())),
                   body.spill_record(emit_operands(body, expr)), body.generator.site(expr.span));
      break;
    case Op::Print: {
      const std::vector<Value> values = emit_operands(body, expr);
      body.request(expr.span, &abi::Services::print, record_of(body, values), body.spill_record(values),
                   body.generator.site(expr.span));
      break;
    }
    default: {
      if (expr.is(Builtin::Faults)) return {expr.type, {body.service(&abi::Services::take_faults)}};
      if (!expr.is(Builtin::Step)) untranslatable(expr);
      const std::vector<Value> in = emit_operands(body, expr);
      body.request(expr.span, &abi::Services::step, *in[0], *in[1]);
    }
  }
  return body.unit();
}

}  // namespace gai::codegen
