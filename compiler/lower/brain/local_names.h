// The names by which an edit finds the locals of a `do` again. A local has a prime for each namesake that it
// hides, as in `x'`, so that an inner one is never taken for an outer one.
#pragma once

#include <map>
#include <string>

#include "compiler/ir/module.h"

namespace gai::lower {

// For the locals that the script declares around the steps of `body`.
std::map<check::LocalId, std::string> name_locals(const ir::Module& module, const check::Expr& body);

}  // namespace gai::lower
