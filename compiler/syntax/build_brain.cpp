// Builds the clauses of actions, offers, goals, choices and work, and checks that each has only
// those that it takes.
#include <algorithm>
#include <array>
#include <iterator>
#include <map>

#include "compiler/syntax/tree_builder.h"

namespace gai::syntax {
namespace {

bool takes_clause(TokenType owner, TokenType clause) {
  const bool is_action = is_one_of(owner, Tok::Action, Tok::Offer);
  switch (clause) {
    case Tok::For:
    case Tok::Claims:
    case Tok::When: return true;
    case Tok::Group:
    case Tok::Inertia:
    case Tok::Hold:
    case Tok::Channel:
    case Tok::Preempts:
    case Tok::Penalty:
    case Tok::Rest: return !is_action;
    case Tok::Consider:
    case Tok::Combine: return owner != Tok::Action;
    case Tok::Weight: return is_one_of(owner, Tok::Choice, Tok::Work, Tok::Offer);
    case Tok::Priority:
    case Tok::Wants:
    case Tok::Limit: return owner == Tok::Goal;
    case Tok::Tags:
    case Tok::Slots: return owner == Tok::Offer;
    case Tok::Accepts:
    case Tok::Range: return is_one_of(owner, Tok::Goal, Tok::Work);
    case Tok::Layer:
    case Tok::Start:
    case Tok::Finish:
    case Tok::Cancel: return is_action || owner == Tok::Goal;
    case Tok::Until:
    case Tok::Retry: return is_action || owner == Tok::Work;
    case Tok::Tick: return owner != Tok::Choice;
    case Tok::Do: return owner != Tok::Goal;
    default: return is_action;
  }
}

bool may_repeat(TokenType clause) {
  return is_one_of(clause, Tok::For, Tok::Claims, Tok::When, Tok::Consider, Tok::Wants, Tok::Layer,
                   Tok::Requires, Tok::Effects, Tok::Predicts, Tok::Tags);
}

struct ClauseOwner {
  TokenType keyword;
  std::string_view description;
};
constexpr auto kClauseOwners = std::to_array<ClauseOwner>({
    {Tok::Action, "an action"},
    {Tok::Offer, "an offer"},
    {Tok::Goal, "a goal"},
    {Tok::Choice, "a choice"},
    {Tok::Work, "work"},
});

std::string advice_on_clause(TokenType owner, TokenType clause) {
  if (owner == Tok::Goal && clause == Tok::Weight) return "a goal's score starts from its `priority`";
  if (takes_clause(owner, Tok::Weight) && clause == Tok::Priority)
    return "its score starts from its `weight`";
  std::vector<std::string_view> takers;
  for (const ClauseOwner& other : kClauseOwners) {
    if (takes_clause(other.keyword, clause)) takers.push_back(other.description);
  }
  std::string advice = "it belongs in " + std::string(takers.front());
  for (std::size_t index = 1; index < takers.size(); ++index) {
    advice.append(index + 1 < takers.size() ? ", " : " or ").append(takers[index]);
  }
  return advice;
}

template <typename Element>
void extend(std::vector<Element>& list, std::vector<Element> more) {
  std::ranges::move(more, std::back_inserter(list));
}

}  // namespace

std::unique_ptr<ast::Clauses> TreeBuilder::clauses(const Grammar::ClausesContext* context, TokenType owner) {
  auto built = std::make_unique<ast::Clauses>();
  const auto refuse = [&](const source::DiagnosticKind& kind, const Lexeme& keyword, const auto&... args) {
    built->has_errors = true;
    return input_.diagnostics.report(kind, input_.span(keyword), args...);
  };

  std::map<TokenType, source::Span> seen;
  for (const Grammar::ClauseContext* clause : context->items) {
    const Lexeme& keyword = keyword_of(clause);
    const std::string_view word = input_.spelling(keyword);
    const auto rival = seen.find(keyword.type == Tok::Do ? Tok::Until : Tok::Do);
    if (clause->exception) {
      built->has_errors = true;
    } else if (!takes_clause(owner, keyword.type)) {
      refuse(diag::MisplacedClause, keyword,
             std::ranges::find(kClauseOwners, owner, &ClauseOwner::keyword)->description, word)
          .hint(advice_on_clause(owner, keyword.type));
    } else if (seen.contains(keyword.type) && !may_repeat(keyword.type)) {
      refuse(diag::RepeatedClause, keyword, word)
          .label(seen[keyword.type], "it was first given here")
          .hint(keyword.type == Tok::Do ? "the steps of a sequence share one clause: `do first(), second()`"
                                        : "");
    } else if (is_one_of(keyword.type, Tok::Do, Tok::Until) && rival != seen.end()) {
      refuse(diag::UntilWithDo, keyword)
          .label(rival->second, "the other is here")
          .hint("`do` already waits, for its last step to finish");
    } else {
      seen.emplace(keyword.type, input_.span(keyword));
      add_clause(clause, *built);
    }
  }
  return built;
}

void TreeBuilder::add_clause(const Grammar::ClauseContext* context, ast::Clauses& into) {
  const auto value = [&] { return expression(context->value); };
  switch (keyword_of(context).type) {
    case Tok::For: extend(into.bindings, each(context->bindings, &TreeBuilder::binding)); break;
    case Tok::Claims: extend(into.claims, each(context->held, &TreeBuilder::claim)); break;
    case Tok::When: into.when.push_back(value()); break;
    case Tok::Group: into.group = value(); break;
    case Tok::Consider: into.considerations.push_back(consideration(context)); break;
    case Tok::Combine:
      into.combines_mean = spelling(context->name) == "mean";
      if (into.combines_mean) break;
      input_.diagnostics.report(diag::MalformedCombine, span(context->name), spelling(context->name))
          .hint("without `combine mean`, the considerations are multiplied");
      break;
    case Tok::Inertia: into.inertia = value(); break;
    case Tok::Hold: into.hold = value(); break;
    case Tok::Penalty: into.penalty = ast::Penalty{value(), expression(context->lasting)}; break;
    case Tok::Rest: into.rest = value(); break;
    case Tok::Weight: into.weight = value(); break;
    case Tok::Priority: into.priority = value(); break;
    case Tok::Wants: into.wants.push_back(value()); break;
    case Tok::Limit: into.limit = value(); break;
    case Tok::Layer: extend(into.layers, each(context->names, &TreeBuilder::name)); break;
    case Tok::Requires: into.requirements.push_back(value()); break;
    case Tok::Effects: extend(into.effects, each(context->writes, &TreeBuilder::effect)); break;
    case Tok::Predicts: extend(into.predicts, each(context->writes, &TreeBuilder::effect)); break;
    case Tok::Cost: into.cost = value(); break;
    case Tok::Duration: into.duration = value(); break;
    case Tok::Interruptible: into.interruptible = interruptible(context->name); break;
    case Tok::Until: into.until = value(); break;
    case Tok::Retry: into.retry = value(); break;
    case Tok::Channel: into.channel = name(context->name); break;
    case Tok::Preempts: into.preempts = true; break;
    case Tok::Do:
      into.body = context->body != nullptr
                      ? block(context->body)
                      : ast::Block{span(context), each(context->steps, &TreeBuilder::step)};
      break;
    case Tok::Tags: extend(into.tags, each(context->values, &TreeBuilder::expression)); break;
    case Tok::Slots: into.slots = value(); break;
    case Tok::Accepts: into.accepts = value(); break;
    case Tok::Range: into.range = value(); break;
    case Tok::Start: into.start = block(context->body); break;
    case Tok::Tick: into.tick = block(context->body); break;
    case Tok::Reached: into.reached = block(context->body); break;
    case Tok::Finish: into.finish = block(context->body); break;
    default: into.cancel = block(context->body); break;
  }
}

ast::Consideration TreeBuilder::consideration(const Grammar::ClauseContext* context) {
  ast::Consideration built{span(context),
                           std::nullopt,
                           expression(context->value),
                           expression(context->low),
                           expression(context->high),
                           std::nullopt};
  if (context->caption != nullptr) built.label = string(context->caption);
  if (const Grammar::CallContext* curve = context->shape)
    built.curve = ast::Curve{span(curve), qualified(curve->name), arguments(curve->passed)};
  return built;
}

ast::Binding TreeBuilder::binding(const Grammar::BindingContext* context) {
  return {name(context->name), expression(context->sequence)};
}

ast::Claim TreeBuilder::claim(const Grammar::ClaimContext* context) {
  return {span(context), expression(context->target), expression(context->pool), expression(context->size),
          expression(context->share)};
}

ast::Effect TreeBuilder::effect(const Grammar::EffectContext* context) {
  return {span(context), expression(context->target), assign_op(context->write),
          expression(context->write->value)};
}

ast::Stmt TreeBuilder::step(const Grammar::StepContext* context) {
  if (context->second == nullptr)
    return {span(context), ast::Step{std::nullopt, name(context->first), arguments(context->passed)}};
  return {span(context), ast::Step{name(context->first), name(context->second), arguments(context->passed)}};
}

std::optional<ast::Interruptible> TreeBuilder::interruptible(const antlr4::Token* mode) {
  const std::string_view word = spelling(mode);
  if (word == "always") return ast::Interruptible::Always;
  if (word == "never") return ast::Interruptible::Never;
  if (word == "higher") return ast::Interruptible::Higher;
  input_.diagnostics.report(diag::MalformedInterruptible, span(mode), word);
  return std::nullopt;
}

decltype(ast::Member::node) TreeBuilder::pick(const Grammar::MemberContext* context) {
  const std::string_view word = spelling(context->name);
  const auto with = [&](ast::PickMethod method) {
    return ast::Pick{method, expression(context->value), expression(context->within)};
  };
  if (context->value == nullptr) {
    if (word == "highest") return with(ast::PickMethod::Highest);
    if (word == "weighted") return with(ast::PickMethod::Weighted);
  } else {
    if (word == "top") return with(ast::PickMethod::Top);
    if (word == "within") return with(ast::PickMethod::Within);
  }
  input_.diagnostics.report(diag::MalformedPick, span(context))
      .hint("write `pick highest`, `pick weighted`, `pick top 3` or `pick within 20`");
  return ast::Error{};
}

}  // namespace gai::syntax
