// Chooses the code for each part of a replay. A game that reloads leaves several scripts in one file, and the
// user names only one.
#pragma once

#include "tools/replay/player.h"

namespace gai::replay {

using ModuleChoice = decltype(PlayerSettings::module_for);

// `chosen` stands for each of the replay's scripts that it equals, or else for the last. The others, or all
// if it is null, are compiled from the replay's copies.
ModuleChoice choose_modules(const Outline& outline, gai_module* chosen);

// The text of a file of the world's present script, or empty. A path from a replay never reaches the disk.
std::string text_of_file(const World& world, std::string_view path);

}  // namespace gai::replay
