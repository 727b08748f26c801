// Goals, choices and work, and the `pick` that chooses among them.
#include "compiler/check/code/code.h"
#include "compiler/check/declare/clauses.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/declare/scores.h"
#include "compiler/check/indexing.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/fold.h"

namespace gai::check {
namespace {

constexpr double kAllPercent = 100;

std::optional<int32_t> check_known(Context& cx, const ast::ExprPtr& clause, std::string_view what,
                                   int32_t low = INT32_MIN) {
  return clause ? known_int(cx, check_as(cx, *clause, cx.int_type), what, low) : std::nullopt;
}

void check_group(Context& cx, Option& option, const ast::ExprPtr& clause) {
  const ExprRef group = check_pure(cx, clause, cx.int_type, "a group");
  if (group == nullptr) return;
  if (fold(cx, group)) {
    option.group = known_int(cx, group, "a group");
  } else {
    option.computed_group = group;
  }
}

void check_scoring(Context& cx, Option& option, const ast::Clauses& clauses) {
  check_fresh_score(cx, option, clauses);
  check_group(cx, option, clauses.group);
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

void check_offer_filter(Context& cx, Option& option, const ast::Clauses& clauses) {
  option.accepts = check_pure(cx, clauses.accepts, cx.types.list(cx.tag_type), "`accepts`");
  option.range = not_negative(cx, check_pure(cx, clauses.range, cx.float_type, "`range`"), "`range`");
}

void check_goal(Context& cx, Option& goal, const ast::Clauses& clauses) {
  require_clause(cx, goal, !clauses.wants.empty() || clauses.has_errors, "wants",
                 "it says what a plan has to make true");
  check_offer_filter(cx, goal, clauses);
  goal.layers = layer_names(clauses);
  goal.limit = check_known(cx, clauses.limit, "a limit", 1);
  const Override imagined(cx.frame->words.facts, true);
  goal.wants = check_conditions(cx, clauses.wants, "`wants`");
}

void check_work(Context& cx, Option& work, const ast::Clauses& clauses) {
  check_offer_filter(cx, work, clauses);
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
      require_clause(cx, option, clauses.body || clauses.has_errors, "do",
                     "it names the actions that the choice runs");
      break;
  }
  option.preempts = clauses.preempts;
  BrainWords& words = cx.frame->words;
  words.progress = true;
  option.body = check_do(cx, clauses.body);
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
  if (written.clauses->channel) {
    option.channel = written.clauses->channel->text;
    note_channel(cx, written.clauses->channel->span);
  }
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
