// The program around the game: its arguments, its window and its loop.
#pragma once

#include <SDL_main.h>

#include "farm/scripts.h"

namespace farm_game {

// It gets the script that the arguments name, or an empty string.
using OpenScripts = std::unique_ptr<Scripts> (*)(const std::string& script);

// Gives the exit code.
int run(int argc, char** argv, OpenScripts open_scripts);

}  // namespace farm_game
