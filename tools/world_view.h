// A whole world as text. It shows the state, which is vars, results and globals, and runs no script code.
#pragma once

#include <string>

#include "gai/gai.hpp"
#include "tools/json.h"

namespace gai::tools {

// The clock, the globals, and a table of the first few cells of each type.
std::string world_table(World& world);

// All of it, as the fields of an object at the top level.
JsonFields world_json(World& world);

}  // namespace gai::tools
