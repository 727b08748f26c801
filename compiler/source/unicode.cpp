#include "compiler/source/unicode.h"

#include <algorithm>
#include <array>
#include <span>

namespace gai::source {
namespace {

struct CodeRange {
  char32_t first;
  char32_t last;
};

// The common blocks only. The C library's `wcwidth` would tie messages to the user's locale.
constexpr auto kZeroWidth = std::to_array<CodeRange>({
    {0x0300, 0x036F},
    {0x0483, 0x0489},
    {0x0591, 0x05BD},
    {0x0610, 0x061A},
    {0x064B, 0x065F},
    {0x0E31, 0x0E31},
    {0x0E34, 0x0E3A},
    {0x0E47, 0x0E4E},
    {0x1160, 0x11FF},
    {0x1AB0, 0x1AFF},
    {0x1DC0, 0x1DFF},
    {0x200B, 0x200F},
    {0x2060, 0x2064},
    {0x20D0, 0x20FF},
    {0x3099, 0x309A},
    {0xFE00, 0xFE0F},
    {0xFE20, 0xFE2F},
    {0xFEFF, 0xFEFF},
});
constexpr auto kDoubleWidth = std::to_array<CodeRange>({
    {0x1100, 0x115F},
    {0x26A1, 0x26A1},
    {0x2705, 0x2705},
    {0x2728, 0x2728},
    {0x274C, 0x274C},
    {0x2B50, 0x2B50},
    {0x2E80, 0x303E},
    {0x3041, 0xA4CF},
    {0xAC00, 0xD7A3},
    {0xF900, 0xFAFF},
    {0xFE30, 0xFE6F},
    {0xFF01, 0xFF60},
    {0xFFE0, 0xFFE6},
    {0x1F300, 0x1F64F},
    {0x1F680, 0x1F6FF},
    {0x1F900, 0x1FAFF},
    {0x20000, 0x3FFFD},
});

bool is_among(std::span<const CodeRange> ranges, char32_t code) {
  return std::ranges::any_of(ranges,
                             [code](CodeRange range) { return range.first <= code && code <= range.last; });
}

}  // namespace

Character decode_utf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  const Character bad{lead, 1, false};
  if (lead < 0xC2 || lead > 0xF4) return bad;

  const std::size_t size = 2U + (lead >= 0xE0 ? 1U : 0U) + (lead >= 0xF0 ? 1U : 0U);
  if (text.size() < size) return bad;
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    const auto bits = static_cast<unsigned char>(byte);
    if ((bits & 0xC0U) != 0x80) return bad;
    code = code << 6U | (bits & 0x3FU);
  }
  const bool overlong = (size == 3 && code < 0x800) || (size == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? bad : Character{code, size, true};
}

void append_utf8(std::string& text, char32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  unsigned following = 1U + (code >= 0x800 ? 1U : 0U) + (code >= 0x10000 ? 1U : 0U);
  text += static_cast<char>(0xFF80U >> following | code >> (6 * following));
  while (following-- > 0) text += static_cast<char>(0x80U | (code >> (6 * following) & 0x3FU));
}

int display_width(char32_t code) {
  if (is_among(kZeroWidth, code)) return 0;
  return is_among(kDoubleWidth, code) ? 2 : 1;
}

std::string_view name_of_invisible(char32_t code) {
  if (code == 0xA0 || code == 0x202F) return "a no-break space";
  if ((code >= 0x200B && code <= 0x200F) || code == 0x2060 || code == 0xAD) return "a zero-width character";
  if ((code >= 0x2000 && code <= 0x200A) || code == 0x205F || code == 0x3000) return "a typographic space";
  if (code == 0xFEFF) return "a byte order mark";
  if (code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E))
    return "a control character";
  return {};
}

}  // namespace gai::source
