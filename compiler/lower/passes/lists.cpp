// Two passes that keep lists from being made. Values are immutable, but a list that nothing else can see may
// be read and extended in place. And a chain such as `within(...).filter(f).sum()` is one loop, with no list
// between its stages.
#include <algorithm>

#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

// `xs = xs + ys`
bool extends_itself(const Analysis& analysis, const Expr& assign) {
  if (assign.op != Op::Assign || assign.as<Assignment>() != Assignment::Set) return false;
  const Expr& place = assign[0];
  const Expr& sum = assign[1];
  return place.op == Op::Local && place.type->is(TypeKind::List) && sum.op == Op::Add &&
         sum[0].op == Op::Local && sum[0].as<LocalId>() == place.as<LocalId>() && sum[1].type == place.type &&
         !analysis.of(sum[1]).changes;
}

bool may_disturb_receiver(const Analysis& analysis, const Expr& expr) {
  if (expr.op != Op::Index && expr.op != Op::Lookup && !expr.is(Family::List)) return false;
  return std::any_of(expr.operands.begin() + 1, expr.operands.end(),
                     [&](const Expr* operand) { return analysis.of(*operand).changes; });
}

const Expr* streamed(ir::Module& module, const Expr* list) {
  const bool is_list_conversion = list->op == Op::Convert && (*list)[0].type->is(TypeKind::List);
  const bool is_source = list->op == Op::Convert ? is_list_conversion : list->has(kSource);
  if (!is_source || !list->type->is(TypeKind::List) || ir::is_marked(*list, ir::kShown)) return list;
  // Any other stage loops over its operand even where its own list is made.
  if (is_list_conversion) list = ir::with_operands(module, list, {streamed(module, list->operands[0])});
  return ir::add_mark(module, list, ir::kStreamed);
}

// Whether the body of a `for` cannot tell that its list is computed as it goes.
bool can_interleave(const PassContext& context, const Expr& loop) {
  if (loop[0].op == Op::Range || ir::is_marked(loop, ir::kOverBindings)) return true;
  const auto reads_var = [&](const Expr& node) {
    return node.op == Op::Local && context.lowering.module.locals[node.as<LocalId>()].is_mutable;
  };
  return context.mode != ir::Mode::Host && !any_node(loop[0], [&](const Expr& node) {
           return node.op == Op::Lambda && any_node(node, reads_var);
         });
}

// The number of the operand that the node would rather walk than have as a list.
std::optional<size_t> walked_operand(const PassContext& context, const Expr& expr) {
  if (expr.is(Builtin::HasAll) || expr.is(Builtin::HasAny)) return 1;
  if (!expr.has(kWalks) || expr.op == Op::Convert) return std::nullopt;
  if (expr.op == Op::For && !can_interleave(context, expr)) return std::nullopt;
  // `len`, `is_empty` and `first` take no loop at all on a list that the runtime has ready.
  if (expr.has(kPlain) && !is_computed_list(expr[0])) return std::nullopt;
  return 0;
}

bool may_end_early(const Expr& loop) {
  return any_node(loop[1], [](const Expr& node) { return is_jump(node) && node.op != Op::Continue; });
}

// Host code has no turns that end, so a loop gives back each round's scratch memory, unless a local may keep
// some.
bool can_free_scratch(const PassContext& context, const Expr& loop) {
  if (context.mode != ir::Mode::Host) return false;
  const Lowering& lowering = context.lowering;
  const auto keeps_list = [&](const Expr& node) {
    return node.op == Op::Assign && lowering.plan.layout(root_of(node[0]).type).holds_lists;
  };
  const bool is_while = loop.op == Op::While;
  const bool may_allocate =
      !lowering.analysis.of(loop[1]).is_flat || (is_while && !lowering.analysis.of(loop[0]).is_flat);
  return may_allocate && !any_node(is_while ? loop : loop[1], keeps_list);
}

}  // namespace

const Expr* plan_copies(const PassContext& context, const Expr* code) {
  ir::Module& module = context.lowering.module;
  const Expr* expr =
      ir::map_values(module, code, [&](const Expr* operand) { return plan_copies(context, operand); });
  if (extends_itself(context.lowering.analysis, *expr))
    return ir::replace(module, *expr, Op::Assign, Assignment::Add, {&(*expr)[0], &(*expr)[1][1]});
  return may_disturb_receiver(context.lowering.analysis, *expr)
             ? ir::add_mark(module, expr, ir::kCopiesReceiver)
             : expr;
}

const Expr* stream_lists(const PassContext& context, const Expr* code) {
  ir::Module& module = context.lowering.module;
  const Expr* expr =
      ir::map_values(module, code, [&](const Expr* operand) { return stream_lists(context, operand); });
  if (const std::optional<size_t> walked = walked_operand(context, *expr)) {
    ir::Nodes operands = expr->operands;
    operands[*walked] = streamed(module, operands[*walked]);
    expr = ir::with_operands(module, expr, std::move(operands));
  }
  if (expr->op == Op::For && !ir::is_marked(*expr, ir::kOverBindings) && may_end_early(*expr))
    expr = ir::add_mark(module, expr, ir::kMayStop);
  if ((expr->op == Op::For || expr->op == Op::While) && can_free_scratch(context, *expr))
    expr = ir::add_mark(module, expr, ir::kFreesScratch);
  return expr;
}

}  // namespace gai::lower
