// Resolves the type annotations of a script to interned types, and infers a type from a value where there is
// no annotation.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

TypeRef resolve_type(Context& cx, const ast::Type& type);
TypeRef resolve_type_name(Context& cx, const ast::Name& name);
// Resolves an annotation, or returns null if there is none.
TypeRef resolve_optional_type(Context& cx, const ast::TypePtr& type);
// Reads what `type_name` wrote. Null if it names a type that is no longer declared.
TypeRef read_type_name(Context& cx, std::string_view text, Span where);

// The type itself, or an error if it has too many parts.
TypeRef within_limits(Context& cx, TypeRef type, Span span);
// The type that `name` takes from its value, or an error if that says too little, as `none` does.
TypeRef inferred_type(Context& cx, const ast::Name& name, ExprRef value);

}  // namespace gai::check
