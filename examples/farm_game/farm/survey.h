// Reads the scene from the world, with the handles of the generated header.
#pragma once

#include <gai/gai.hpp>

#include "farm/scene.h"

namespace farm_game {

// Workers are shown moving from where `earlier` has them.
Scene survey(gai::World& world, const Scene& earlier);

}  // namespace farm_game
