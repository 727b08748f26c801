// Cuts text into tokens, and reports the characters that are no part of the language.
#pragma once

#include <mutex>

#include "compiler/syntax/lexeme.h"

namespace gai::syntax {

/// A mutex that must be held while ANTLR runs. Its lexers and parsers share caches and counters, which
/// runtimes before 4.10 do not fully guard.
std::mutex& antlr_mutex();

/// Every token, line end and comment. A block comment is one token: of type `CloseComment`, or
/// `OpenComment` if it is never closed.
Lexemes lex(std::string_view text);

/// Drops the line ends and comments, and sets `starts_line`. What is not a token is reported and
/// becomes `Invalid`.
Lexemes drop_trivia(const Lexemes& lexemes, const Input& input);

}  // namespace gai::syntax
