// Finds the vars that code in lanes of nearby cells may use, since the runtime has to copy each for it.
#pragma once

#include "compiler/lower/code.h"

namespace gai::lower {

// It takes the functions as the last pass has left them. Empty unless the type has such code.
std::set<check::MemberId> find_nearby_vars(const ir::Module& module, const CellCode& code);

}  // namespace gai::lower
