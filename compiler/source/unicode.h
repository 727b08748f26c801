// UTF-8 decoding and encoding, and the properties of characters that diagnostics and the formatter need. It
// wraps utf8proc.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace gai::source {

struct Character {
  char32_t code = 0;     // The byte itself if it is not valid.
  std::size_t size = 1;  // In bytes.
  bool valid = true;
};

/// The character at the start of `text`, which is not empty. A bad sequence gives its first byte.
Character decode_utf8(std::string_view text);
void append_utf8(std::string& text, char32_t code);

/// The text with U+FFFD for each byte that is not UTF-8, and for each surrogate that is encoded as if it
/// were.
std::string well_formed_utf8(std::string_view text);

/// How many columns a terminal gives the character: 0, 1 or 2.
int display_width(char32_t code);

/// Such as "a no-break space", or nothing for a character that can be seen.
std::string_view name_of_invisible(char32_t code);

}  // namespace gai::source
