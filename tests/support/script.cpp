#include "tests/support/script.h"

#include <algorithm>
#include <cctype>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace gai::test {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";
constexpr std::string_view kRunMark = "// run:";
constexpr std::string_view kOutputMark = "//>";

// Where the closing run of output lines starts.
size_t output_start(std::string_view script) {
  size_t start = script.size();
  for (size_t end = script.find_last_not_of("\r\n"); end != std::string_view::npos && end > 0;) {
    const size_t line = script.rfind('\n', end) + 1;
    if (line < 2 || !script.substr(line).starts_with(kOutputMark)) break;
    start = line;
    end = line - 2;
  }
  return start;
}

}  // namespace

std::optional<std::vector<std::string>> run_arguments(std::string_view script) {
  if (script.starts_with(kByteOrderMark)) script.remove_prefix(kByteOrderMark.size());
  if (!script.starts_with(kRunMark)) return std::nullopt;
  return split_arguments(script.substr(0, script.find_first_of("\r\n")).substr(kRunMark.size()));
}

std::string expected_output(std::string_view script) {
  std::string output;
  for (const std::string& line : split_lines(script.substr(output_start(script)))) {
    if (!line.empty()) output += line.substr(std::min(line.size(), kOutputMark.size() + 1)) + "\n";
  }
  return output;
}

std::string with_expected_output(std::string_view script, std::string_view output) {
  std::string result(script.substr(0, output_start(script)));
  if (!output.empty() && !result.ends_with('\n')) result += '\n';
  for (const std::string& line : split_lines(output)) {
    result += std::string(kOutputMark) + (line.empty() ? "" : " ") + line + "\n";
  }
  return result;
}

bool has_tests(std::string_view script) {
  const std::vector<std::string> lines = split_lines(script);
  return std::any_of(lines.begin(), lines.end(), [](std::string_view line) {
    return line.substr(std::min(line.find_first_not_of(" \t"), line.size())).starts_with("test \"");
  });
}

std::string case_name(std::string path) {
  std::replace_if(path.begin(), path.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return path;
}

}  // namespace gai::test
