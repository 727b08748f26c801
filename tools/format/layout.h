// The style, in three passes: where lines break, how far each is indented, and the spaces within it.
#pragma once

#include <string>
#include <vector>

#include "tools/format/pieces.h"

namespace gai::tools::format {

// Keeps the author's line breaks, except round braces. The brackets must be balanced.
void decide_line_breaks(Pieces& pieces);

// For each piece, the level of the line that it is on.
std::vector<int> indent_levels(const Pieces& pieces);

std::string print_pieces(const Pieces& pieces, const std::vector<int>& levels);

}  // namespace gai::tools::format
