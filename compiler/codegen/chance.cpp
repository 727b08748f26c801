// Random numbers, and the Frames that hold their streams.
#include "compiler/codegen/emit.h"
#include "runtime/abi/random.h"

namespace gai::codegen {

namespace {

Val draw_bits(Body& body) {
  LlvmBuilder& llvm = body.llvm;
  const Val frame = body.scope.frame;
  const auto bits = [&](Val key, Val draw) {
    return abi::random_bits(key, llvm.widen_unsigned(draw), [&](uint64_t word) { return llvm.i64(word); });
  };
  if (body.in_lanes()) {
    const LaneStream& stream = body.lanes.streams.at(frame.raw);
    const Value draws = body.get(stream.draws);
    body.set(stream.draws, {draws.type, {*draws + llvm.i32(1)}});
    return bits(stream.key, *draws);
  }
  const Val draws = load_field(frame, &abi::Frame::draws, region::kFrame);
  store_field(frame, &abi::Frame::draws, draws + llvm.i32(1), region::kFrame);
  return bits(load_field(frame, &abi::Frame::random_key, region::kFrame), draws);
}

Val draw_fraction(Body& body) {
  LlvmBuilder& llvm = body.llvm;
  return llvm.convert(llvm.convert(draw_bits(body) >> 40, Scalar::I32), Scalar::F32) * llvm.f32(0x1p-24F);
}

// An empty span gives `low`.
Val draw_between(Body& body, Val low, Val high) {
  LlvmBuilder& llvm = body.llvm;
  if (low.type() == Scalar::F32) {
    const Val drawn = low + (draw_fraction(body) * (high - low));
    return llvm.select(drawn < high, drawn, low);  // rounding may reach `high`
  }
  const Val count = llvm.widen_unsigned(larger(low, high) - low);
  return low + llvm.convert(((draw_bits(body) >> 32) * count) >> 32, Scalar::I32);
}

Val random_key(Body& body, uint64_t stream, const std::optional<Location>& cell) {
  LlvmBuilder& llvm = body.llvm;
  const std::optional<int32_t> own_seed = cell ? body.program.classes[cell->type->id].seed : std::nullopt;
  const Val seed = own_seed ? llvm.i64(static_cast<uint32_t>(*own_seed)) : body.view(&abi::View::seed);
  const Val serial = cell ? serial_at(body, *cell) : llvm.i64(0);
  return abi::random_key(seed, llvm.i64(stream), llvm.widen_unsigned(body.view(&abi::View::iteration)),
                         serial, [&](uint64_t word) { return llvm.i64(word); });
}

}  // namespace

Value emit_chance_builtin(Body& body, const Expr& expr) {
  if (expr.is(Builtin::Random)) return {expr.type, {draw_fraction(body)}};
  if (expr.is(Builtin::Pick)) {
    const Value list = borrow(body, expr[0]);
    return element_if_any(body, list, draw_between(body, body.llvm.i32(0), list.length()), expr.type);
  }
  if (!expr.is(Builtin::RandomBetween)) untranslatable(expr);
  const std::vector<Value> bounds = emit_operands(body, expr);
  return {expr.type, {draw_between(body, *bounds[0], *bounds[1])}};
}

Val new_frame(Body& body, uint64_t stream, const std::optional<Location>& cell, bool draws) {
  const Val frame = body.llvm.stack_bytes(body.llvm.size_of<abi::Frame>());
  if (draws && body.in_lanes()) {
    const Variable count = body.variable(body.zero(body.generator.type(TypeKind::Int)));
    body.lanes.streams.insert_or_assign(frame.raw, LaneStream{random_key(body, stream, cell), count});
  } else if (draws) {
    store_field(frame, &abi::Frame::random_key, random_key(body, stream, cell), region::kFrame);
    store_field(frame, &abi::Frame::draws, body.llvm.i32(0), region::kFrame);
  }
  const Val allowed = load_field(body.context, &abi::Context::steps_allowed, region::kFrame);
  const Val steps =
      body.llvm.select(allowed > body.llvm.i64(0), body.view(&abi::View::step_limit), body.llvm.i32(0));
  store_field(frame, &abi::Frame::steps_granted, steps, region::kFrame);
  store_field(frame, &abi::Frame::steps_left, steps, region::kFrame);
  store_field(frame, &abi::Frame::depth_left, body.view(&abi::View::depth_limit), region::kFrame);
  store_field(frame, &abi::Frame::dt, body.view(&abi::View::dt), region::kFrame);
  return frame;
}

void end_frame(Body& body, Val frame) {
  const Val used = load_field(frame, &abi::Frame::steps_granted, region::kFrame) -
                   load_field(frame, &abi::Frame::steps_left, region::kFrame);
  const Val allowed = load_field(body.context, &abi::Context::steps_allowed, region::kFrame);
  store_field(body.context, &abi::Context::steps_allowed, allowed - body.llvm.widen_unsigned(used),
              region::kFrame);
}

}  // namespace gai::codegen
