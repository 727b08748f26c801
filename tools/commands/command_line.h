// The `gai` command.
#pragma once

namespace gai::tools {

// Gives the exit code.
int run_command_line(int argc, const char* const* argv);

}  // namespace gai::tools
