#include <cstdio>
#include <cstdlib>

#include "compiler/driver/tiers.h"
#include "tools/commands/command_line.h"

int main(int argc, char** argv) {
  const int status = gai::tools::run_command_line(argc, argv);
  if (!gai::driver::has_abandoned_optimiser()) return status;
  std::fflush(nullptr);
  std::_Exit(status);
}
