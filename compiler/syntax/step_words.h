// `wait`, `together`, `race`, `try` and `defer` are not reserved, so a script may have a var or a struct of
// such a name. These functions tell the token filter where one is a keyword, by the tokens that follow it.
#pragma once

#include "compiler/syntax/lexeme.h"

namespace gai::syntax {

/// The type of the name at `at`, which begins a statement.
TokenType step_keyword_at(const Lexemes& lexemes, std::size_t at, const Input& input, bool in_do);
/// The type of the name at `at`, which follows the keyword `wait`.
TokenType word_after_wait(const Lexemes& lexemes, std::size_t at, const Input& input);

}  // namespace gai::syntax
