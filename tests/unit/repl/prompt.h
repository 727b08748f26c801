// Runs the real `gai repl` on a small script, in a folder of its own.
#pragma once

#include "tests/unit/cli/command.h"

namespace gai::test {

inline constexpr std::string_view kYard = R"(
global wood = 0
struct Crop { stages: int }
enum Mood { calm, angry }
signal rang(n: int)
fn rate() -> int = 1
cell Guard {
  var health = 10
  var luck = 0.0
  update { next health += rate(); next luck += random() }
  action nap { duration 100s }
  choice doze { do nap() }
}
spawn Guard gate { }
)";

class Prompt : public Command {
 protected:
  Prompt() { folder.write("yard.gai", kYard); }

  ProcessResult piped(const std::string& input) const {
    return run_gai({"repl", "yard.gai", "-O0"}, {.folder = folder.path(), .input = input});
  }

  // The output for input that must have no error.
  std::string answers(const std::string& input) const {
    const ProcessResult result = piped(input);
    EXPECT_EQ(result.exit_code, 0) << result.errors;
    return result.output;
  }
};

}  // namespace gai::test
