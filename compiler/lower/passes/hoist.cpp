// Code that does not depend on the running cell gives every cell the same value, so it need run only once in
// an iteration. It becomes a top-level lazy val, which is computed, and raises its fault, only if a cell
// reaches it.
//
// A filter over such a list is split: the conditions that are the same for all cells thin the list out first.
// That tests elements which a cell might never have reached, so if it faults, each cell runs the original
// filter instead.
#include <map>

#include "compiler/lower/passes/definitions.h"
#include "compiler/lower/passes/passes.h"
#include "compiler/lower/traits.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

void split_conjuncts(const Expr* condition, std::vector<const Expr*>& conjuncts) {
  if (condition->op != Op::And) {
    conjuncts.push_back(condition);
    return;
  }
  for (const Expr* side : condition->operands) split_conjuncts(side, conjuncts);
}

class Hoister {
 public:
  Hoister(Program& program, const Layouts& layouts)
      : program_(program), analysis_(program, layouts), replaceable_(replaceable_members(program)) {}

  const Expr* rewrite(const Expr* expr) {
    if (is_worth_hoisting(*expr) && is_uniform(*expr, {})) return hoisted(expr);
    if (expr->op == Op::Let || expr->op == Op::IfLet) note_local(*expr);

    if (expr->is(Builtin::Filter)) {
      if (const Expr* split = split_filter(*expr)) return split;
    }
    return ir::map_operands(program_, expr, [&](const Expr* operand) {
      const bool is_place = (expr->op == Op::Write || expr->op == Op::Assign) && operand == expr->operands[0];
      return is_place ? operand : rewrite(operand);
    });
  }

 private:
  bool is_worth_hoisting(const Expr& expr) const {
    const bool is_value = !expr.type->is(TypeKind::Unit) && !expr.type->is(TypeKind::Never) &&
                          expr.op != Op::Lambda && expr.op != Op::Given;
    // These are walked without a list, or are looked up already.
    const bool is_free = expr.op == Op::Range || expr.op == Op::Global || expr.op == Op::Member ||
                         expr.is(Builtin::AllCells) || expr.is(Builtin::Keys) || expr.is(Builtin::Values) ||
                         (expr.op == Op::MakeList && is_spelled_out(expr));
    return is_value && !is_free && analysis_.of(expr).does_work;
  }

  // The definition of the cell's own lazy val that the node reads, unless a plan may replace it.
  const Expr* own_definition(const Expr& expr) const {
    const bool is_own =
        expr.op == Op::Member && is_self(expr[0]) && !replaceable_.contains(expr.as<MemberId>());
    return is_own ? analysis_.definition(expr) : nullptr;
  }

  bool is_uniform_definition(const Expr* value) {
    if (const auto known = uniform_definitions_.find(value); known != uniform_definitions_.end())
      return known->second;
    const bool uniform = is_uniform(*value, {});
    return uniform_definitions_[value] = uniform;
  }

  bool is_uniform(const Expr& expr, std::set<LocalId> inner) {
    const Traits traits = analysis_.of(expr);
    return !traits.draws && !traits.reads_dt && !traits.depends_on_asker && reads_only_world(expr, inner);
  }

  bool reads_only_world(const Expr& expr, std::set<LocalId>& inner) {
    if (const Expr* value = own_definition(expr)) return is_uniform_definition(value);
    if (expr.op == Op::Local) {
      const auto id = expr.as<LocalId>();
      return inner.contains(id) || uniform_locals_.contains(id);
    }
    const bool has_effect = expr.op == Op::Call
                                ? program_.functions[expr.as<FunctionId>()].purity != Purity::Pure
                                : expr.op != Op::Assign && expr.has(kMutates);
    if (expr.op == Op::Self || is_jump(expr) || has_effect) return false;
    if (const auto* declared = std::get_if<LocalId>(&expr.detail)) inner.insert(*declared);
    return std::ranges::all_of(expr.operands,
                               [&](const Expr* operand) { return reads_only_world(*operand, inner); });
  }

  void note_local(const Expr& declaration) {
    const auto id = declaration.as<LocalId>();
    const Local& local = program_.locals[id];
    if (local.is_mutable || declaration[0].type->is(TypeKind::Never) || !is_uniform(declaration[0], {}))
      return;
    uniform_locals_[id] =
        declaration.op == Op::Let
            ? &declaration[0]
            : program_.add({Op::Unwrap, local.type, declaration.span, {}, {&declaration[0]}});
  }

