// Arithmetic, comparisons and the operators on optionals and references.
#include <cmath>
#include <numbers>

#include <llvm-c/Core.h>

#include "compiler/codegen/emit.h"
#include "compiler/codegen/math.h"
#include "runtime/abi/clock.h"
#include "runtime/abi/squares.h"

namespace gai::codegen {

namespace {

// The one quotient that overflows, of the least int by -1, wraps.
Val divide_ints(Body& body, Op op, Val a, Val b, source::Span span) {
  LlvmBuilder& llvm = body.llvm;
  body.require(b != llvm.i32(0), abi::Problem::DivisionByZero, span);

  // No CPU divides vectors of ints, but doubles give the same quotients.
  const bool through_doubles = (a.is_varying() || b.is_varying()) && LLVMIsConstant(b.raw) == 0;
  if (!through_doubles) return op == Op::Divide ? a / b : a % b;
  const Val exact = llvm.convert(llvm.convert(a, Scalar::F64) / llvm.convert(b, Scalar::F64), Scalar::I32);
  const Val quotient = llvm.select(b == llvm.i32(-1), -a, exact);
  return op == Op::Divide ? quotient : a - (quotient * b);
}

// Exact while the quotient is below 2^29, and always smaller than the divisor. It calls no `fmod`.
Val float_remainder(LlvmBuilder& llvm, Val a, Val b) {
  const Val wide_a = llvm.convert(a, Scalar::F64);
  const Val wide_b = llvm.convert(b, Scalar::F64);
  const Val whole = llvm.convert(llvm.convert(wide_a / wide_b, Scalar::I64), Scalar::F64);
  const Val rest = llvm.convert(wide_a - (whole * wide_b), Scalar::F32);
  const Val bounded = llvm.select(llvm.abs(rest) >= llvm.abs(b), (a - a) / b, rest);
  return llvm.select(llvm.abs(a) < llvm.abs(b), a, bounded);
}

Val scalar_arithmetic(Body& body, Op op, Val a, Val b, source::Span span) {
  if (op == Op::Add) return a + b;
  if (op == Op::Subtract) return a - b;
  if (op == Op::Multiply) return a * b;
  if (a.type() == Scalar::I32) return divide_ints(body, op, a, b, span);
  return op == Op::Divide ? a / b : float_remainder(body.llvm, a, b);
}

Val instant_arithmetic(Body& body, Op op, Val a, Val b, source::Span span) {
  LlvmBuilder& llvm = body.llvm;
  if (a.type() == b.type())
    return llvm.convert(llvm.convert(a - b, Scalar::F64) / llvm.f64(1e6), Scalar::F32);
  const auto in_microseconds = [&](Val side) {
    return side.type() == Scalar::F32 ? to_microseconds(body, side) : side;
  };
  return scalar_arithmetic(body, op, in_microseconds(a), in_microseconds(b), span);
}

Val compare(Op op, Val a, Val b) {
  switch (op) {
    case Op::Less: return a < b;
    case Op::LessEqual: return a <= b;
    case Op::Greater: return a > b;
    default: return a >= b;
  }
}

std::optional<float> constant_float(Val value) {
  if (value.is_varying() && LLVMIsConstant(value.raw) != 0) {
    // Constants are unique, so equal ones have one address.
    const Val first = value.llvm->first_lane(value);
    if (value.llvm->varying(first).raw == value.raw) value = first;
  }
  if (LLVMIsAConstantFP(value.raw) == nullptr) return std::nullopt;
  LLVMBool is_rounded = 0;
  return static_cast<float>(LLVMConstRealGetDouble(value.raw, &is_rounded));
}

// Which side of a cone's edge an arrow lies on takes two products. Only an arrow so near the edge that
// rounding might tell needs its angle.
Val compare_angle(Body& body, Op op, const Slope& slope, float bound) {
  LlvmBuilder& llvm = body.llvm;
  // A zero arrow, as to the place where a cell stands already, is at angle 0.
  const Val is_zero = (slope.run == llvm.f32(0)) & (slope.rise == llvm.f32(0));
  const Val inward =
      llvm.select(is_zero, llvm.f32(1),
                  (slope.run * llvm.f32(std::sin(bound))) - (slope.rise * llvm.f32(std::cos(bound))));
  const Val margin = ((llvm.abs(slope.run) + slope.rise) * llvm.f32(1e-5F)) + llvm.f32(1e-30F);
  const Val is_clear = llvm.abs(inward) > margin;
  const bool differs = inward.is_varying();
  const Variable answer{body.generator.type(TypeKind::Bool),
                        {differs ? llvm.stack_lanes(Scalar::Bool) : llvm.stack(Scalar::Bool)},
                        differs};
  const auto answer_by = [&](Val a, Val b) { body.overwrite(answer, {answer.type, {compare(op, a, b)}}); };
  answer_by(llvm.f32(0), inward);
  const Val is_in_doubt = differs ? llvm.lane_bits(body.active() & !is_clear) != llvm.i32(0) : !is_clear;
  llvm.when(
      is_in_doubt, [&] { answer_by(emit_atan2(slope.rise, slope.run), llvm.f32(bound)); }, {}, Likely::False);
  return *body.get(answer);
}

// Against a constant, or a choice of two, a length needs no square root. Nor does an angle an arc tangent.
Val compare_numbers(Body& body, Op op, Val a, Val b) {
  if (body.squares.contains(a.raw) && LLVMIsASelectInst(b.raw) != nullptr) {
    const auto operand = [&](unsigned index) { return Val{b.llvm, LLVMGetOperand(b.raw, index)}; };
    if (constant_float(operand(1)) && constant_float(operand(2))) {
      const Val if_chosen = compare_numbers(body, op, a, operand(1));
      return body.llvm.select(operand(0), if_chosen, compare_numbers(body, op, a, operand(2)));
    }
  }
  const std::optional<float> bound = constant_float(b);
  if (!bound || !(*bound > 0) || std::isinf(*bound)) return compare(op, a, b);
  if (const auto slope = body.slopes.find(a.raw); slope != body.slopes.end() && *bound < std::numbers::pi)
    return compare_angle(body, op, slope->second, *bound);
  const auto square = body.squares.find(a.raw);
  if (square == body.squares.end()) return compare(op, a, b);
  const bool splits_below = op == Op::Less || op == Op::GreaterEqual;
  const Val greatest =
      body.llvm.f32(abi::greatest_square_within(splits_below ? std::nextafter(*bound, 0.0F) : *bound));
  return op == Op::Less || op == Op::LessEqual ? square->second <= greatest : square->second > greatest;
}

Value emit_logic(Body& body, const Expr& expr) {
  const Val first = emit_condition(body, expr[0]);
  if (is_marked(expr, ir::kEager)) {
    const Val second = emit_condition(body, expr[1]);
    return {expr.type, {expr.op == Op::And ? first & second : first | second}};
  }
  const std::function<Value()> second = [&] { return emit(body, expr[1]); };
  const std::function<Value()> decided = [&] {
    return Value{expr.type, {body.llvm.boolean(expr.op == Op::Or)}};
  };
  return expr.op == Op::And ? body.choose(first, expr.type, second, decided)
                            : body.choose(first, expr.type, decided, second);
}

Value emit_unary(Body& body, const Expr& expr) {
  const Value operand = emit(body, expr[0]);
  switch (expr.op) {
    case Op::Negate: return negated(expr.type, operand);
    case Op::Scrub: return scrubbed(body, operand);
    case Op::Not: return {expr.type, {!*operand}};
    case Op::Convert: return convert(body, operand, expr.type, expr.span);
    case Op::Unwrap:
      body.require(is_some(operand), abi::Problem::UnwrappedNone, expr.span);
      return payload(operand);
    case Op::Is: return {expr.type, {is_of(body, operand, lower::class_of(expr.as<TypeRef>()))}};
    default:
      return select(is_of(body, operand, lower::queried_class(expr)), {expr.type, operand.parts},
                    body.zero(expr.type));
  }
}

}  // namespace

Val to_microseconds(Body& body, Val seconds) {
  if (seconds.type() != Scalar::F32)
    return body.llvm.convert(seconds, Scalar::I64) * body.llvm.i64(1'000'000);
  const std::optional<float> known = constant_float(seconds);
  return known ? body.llvm.i64(abi::microseconds(*known))
               : body.service(&abi::Services::microseconds, seconds);
}

Value arithmetic(Body& body, Op op, const Value& left, const Value& right, TypeRef result,
                 source::Span span) {
  if (result->is(TypeKind::List)) {
    ListBuilder joined(body, body.zero(result), span);
    joined.reserve(left.length() + right.length());
    joined.add_all(left);
    joined.add_all(right);
    return joined.finish();
  }
  if (left.type->is(TypeKind::Instant) || right.type->is(TypeKind::Instant)) {
    return {result, {instant_arithmetic(body, op, *left, *right, span)}};
  }
  // Coordinate by coordinate; a single float stands for each.
  Value value{result};
  for (size_t i = 0; i < std::max(left.parts.size(), right.parts.size()); ++i) {
    value.parts.push_back(scalar_arithmetic(body, op, left.parts[i % left.parts.size()],
                                            right.parts[i % right.parts.size()], span));
  }
  return value;
}

Val equals(Body& body, const Value& left, const Value& right, source::Span span) {
  LlvmBuilder& llvm = body.llvm;
  if (body.plan.layout(left.type).holds_lists) {
    const Val type = body.generator.descriptor(left.type);
    const Val answer = body.service(&abi::Services::equal, type, body.spill(left), body.spill(right));
    body.require(answer >= llvm.i32(0), abi::Problem::ValueTooLarge, span);
    body.charge(answer >> 1, span);
    return (answer & llvm.i32(1)) != llvm.i32(0);
  }
  if (left.parts.empty() || right.parts.empty()) return llvm.boolean(true);
  Val same = left.parts[0] == right.parts[0];
  for (size_t i = 1; i < left.parts.size(); ++i) same = same & (left.parts[i] == right.parts[i]);
  return same;
}

Value emit_operator(Body& body, const Expr& expr) {
  if (expr.op == Op::And || expr.op == Op::Or) return emit_logic(body, expr);
  if (expr.operands.size() == 1) return emit_unary(body, expr);
  const Value left = emit(body, expr[0]);
  const Value right = emit(body, expr[1]);
  if (expr.is(Family::Arithmetic)) return arithmetic(body, expr.op, left, right, expr.type, expr.span);
  if (expr.op != Op::Equal && expr.op != Op::NotEqual)
    return {expr.type, {compare_numbers(body, expr.op, *left, *right)}};
  const bool tests_for_none = expr[1].op == Op::None && left.type->is(TypeKind::Optional);
  const Val same = tests_for_none ? !is_some(left) : equals(body, left, right, expr.span);
  return {expr.type, {expr.op == Op::Equal ? same : !same}};
}

}  // namespace gai::codegen
