// What `gai explore` needs to know of a script's code, and no schema tells.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "gai/jit.h"

namespace gai::tools::explore {

// The cell type and the name of each action of the standard library that lasts until it is interrupted: it
// has `until false`, and no `done`. In the script's own actions that may be a mistake.
std::set<std::pair<std::string, std::string>> lasting_actions(const gai_program& program);

// Whether a function of the script's own takes this name from a built-in or a standard one, in its tests.
bool hides_function(const gai_program& program, std::string_view name);

}  // namespace gai::tools::explore
