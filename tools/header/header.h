// The typed C header of a script: its types, its handles as constants, and inline functions that call the C
// API with the right kinds and sizes.
#pragma once

#include <string>

#include "gai/gai.hpp"

namespace gai::tools {

// Each name begins with `prefix` and an underscore. `symbol` is the module's exported table.
std::string c_header(const Module& module, const std::string& prefix, const std::string& symbol);

}  // namespace gai::tools
