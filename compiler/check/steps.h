// Questions about the checked code of a `do`. `body` may be null, for an action or an option without one.
#pragma once

#include <vector>

#include "compiler/check/expr.h"

namespace gai::check {

// Whether the code has a step, or one of the other statements that only a `do` can have.
bool has_steps(const Expr& code);
// Its calls of actions, in source order.
std::vector<const Expr*> calls_in(const Expr* body);
// Whether the operands of the step neither jump nor assign to a local, so that they can run by themselves.
bool has_simple_operands(const Expr& step);
// The call of an action with which it begins, outside `try` and before any code but `commit` and `defer`;
// else null. A choice is a candidate only while that action can start.
const Expr* opening_call(const Expr* body);
// The same, if it has nothing else.
const Expr* only_call(const Expr* body);

}  // namespace gai::check
