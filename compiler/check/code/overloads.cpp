#include "compiler/check/code/overloads.h"

#include <algorithm>

#include "compiler/check/typing/conversions.h"

namespace gai::check {

size_t fitting_arguments(const Context& cx, const Overload& overload, const std::vector<ExprRef>& arguments) {
  size_t count = 0;
  while (count < arguments.size() &&
         widens(cx, arguments[count]->type, cx.types.basic(overload.parameters[count]))) {
    ++count;
  }
  return count;
}

const Overload& closest_overload(const Context& cx, const Overloads& overloads,
                                 const std::vector<ExprRef>& arguments) {
  return *std::ranges::max_element(
      overloads, {}, [&](const Overload& one) { return fitting_arguments(cx, one, arguments); });
}

ExprRef apply_overload(Context& cx, const Overload& overload, Op op, std::vector<ExprRef> arguments,
                       Span span, Expr::Detail detail) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = coerce(cx, arguments[i], cx.types.basic(overload.parameters[i]));
    if (failed(arguments[i])) return cx.error(span);
  }
  return cx.make(op, cx.types.basic(overload.result), span, std::move(arguments), std::move(detail));
}

}  // namespace gai::check
