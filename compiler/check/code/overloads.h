// Operators and mathematical functions work on several types, and list them in tables.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

struct Overload {
  std::vector<TypeKind> parameters;
  TypeKind result;
};
using Overloads = std::vector<Overload>;

// The first of those that take the most leading arguments.
const Overload& closest_overload(const Context& cx, const Overloads& overloads,
                                 const std::vector<ExprRef>& arguments);
// How many arguments it takes before one that does not fit.
size_t fitting_arguments(const Context& cx, const Overload& overload, const std::vector<ExprRef>& arguments);
// Converts the arguments, and reports the first that does not fit.
ExprRef apply_overload(Context& cx, const Overload& overload, Op op, std::vector<ExprRef> arguments,
                       Span span, Expr::Detail detail = {});

}  // namespace gai::check
