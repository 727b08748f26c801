// A waiting `update every` or `think every` compares the rest of its wait with its interval in each
// iteration, so that a shorter interval takes effect at once. Doing that with a random interval would draw it
// again and again, and favour short waits. So the comparison uses the longest that the interval can come out,
// which this file derives by interval arithmetic: `if is_close { 0.1s } else { random(20s, 30s) }` gives `if
// is_close { 0.1s } else { 30s }`.
#include <algorithm>
#include <limits>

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
    if (!randomness_.is_random(value)) return value;
    const auto operand = [&](size_t index, Side which) { return bound(value->operands[index], which); };
    switch (value->op) {
      case Op::Convert: return rebuilt(value, {operand(0, side)});
      case Op::Negate: return rebuilt(value, {operand(0, opposite(side))});
      case Op::Add: return rebuilt(value, {operand(0, side), operand(1, side)});
      case Op::Subtract: return rebuilt(value, {operand(0, side), operand(1, opposite(side))});
      case Op::Multiply: return bound_of_corners(value, side);
      case Op::Divide: return is_random(value, 1) ? nullptr : bound_of_corners(value, side);
      case Op::If:
      case Op::IfLet: return bound_of_branches(value, side);
      case Op::Block: return bound_of_block(value, side);
      case Op::Builtin: return bound_of_builtin(value, side);
      case Op::Call: return bound_of_call(value, side);
      case Op::Global: return bound(cx_.program.globals[value->as<GlobalId>()].value, side);
      case Op::Member:
        return (*value)[0].op == Op::Self ? bound(cx_.program.members[value->as<MemberId>()].value, side)
                                          : nullptr;
      default: return nullptr;
    }
  }

 private:
  static bool leaves_early(ExprRef value) {
    bool found = false;
    for_each_node(value, [&](const Expr& node) { found |= node.op == Op::Return; });
    return found;
  }

  bool is_random(ExprRef node, size_t operand) const {
    return randomness_.is_random(node->operands[operand]);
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

  // For an operation that is linear in each operand, the extremes lie where all operands are at theirs.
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
    if (node->operands.size() != 3 || (node->op == Op::IfLet && is_random(node, 0))) return nullptr;
    const ExprRef then = bound(node->operands[1], side);
    const ExprRef otherwise = bound(node->operands[2], side);
    if (is_random(node, 0)) return outermost(then, otherwise, side);
    // A branch without a bound must not cost the other one its own.
    const auto or_unbounded = [&](ExprRef branch) -> ExprRef {
      if (branch != nullptr || !node->type->is(TypeKind::Float)) return branch;
      constexpr float kInfinity = std::numeric_limits<float>::infinity();
      return cx_.make(Op::Literal, node->type, node->span, {}, side == Side::Upper ? kInfinity : -kInfinity);
    };
    return rebuilt(node, {node->operands[0], or_unbounded(then), or_unbounded(otherwise)});
  }

  ExprRef bound_of_block(ExprRef block, Side side) {
    std::vector<ExprRef> statements = block->operands;
    for (size_t i = 0; i + 1 < statements.size(); ++i) {
      if (is_random(block, i)) return nullptr;
    }
    statements.back() = bound(statements.back(), side);
    return rebuilt(block, std::move(statements));
  }

  ExprRef bound_of_builtin(ExprRef call, Side side) {
    if (call->is(Builtin::Random))
      return cx_.make(Op::Literal, call->type, call->span, {}, side == Side::Upper ? 1.0F : 0.0F);
    if (call->is(Builtin::Lerp)) return bound_of_corners(call, side);
    std::vector<ExprRef> operands;
    operands.reserve(call->operands.size());
    for (const ExprRef operand : call->operands) operands.push_back(bound(operand, side));
    if (call->is(Builtin::RandomBetween)) return outermost(operands[0], operands[1], side);
    const bool is_monotonic = call->is(Builtin::Min) || call->is(Builtin::Max) || call->is(Builtin::Clamp);
    return is_monotonic ? rebuilt(call, std::move(operands)) : nullptr;
  }

  // The function's body is put in place of the call.
  ExprRef bound_of_call(ExprRef call, Side side) {
    const Function& function = cx_.program.functions[call->as<FunctionId>()];
    if (function.is_extern || (function.owner && (*call)[0].op != Op::Self)) return nullptr;
    const size_t first = function.owner ? 1 : 0;
    std::vector<ExprRef> statements;
    for (size_t i = first; i < call->operands.size(); ++i) {
      if (is_random(call, i)) return nullptr;
      statements.push_back(
          cx_.make(Op::Let, cx_.unit_type, call->span, {call->operands[i]}, function.parameters[i - first]));
    }
    if (!inlining_.insert(&function).second) return nullptr;
    statements.push_back(bound(function.body, side));
    inlining_.erase(&function);
    return statements.back() == nullptr ? nullptr
                                        : cx_.make(Op::Block, call->type, call->span, std::move(statements));
  }

  Context& cx_;
  const Randomness& randomness_;
  std::set<const Function*> inlining_;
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
