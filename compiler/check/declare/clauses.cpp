#include "compiler/check/declare/clauses.h"

#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// A `for` clause takes an optional as a list of one element or none. An optional list would be ambiguous.
ExprRef optional_as_list(Context& cx, ExprRef values) {
  if (!values->type->is(TypeKind::Optional)) return values;
  const TypeRef element = values->type->element;
  if (element->is(TypeKind::List) || element == cx.never_type) return values;
  const Span span = values->span;
  const TypeRef list = cx.program.types.list(element);
  const LocalId present = temporary(cx, element, span);
  const ExprRef one = cx.make(Op::MakeList, list, span, {read_local(cx, present, span)});
  return cx.make(Op::IfLet, list, span, {values, one, cx.make(Op::MakeList, list, span)}, present);
}

// Joins conditions with `&&` as a balanced tree, so that many conditions do not make a deep one.
ExprRef conjunction_of(Context& cx, std::span<const ast::ExprPtr> conditions, std::string_view what) {
  if (conditions.size() == 1) return check_pure(cx, conditions[0], cx.bool_type, what);
  const size_t half = (conditions.size() + 1) / 2;
  return cx.make(
      Op::And, cx.bool_type, join(conditions.front()->span, conditions.back()->span),
      {conjunction_of(cx, conditions.first(half), what), conjunction_of(cx, conditions.subspan(half), what)});
}

}  // namespace

Span extent_of(const Context& cx, ClassId owner, Span name) {
  const ast::Member* member = member_around(cx, owner, name).second;
  return member == nullptr ? name : join(name, member->span);
}

std::vector<Binding> check_bindings(Context& cx, const ast::Clauses& clauses) {
  std::vector<Binding> bindings;
  if (clauses.bindings.size() > kMaxParameters) {
    cx.report(diag::TooMany, clauses.bindings[kMaxParameters].name.span, kMaxParameters, "bindings");
  }
  for (const auto& [name, sequence] : clauses.bindings) {
    const auto [values, element] =
        as_sequence(cx, optional_as_list(cx, check_value(cx, *sequence)), *sequence);
    if (const auto earlier = lookup(cx, name, {NameKind::Local});
        earlier && earlier->kind == NameKind::Local) {
      cx.report(diag::Duplicate, name.span, name.text).label(earlier->span, "first declared here");
    }
    const TypeRef type = element == cx.never_type ? inferred_type(cx, name, values) : element;
    bindings.push_back(
        {declare_local(cx, name, type), with_purity_limit(cx, values, Limit::Pure, "a `for` clause")});
    cx.frame->bindings.push_back(bindings.back().local);
  }
  return bindings;
}

std::vector<Claim> check_claims(Context& cx, const ast::Clauses& clauses) {
  constexpr std::string_view kWhat = "a claim";
  std::vector<Claim> claims;
  for (const ast::Claim& claim : clauses.claims) {
    ExprRef cell = check_value(cx, *claim.cell);
    if (!cell->type->is_cell()) cell = coerce(cx, cell, cx.cell_type);
    claims.push_back({claim.span, with_purity_limit(cx, cell, Limit::Pure, kWhat),
                      check_pure(cx, claim.pool, cx.tag_type, kWhat),
                      not_negative(cx, check_pure(cx, claim.slots, cx.int_type, kWhat),
                                   claim.amount ? "a claim's total" : "`slots`"),
                      not_negative(cx, check_pure(cx, claim.amount, cx.int_type, kWhat), "`amount`")});
  }
  return claims;
}

ExprRef check_conditions(Context& cx, const std::vector<ast::ExprPtr>& conditions, std::string_view what) {
  return conditions.empty() ? nullptr : conjunction_of(cx, conditions, what);
}

ExprRef check_seconds(Context& cx, const ast::ExprPtr& clause, std::string_view what) {
  return not_negative(cx, check_pure(cx, clause, cx.float_type, what), what);
}

ExprRef check_unbound(Context& cx, const ast::ExprPtr& clause, std::string_view word) {
  const Override unbound(cx.frame->words, {.without_bindings = word});
  return not_negative(cx, check_pure(cx, clause, cx.float_type, "a clause"), backticked(word));
}

std::vector<std::string> layer_names(const ast::Clauses& clauses) {
  std::vector<std::string> names;
  for (const ast::Name& layer : clauses.layers) names.push_back(layer.text);
  return names;
}

ExprRef check_hook(Context& cx, const std::optional<ast::Block>& hook) {
  return hook ? check_procedure(cx, *hook, Code::Cell) : nullptr;
}

ExprRef check_cancel(Context& cx, const ast::Clauses& clauses, std::vector<LocalId>& locals,
                     std::optional<LocalId> worker) {
  const LocalScope scope(cx, clauses.cancel ? clauses.cancel->span : Span{});
  for (const LocalId bound : cx.frame->bindings) {
    const Local& local = cx.program.locals[bound];
    const bool may_be_gone = local.type->is_cell() && bound != worker;
    locals.push_back(declare_local(cx, {local.name, local.span},
                                   may_be_gone ? cx.types.optional(local.type) : local.type));
  }
  return check_hook(cx, clauses.cancel);
}

}  // namespace gai::check
