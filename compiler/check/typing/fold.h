// Constant folding, for the values that the compiler itself needs, such as node numbers, groups and limits.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// The value of an int or a float that is made of literals, consts and arithmetic.
std::optional<double> fold(Context& cx, ExprRef value);
// The same for an int that has to be known, and lie in `low..=high`.
std::optional<int32_t> known_int(Context& cx, ExprRef value, std::string_view what, int32_t low = INT32_MIN,
                                 int32_t high = INT32_MAX);
// The same for a string or a tag.
std::optional<std::string> known_text(Context& cx, ExprRef value, std::string_view what);
void report_not_foldable(Context& cx, ExprRef value, std::string_view what);
// Reports a value that is known to be below zero, and gives it back.
ExprRef not_negative(Context& cx, ExprRef value, std::string_view what);

}  // namespace gai::check
