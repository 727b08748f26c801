// A waiting `update every` or `think every` compares the rest of its wait with its interval in each
// iteration, so that a shorter interval takes effect at once. Doing that with a random interval would draw it
// again and again, and favour short waits. So the comparison uses the longest that the interval can come out,
// which this file derives by interval arithmetic: `if is_close { 0.1s } else { random(20s, 30s) }` gives `if
// is_close { 0.1s } else { 30s }`.
#include <algorithm>
#include <limits>

#include "compiler/check/rules/inlining.h"
#include "compiler/check/rules/randomness.h"
#include "compiler/check/rules/rules.h"

namespace gai::check {
namespace {

enum class Side : uint8_t { Lower, Upper };

Side opposite(Side side) { return side == Side::Lower ? Side::Upper : Side::Lower; }

class IntervalBounds {
 public:
  IntervalBounds(Context& cx, const Randomness& randomness) : cx_(cx), randomness_(randomness) {}

  // Code without draws that bounds `value` on one side, or null if no bound is known.
  ExprRef bound(ExprRef value, Side side) {
    if (--nodes_left_ < 0 || leaves_early(value)) return nullptr;
    if (!is_random(value)) return value;
    const auto operand = [&](size_t index, Side which) { return bound(value->operands[index], which); };
    switch (value->op) {
      case Op::Convert: return rebuilt(value, {operand(0, side)});
      case Op::Negate: return rebuilt(value, {operand(0, opposite(side))});
      case Op::Add: return rebuilt(value, {operand(0, side), operand(1, side)});
      case Op::Subtract: return rebuilt(value, {operand(0, side), operand(1, opposite(side))});
      case Op::Multiply: return bound_of_corners(value, side);
      case Op::Divide:
        return is_random(value, 1) ? bound_where_positive(value, 1, side) : bound_of_corners(value, side);
      case Op::Unwrap:
      case Op::Some: return rebuilt(value, {operand(0, side)});
      case Op::Index: return is_random(value, 0) ? nullptr : unwrapped(extreme_of(value->operands[0], side));
      case Op::Local: return bound(random_locals_.at(value->as<LocalId>()), side);
      case Op::If:
      case Op::IfLet: return bound_of_branches(value, side);
      case Op::Block: return bound_of_block(value, side);
      case Op::Builtin: return bound_of_builtin(value, side);
      case Op::Call:
      case Op::Member: return bound_of_definition(value, side);
      case Op::Global: return bound(cx_.program.globals[value->as<GlobalId>()].value, side);
      default: return nullptr;
    }
  }

 private:
  static bool leaves_early(ExprRef value) {
    bool found = false;
    for_each_node(value, [&](const Expr& node) { found |= node.op == Op::Return; });
    return found;
  }

  bool is_random(ExprRef value) const {
    bool found = randomness_.is_random(value);
    for_each_node(value, [&](const Expr& node) {
      found |= node.op == Op::Local && random_locals_.contains(node.as<LocalId>());
    });
    return found;
  }
  bool is_random(ExprRef node, size_t operand) const { return is_random(node->operands[operand]); }

  ExprRef unbounded(ExprRef like, Side side) {
    if (!like->type->is(TypeKind::Float)) return nullptr;
    constexpr float kInfinity = std::numeric_limits<float>::infinity();
    return cx_.make(Op::Literal, like->type, like->span, {}, side == Side::Upper ? kInfinity : -kInfinity);
  }

  ExprRef unwrapped(ExprRef optional) {
    return optional == nullptr ? nullptr
                               : cx_.make(Op::Unwrap, optional->type->element, optional->span, {optional});
  }

  // `list.max()` or `list.min()`
  ExprRef extreme_of(ExprRef list, Side side) {
    const TypeRef element = list->type->element;
    if (!element->is(TypeKind::Int) && !element->is(TypeKind::Float)) return nullptr;
    return cx_.make(Op::Builtin, cx_.types.optional(element), list->span, {list},
                    side == Side::Upper ? Builtin::Greatest : Builtin::Least);
  }

  // A quotient and a power are monotonic in each operand only while the divisor or the base stays above zero.
  ExprRef bound_where_positive(ExprRef node, size_t operand, Side side) {
    const ExprRef least = bound(node->operands[operand], Side::Lower);
    const ExprRef corners = bound_of_corners(node, side);
    if (least == nullptr || corners == nullptr) return nullptr;
    // An int has no infinity, but a divisor that can be zero is a fault in any case.
    if (!least->type->is(TypeKind::Float)) return corners;
    const ExprRef zero = cx_.make(Op::Literal, least->type, node->span, {}, 0.0F);
    const ExprRef is_positive = cx_.make(Op::GreaterEqual, cx_.bool_type, node->span, {least, zero});
    const ExprRef otherwise = unbounded(node, side);
    return otherwise == nullptr ? nullptr
                                : cx_.make(Op::If, node->type, node->span, {is_positive, corners, otherwise});
  }

  // Adds a `let` to the statements, unless its value is random: each read then stands for that value's bound.
  bool declare(ExprRef let, std::vector<ExprRef>& statements) {
    const auto local = let->as<LocalId>();
    random_locals_.erase(local);
    if (!is_random(let, 0)) {
      statements.push_back(let);
      return true;
    }
    random_locals_[local] = let->operands[0];
    return !cx_.program.locals[local].is_mutable;
  }

