// A table of thousands of rows must not become thousands of instructions, which LLVM takes minutes to
// compile. So a long list or map literal becomes a Data node, whose constant code generation lays out as
// bytes. A list's few elements that do need code are computed afterwards, in order. The steps that build a
// graph are treated alike.
#include <algorithm>

#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

// Below this, code that builds the literal is as short as the loop that would copy it.
constexpr size_t kShortestData = 16;
// Of a literal with few elements that hold many values, in instructions.
constexpr uint32_t kSmallestNestedData = 256;
// Of a const that is written out in every row that names it.
constexpr uint32_t kLargestRepeatedConst = 64;

bool is_number(TypeRef type) {
  return type->is(TypeKind::Int) || type->is(TypeKind::Float) || type->is(TypeKind::Percent);
}

// Whether converting a constant takes neither a branch nor a loop.
bool converts_directly(TypeRef from, TypeRef to) {
  if (same_bits(from, to) || (is_number(from) && is_number(to))) return true;
  if (!to->is(TypeKind::Optional)) return false;
  return from->is(TypeKind::Optional) ? from->element->is(TypeKind::Never)
                                      : converts_directly(from, to->element);
}

class DataFinder {
 public:
  explicit DataFinder(Lowering& lowering) : lowering_(lowering), module_(lowering.module) {}

  const Expr* visit(const Expr* expr) {
    const bool is_literal = expr->op == Op::MakeList || expr->op == Op::MakeMap;
    const bool is_long = is_literal && is_large(*expr) && !holds_recursive_type(expr->type);
    if (expr->op == Op::MakeList && is_long) {
      if (const Expr* data = list_as_data(*expr)) return data;
    } else if (expr->op == Op::MakeMap && is_long) {
      if (const Expr* constant = as_constant(expr))
        return ir::replace(module_, *expr, Op::Data, {}, {constant});
    } else if (expr->op == Op::GraphStep) {
      if (const Expr* step = with_constant_operands(expr)) return ir::add_mark(module_, step, ir::kConstant);
    }
    return ir::map_values(module_, expr, [&](const Expr* operand) { return visit(operand); });
  }

 private:
  bool is_large(const Expr& literal) const {
    return literal.operands.size() >= kShortestData ||
           (lowering_.analysis.of(literal).size >= kSmallestNestedData && is_spelled_out(literal));
  }

  // The code that finishes a constant follows its type, and would never end for a tree.
  bool holds_recursive_type(TypeRef type) {
    if (type == nullptr) return false;
    // A type that is met again while it is being looked at is recursive.
    const auto [known, is_new] = recursive_.try_emplace(type, true);
    if (!is_new) return known->second;
    const auto holds = [&](TypeRef part) { return holds_recursive_type(part); };
    return known->second = holds(type->element) || holds(type->key) ||
                           std::ranges::any_of(lowering_.plan.layout(type).fields, holds);
  }

  // Null if most of its elements need code.
  const Expr* list_as_data(const Expr& list) {
    ir::Nodes constants;
    for (const Expr* element : list.operands) constants.push_back(as_constant(element));
    if (static_cast<size_t>(std::ranges::count(constants, nullptr)) * 2 > constants.size()) return nullptr;

    ir::Nodes operands{nullptr};
    for (size_t i = 0; i < constants.size(); ++i) {
      if (constants[i] != nullptr) continue;
      const ir::Builder build = lowering_.at(list[i].span);
      constants[i] = build.make(Op::Zero, list.type->element);
      operands.push_back(build.statement(Op::Given, {visit(&list[i])}, static_cast<int32_t>(i)));
    }
    operands.front() = ir::with_operands(module_, &list, std::move(constants));
    return ir::replace(module_, list, Op::Data, {}, std::move(operands));
  }

  // The same value, with the consts in it written out. Null if it needs code.
  const Expr* as_constant(const Expr* expr) {
    if (expr->op == Op::Global) return value_of_const(expr->as<GlobalId>());
    return folds(*expr) ? with_constant_operands(expr) : nullptr;
  }

  const Expr* with_constant_operands(const Expr* expr) {
    ir::Nodes operands = expr->operands;
    for (const Expr*& operand : operands) {
      if ((operand = as_constant(operand)) == nullptr) return nullptr;
    }
    return ir::with_operands(module_, expr, std::move(operands));
  }

  // Whether the node is a constant if its operands are.
  bool folds(const Expr& expr) const {
    if (expr.op == Op::Convert) return converts_directly(expr[0].type, expr.type);
    if (expr.is(Builtin::ToInstant)) return true;
    if (!expr.is(Family::Arithmetic)) return expr.is(Family::Value) && expr.op != Op::Range;
    const bool divides = expr.op == Op::Remainder || (expr.op == Op::Divide && expr.type->is(TypeKind::Int));
    return !divides && lowering_.analysis.is_plain(expr);
  }

  const Expr* value_of_const(GlobalId id) {
    const Global& global = lowering_.program.globals[id];
    if (global.kind != GlobalKind::Const) return nullptr;
    const auto [known, is_new] = consts_.try_emplace(id);
    if (is_new && (lowering_.plan.folded_consts.contains(id) || is_short_literal(*global.value)))
      known->second = as_constant(global.value);
    return known->second;
  }

  bool is_short_literal(const Expr& value) const {
    return lowering_.analysis.of(value).size <= kLargestRepeatedConst && is_spelled_out(value);
  }

  Lowering& lowering_;
  ir::Module& module_;
  std::map<GlobalId, const Expr*> consts_;
  std::map<TypeRef, bool> recursive_;
};

}  // namespace

const Expr* lay_out_data(const PassContext& context, const Expr* code) {
  return DataFinder(context.lowering).visit(code);
}

}  // namespace gai::lower
