// Shows diagnostics as text:
//
//   guard.gai:3:12: error: this `(` is never closed
//       3 |   let a = f(1, 2
//         |            ^
//     hint: ...
#include <algorithm>

#include <fmt/core.h>

#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"
#include "compiler/source/unicode.h"

namespace gai::source {
namespace {

constexpr std::size_t kTabWidth = 4;
// A line that is longer than the window, in bytes, is cut to the part round the span.
constexpr std::uint32_t kWindow = 160;
constexpr std::uint32_t kLeadIn = 60;

constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";
constexpr std::string_view kCyan = "1;36";

/// Control characters and changes of direction would let a script rewrite the terminal.
bool is_printable(Character character) {
  const char32_t code = character.code;
  return character.valid && code >= 0x20 && (code < 0x7F || code >= 0xA0) &&
         (code < 0x2028 || code > 0x202E) && (code < 0x2066 || code > 0x2069);
}

/// Text that is safe to print, and the columns that it takes.
struct Shown {
  std::string text;
  std::size_t width = 0;

  void append(std::string_view raw) {
    while (!raw.empty()) {
      const Character character = decode_utf8(raw);
      raw.remove_prefix(character.size);
      if (character.code == '\t') {
        const std::size_t spaces = kTabWidth - (width % kTabWidth);
        text.append(spaces, ' ');
        width += spaces;
      } else {
        const char32_t code = is_printable(character) || character.code == '\n' ? character.code : U'\uFFFD';
        append_utf8(text, code);
        width += static_cast<std::size_t>(display_width(code));
      }
    }
  }
};

std::string printable(std::string_view raw) {
  Shown shown;
  shown.append(raw);
  return shown.text;
}

class Renderer {
 public:
  Renderer(const Sources& sources, Colour colour) : sources_(sources), colour_(colour) {}

  [[nodiscard]] std::string diagnostic(const Diagnostic& shown) const {
    const bool is_error = shown.severity == Severity::Error;
    std::string text =
        passage(shown.span, is_error ? "error:" : "warning:", is_error ? kRed : kYellow, shown.message);
    for (const Label& label : shown.labels) text += passage(label.span, "note:", kBlue, label.text);
    for (const std::string& hint : shown.hints)
      text += fmt::format("  {} {}\n", paint(kCyan, "hint:"), printable(hint));
    return text;
  }

 private:
  [[nodiscard]] std::string paint(std::string_view style, std::string_view text) const {
    return colour_ == Colour::On ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
  }

  [[nodiscard]] std::string passage(Span span, std::string_view level, std::string_view style,
                                    std::string_view message) const {
    const Position position = sources_.position(span);
    const std::string place =
        fmt::format("{}:{}:{}:", printable(sources_.path(span.file)), position.line, position.column);
    return fmt::format("{} {} {}\n{}", paint(kBold, place), paint(style, level),
                       paint(kBold, printable(message)), excerpt(span, position.line, style));
  }

  /// The span's first line, and under it the marks.
  [[nodiscard]] std::string excerpt(Span span, std::uint32_t number, std::string_view style) const {
    const Span line = sources_.line(span.file, number);
    const std::uint32_t begin = std::min(span.begin, line.end);
    Span window = line;
    if (line.end - line.begin > kWindow) {
      if (begin - line.begin > kLeadIn) window.begin = next_boundary(line, begin - kLeadIn);
      window.end = next_boundary(line, std::min(line.end, window.begin + kWindow));
    }
    const std::uint32_t end = std::max(begin, std::min(span.end, window.end));

    Shown shown;
    if (window.begin > line.begin) shown.append("...");
    shown.append(sources_.text({span.file, window.begin, begin}));
    const std::size_t indent = shown.width;
    shown.append(sources_.text({span.file, begin, end}));
    const std::string marks = "^" + std::string(std::max(shown.width, indent + 1) - indent - 1, '~');
    shown.append(sources_.text({span.file, end, window.end}));
    if (window.end < line.end) shown.append("...");

    const std::string gutter = fmt::format("{:5}", number);
    return fmt::format("{}{}{}\n{} {}{}\n", paint(kBlue, gutter + " |"), shown.text.empty() ? "" : " ",
                       shown.text, paint(kBlue, std::string(gutter.size(), ' ') + " |"),
                       std::string(indent, ' '), paint(style, marks));
  }

  /// The first offset from `at` on that is not inside a character.
  [[nodiscard]] std::uint32_t next_boundary(Span line, std::uint32_t at) const {
    const std::string_view text = sources_.text(line.file);
    const std::uint32_t last = std::min(line.end, at + 3);
    while (at < last && (static_cast<unsigned char>(text[at]) & 0xC0U) == 0x80) ++at;
    return at;
  }

  const Sources& sources_;
  Colour colour_;
};

}  // namespace

std::string render(const Diagnostic& diagnostic, const Sources& sources, Colour colour) {
  return Renderer(sources, colour).diagnostic(diagnostic);
}

std::string render(const Diagnostics& diagnostics, const Sources& sources, Colour colour) {
  std::string text;
  for (const Diagnostic& diagnostic : diagnostics.all()) text += render(diagnostic, sources, colour);
  if (diagnostics.error_count() > Diagnostics::kMaxKept) {
    text += fmt::format("... and {} more\n", diagnostics.error_count() - Diagnostics::kMaxKept);
  }
  return text;
}

}  // namespace gai::source
