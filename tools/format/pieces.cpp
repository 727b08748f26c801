#include "tools/format/pieces.h"

#include <algorithm>
#include <utility>

namespace gai::tools::format {

bool Piece::ends_operand() const {
  switch (token.kind) {
    case syntax::TokenKind::Name:
    case syntax::TokenKind::String: return !token.is_directive;
    case syntax::TokenKind::Number:
    case syntax::TokenKind::Tag: return true;
    default: return closes() || is("true", "false", "none", "self", "?") || (is("!") && after_operand);
  }
}

Pieces read_pieces(const source::Sources& sources, source::FileId file) {
  Pieces pieces;
  int breaks = 0;
  size_t last_code = 0;
  bool after_operand = false;
  for (const syntax::Token& token : syntax::tokenize(sources, file)) {
    if (token.kind == syntax::TokenKind::LineEnd || token.kind == syntax::TokenKind::LineWrap) {
      breaks = std::min(breaks + 1, 2);
      continue;
    }
    Piece piece{sources.text(token.span), token, std::exchange(breaks, 0),
                after_operand && !token.begins_item};
    if (token.kind == syntax::TokenKind::LineComment) {
      piece.text = piece.text.substr(0, piece.text.find_last_not_of(" \t\f") + 1);
    }
    if (piece.is("--") && token.scope != syntax::Scope::Graph) {  // `a--b` is `a - -b`.
      piece.text = "-";
      pieces.push_back(piece);
      piece = {"-", {token.kind, token.span, token.scope}};
    }
    if (!piece.is_comment()) {
      if (token.scope == syntax::Scope::Fields && pieces[last_code].is("{") && !piece.closes()) {
        pieces[last_code].opens_fields = true;
      }
      after_operand = piece.ends_operand();
      last_code = pieces.size();
    }
    pieces.push_back(piece);
  }
  return pieces;
}

bool mean_the_same(const Pieces& first, const Pieces& second) {
  return std::ranges::equal(first, second, [](const Piece& a, const Piece& b) {
    return a.text == b.text && a.token.kind == b.token.kind && a.token.scope == b.token.scope &&
           a.token.begins_item == b.token.begins_item && a.token.is_directive == b.token.is_directive;
  });
}

}  // namespace gai::tools::format
