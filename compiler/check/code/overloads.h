// Overload resolution for operators and mathematical functions. Each lists the combinations of types that it
// accepts in a table, and a call is matched to the closest row.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

struct Overload {
  std::vector<TypeKind> parameters;
  TypeKind result;
};
using Overloads = std::vector<Overload>;

// The overload that accepts the most leading arguments. The first wins a tie.
const Overload& closest_overload(const Context& cx, const Overloads& overloads,
                                 const std::vector<ExprRef>& arguments);
// How many leading arguments fit the overload.
size_t fitting_arguments(const Context& cx, const Overload& overload, const std::vector<ExprRef>& arguments);
// Converts the arguments, and reports the first that does not fit.
ExprRef apply_overload(Context& cx, const Overload& overload, Op op, std::vector<ExprRef> arguments,
                       Span span, Expr::Detail detail = {});

}  // namespace gai::check
