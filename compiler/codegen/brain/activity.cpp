// What a clause reads of its abi::Activity, and the ways in which it ends early.
#include <array>

#include "compiler/codegen/emit.h"
#include "runtime/abi/brain.h"

namespace gai::codegen {
namespace {

void leave_hook(Body& body, abi::Outcome outcome) {
  body.llvm.store(body.llvm.i32(static_cast<int64_t>(outcome)), body.outputs.address);
  body.llvm.ret(body.llvm.i32(0));
}

Val elapsed_seconds(Body& body) {
  constexpr double kMicrosecondsInASecond = 1e6;
  LlvmBuilder& llvm = body.llvm;
  const Val passed = body.view(&abi::View::time) - load_field(activity_of(body), &abi::Activity::began);
  return llvm.convert(llvm.convert(passed, Scalar::F64) / llvm.f64(kMicrosecondsInASecond), Scalar::F32);
}

// A scoring function is asked about all combinations, and finds out itself which of them is the running one.
Val is_running(Body& body) {
  if (body.function.kind == ir::Kind::Score) return body.inputs.address != body.llvm.zero(Scalar::Pointer);
  return load_field(activity_of(body), &abi::Activity::running) != body.llvm.i32(0);
}

struct FactBit {
  Val word;  // its address
  Val mask;
};

FactBit fact_bit(Body& body, const Expr& expr) {
  const uint32_t number = lower::fact_number(body.program, *body.function.self, expr.as<check::MemberId>());
  const Val facts = load_field(activity_of(body), &abi::Activity::facts);
  return {body.llvm.offset(facts, int64_t{number / 64} * 8), body.llvm.i64(uint64_t{1} << (number % 64))};
}

void set_fact(Body& body, const Expr& expr) {
  const Val value = emit_condition(body, expr[0]);
  const FactBit bit = fact_bit(body, expr);
  const Val with_bit = body.llvm.load(Scalar::I64, bit.word) | bit.mask;
  body.llvm.store(body.llvm.select(value, with_bit, with_bit ^ bit.mask), bit.word);
}

Val local_address(Body& body, const Expr& expr) {
  const lower::Layout layout = body.plan.layouts->record(body.function.block_locals);
  return body.llvm.offset(load_field(activity_of(body), &abi::Activity::locals),
                          layout.offsets[expr.as<int32_t>()]);
}

void offer_variant(Body& body) {
  LlvmBuilder& llvm = body.llvm;
  const Val visitor = body.parameter(1);
  const Val accepted =
      llvm.call(load_field(visitor, &abi::VariantVisitor::accept), Scalar::I32, std::array{visitor});
  llvm.when(accepted != llvm.i32(0), [&] { llvm.ret(llvm.i32(0)); });
}

}  // namespace

Value emit_activity(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::Elapsed: return {expr.type, {elapsed_seconds(body)}};
    case Op::Previous: return {expr.type, {load_field(activity_of(body), &abi::Activity::previous)}};
    case Op::Running: return {expr.type, {is_running(body)}};
    case Op::Site: return body.load(expr.type, address_of(activity_of(body), &abi::Activity::site));
    case Op::Fact: {
      const FactBit bit = fact_bit(body, expr);
      return {expr.type, {(body.llvm.load(Scalar::I64, bit.word) & bit.mask) != body.llvm.i64(0)}};
    }
    case Op::SetFact: set_fact(body, expr); break;
    case Op::LoadLocal: return body.load(expr.type, local_address(body, expr));
    case Op::StoreLocal: {
      const Value value = emit(body, expr[0]);
      body.store(value, local_address(body, expr));
      break;
    }
    case Op::Done: leave_hook(body, abi::Outcome::Done); break;
    case Op::Fail: leave_hook(body, abi::Outcome::Fail); break;
    case Op::OfferVariant: offer_variant(body); break;
    default: untranslatable(expr);
  }
  return body.zero(expr.type);
}

}  // namespace gai::codegen
