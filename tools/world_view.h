// A whole world as text. It shows the state, which is vars, results and globals, and runs no script code.
#pragma once

#include <string>

#include "gai/gai.hpp"
#include "tools/json.h"

namespace gai::tools {

// The clock, the globals, and a table of the first few cells of each type.
std::string world_table(World& world);

// Empty if the type has no cells.
std::string type_table(World& world, const gai_cell_type_info& type, size_t most_rows);

// These three are one line each, without its end.
std::string clock_text(const World& world);
std::string cell_text(World& world, gai_cell cell);
std::string event_text(World& world, const gai_event& event);

// The whole world, as a JSON object.
Json world_json(World& world);

}  // namespace gai::tools
