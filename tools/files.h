// Finds the scripts that a command line names, and writes the command's output files. A failure throws.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gai::tools {

// Each folder gives its `.gai` files at any depth, sorted, without hidden ones. Any other path stands for
// itself, even if there is no such file.
std::vector<std::string> find_scripts(const std::vector<std::string>& paths);

// Empty if it is not set.
std::string environment_variable(const char* name);

// With its dot, or empty.
std::string extension_of(const std::string& path);
bool is_library(const std::string& path);
bool is_object(const std::string& path);

// Where this user's programs keep their caches, or empty if the environment does not say.
std::string user_cache_folder();

// The end of the path's links, whether or not it exists.
std::string file_behind(const std::string& path);

void write_file(const std::string& path, std::string_view bytes);
// The same, so that a crash or a full disk leaves either the old bytes or the new.
void replace_file(const std::string& path, std::string_view bytes);

}  // namespace gai::tools
