// Which words are keywords where. Outside its place, a word that is not reserved is a name.
#pragma once

#include <span>
#include <string>

#include "compiler/syntax/lexeme.h"

namespace gai::syntax {

struct Keyword {
  std::string_view spelling;
  TokenType type;
};

/// The words, reserved or not, that can begin an item in the scope.
std::span<const Keyword> leading_keywords(Scope scope);
/// The words that can begin a statement of a `do`. None is reserved: see step_words.h.
std::span<const Keyword> step_keywords();
/// The words that go on from an operand, as `to` does in `send ping() to guard`.
std::span<const Keyword> linking_keywords();

/// The word's type among the keywords, or `Tok::Name`.
TokenType find_keyword(std::span<const Keyword> keywords, std::string_view word);

}  // namespace gai::syntax
