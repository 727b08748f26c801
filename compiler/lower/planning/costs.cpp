#include "compiler/lower/planning/costs.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace gai::lower {

using namespace check;

namespace {

// Consts may be built of each other without end, and knowing less is always safe.
constexpr int kDeepestCost = 8;

std::optional<float> folded_number(const Program& program, const Expr& expr, int depth) {
  constexpr float kExactInts = 1 << 24;
  const bool is_int = expr.type->is(TypeKind::Int);
  if (depth > kDeepestCost || (!is_int && !expr.type->is(TypeKind::Float))) return std::nullopt;
  std::optional<float> number;
  if (expr.op == Op::Literal) {
    number = is_int ? static_cast<float>(expr.as<int32_t>()) : expr.as<float>();
  } else if (expr.op == Op::Convert) {
    number = folded_number(program, expr[0], depth + 1);
  } else if (expr.op == Op::Global && program.globals[expr.as<GlobalId>()].kind == GlobalKind::Const) {
    number = folded_number(program, *program.globals[expr.as<GlobalId>()].value, depth + 1);
  } else if (expr.op == Op::Add || expr.op == Op::Multiply) {
    const auto left = folded_number(program, expr[0], depth + 1);
    const auto right = folded_number(program, expr[1], depth + 1);
    if (left && right) number = expr.op == Op::Add ? *left + *right : *left * *right;
  }
  return number && std::abs(*number) < kExactInts ? number : std::nullopt;
}

// Rounding never reorders floats, so the sum of two bounds bounds the sum.
float lower_bound_of(const Program& program, const Expr& expr, int depth) {
  constexpr float kUnbounded = -std::numeric_limits<float>::infinity();
  if (const auto number = folded_number(program, expr, 0)) return *number;
  if (depth > kDeepestCost) return kUnbounded;
  const auto of = [&](size_t operand) { return lower_bound_of(program, expr[operand], depth + 1); };
  if (expr.op == Op::Convert) return expr.type->is(TypeKind::Percent) ? 0 : of(0);
  if (expr.op == Op::Block && expr.operands.size() == 1) return of(0);
  if (expr.op == Op::If && expr.operands.size() == 3) return std::min(of(1), of(2));
  if (expr.type->is(TypeKind::Percent)) return 0;
  if (!expr.type->is(TypeKind::Float)) return kUnbounded;
  if (expr.op == Op::Add) return of(0) + of(1);
  const bool is_size = expr.is(Builtin::Distance) || expr.is(Builtin::Length) || expr.is(Builtin::Abs);
  return is_size ? 0 : kUnbounded;
}

}  // namespace

std::optional<float> constant_cost(const Program& program, const Expr& cost) {
  const std::optional<float> number = folded_number(program, cost, 0);
  return number && *number >= 0 ? number : std::nullopt;
}

float least_cost(const Program& program, const Expr& cost) {
  return std::max(0.0F, lower_bound_of(program, cost, 0));
}

}  // namespace gai::lower
