// Builds what `private`, `override`, `abstract` and `without` add to a declaration, and checks that each
// stands where it applies.
#include "compiler/syntax/tree_builder.h"

namespace gai::syntax {
namespace {

bool can_be_abstract(TokenType keyword) {
  return is_one_of(keyword, Tok::Const, Tok::Lazy, Tok::Result, Tok::Fn, Tok::Action, Tok::Graph);
}

bool can_be_overridden(TokenType keyword) {
  return can_be_abstract(keyword) ||
         is_one_of(keyword, Tok::Extern, Tok::Offer, Tok::Goal, Tok::Choice, Tok::Work);
}

const char* advice_on_override(TokenType keyword) {
  switch (keyword) {
    case Tok::Var: return "to give an included var another default, declare it again without `override`";
    case Tok::Update:
    case Tok::On: return "it runs after the included ones; to replace their code, put that in a function";
    case Tok::Think: return "let `think every` read a const, and override that";
    default:
      return "only a const, lazy val, result, function, action, offer, option or graph can be replaced";
  }
}

const char* advice_on_abstract(TokenType keyword) {
  return keyword == Tok::Var
             ? "a var without a default must be given by each spawn, or restated by the cell type"
             : "only a const, lazy val, result, function, action or graph can be abstract";
}

}  // namespace

bool TreeBuilder::is_private(const Grammar::DeclarationContext* context) {
  if (context->modifier == nullptr) return false;
  const Lexeme& keyword = keyword_of(context);
  if (!is_one_of(keyword.type, Tok::Import, Tok::Module, Tok::Extend, Tok::Setup, Tok::Test, Tok::Always,
                 Tok::Explore))
    return true;
  input_.diagnostics
      .report(diag::MisplacedModifier, span(context->modifier), "private", input_.spelling(keyword))
      .hint("it declares no name to hide");
  return false;
}

bool TreeBuilder::is_abstract(const Grammar::MemberContext* context) {
  return context->modifier != nullptr && context->modifier->getType() == Tok::Abstract;
}

ast::Modifier TreeBuilder::modifier(const Grammar::MemberContext* context) {
  if (context->modifier == nullptr || context->exception) return ast::Modifier::None;
  const Lexeme& keyword = keyword_of(context);
  const bool abstracts = is_abstract(context);
  if (abstracts ? can_be_abstract(keyword.type) : can_be_overridden(keyword.type))
    return abstracts ? ast::Modifier::Abstract : ast::Modifier::Override;
  input_.diagnostics
      .report(diag::MisplacedModifier, span(context->modifier), spelling(context->modifier),
              input_.spelling(keyword))
      .hint(abstracts ? advice_on_abstract(keyword.type) : advice_on_override(keyword.type));
  return ast::Modifier::None;
}

void TreeBuilder::check_abstract_value(ast::Var& parts, const Lexeme& keyword) {
  if (parts.value) {
    input_.diagnostics.report(diag::AbstractWithBody, parts.value->span, parts.name.text, "value")
        .hint("leave out `abstract`: what has a value can be overridden too");
  } else if (!parts.type) {
    input_.diagnostics.report(diag::AbstractNeedsType, parts.name.span, parts.name.text)
        .hint("write `abstract " + std::string(input_.spelling(keyword)) + " " + parts.name.text +
              ": float`, for example");
    parts.value = make(parts.name.span, ast::Error{});
  }
}

std::unique_ptr<ast::Clauses> TreeBuilder::action_clauses(const Grammar::MemberContext* context,
                                                          TokenType owner) {
  const std::string_view title = spelling(context->name);
  if (context->rules == nullptr) {
    if (!is_abstract(context)) {
      input_.diagnostics.report(diag::MissingClauses, span(context->name), title)
          .hint(
              "its clauses stand between `{` and `}`, however few they are; only an `abstract action` has "
              "none");
    }
    return std::make_unique<ast::Clauses>();
  }
  if (is_abstract(context) && keyword_of(context).type == Tok::Action) {
    input_.diagnostics.report(diag::AbstractWithBody, span(context->rules), title, "clauses")
        .hint("leave out the braces, or else `abstract`: an action with clauses can be overridden too");
  }
  return clauses(context->rules, owner);
}

decltype(ast::Member::node) TreeBuilder::graph_member(const Grammar::MemberContext* context) {
  const ast::Name declared = name(context->name);
  const bool has_target = context->subject != nullptr;
  if (context->modifier == nullptr) {
    input_.diagnostics.report(diag::GraphAsMember, input_.span(keyword_of(context)))
        .hint("a behaviour may ask for one with `abstract graph " + declared.text + "`");
  } else if (is_abstract(context) && has_target) {
    input_.diagnostics.report(diag::AbstractWithBody, span(context->subject), declared.text, "value")
        .hint("a type that includes it writes `override graph " + declared.text + " = ...`");
  } else if (!is_abstract(context) && !has_target) {
    input_.diagnostics.report(diag::MissingValue, declared.span, declared.text)
        .hint("write `override graph " + declared.text + " = level`, with the name of a top-level graph");
  } else {
    return ast::GraphMember{declared, has_target ? std::optional(qualified(context->subject)) : std::nullopt};
  }
  return ast::Error{declared};
}

ast::Without TreeBuilder::without(const Grammar::MemberContext* context) const {
  const ast::Name left_out = name(context->name);
  switch (context->kind->getType()) {
    case Tok::Action: return {ast::ActionKind::Plain, left_out};
    case Tok::Offer: return {ast::ActionKind::Offer, left_out};
    case Tok::Goal: return {ast::OptionKind::Goal, left_out};
    case Tok::Choice: return {ast::OptionKind::Choice, left_out};
    default: return {ast::OptionKind::Work, left_out};
  }
}

}  // namespace gai::syntax
