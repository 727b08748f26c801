// Converts between the URIs by which an editor names files and the paths that the compiler uses.
#pragma once

#include <string>
#include <string_view>

namespace gai::tools::lsp {

// What is not a file, such as `untitled:1`, is its own path.
std::string path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view path);

// Without `.` and `..`, so that a file has one name however it is reached.
std::string normal_path(const std::string& path);
std::string folder_of(const std::string& path);

}  // namespace gai::tools::lsp
