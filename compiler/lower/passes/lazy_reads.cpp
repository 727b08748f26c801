// Two passes for the scalar code of an iteration. A lazy val that one body reads several times is computed at
// the first read and then kept in registers. And the right side of `&&` or `||` is computed even where it is
// not needed, if that costs less than a branch that the CPU guesses wrong.
#include <algorithm>

#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

// Host code must see each change at once, and clauses are too short to gain.
bool is_iteration_code(const PassContext& context) {
  const ir::Kind kind = context.function.kind;
  return context.mode == ir::Mode::Cell && context.imagined == nullptr &&
         (kind == ir::Kind::Kernel || kind == ir::Kind::Handler || kind == ir::Kind::Script ||
          kind == ir::Kind::Lazy);
}

// The definition of the lazy val that the node reads, if that is the cell's own or a top-level one.
const Expr* cacheable_definition(const Lowering& lowering, const Expr& expr) {
  const bool is_lazy = (expr.op == Op::Member && is_self(expr[0])) ||
                       (expr.op == Op::Global && lowering.plan.global_memos.contains(expr.as<GlobalId>()));
  return is_lazy ? lowering.analysis.definition(expr) : nullptr;
}

void count_reads(const Lowering& lowering, const Expr& expr, bool in_loop,
                 std::map<const Expr*, int>& counts) {
  if (const Expr* definition = cacheable_definition(lowering, expr)) counts[definition] += in_loop ? 2 : 1;
  in_loop |= expr.op == Op::Lambda || expr.op == Op::For || expr.op == Op::While;
  for (const Expr* operand : expr.operands) count_reads(lowering, *operand, in_loop, counts);
}

// The definitions of the lazy vals that are worth a cache.
std::set<const Expr*> cached_definitions(const Lowering& lowering, const Expr& code) {
  std::map<const Expr*, int> counts;
  count_reads(lowering, code, false, counts);
  std::set<const Expr*> cached;
  for (const auto& [definition, count] : counts) {
    if (count > 1 && !lowering.plan.is_cheap(*definition)) cached.insert(definition);
  }
  return cached;
}

class ConditionMerger {
 public:
  ConditionMerger(Lowering& lowering, const Expr& code)
      : module_(lowering.module), analysis_(lowering.analysis), cached_(cached_definitions(lowering, code)) {}

  const Expr* visit(const Expr* expr, bool is_eager = false) {
    const bool is_junction = expr->op == Op::And || expr->op == Op::Or;
    if (!is_junction || (!is_eager && !is_cheaper_than_branch(*expr)))
      return ir::map_values(module_, expr, [&](const Expr* operand) { return visit(operand); });
    const Expr* merged =
        ir::with_operands(module_, expr, {visit(&(*expr)[0], is_eager), visit(&(*expr)[1], true)});
    return ir::add_mark(module_, merged, ir::kEager);
  }

 private:
  // The definitions of the lazy vals that a condition reads whatever its outcome.
  void find_sure_reads(const Expr& expr, std::set<const Expr*>& reads) const {
    if (expr.op == Op::Member || expr.op == Op::Global) reads.insert(analysis_.definition(expr));
    if (!is_operator(expr) && expr.op != Op::Convert) return;
    for (size_t i = 0; i < (expr.has(kBranches) ? 1 : expr.operands.size()); ++i)
      find_sure_reads(expr[i], reads);
  }

  bool is_cheaper_than_branch(const Expr& junction) const {
    constexpr uint32_t kLongestRightSide = 12;
    const Traits traits = analysis_.of(junction[1]);
    if (traits.own_size > kLongestRightSide || traits.does_work || traits.may_fault || traits.draws ||
        traits.changes)
      return false;
    std::set<const Expr*> known;
    find_sure_reads(junction[0], known);
    return !any_node(junction[1], [&](const Expr& node) {
      const Expr* definition = analysis_.definition(node);
      const bool is_at_hand = definition == nullptr || analysis_.of(*definition).is_cheap() ||
                              (known.contains(definition) && cached_.contains(definition));
      return is_jump(node) || !is_at_hand;
    });
  }

  ir::Module& module_;
  const Analysis& analysis_;
  std::set<const Expr*> cached_;
};

}  // namespace

const Expr* merge_conditions(const PassContext& context, const Expr* code) {
  return is_iteration_code(context) ? ConditionMerger(context.lowering, *code).visit(code) : code;
}

const Expr* cache_lazy_reads(const PassContext& context, const Expr* code) {
  if (!is_iteration_code(context)) return code;
  Lowering& lowering = context.lowering;
  const std::set<const Expr*> cached = cached_definitions(lowering, *code);
  if (cached.empty()) return code;

  const ir::Builder build = lowering.at(code->span);
  ir::Nodes statements;
  std::map<const Expr*, LocalId> caches;
  const ir::Rewrite visit = [&](const Expr* expr) {
    const Expr* definition = cacheable_definition(lowering, *expr);
    if (!cached.contains(definition)) return ir::map_values(lowering.module, expr, visit);
    const auto [cache, is_new] = caches.try_emplace(definition);
    if (is_new) {
      cache->second = build.declare(name_of_read(lowering.program, *expr), expr->type);
      statements.push_back(build.statement(Op::DeclareCache, {}, cache->second));
    }
    return ir::replace(lowering.module, *expr, Op::Cached, cache->second, {expr});
  };
  const Expr* rewritten = visit(code);
  statements.push_back(rewritten);
  return build.sequence(std::move(statements));
}

}  // namespace gai::lower
