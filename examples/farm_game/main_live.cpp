// The game as its makers run it: it compiles the scripts itself, and follows their edits.
#include "app/window.h"

int main(int argc, char** argv) {
  return farm_game::run(argc, argv, [](const std::string& script) {
    return farm_game::live_scripts(script.empty() ? FARM_SCRIPT : script);
  });
}
