// Holds the compiler to one script for each diagnostic: `UnknownName` in a diagnostics.def under compiler/
// needs tests/scripts/errors/**/unknown_name.gai, and that script's expected output must show the message.
#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/support/script.h"

namespace gai::test {
namespace {

// Their scripts would be huge or many, so unit tests make the text instead.
constexpr std::string_view kWithoutScript[] = {"SourceTooLarge", "TooManyImports", "InferenceTooDeep"};

struct DiagnosticEntry {
  std::string name;
  std::string format;
};

// The first string literal in `code`, joined with those that directly follow it.
std::string first_string(std::string_view code) {
  std::string text;
  size_t i = code.find('"');
  while (i < code.size() && code[i] == '"') {
    for (++i; i < code.size() && code[i] != '"'; ++i) {
      if (code[i] == '\\') ++i;
      text += code[i];
    }
    i = code.find_first_not_of(" \n", i + 1);
  }
  return text;
}

// An entry starts a line, as in `GAI_DIAGNOSTIC(Name, "format")`.
std::vector<DiagnosticEntry> diagnostic_entries(const std::string& table) {
  const std::string text = "\n" + table;
  std::vector<DiagnosticEntry> entries;
  for (size_t line = 0; line != std::string::npos; line = text.find('\n', line + 1)) {
    const size_t open = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ_", line + 1);
    if (open == std::string::npos || open == line + 1 || text[open] != '(') continue;
    const size_t name = text.find_first_not_of(" \n", open + 1);
    const size_t comma = text.find(',', name);
    entries.push_back({text.substr(name, comma - name), first_string(std::string_view(text).substr(comma))});
  }
  return entries;
}

std::string snake_case(std::string_view name) {
  std::string result;
  for (const char c : name) {
    if (std::isupper(c) != 0 && !result.empty()) result += '_';
    result += static_cast<char>(std::tolower(c));
  }
  return result;
}

// The parts of a format string around its `{}` fields.
std::vector<std::string> fixed_parts(std::string_view format) {
  std::vector<std::string> parts(1);
  for (size_t i = 0; i < format.size(); ++i) {
    if (format.substr(i, 2) == "{{" || format.substr(i, 2) == "}}") {
      parts.back() += format[i++];
    } else if (format[i] == '{') {
      i = std::min(format.find('}', i), format.size());
      parts.emplace_back();
    } else {
      parts.back() += format[i];
    }
  }
  return parts;
}

bool shows_message(std::string_view output, std::string_view format) {
  const std::vector<std::string> parts = fixed_parts(format);
  const std::vector<std::string> lines = split_lines(output);
  return std::any_of(lines.begin(), lines.end(), [&](const std::string& line) {
    size_t position = 0;
    for (const std::string& part : parts) {
      position = line.find(part, position);
      if (position == std::string::npos) return false;
      position += part.size();
    }
    return true;
  });
}

TEST(Diagnostics, EachHasAScriptThatShowsIt) {
  const std::string compiler = source_dir() + "/compiler/";
  const std::string errors = source_dir() + "/tests/scripts/errors/";
  const std::vector<std::string> scripts = find_files(errors, ".gai");

  size_t count = 0;
  for (const std::string& table : find_files(compiler, ".def")) {
    if (!table.ends_with("diagnostics.def")) continue;
    for (const DiagnosticEntry& entry : diagnostic_entries(read_file(compiler + table))) {
      if (std::ranges::count(kWithoutScript, entry.name) != 0) continue;
      ++count;
      const std::string file = "/" + snake_case(entry.name) + ".gai";
      const bool shown = std::any_of(scripts.begin(), scripts.end(), [&](const std::string& script) {
        return ("/" + script).ends_with(file) &&
               shows_message(expected_output(read_file(errors + script)), entry.format);
      });
      EXPECT_TRUE(shown) << "compiler/" << table << ": no tests/scripts/errors/**" << file << " shows \""
                         << entry.format << "\"";
    }
  }
  EXPECT_GT(count, 0U);
}

}  // namespace
}  // namespace gai::test
