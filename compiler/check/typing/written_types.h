// From the types that a script writes, or leaves out, to interned ones.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

TypeRef resolve_type(Context& cx, const ast::Type& type);
TypeRef resolve_type_name(Context& cx, const ast::Name& name);
// Null for a type that was left out.
TypeRef resolve_optional_type(Context& cx, const ast::TypePtr& type);
// Reads what `type_name` wrote. Null if it names a type that is no longer declared.
TypeRef read_type_name(Context& cx, std::string_view text, Span where);

// The type itself, or an error if it has too many parts.
TypeRef within_limits(Context& cx, TypeRef type, Span span);
// The type that `name` takes from its value, or an error if that says too little, as `none` does.
TypeRef inferred_type(Context& cx, const ast::Name& name, ExprRef value);

}  // namespace gai::check
