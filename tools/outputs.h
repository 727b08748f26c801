// Checks the files that a subcommand will write before it starts, so that neither they nor its work are lost.
#pragma once

#include <string>
#include <vector>

#include "gai/jit.h"

namespace gai::tools {

struct Argument {
  std::string name;  // as the usage has it
  std::string path;  // empty if it was not given
};

// Throws a UsageError for an output that would replace a script, one of the `inputs` or another output, and
// another exception for one that cannot be written.
void check_outputs(const std::vector<Argument>& outputs, std::vector<Argument> inputs = {});
// Throws a UsageError for an output that would replace a file which the script imports or loads. `program`
// may have errors, or be null.
void check_outputs_against(const gai_program* program, const std::vector<Argument>& outputs);

}  // namespace gai::tools
