#include "compiler/syntax/recovery.h"

#include "grammar/GaiParser.h"

namespace gai::syntax {
namespace {

constexpr std::size_t kMaxFailedItems = 1000;

/// Where the rule's items stand, if it is the rule of an item.
std::optional<Scope> scope_of_item(std::size_t rule) {
  using gai_grammar::GaiParser;
  switch (rule) {
    case GaiParser::RuleDeclaration: return Scope::File;
    case GaiParser::RuleMember: return Scope::Members;
    case GaiParser::RuleClause: return Scope::Clauses;
    case GaiParser::RuleGraphLine: return Scope::Graph;
    case GaiParser::RuleStatement: return Scope::Code;
    case GaiParser::RuleArm: return Scope::Arms;
    default: return std::nullopt;
  }
}

}  // namespace

void ItemRecovery::reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) {
  if (failure_) return;
  failure_ = {.found = error.getOffendingToken()->getTokenIndex(),
              .in_type = parser->getContext()->getRuleIndex() == gai_grammar::GaiParser::RuleType};
  for (const auto type : parser->getExpectedTokens().toList())
    failure_->expected.push_back(static_cast<TokenType>(type));
}

void ItemRecovery::recover(antlr4::Parser* parser, std::exception_ptr error) {
  const std::optional<Scope> scope = scope_of_item(parser->getContext()->getRuleIndex());
  if (!scope || !failure_) std::rethrow_exception(error);
  failure_->scope = *scope;
  failure_->first = parser->getContext()->start->getTokenIndex() + 1;

  std::size_t past_end = failure_->first;
  bool reported = false;
  for (std::size_t depth = 1; depth > 0; ++past_end) {
    const Lexeme& lexeme = lexemes_[past_end];
    if (is_one_of(lexeme.type, Tok::Item, Tok::TopItem)) ++depth;
    if (lexeme.type == Tok::End) --depth;
    reported = reported || (lexeme.reported && depth == 1);
  }
  if (!reported) explain(*failure_, lexemes_, input_);
  failure_.reset();

  if (++failed_items_ == kMaxFailedItems) throw antlr4::ParseCancellationException();
  parser->getTokenStream()->seek(past_end);
}

antlr4::Token* ItemRecovery::recoverInline(antlr4::Parser* parser) {
  throw antlr4::InputMismatchException(parser);
}

}  // namespace gai::syntax
