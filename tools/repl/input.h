// Reads the prompt's entries from a terminal or a pipe. An entry is one line, or as many as it takes to close
// what the first one opens.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace gai::tools::repl {

class Input {
 public:
  enum class Outcome : uint8_t { Line, Cancelled, End };

  virtual ~Input() = default;

  // Adds a line, without its end, to the entry so far.
  virtual Outcome read_line(std::string& entry) = 0;
  virtual void remember(const std::string& /*entry*/) {}
};

// Stdin as it comes, without prompts.
class Pipe final : public Input {
 public:
  Outcome read_line(std::string& entry) override;
};

// Nothing at the end of the input.
std::optional<std::string> read_entry(Input& input);

std::string_view trimmed(std::string_view text);

}  // namespace gai::tools::repl
