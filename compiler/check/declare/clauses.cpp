#include "compiler/check/declare/clauses.h"

#include <algorithm>

#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// The class whose action a step names.
std::optional<ClassId> step_runner(Context& cx, const ast::Step& step, std::optional<LocalId> worker) {
  if (!worker) {
    if (!step.receiver) return cx.frame->owner;
    cx.report(diag::BadStepReceiver, step.receiver->span, "a cell", "only its own")
        .hint("write " + backticked(step.action.text + "(...)") + ", or send the other cell a signal");
    return std::nullopt;
  }
  const Local& local = cx.program.locals[*worker];
  if (failed(local.type)) return std::nullopt;
  if (!step.receiver || step.receiver->text != local.name) {
    cx.report(diag::BadStepReceiver, step.span, "an offer", "its worker's")
        .hint("write " + backticked(local.name + "." + step.action.text + "(...)"));
    return std::nullopt;
  }
  note_use(cx, step.receiver->span, local.span);
  if (local.type->is(TypeKind::Class)) return local.type->class_id();
  if (local.type->is_cell())
    cx.report(diag::UnknownMember, step.action.span, "Cell", "action", step.action.text);
  return std::nullopt;
}

std::optional<ActionId> step_action(Context& cx, const ast::Step& step, std::optional<LocalId> worker) {
  const bool is_replaced = !worker && step.receiver && is_super(cx, *step.receiver);
  if (is_replaced) return step.action.text.empty() ? std::nullopt : super_action(cx, step.action);
  const auto runner = step.action.text.empty() ? std::nullopt : step_runner(cx, step, worker);
  if (!runner) return std::nullopt;
  const auto symbol =
      resolve_member(cx, *runner, cx.classes[*runner].actions, step.action, {{NameKind::Action}, "action"});
  if (!symbol) return std::nullopt;
  if (!cx.program.actions[symbol->as<ActionId>()].offer) return symbol->as<ActionId>();
  cx.report(diag::WrongKind, step.action.span, step.action.text, "an offer", "an action")
      .label(symbol->span, "declared here")
      .hint("a cell takes offers through `work`");
  return std::nullopt;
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
    const auto [values, element] = check_sequence(cx, *sequence);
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

std::vector<Step> check_steps(Context& cx, const ast::Clauses& clauses, std::optional<LocalId> worker) {
  std::vector<Step> steps;
  for (const ast::Step& step : clauses.steps) {
    CallSite site = call_site(step.action, step.arguments, step.span);
    const auto action = step_action(cx, step, worker);
    if (!action) {
      check_failed_call(cx, site);
      continue;
    }
    site.declaration = cx.program.actions[*action].span;
    const ActionId run =
        worker ? worker_action(cx, cx.program.locals[*worker].type->class_id(), *action, step.span)
               : own_action(cx, *action, step.receiver.has_value(), step.span);
    steps.push_back({step.span, run, check_arguments(cx, site, cx.action_parameters[*action])});
    for (const ExprRef argument : steps.back().arguments)
      with_purity_limit(cx, argument, Limit::Pure, "a step's argument");
  }
  return steps;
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
