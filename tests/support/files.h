// Whole files as strings of bytes. A failure throws, which fails the test that is running.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gai::test {

std::string read_file(const std::string& path);

// Makes the folders above the file as needed.
void write_file(const std::string& path, std::string_view text);

// The paths, relative to `folder` and sorted, of the files at any depth with an extension such as ".gai".
std::vector<std::string> find_files(const std::string& folder, std::string_view extension);

// The lines without their ends.
std::vector<std::string> split_lines(std::string_view text);

}  // namespace gai::test
