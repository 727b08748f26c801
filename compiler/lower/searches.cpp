#include "compiler/lower/searches.h"

#include <set>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class PremiseWalk {
 public:
  PremiseWalk(const Analysis& analysis, ClosestSearch& search, const Expr& test)
      : analysis_(analysis), search_(search), node_(test.as<LocalId>()) {
    any_node(test, [&](const Expr& expr) {
      if (expr.op != Op::Local && std::holds_alternative<LocalId>(expr.detail))
        inner_.insert(expr.as<LocalId>());
      return false;
    });
  }

  // Whether all of its faults lie in premises.
  bool is_safe(const Expr& expr) {
    if (!analysis_.of(expr).may_fault) return true;
    const auto is_inner = [&](const Expr& part) {
      return part.op == Op::Local && inner_.contains(part.as<LocalId>());
    };
    const bool is_value =
        expr.op != Op::Lambda && !expr.type->is(TypeKind::Unit) && !expr.type->is(TypeKind::Never);
    if (is_value && !any_node(expr, is_inner)) {
      search_.premises.push_back(&expr);
      return true;
    }
    if (is_position_of_node(expr)) return true;
    const Expr* definition = analysis_.definition(expr);
    if (analysis_.faults_by_itself(expr) || (definition != nullptr && analysis_.of(*definition).may_fault))
      return false;
    return std::ranges::all_of(expr.operands, [&](const Expr* operand) { return is_safe(*operand); });
  }

 private:
  bool is_position_of_node(const Expr& expr) const {
    return expr.is(GraphMethod::Position) && expr[0].op == Op::Local && expr[0].as<LocalId>() == node_ &&
           analysis_.places_every_node(expr.as<GraphCall>().graph, search_.source);
  }

  const Analysis& analysis_;
  ClosestSearch& search_;
  LocalId node_;
  std::set<LocalId> inner_;
};

}  // namespace

std::optional<ClosestSearch> find_closest_search(const Analysis& analysis, const Expr& expr) {
  if (!expr.is(GraphMethod::Closest) || !expr[0].is(Builtin::Filter)) return std::nullopt;
  const Traits traits = analysis.of(expr);
  if (traits.draws || traits.changes || any_node(expr, is_jump)) return std::nullopt;
  ClosestSearch search{.filter = &expr[0]};
  const Expr* list = search.filter;
  for (; list->is(Builtin::Filter); list = list->operands[0])
    search.tests.insert(search.tests.begin(), list->operands[1]);
  if (!list->is(GraphMethod::Nodes)) return std::nullopt;
  search.source = list->as<GraphCall>().graph;
  for (const Expr* test : search.tests) {
    if (!PremiseWalk(analysis, search, *test).is_safe((*test)[0])) return std::nullopt;
  }
  return search;
}

}  // namespace gai::lower
