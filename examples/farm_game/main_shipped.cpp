// The game as players get it: the scripts are built in, and there is no compiler.
#include <stdexcept>

#include "app/window.h"

int main(int argc, char** argv) {
  return farm_game::run(argc, argv, [](const std::string& script) {
    if (!script.empty())
      throw std::runtime_error("this build has its scripts built in; farm_game runs others");
    return farm_game::built_scripts();
  });
}
