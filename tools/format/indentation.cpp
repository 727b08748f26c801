// What a bracket holds is one level deeper than the line that opened it, however many that line opened. A
// line that goes on from the one before is one level deeper than the line where its item began.
#include <algorithm>

#include "tools/format/layout.h"

namespace gai::tools::format {
namespace {

class Indenter {
 public:
  // The level for `piece`, were it to start a line.
  int level_of(const Piece& piece) const {
    const Frame& frame = frames_.back();
    if (piece.closes()) return frame.outer;
    if (piece.token.begins_item || piece.is(";")) return inner_level();
    if (piece.is("else")) return frame.otherwise;
    if (piece.is("{") && (is_body(piece) || piece.opens_fields)) return frame.head;
    if (piece.is(".", "?.") || follows_sign()) return frame.value + 1;
    if (piece.token.scope == syntax::Scope::Arms && previous_.is(",")) return frame.item;
    return std::max(frame.item + 1, frame.value);
  }

  int inner_level() const { return frames_.back().outer + 1; }

  void read(const Piece& piece, int line, bool starts_line) {
    Frame& frame = frames_.back();
    if (piece.token.begins_item) frame.item = frame.value = frame.head = line;
    if (starts_line && follows_sign()) frame.value = line;
    if (piece.is("if", "else", "match")) frame.head = line;
    if (piece.is("if") && !previous_.is("else")) frame.otherwise = starts_line ? line : line + 1;
    if (piece.text == "try" && piece.token.is_directive) frame.otherwise = line;
    if (piece.opens()) {
      const int outer = piece.is("{") && is_body(piece) ? frame.head : line;
      frames_.push_back({outer, outer, outer, outer, outer});
    } else if (piece.closes()) {
      frames_.pop_back();
    }
    previous_ = piece;
  }

 private:
  // The levels of some lines within one pair of brackets.
  struct Frame {
    int outer = -1;     // The closing bracket.
    int item = 0;       // The start of the current item.
    int value = 0;      // The same, or the line after its `=`.
    int head = 0;       // The keyword that the next body belongs to.
    int otherwise = 0;  // An `else` of the latest `if` or `try`.
  };

  bool follows_sign() const { return previous_.is("=", "+=", "-=", "*=", "/=", "=>", ":"); }

  // As opposed to the fields of a literal, or a block that stands as a value.
  bool is_body(const Piece& brace) const {
    return !brace.opens_fields &&
           (brace.after_operand || previous_.token.is_directive || previous_.is("else"));
  }

  std::vector<Frame> frames_{1};
  Piece previous_;
};

}  // namespace

std::vector<int> indent_levels(const Pieces& pieces) {
  std::vector<int> levels(pieces.size());
  Indenter indenter;
  int line = 0;
  size_t code = 0;  // The next piece that is not a comment.
  bool starts_line = true;
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Piece& piece = pieces[at];
    while (code < pieces.size() && (code < at || pieces[code].is_comment())) ++code;
    if (piece.breaks > 0) {
      const bool is_last_comment = piece.is_comment() && (code == pieces.size() || pieces[code].closes());
      line = is_last_comment ? indenter.inner_level() : indenter.level_of(pieces[code]);
      starts_line = true;
    }
    levels[at] = line;
    if (piece.is_comment()) continue;
    indenter.read(piece, line, starts_line);
    starts_line = false;
  }
  return levels;
}

}  // namespace gai::tools::format
