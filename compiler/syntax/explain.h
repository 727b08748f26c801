// Puts a failure of the parser into words: what was expected, what was found, and what the author
// probably meant.
#pragma once

#include "compiler/syntax/keywords.h"

namespace gai::syntax {

struct ParseFailure {
  Scope scope = Scope::File;  // Where the item stands.
  std::size_t first = 0;      // The index of the item's first written token.
  std::size_t found = 0;      // The index of the token that does not fit.
  std::vector<TokenType> expected;
  bool in_type = false;
};

void explain(const ParseFailure& failure, const Lexemes& lexemes, const Input& input);

}  // namespace gai::syntax
