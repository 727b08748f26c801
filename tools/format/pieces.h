// A script as the formatter sees it: its tokens and comments, each with the line ends before it.
#pragma once

#include <string_view>
#include <vector>

#include "compiler/syntax/parse.h"

namespace gai::tools::format {

struct Piece {
  std::string_view text;
  syntax::Token token;
  int breaks = 0;              // Line ends before it: 0, 1, or 2 for a blank line.
  bool after_operand = false;  // Tells `a - b` from `-b`, and `f(x)` from `when (x)`.
  bool opens_fields = false;   // The `{` of a struct or a spawn.

  bool is_comment() const {
    return token.kind == syntax::TokenKind::LineComment || token.kind == syntax::TokenKind::BlockComment;
  }
  // Whether it is one of these symbols or reserved words.
  template <typename... Texts>
  bool is(Texts... texts) const {
    return token.kind != syntax::TokenKind::Name && ((text == texts) || ...);
  }
  bool opens() const { return is("(", "[", "{"); }
  bool closes() const { return is(")", "]", "}"); }
  bool ends_operand() const;
};
using Pieces = std::vector<Piece>;

// Splits a file into pieces, which point into `sources`.
Pieces read_pieces(const source::Sources& sources, source::FileId file);

// Whether the parser reads both alike, and both have the same comments in the same places.
bool mean_the_same(const Pieces& first, const Pieces& second);

}  // namespace gai::tools::format
