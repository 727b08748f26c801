// The marks by which a test script says how it is run and what it prints.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace gai::test {

// The ARGS of a first line `// run: ARGS`.
std::optional<std::vector<std::string>> run_arguments(std::string_view script);

// The text of the `//> ` lines that end the script.
std::string expected_output(std::string_view script);
std::string with_expected_output(std::string_view script, std::string_view output);

// Whether a line opens a `test` block.
bool has_tests(std::string_view script);

// `path` in the characters that GoogleTest allows in a name.
std::string case_name(std::string path);

}  // namespace gai::test
