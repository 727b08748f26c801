// The JSON that the command prints. The runtime gives values as JSON text already, so these join texts.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gai/jit.h"

namespace gai::tools {

using JsonFields = std::vector<std::pair<std::string, std::string>>;  // a name, and its value as JSON

// Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

// With a `depth`, each item is on a line of its own, indented for a value that lies so deep.
constexpr int kOneLine = -1;
std::string json_array(const std::vector<std::string>& items, int depth = kOneLine);
std::string json_object(const JsonFields& fields, int depth = kOneLine);

std::string json_of(const gai_diagnostic& diagnostic);
std::string json_of(const gai_fault& fault);

}  // namespace gai::tools
