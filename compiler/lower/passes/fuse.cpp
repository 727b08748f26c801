// `let spots = nodes.filter(f)` and then `closest(spots, here)` should cost no more than writing it in one
// line, and likewise for a lazy val that has one reader.
#include "compiler/lower/passes/definitions.h"
#include "compiler/lower/passes/passes.h"
#include "compiler/lower/tree.h"
#include "compiler/lower/usage.h"

namespace gai::lower {

using namespace check;

namespace {

bool is_chain(const Expr& expr) {
  return expr.is(Builtin::Filter) || expr.is(Builtin::Map) || expr.is(Builtin::Within) ||
         expr.is(GraphMethod::Around) || expr.op == Op::Range;
}

// The operand that stands at the head of the chain that the node consumes.
const Expr* chain_source(const Expr& consumer) {
  const Expr* source = consumer.operands[0];
  while (source->is(Builtin::Filter) || source->is(Builtin::Map)) source = source->operands[0];
  return source;
}

class Fuser {
 public:
  Fuser(Program& program, const Layouts& layouts)
      : program_(program),
        analysis_(program, layouts),
        usage_(find_usage(program, analysis_)),
        replaceable_(replaceable_members(program)) {}

  const Expr* rewrite(const Expr* expr) {
    expr = ir::map_operands(program_, expr, [&](const Expr* operand) { return rewrite(operand); });
    if (expr->op == Op::Block) return fuse_lets(expr);
    if (!expr->has(kVisitsAll)) return expr;
    const Expr* source = chain_source(*expr);
    return is_fusable_lazy(*source) ? substitute(expr, source, analysis_.definition(*source)) : expr;
  }

 private:
  bool can_move(const Expr& chain) const {
    const Traits traits = analysis_.of(chain);
    return is_chain(chain) && !traits.draws && !traits.changes && !any_node(chain, is_jump);
  }

  // A lazy val sees the world's `dt`, which its reader may not.
  bool is_fusable_lazy(const Expr& read) const {
    if (read.op != Op::Member || !is_self(read[0]) || analysis_.definition(read) == nullptr) return false;
    const auto id = read.as<MemberId>();
    const auto sites = usage_.read_sites.find(id);
    const Expr& value = *analysis_.definition(read);
    return sites != usage_.read_sites.end() && sites->second == 1 && !usage_.shared.contains(id) &&
           !replaceable_.contains(id) && can_move(value) && !analysis_.of(value).reads_dt;
  }

  const Expr* substitute(const Expr* expr, const Expr* from, const Expr* to) {
    if (expr == from) return to;
    return ir::map_operands(program_, expr,
                            [&](const Expr* operand) { return substitute(operand, from, to); });
  }

  // A read of the local that is sure to run before the statement changes anything or jumps away.
  const Expr* first_use(const Expr& expr, LocalId local) const {
    // Only a consumer that visits every element is sure to meet each fault of the chain.
    if (expr.has(kVisitsAll)) {
      const Expr* source = chain_source(expr);
      if (source->op == Op::Local && source->as<LocalId>() == local) return source;
    }
    if (expr.op == Op::Lambda || expr.op == Op::While) return nullptr;
    for (const Expr* operand : expr.operands) {
      if (const Expr* use = first_use(*operand, local)) return use;
      if (expr.has(kBranches) || analysis_.of(*operand).changes || any_node(*operand, is_jump)) break;
    }
    return nullptr;
  }

  const Expr* fuse_lets(const Expr* block) {
    std::vector<const Expr*> statements = block->operands;
    for (size_t i = statements.size(); i-- > 1;) {
      const Expr& let = *statements[i - 1];
      if (let.op != Op::Let || program_.locals[let.as<LocalId>()].is_mutable || !can_move(let[0])) continue;
      const auto local = let.as<LocalId>();
      int uses = 0;
      const auto is_second_use = [&](const Expr& node) {
        return node.op == Op::Local && node.as<LocalId>() == local && ++uses > 1;
      };
      const Expr* use = first_use(*statements[i], local);
      if (use == nullptr || any_node(*block, is_second_use)) continue;
      statements[i] = substitute(statements[i], use, &let[0]);
      statements.erase(statements.begin() + static_cast<std::ptrdiff_t>(i) - 1);
    }
    if (statements.size() == block->operands.size()) return block;
    if (statements.size() == 1 && statements[0]->type == block->type) return statements[0];
    return program_.add({Op::Block, block->type, block->span, {}, std::move(statements)});
  }

  Program& program_;

  Analysis analysis_;
  Usage usage_;
  std::set<MemberId> replaceable_;
};

}  // namespace

void fuse_chains(Program& program, const Layouts& layouts) {
  Fuser fuser(program, layouts);
  rewrite_definitions(program, [&](const Expr* code) { return fuser.rewrite(code); });
}

}  // namespace gai::lower
