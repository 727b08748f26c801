// Implicit conversions: which types widen to which, the common type of several values, and the nodes that
// convert a value.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

bool widens(const Context& cx, TypeRef from, TypeRef to);
// The narrowest type that both widen to, or null.
TypeRef common_type(const Context& cx, TypeRef a, TypeRef b);
// The common type of all the values, or else an error. It is `hint` if all of them widen to that.
TypeRef common_type_of(Context& cx, const std::vector<ExprRef>& values, TypeRef hint = nullptr);

// The value as a `type`, or an error that says why it is not one.
ExprRef coerce(Context& cx, ExprRef value, TypeRef type);
// Converts a percent to a float, as a read of one does. Other values pass through.
ExprRef decay(Context& cx, ExprRef value);
TypeRef without_percents(const Context& cx, TypeRef type);
// The right side of `-=` on a list or a map: a list of its elements or keys, which are not clamped.
TypeRef removed_type(const Context& cx, TypeRef collection);

// Reports that `who` takes `what`, which the value is not.
ExprRef unsuitable(Context& cx, ExprRef value, std::string_view who, std::string_view what);
ExprRef report_may_be_none(Context& cx, ExprRef value);
ExprRef report_no_value(Context& cx, ExprRef statement);

inline TypeRef without_optional(TypeRef type) { return type->is(TypeKind::Optional) ? type->element : type; }
inline bool is_point(TypeRef type) { return type->is(TypeKind::Point) || type->is(TypeKind::Point3); }
inline bool is_arrow(TypeRef type) { return type->is(TypeKind::Arrow) || type->is(TypeKind::Arrow3); }
inline bool is_number(TypeRef type) {
  return type->is(TypeKind::Int) || type->is(TypeKind::Float) || type->is(TypeKind::Percent);
}

}  // namespace gai::check
