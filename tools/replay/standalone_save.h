// A save leaves out what the game has built of its extern graphs before the start, as the game builds that
// again. The save of a replay is loaded where there is no game, so it holds those graphs whole.
#pragma once

#include <string>

#include "gai/gai.hpp"

namespace gai::replay {

// It is an ordinary save, which the game can load too. The world must have started.
std::string standalone_save(World& world);

}  // namespace gai::replay
