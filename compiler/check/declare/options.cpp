// Goals, choices and work, and the `pick` that chooses among them.
#include "compiler/check/code/arguments.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/clauses.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/fold.h"

namespace gai::check {
namespace {

constexpr double kAllPercent = 100;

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

std::optional<int32_t> check_known(Context& cx, const ast::ExprPtr& clause, std::string_view what,
                                   int32_t low = INT32_MIN) {
  return clause ? known_int(cx, check_as(cx, *clause, cx.int_type), what, low) : std::nullopt;
}

void check_scoring(Context& cx, Option& option, const ast::Clauses& clauses) {
  option.when = check_conditions(cx, clauses.when, "`when`");
  option.group = check_known(cx, clauses.group, "a group");
  option.weight = clauses.priority ? check_pure(cx, clauses.priority, cx.float_type, "`priority`")
                                   : check_pure(cx, clauses.weight, cx.float_type, "`weight`");
  for (const ast::Consideration& one : clauses.considerations)
    option.considerations.push_back(check_consideration(cx, one));
  option.inertia = check_pure(cx, clauses.inertia, cx.float_type, "`inertia`");
  option.hold = check_seconds(cx, clauses.hold, "`hold`");
  if (clauses.penalty) {
    option.penalty = check_unbound(cx, clauses.penalty->amount, "penalty");
    option.penalty_time = check_unbound(cx, clauses.penalty->duration, "penalty");
  }
  option.rest = check_unbound(cx, clauses.rest, "rest");
}

void require_clause(Context& cx, const Option& option, bool is_there, std::string_view clause,
                    const char* hint) {
  if (!is_there) cx.report(diag::MissingClause, option.span, option.name, clause).hint(hint);
}

void check_goal(Context& cx, Option& goal, const ast::Clauses& clauses) {
  require_clause(cx, goal, !clauses.wants.empty() || clauses.has_errors, "wants",
                 "it says what a plan has to make true");
  goal.layers = layer_names(clauses);
  goal.limit = check_known(cx, clauses.limit, "a limit", 1);
  const Override imagined(cx.frame->words.facts, true);
  goal.wants = check_conditions(cx, clauses.wants, "`wants`");
}

void check_work(Context& cx, Option& work, const ast::Clauses& clauses) {
  work.accepts = check_pure(cx, clauses.accepts, cx.types.list(cx.tag_type), "`accepts`");
  work.range = not_negative(cx, check_pure(cx, clauses.range, cx.float_type, "`range`"), "`range`");
  work.retry = check_unbound(cx, clauses.retry, "retry");
  cx.frame->words.site = cx.frame->words.progress = true;
  work.until = check_pure(cx, clauses.until, cx.bool_type, "`until`");
}

void check_option(Context& cx, Option& option, const ast::Clauses& clauses) {
  const LocalScope scope(cx, extent_of(cx, option.owner, option.span));
  option.bindings = check_bindings(cx, clauses);
  cx.frame->words.running = true;
  option.claims = check_claims(cx, clauses);
  check_scoring(cx, option, clauses);
  switch (option.kind) {
    case OptionKind::Goal: check_goal(cx, option, clauses); break;
    case OptionKind::Work: check_work(cx, option, clauses); break;
    case OptionKind::Choice:
      require_clause(cx, option, !clauses.steps.empty() || clauses.has_errors, "do",
                     "it names the actions that the choice runs");
      break;
  }
  option.steps = check_steps(cx, clauses);
  BrainWords& words = cx.frame->words;
  words.progress = true;
  option.hooks.cancel = check_cancel(cx, clauses, option.cancel_locals);
  words.fail = true;
  option.hooks.finish = check_hook(cx, clauses.finish);
  words.done = true;
  option.hooks.start = check_hook(cx, clauses.start);
  option.hooks.tick = check_hook(cx, clauses.tick);
}

float check_pick_percent(Context& cx, const ast::Expr& written) {
  constexpr std::string_view kWhat = "the percentage of `pick within`";
  const ExprRef amount = check_as(cx, written, cx.float_type);
  const auto percent = fold(cx, amount);
  if (percent && *percent >= 0 && *percent <= kAllPercent) return static_cast<float>(*percent);
  if (percent) {
    cx.report(diag::OutOfRange, amount->span, kWhat, "from 0 to 100");
  } else {
    report_not_foldable(cx, amount, kWhat);
  }
  return 0;
}

}  // namespace

OptionId add_option(Context& cx, ClassId owner, const ast::Option& written) {
  Option option{written.name.text, written.name.span, owner};
  option.was = texts_of(written.was);
  if (written.kind == ast::OptionKind::Choice) option.kind = OptionKind::Choice;
  if (written.kind == ast::OptionKind::Work) option.kind = OptionKind::Work;
  const OptionId id = cx.program.options.add(std::move(option));
  cx.tasks.add({.owner = owner,
                .run = [&cx, id, &written] { check_option(cx, cx.program.options[id], *written.clauses); }});
  return id;
}

std::optional<Pick> check_pick(Context& cx, const ast::Pick& written, Span span) {
  Pick pick{.span = span, .group = check_known(cx, written.group, "a group")};
  switch (written.method) {
    case ast::PickMethod::Highest: break;
    case ast::PickMethod::Weighted: pick.method = PickMethod::Weighted; break;
    case ast::PickMethod::Top:
      pick.method = PickMethod::Top;
      pick.amount =
          static_cast<float>(check_known(cx, written.amount, "the count of `pick top`", 1).value_or(1));
      break;
    case ast::PickMethod::Within:
      pick.method = PickMethod::Within;
      pick.amount = check_pick_percent(cx, *written.amount);
      break;
  }
  return !written.group || pick.group ? std::optional(pick) : std::nullopt;
}

}  // namespace gai::check
