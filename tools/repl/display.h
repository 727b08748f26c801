// Formats values for the prompt, and wraps and shortens them to fit the screen.
#pragma once

#include <string>
#include <string_view>

#include "gai/gai.hpp"

namespace gai::tools::repl {

// The value as a script would write it. A cell by itself is shown with its vars and results.
std::string value_text(World& world, gai_value value);

// For a screen. What is wider than `width` gets a line for each part, or lines full of parts where those are
// short; and after `most_lines` the rest is left out.
std::string folded(std::string_view text, size_t width, size_t most_lines);

}  // namespace gai::tools::repl
