// The formatter. It changes nothing but the white space between tokens, and checks that before it answers.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"

namespace gai::tools::format {

// UTF-8 with LF line ends, or nothing after a syntax error. Deep input needs a deep stack.
// Throws rather than give a text that would be read differently.
std::optional<std::string> format_script(const source::Sources& sources, source::FileId file,
                                         source::Diagnostics& diagnostics);

// `text` as the editor that saved `original` would save it: with its encoding, byte order mark and line ends.
std::string encode_like(std::string_view original, std::string_view text);

}  // namespace gai::tools::format
