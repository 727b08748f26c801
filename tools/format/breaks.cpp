// A body is either on one line, or has its `{` at the end of a line and its `}` at the start of one.
#include <algorithm>

#include "tools/format/layout.h"

namespace gai::tools::format {
namespace {

bool joins_previous_line(const Piece& previous, const Piece& piece) {
  if (piece.is("}")) return previous.is("{");
  if (piece.is("if")) return previous.is("else");
  return piece.is("{") && !piece.token.begins_item &&
         (previous.ends_operand() || previous.token.is_directive || previous.is("else"));
}

// A comment beside the `{` stays there.
void spread_body(Pieces& pieces, size_t open, size_t close) {
  size_t first = open + 1;
  while (pieces[first].is_comment() && pieces[first].breaks == 0) ++first;
  pieces[first].breaks = std::max(pieces[first].breaks, 1);
  pieces[close].breaks = 1;
}

void spread_bodies(Pieces& pieces) {
  struct Bracket {
    size_t open = 0;
    bool is_broken = false;
    bool holds_broken = false;
  };
  std::vector<Bracket> brackets(1);
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Piece& piece = pieces[at];
    brackets.back().is_broken |= piece.breaks > 0;
    if (piece.closes()) {
      const Bracket closed = brackets.back();
      brackets.pop_back();
      brackets.back().holds_broken |= closed.is_broken || closed.holds_broken;
      // `Plot { rows: [` may hug a list that goes on over lines.
      if (piece.is("}") && (closed.is_broken || (closed.holds_broken && !pieces[closed.open].opens_fields))) {
        spread_body(pieces, closed.open, at);
      }
    }
    if (piece.opens()) brackets.push_back({at});
  }
}

}  // namespace

void decide_line_breaks(Pieces& pieces) {
  if (pieces.empty()) return;
  pieces.front().breaks = 0;
  for (size_t at = 1; at < pieces.size(); ++at) {
    if (joins_previous_line(pieces[at - 1], pieces[at])) pieces[at].breaks = 0;
  }
  spread_bodies(pieces);
  for (size_t at = 1; at < pieces.size(); ++at) {
    const Piece& previous = pieces[at - 1];
    Piece& piece = pieces[at];
    if (previous.opens() || piece.closes() || piece.is("else")) piece.breaks = std::min(piece.breaks, 1);
    if (piece.is("else") && previous.is("}") && previous.breaks > 0) piece.breaks = 0;
  }
}

}  // namespace gai::tools::format
