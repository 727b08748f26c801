// The commands of the prompt, which begin with a colon.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace gai::tools::repl {

class Session;

enum class Takes : uint8_t { Nothing, Code, Path, CellType, Number };

struct Command {
  std::string_view name;
  std::string_view argument;  // as the help shows it; in brackets if it may be left out
  Takes takes;
  void (Session::*run)(const std::string& argument);
  std::string_view help;
};

std::span<const Command> all_commands();
// By its name, or by a beginning that only it has; or null.
const Command* find_command(std::string_view name);
std::string why_no_command(std::string_view name);
// The name without its colon, and the rest.
std::pair<std::string_view, std::string_view> split_command(std::string_view entry);

}  // namespace gai::tools::repl
