// The IR as text, for `gai check --emit ir` and for the golden tests. Nothing reads it back.
//
// An operation is printed as `name.mark<detail>(operand, ...)`. Locals, members, blocks and conditions look
// as they do in a script. Functions are sorted by name and locals are numbered within each, so an edit of a
// script changes the text only of the functions that it affects.
#pragma once

#include <string>

#include "compiler/ir/module.h"

namespace gai::ir {

std::string print(const Module& module);
std::string print(const Module& module, const Function& function);

}  // namespace gai::ir
