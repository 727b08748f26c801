#include "compiler/source/unicode.h"

#include <array>

#include <utf8proc.h>

namespace gai::source {

Character decode_utf8(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1, true};
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t size =
      utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  if (size < 0) return {lead, 1, false};
  return {static_cast<char32_t>(code), static_cast<std::size_t>(size), true};
}

void append_utf8(std::string& text, char32_t code) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const utf8proc_ssize_t size = utf8proc_encode_char(static_cast<utf8proc_int32_t>(code), bytes.data());
  text.append(bytes.begin(), bytes.begin() + size);
}

// The C library's `wcwidth` would tie messages to the user's locale. Control characters are shown as one
// sign.
std::string well_formed_utf8(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const Character character = decode_utf8(text);
    const auto byte = [&](std::size_t at) {
      return at < text.size() ? static_cast<unsigned char>(text[at]) : 0U;
    };
    const bool is_surrogate = byte(0) == 0xED && (byte(1) & 0xE0U) == 0xA0 && (byte(2) & 0xC0U) == 0x80;
    result += character.valid ? text.substr(0, character.size) : "\uFFFD";
    text.remove_prefix(is_surrogate ? 3 : character.size);
  }
  return result;
}

int display_width(char32_t code) {
  return code < 0xA0 ? 1 : utf8proc_charwidth(static_cast<utf8proc_int32_t>(code));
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
