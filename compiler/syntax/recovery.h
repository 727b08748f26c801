// What the parser does at an error: it gives up the innermost declaration, member, clause or
// statement, explains why, and goes on with the next. It never guesses at tokens.
#pragma once

#include <optional>

#include "compiler/syntax/explain.h"

namespace gai::syntax {

/// Leaves the context of each item that it gave up with its `exception` set.
class ItemRecovery : public antlr4::BailErrorStrategy {
 public:
  ItemRecovery(const Lexemes& lexemes, const Input& input) : lexemes_(lexemes), input_(input) {}

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override;
  /// Throws `ParseCancellationException` once so many items have failed that the text is not GAI.
  void recover(antlr4::Parser* parser, std::exception_ptr error) override;
  antlr4::Token* recoverInline(antlr4::Parser* parser) override;

 private:
  const Lexemes& lexemes_;
  const Input& input_;
  std::optional<ParseFailure> failure_;  // Set while the rules inside the item unwind.
  std::size_t failed_items_ = 0;
};

}  // namespace gai::syntax
