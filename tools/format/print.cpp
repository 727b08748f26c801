// Puts spaces between the pieces of each line, and lines up the comments that end neighbouring lines.
#include <algorithm>

#include "compiler/source/unicode.h"
#include "tools/format/layout.h"

namespace gai::tools::format {
namespace {

constexpr size_t kIndentWidth = 2;

struct PrintedLine {
  std::string code;
  std::string_view comment;  // Only one that follows code.
};

// Whether the two would be read as something else if they touched.
bool would_merge(const Piece& left, const Piece& right) {
  return (left.is("-") && right.is("-")) || (left.is("?") && right.text.starts_with('.')) ||
         (left.is("?") && right.is("?.")) || (left.token.kind == syntax::TokenKind::Tag && right.is("."));
}

bool has_space_between(const Piece& left, const Piece& right) {
  if (would_merge(left, right)) return true;
  if (left.is("(", "[") || right.is(")", "]", ",", ";", ":")) return false;
  if (left.is_comment() || right.is_comment()) return true;
  if (left.is(".", "?.", "..") || right.is(".", "?.", "..", "?")) return false;
  if (left.is("-", "!") && !left.after_operand) return false;
  return !(right.is("(", "[", "!") && right.after_operand);
}

size_t width_of_last_line(std::string_view text) {
  size_t width = 0;
  for (text.remove_prefix(text.rfind('\n') + 1); !text.empty();) {
    const source::Character character = source::decode_utf8(text);
    width += static_cast<size_t>(source::display_width(character.code));
    text.remove_prefix(character.size);
  }
  return width;
}

std::vector<PrintedLine> print_lines(const Pieces& pieces, const std::vector<int>& levels) {
  std::vector<PrintedLine> lines;
  for (size_t at = 0; at < pieces.size(); ++at) {
    const Piece& piece = pieces[at];
    if (at == 0 || piece.breaks > 0) {
      lines.resize(lines.size() + static_cast<size_t>(std::max(piece.breaks, 1)));
      lines.back().code.assign(static_cast<size_t>(levels[at]) * kIndentWidth, ' ').append(piece.text);
    } else if (piece.token.kind == syntax::TokenKind::LineComment) {
      lines.back().comment = piece.text;
    } else {
      lines.back().code.append(has_space_between(pieces[at - 1], piece) ? " " : "").append(piece.text);
    }
  }
  return lines;
}

}  // namespace

std::string print_pieces(const Pieces& pieces, const std::vector<int>& levels) {
  // A comment is not pushed further than this from its code, by one long line among short ones.
  constexpr size_t kMaxPadding = 40;
  const std::vector<PrintedLine> lines = print_lines(pieces, levels);
  std::string text;
  for (size_t at = 0; at < lines.size();) {
    if (lines[at].comment.empty()) {
      text.append(lines[at++].code).append("\n");
      continue;
    }
    size_t widest = width_of_last_line(lines[at].code);
    size_t narrowest = widest;
    size_t end = at + 1;
    for (; end < lines.size() && !lines[end].comment.empty(); ++end) {
      const size_t width = width_of_last_line(lines[end].code);
      if (std::max(widest, width) - std::min(narrowest, width) > kMaxPadding) break;
      widest = std::max(widest, width);
      narrowest = std::min(narrowest, width);
    }
    for (; at < end; ++at) {
      const PrintedLine& line = lines[at];
      text.append(line.code).append(widest - width_of_last_line(line.code) + 1, ' ');
      text.append(line.comment).append("\n");
    }
  }
  return text;
}

}  // namespace gai::tools::format
