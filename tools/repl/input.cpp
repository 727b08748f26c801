#include "tools/repl/input.h"

#include <cstdio>
#include <stdexcept>

#include "compiler/syntax/parse.h"
#include "tools/repl/command_table.h"

namespace gai::tools::repl {
namespace {

bool goes_on(std::string_view entry) {
  if (!entry.starts_with(':')) return syntax::is_incomplete(entry);
  const auto [name, argument] = split_command(entry);
  const Command* command = find_command(name);
  return command != nullptr && command->takes == Takes::Code && syntax::is_incomplete(argument);
}

}  // namespace

Input::Outcome Pipe::read_line(std::string& entry) {
  int byte = std::getchar();
  if (byte == EOF) return Outcome::End;
  for (; byte != EOF && byte != '\n'; byte = std::getchar()) {
    if (entry.size() == source::kMaxSourceBytes)
      throw std::runtime_error("the entry is longer than a script may be");
    entry += static_cast<char>(byte);
  }
  return Outcome::Line;
}

std::optional<std::string> read_entry(Input& input) {
  std::string entry;
  for (;;) {
    const Input::Outcome outcome = input.read_line(entry);
    const std::string_view text = trimmed(entry);
    if (outcome == Input::Outcome::End && text.empty()) return std::nullopt;
    if (outcome == Input::Outcome::Cancelled || text.empty()) {
      entry.clear();
    } else if (outcome == Input::Outcome::Line && goes_on(text)) {
      entry += '\n';
    } else {
      input.remember(std::string(text));
      return std::string(text);
    }
  }
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) + 1 - first);
}

}  // namespace gai::tools::repl
