#include "compiler/check/declare/scores.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/clauses.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

ExprRef check_curve(Context& cx, const ast::Curve& curve, LocalId input) {
  CallSite site = call_site(curve.function, curve.arguments, curve.span);
  const auto symbol = resolve(cx, curve.function, {{NameKind::Function}, "function"});
  if (!symbol) return check_failed_call(cx, site);
  site.declaration = symbol->span;
  const auto id = symbol->as<FunctionId>();
  const Signature& signature = cx.functions[id].signature;
  const TypeRef takes = signature.empty() ? cx.unit_type : parameter_type(cx, signature[0], curve.span);
  const TypeRef gives = demand_type(cx, cx.program.functions[id].result, cx.functions[id].task, curve.span);
  if (failed(takes) || failed(gives)) return check_failed_call(cx, site);
  if (!widens(cx, cx.float_type, takes) || !is_number(gives)) {
    cx.report(diag::BadCurve, curve.function.span, curve.function.text).label(symbol->span, "declared here");
    return check_failed_call(cx, site);
  }
  Expr* call = cx.make(Op::Call, gives, curve.span, {}, id);
  if (cx.program.functions[id].owner) call->operands.push_back(self_for(cx, curve.function.text, curve.span));
  call->operands.push_back(coerce(cx, read_local(cx, input, curve.span), takes));
  for (const ExprRef argument : check_arguments(cx, site, std::span(signature).subspan(1)))
    call->operands.push_back(argument);
  return with_purity_limit(cx, coerce(cx, call, cx.float_type), Limit::Pure, "a curve");
}

// A condition counts as 1 or 0.
ExprRef check_input(Context& cx, const ast::Expr& written) {
  const ExprRef input = check_value(cx, written, cx.float_type);
  if (input->type != cx.bool_type) return coerce(cx, input, cx.float_type);
  const auto number = [&](float value) {
    return cx.make(Op::Literal, cx.float_type, input->span, {}, value);
  };
  return cx.make(Op::If, cx.float_type, input->span, {input, number(1), number(0)});
}

Consideration check_consideration(Context& cx, const ast::Consideration& written) {
  constexpr std::string_view kWhat = "a consideration";
  Consideration consideration{written.span, written.label.value_or("")};
  consideration.input = with_purity_limit(cx, check_input(cx, *written.input), Limit::Pure, kWhat);
  consideration.from = check_pure(cx, written.from, cx.float_type, kWhat);
  consideration.to = check_pure(cx, written.to, cx.float_type, kWhat);
  consideration.normalised = temporary(cx, cx.float_type, written.span);
  if (written.curve) consideration.curve = check_curve(cx, *written.curve, consideration.normalised);
  return consideration;
}

template <typename Scored>
void check_factors(Context& cx, Scored& scored, const ast::Clauses& clauses) {
  scored.weight = clauses.priority ? check_pure(cx, clauses.priority, cx.float_type, "`priority`")
                                   : check_pure(cx, clauses.weight, cx.float_type, "`weight`");
  for (const ast::Consideration& one : clauses.considerations)
    scored.considerations.push_back(check_consideration(cx, one));
  if (clauses.combines_mean) scored.mean_of = static_cast<uint32_t>(clauses.considerations.size());
}

bool uses_job(ExprRef code) {
  if (code == nullptr) return false;
  return code->op == Op::Site || code->op == Op::Job || std::ranges::any_of(code->operands, uses_job);
}

// Moves the parts of a conjunction that use the job to `moved`, and gives what is left, or null.
ExprRef move_job_conditions(Context& cx, ExprRef condition, std::vector<ExprRef>& moved) {
  if (!uses_job(condition)) return condition;
  if (condition->op != Op::And) {
    moved.push_back(condition);
    return nullptr;
  }
  const ExprRef left = move_job_conditions(cx, condition->operands[0], moved);
  const ExprRef right = move_job_conditions(cx, condition->operands[1], moved);
  if (left == nullptr || right == nullptr) return left != nullptr ? left : right;
  return cx.make(Op::And, cx.bool_type, condition->span, {left, right});
}

void move_to_rating(Context& cx, Option& work) {
  Rating& rating = work.rating;
  work.when = move_job_conditions(cx, work.when, rating.conditions);
  if (uses_job(work.weight)) std::swap(work.weight, rating.weight);
  for (Consideration& one : std::exchange(work.considerations, {})) {
    const bool is_of_job = std::ranges::any_of(std::array{one.input, one.from, one.to, one.curve}, uses_job);
    (is_of_job ? rating.considerations : work.considerations).push_back(std::move(one));
  }
  rating.mean_of = work.mean_of;
}

}  // namespace

void check_fresh_score(Context& cx, Option& option, const ast::Clauses& clauses) {
  BrainWords words = cx.frame->words;
  words.site = words.job = option.kind == OptionKind::Work;
  const Override with_job(cx.frame->words, words);
  option.when = check_conditions(cx, clauses.when, "`when`");
  check_factors(cx, option, clauses);
  if (words.job) move_to_rating(cx, option);
}

Rating check_offer_score(Context& cx, const std::vector<Binding>& bindings, const ast::Clauses& clauses) {
  std::vector<LocalId> locals;
  for (const Binding& binding : bindings) locals.push_back(binding.local);
  const Override only_bindings(cx.frame->bindings, std::move(locals));
  const Override unbound(cx.frame->words, {.without_bindings = clauses.weight ? "weight" : "consider"});
  Rating rating;
  check_factors(cx, rating, clauses);
  return rating;
}

}  // namespace gai::check
