#include "tools/commands/command_line.h"

int main(int argc, char** argv) { return gai::tools::run_command_line(argc, argv); }
