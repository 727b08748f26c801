// The modules in stdlib/, which the build embeds so that the compiler needs no files beside it.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace gai::check {

// The source of `std.<name>`, for a name such as "opinion". It lives as long as the program.
std::optional<std::string_view> standard_module(std::string_view name);

// In alphabetical order.
std::vector<std::string_view> standard_module_names();

}  // namespace gai::check
