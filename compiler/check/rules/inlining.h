// Puts the definition of a function or a lazy val in the place of its use, so that a rule can see through it.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// A block that binds the arguments and then has the body, all with fresh locals. Null unless `use` calls a
// pure function, or reads a lazy val, of the running cell or of none, whose only `return` is its last
// statement. A lazy val has its own random stream, so its copy draws other numbers.
ExprRef inlined(Context& cx, ExprRef use);

}  // namespace gai::check
