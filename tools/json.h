// The JSON that the command prints. Documents are built as nlohmann-json values, whose objects keep their
// order.
#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "gai/jit.h"

namespace gai::tools {

using Json = nlohmann::ordered_json;

// A value that is JSON text already, as a script's values are when the runtime gives them. It is printed as
// it is, so each number keeps the runtime's spelling, and a large world is never held as a tree.
Json verbatim(std::string_view text);

// In the outermost `spread_levels` arrays and objects, each item has a line of its own. Bytes that are not
// UTF-8 become U+FFFD.
std::string json_text(const Json& value, int spread_levels = 0);

Json json_of(const gai_diagnostic& diagnostic);
Json json_of(const gai_fault& fault);
Json json_of(const gai_change& change);

}  // namespace gai::tools