  ExprRef rebuilt(ExprRef node, std::vector<ExprRef> operands) {
    if (std::ranges::count(operands, nullptr) > 0) return nullptr;
    return cx_.make(node->op, node->type, node->span, std::move(operands), node->detail);
  }

  ExprRef outermost(ExprRef a, ExprRef b, Side side) {
    if (a == nullptr || b == nullptr || a->type != b->type) return nullptr;
    if (!a->type->is(TypeKind::Int) && !a->type->is(TypeKind::Float)) return nullptr;
    return cx_.make(Op::Builtin, a->type, a->span, {a, b}, side == Side::Upper ? Builtin::Max : Builtin::Min);
  }

  // For an operation that is monotonic in each operand, the extremes lie where all operands are at theirs.
  ExprRef bound_of_corners(ExprRef node, Side side, std::vector<ExprRef> corner = {}) {
    if (corner.size() == node->operands.size()) return rebuilt(node, std::move(corner));
    const size_t index = corner.size();
    const auto with_operand_at = [&](Side which) {
      std::vector<ExprRef> longer = corner;
      longer.push_back(bound(node->operands[index], which));
      return bound_of_corners(node, side, std::move(longer));
    };
    const ExprRef lower = with_operand_at(Side::Lower);
    return is_random(node, index) ? outermost(lower, with_operand_at(Side::Upper), side) : lower;
  }

  ExprRef bound_of_branches(ExprRef node, Side side) {
    if (node->operands.size() != 3) return nullptr;
    const ExprRef then = bound(node->operands[1], side);
    const ExprRef otherwise = bound(node->operands[2], side);
    if (node->op == Op::IfLet && is_random(node, 0)) {
      // `x ?? y` is bounded by the bounds of both.
      if ((*node)[1].op != Op::Local || (*node)[1].as<LocalId>() != node->as<LocalId>()) return nullptr;
      return rebuilt(node, {bound(node->operands[0], side), outermost(then, otherwise, side), otherwise});
    }
    if (is_random(node, 0)) return outermost(then, otherwise, side);
    // A branch without a bound must not cost the other one its own.
    const auto or_unbounded = [&](ExprRef branch) {
      return branch != nullptr ? branch : unbounded(node, side);
    };
    return rebuilt(node, {node->operands[0], or_unbounded(then), or_unbounded(otherwise)});
  }

  ExprRef bound_of_block(ExprRef block, Side side) {
    std::vector<ExprRef> statements;
    for (size_t i = 0; i + 1 < block->operands.size(); ++i) {
      const ExprRef statement = block->operands[i];
      if (statement->op == Op::Let ? !declare(statement, statements) : is_random(statement)) return nullptr;
      if (statement->op != Op::Let) statements.push_back(statement);
    }
    statements.push_back(bound(block->operands.back(), side));
    return rebuilt(block, std::move(statements));
  }

  ExprRef bound_of_builtin(ExprRef call, Side side) {
    if (call->is(Builtin::Random))
      return cx_.make(Op::Literal, call->type, call->span, {}, side == Side::Upper ? 1.0F : 0.0F);
    if (call->is(Builtin::Sin) || call->is(Builtin::Cos))
      return cx_.make(Op::Literal, call->type, call->span, {}, side == Side::Upper ? 1.0F : -1.0F);
    if (call->is(Builtin::Lerp)) return bound_of_corners(call, side);
    if (call->is(Builtin::Pow)) return bound_where_positive(call, 0, side);
    if (call->is(Builtin::Abs)) return side == Side::Upper ? bound_of_corners(call, side) : nullptr;
    if (call->is(Builtin::Pick)) return is_random(call, 0) ? nullptr : extreme_of(call->operands[0], side);
    std::vector<ExprRef> operands;
    operands.reserve(call->operands.size());
    for (const ExprRef operand : call->operands) operands.push_back(bound(operand, side));
    if (call->is(Builtin::RandomBetween)) return outermost(operands[0], operands[1], side);
    constexpr Builtin kRising[] = {Builtin::Min,  Builtin::Max,   Builtin::Clamp, Builtin::Floor,
                                   Builtin::Ceil, Builtin::Round, Builtin::Sqrt,  Builtin::Exp,
                                   Builtin::Log,  Builtin::ToInt};
    return std::ranges::count(kRising, call->as<Builtin>()) > 0 ? rebuilt(call, std::move(operands))
                                                                : nullptr;
  }

  ExprRef bound_of_definition(ExprRef use, Side side) {
    const ExprRef definition = inlined(cx_, use);
    return definition != nullptr ? bound(definition, side) : nullptr;
  }

  Context& cx_;
  const Randomness& randomness_;
  std::map<LocalId, ExprRef> random_locals_;
  int nodes_left_ = 200;  // products double the work, so there has to be a limit
};

}  // namespace

void bound_intervals(Context& cx) {
  const Randomness randomness(cx.program, Randomness::Period::AcrossIterations);
  for (const ClassId id : cx.program.classes.ids()) {
    for (Update& update : cx.program.classes[id].updates) {
      if (update.every != nullptr)
        update.longest = IntervalBounds(cx, randomness).bound(update.every, Side::Upper);
    }
    Brain& brain = cx.program.classes[id].brain;
    if (brain.think_every == nullptr) continue;
    const ExprRef longest = IntervalBounds(cx, randomness).bound(brain.think_every, Side::Upper);
    if (longest != nullptr && !is_constant(cx, *longest)) brain.longest_think_interval = longest;
  }
}

}  // namespace gai::check
