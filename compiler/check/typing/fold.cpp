#include "compiler/check/typing/fold.h"

#include <algorithm>
#include <cmath>

#include "compiler/check/limits.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

using Folded = std::optional<double>;

// Null unless it is a const that can be checked by now.
ExprRef const_value(Context& cx, GlobalId id, Span use) {
  const Global& global = cx.program.globals[id];
  const TaskId task = cx.global_tasks[id];
  const bool is_ready = global.kind == GlobalKind::Const && cx.tasks[task].state != Task::State::Running;
  return is_ready && demand(cx, task, use) ? global.value : nullptr;
}

Folded fold_const(Context& cx, GlobalId id, Span use) {
  // While it is being worked out it has no value, which ends a cycle.
  const auto [memo, is_new] = cx.folded.try_emplace(id);
  if (const ExprRef value = is_new ? const_value(cx, id, use) : nullptr) memo->second = fold(cx, value);
  return memo->second;
}

Folded wrapped(int64_t value) { return static_cast<int32_t>(value); }

Folded int_arithmetic(Op op, int64_t a, int64_t b) {
  switch (op) {
    case Op::Add: return wrapped(a + b);
    case Op::Subtract: return wrapped(a - b);
    case Op::Multiply: return wrapped(a * b);
    case Op::Divide: return b == 0 ? Folded() : wrapped(a / b);
    case Op::Remainder: return b == 0 ? Folded() : wrapped(a % b);
    default: return std::nullopt;
  }
}

Folded float_arithmetic(Op op, float a, float b) {
  switch (op) {
    case Op::Add: return a + b;
    case Op::Subtract: return a - b;
    case Op::Multiply: return a * b;
    case Op::Divide: return a / b;
    default: return std::nullopt;
  }
}

Folded arithmetic(Op op, TypeRef type, double a, double b) {
  if (type->is(TypeKind::Int)) return int_arithmetic(op, static_cast<int64_t>(a), static_cast<int64_t>(b));
  return float_arithmetic(op, static_cast<float>(a), static_cast<float>(b));
}

Folded fold_operation(const Expr& node, const std::vector<double>& x) {
  if (node.op == Op::Convert) return static_cast<float>(x[0]);
  if (node.op == Op::Negate || (node.is(Builtin::Abs) && x[0] < 0))
    return arithmetic(Op::Subtract, node.type, 0, x[0]);
  if (node.is(Builtin::Abs)) return x[0];
  if (node.is(Builtin::Min)) return std::min(x[0], x[1]);
  if (node.is(Builtin::Max)) return std::max(x[0], x[1]);
  if (node.is(Builtin::ToInt) && !std::isnan(x[0]))
    return std::trunc(std::clamp<double>(x[0], INT32_MIN, INT32_MAX));
  return x.size() == 2 ? arithmetic(node.op, node.type, x[0], x[1]) : std::nullopt;
}

bool has_errors(ExprRef value) { return failed(value) || std::ranges::any_of(value->operands, has_errors); }

}  // namespace

std::optional<double> fold(Context& cx, ExprRef value) {
  const bool is_int = value->type == cx.int_type;
  if ((!is_int && value->type != cx.float_type) || cx.depth > kMaxInferenceDepth) return std::nullopt;
  const Override deeper(cx.depth, cx.depth + 1);
  if (value->op == Op::Literal) return is_int ? Folded(value->as<int32_t>()) : Folded(value->as<float>());
  if (value->op == Op::Global) return fold_const(cx, value->as<GlobalId>(), value->span);
  std::vector<double> operands;
  for (const ExprRef operand : value->operands) {
    const Folded number = fold(cx, operand);
    if (!number) return std::nullopt;
    operands.push_back(*number);
  }
  return fold_operation(*value, operands);
}

void report_not_foldable(Context& cx, ExprRef value, std::string_view what) {
  // What an abstract const leaves open is known in each cell type's copy of the code.
  if (has_errors(value) || (!cx.running.empty() && running_task(cx).reads_abstract_const)) return;
  cx.report(diag::NotFoldable, value->span, what).hint("build it from literals, consts and arithmetic");
}

std::optional<int32_t> known_int(Context& cx, ExprRef value, std::string_view what, int32_t low,
                                 int32_t high) {
  const Folded number = fold(cx, value);
  if (!number) {
    report_not_foldable(cx, value, what);
    return std::nullopt;
  }
  if (*number >= low && *number <= high) return static_cast<int32_t>(*number);
  const std::string range = high == INT32_MAX ? "at least " + std::to_string(low)
                                              : "from " + std::to_string(low) + " to " + std::to_string(high);
  cx.report(diag::OutOfRange, value->span, what, range);
  return std::nullopt;
}

std::optional<std::string> known_text(Context& cx, ExprRef value, std::string_view what) {
  ExprRef text = value;
  std::set<GlobalId> seen;
  while (text != nullptr && text->op == Op::Global && seen.insert(text->as<GlobalId>()).second) {
    text = const_value(cx, text->as<GlobalId>(), value->span);
  }
  if (text != nullptr && text->op == Op::Literal) return text->as<std::string>();
  if (text == nullptr || !failed(text)) report_not_foldable(cx, value, what);
  return std::nullopt;
}

ExprRef not_negative(Context& cx, ExprRef value, std::string_view what) {
  if (value != nullptr && fold(cx, value).value_or(0) < 0)
    cx.report(diag::OutOfRange, value->span, what, "at least 0");
  return value;
}

}  // namespace gai::check
