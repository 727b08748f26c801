// Undoes `source::normalize_text`, so that a formatted file keeps its encoding and its line ends.
#include "compiler/source/unicode.h"
#include "tools/format/format.h"

namespace gai::tools::format {
namespace {

std::string to_utf16(std::string_view text, bool is_big_endian) {
  std::string bytes;
  const auto append = [&](char32_t unit) {
    const char high = static_cast<char>(unit >> 8U);
    const char low = static_cast<char>(unit & 0xFFU);
    bytes += {is_big_endian ? high : low, is_big_endian ? low : high};
  };
  append(0xFEFF);
  while (!text.empty()) {
    const source::Character character = source::decode_utf8(text);
    text.remove_prefix(character.size);
    if (character.code < 0x10000) {
      append(character.code);
    } else {
      append(0xD800 + ((character.code - 0x10000) >> 10U));
      append(0xDC00 + (character.code & 0x3FFU));
    }
  }
  return bytes;
}

// The first line end decides.
bool uses_crlf(std::string_view bytes, size_t unit_size, size_t low_byte) {
  const auto is_at = [&](size_t at, char ascii) {
    return bytes[at + low_byte] == ascii && (unit_size == 1 || bytes[at + 1 - low_byte] == 0);
  };
  for (size_t at = 0; at + unit_size <= bytes.size(); at += unit_size) {
    if (is_at(at, '\n')) return at > 0 && is_at(at - unit_size, '\r');
  }
  return false;
}

}  // namespace

std::string encode_like(std::string_view original, std::string_view text) {
  constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
  const bool is_big_endian = original.starts_with("\xFE\xFF");
  const bool is_utf16 = is_big_endian || original.starts_with("\xFF\xFE");
  const bool is_crlf = uses_crlf(original, is_utf16 ? 2 : 1, is_big_endian ? 1 : 0);

  std::string result(original.starts_with(kUtf8Mark) ? kUtf8Mark : "");
  for (const char byte : text) {
    if (byte == '\n' && is_crlf) result += '\r';
    result += byte;
  }
  return is_utf16 ? to_utf16(result, is_big_endian) : result;
}

}  // namespace gai::tools::format