  // The same code, with the locals and own lazy vals that it reads replaced by hoisted ones.
  const Expr* detached(const Expr* expr) {
    if (const Expr* value = own_definition(*expr)) return hoisted(value);
    if (expr->op == Op::Local) {
      const auto outer = uniform_locals_.find(expr->as<LocalId>());
      return outer == uniform_locals_.end() ? expr : hoisted(outer->second);
    }
    return ir::map_operands(program_, expr, [&](const Expr* operand) { return detached(operand); });
  }

  const Expr* hoisted(const Expr* expr) {
    if (const auto known = hoisted_.find(expr); known != hoisted_.end()) return known->second;
    const Expr* value = detached(expr);
    if (value->op != Op::Global && value->op != Op::Literal) {
      const std::string name = kHoistedPrefix + std::to_string(++count_);
      const GlobalId id = program_.globals.add({name, expr->span, GlobalKind::Lazy, expr->type, value});
      value = program_.add({Op::Global, expr->type, expr->span, id});
    }
    return hoisted_[expr] = value;
  }

  const Expr* both(const Expr* first, const Expr* second) {
    return first == nullptr ? second
                            : program_.add({Op::And, second->type, second->span, {}, {first, second}});
  }

  const Expr* with_condition(const Expr& filter, const Expr* list, const Expr* condition) {
    const Expr& lambda = filter[1];
    const Expr* test = program_.add({Op::Lambda, lambda.type, lambda.span, lambda.detail, {condition}});
    return program_.add({Op::Builtin, filter.type, filter.span, Builtin::Filter, {list, test}});
  }

  // `xs.filter(x => own(x) && uniform(x))` becomes, with `thinned = attempt xs.filter(x => uniform(x))`
  // hoisted:
  // `{ let few = thinned; (few ?? xs).filter(x => own(x) && (few != none || uniform(x))) }`
  const Expr* split_filter(const Expr& filter) {
    const Expr& lambda = filter[1];
    if (analysis_.of(lambda).draws || analysis_.of(lambda).changes || !is_uniform(filter[0], {}))
      return nullptr;
    std::vector<const Expr*> conjuncts;
    split_conjuncts(&lambda[0], conjuncts);

    const source::Span span = filter.span;
    const TypeRef optional = program_.types.optional(filter.type);
    const TypeRef truth = program_.types.basic(TypeKind::Bool);
    const LocalId few = program_.locals.add({"", span, optional});
    const LocalId inside = program_.locals.add({"", span, filter.type});
    const Expr* read_few = program_.add({Op::Local, optional, span, few});
    const Expr* is_thinned = program_.add({Op::IfLet,
                                           truth,
                                           span,
                                           inside,
                                           {read_few, program_.add({Op::Literal, truth, span, true}),
                                            program_.add({Op::Literal, truth, span, false})}});
    const Expr* uniform = nullptr;
    const Expr* rest = nullptr;
    bool would_skip_fault = false;
    for (const Expr* conjunct : conjuncts) {
      if (conjunct->type != truth) return nullptr;
      if (!would_skip_fault && is_uniform(*conjunct, {lambda.as<LocalId>()})) {
        uniform = both(uniform, conjunct);
        rest = both(rest, program_.add({Op::Or, truth, span, {}, {is_thinned, conjunct}}));
      } else {
        would_skip_fault |= analysis_.of(*conjunct).may_fault;
        rest = both(rest, rewrite(conjunct));
      }
    }
    if (uniform == nullptr) return nullptr;

    const Expr* thinned =
        program_.add({Op::Attempt, optional, span, {}, {with_condition(filter, &filter[0], uniform)}});
    const Expr* list =
        program_.add({Op::IfLet,
                      filter.type,
                      span,
                      inside,
                      {read_few, program_.add({Op::Local, filter.type, span, inside}), rewrite(&filter[0])}});
    const Expr* let =
        program_.add({Op::Let, program_.types.basic(TypeKind::Unit), span, few, {hoisted(thinned)}});
    return with_condition(filter, program_.add({Op::Block, filter.type, span, {}, {let, list}}), rest);
  }

  Program& program_;

  Analysis analysis_;
  std::set<MemberId> replaceable_;
  std::map<LocalId, const Expr*> uniform_locals_;
  std::map<const Expr*, bool> uniform_definitions_;
  std::map<const Expr*, const Expr*> hoisted_;
  int count_ = 0;
};

}  // namespace

void hoist_uniform_code(Program& program, const Layouts& layouts) {
  Hoister hoister(program, layouts);
  rewrite_definitions(program, [&](const Expr* code) { return hoister.rewrite(code); });
}

}  // namespace gai::lower
