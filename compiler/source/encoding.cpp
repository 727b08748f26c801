// Brings a file, however an editor saved it, to UTF-8 with LF line ends.
#include "compiler/source/sources.h"
#include "compiler/source/unicode.h"

namespace gai::source {
namespace {

/// A lone surrogate or a left-over byte comes out as invalid UTF-8, for the reader to report.
std::string from_utf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](std::size_t at) -> char32_t {
    const char32_t first = static_cast<unsigned char>(bytes[at]);
    const char32_t second = static_cast<unsigned char>(bytes[at + 1]);
    return big_endian ? first << 8U | second : second << 8U | first;
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit_at(at);
    if ((code & 0xFC00U) == 0xD800 && at + 3 < bytes.size() && (unit_at(at + 2) & 0xFC00U) == 0xDC00) {
      at += 2;
      code = 0x10000 + ((code & 0x3FFU) << 10U | (unit_at(at) & 0x3FFU));
    }
    append_utf8(text, code);
  }
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

std::string with_lf(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (std::size_t cr = text.find('\r'); cr != std::string_view::npos; cr = text.find('\r')) {
    result += text.substr(0, cr);
    text.remove_prefix(cr + 1);
    if (!text.starts_with('\n')) result += '\n';
  }
  result += text;
  return result;
}

}  // namespace

std::string normalize_text(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xFE")) return with_lf(from_utf16(bytes.substr(2), false));
  if (bytes.starts_with("\xFE\xFF")) return with_lf(from_utf16(bytes.substr(2), true));
  return with_lf(bytes.starts_with("\xEF\xBB\xBF") ? bytes.substr(3) : bytes);
}

}  // namespace gai::source
