// Makes a shared library of a module's object, with lld or else the system's linker. A module needs no
// start-up code and no library but a few C functions, so no SDK of the target is needed.
#pragma once

#include <string>
#include <string_view>

#include "compiler/link/triple.h"

namespace gai::tools {

// Throws a UsageError unless `library` has the extension that the target's libraries have.
void check_library_name(const std::string& library, const link::Triple& target);

// Replaces `library` in one step, so that a running game never sees half a file. Throws if that fails.
void link_library(std::string_view object, const link::Triple& target, const std::string& symbol,
                  const std::string& library);

}  // namespace gai::tools
