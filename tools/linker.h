// Makes a shared library of a module's object, with lld or else the system's linker. A module needs no
// start-up code and no library but a few C functions, so no SDK of the target is needed.
#pragma once

#include <string>
#include <string_view>

namespace gai::tools {

// Replaces `library` in one step, so that a running game never sees half a file. Throws if that fails.
void link_library(std::string_view object, const std::string& symbol, const std::string& library);

}  // namespace gai::tools
