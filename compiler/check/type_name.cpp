// Writes a type as a script would.
#include "compiler/check/program.h"

namespace gai::check {

std::string type_name(const Program& program, TypeRef type) {
  const auto element = [&] { return type_name(program, type->element); };
  const bool is_empty = type->element != nullptr && type->element->is(TypeKind::Never);
  switch (type->kind) {
    case TypeKind::Error: return "?";
    case TypeKind::Never: return "never";
    case TypeKind::Unit: return "nothing";
    case TypeKind::Bool: return "bool";
    case TypeKind::Int: return "int";
    case TypeKind::Float: return "float";
    case TypeKind::Percent: return "percent";
    case TypeKind::Instant: return "instant";
    case TypeKind::String: return "string";
    case TypeKind::Tag: return "tag";
    case TypeKind::Point: return "point";
    case TypeKind::Arrow: return "arrow";
    case TypeKind::Point3: return "point3";
    case TypeKind::Arrow3: return "arrow3";
    case TypeKind::Enum: return program.enums[type->enum_id()].name;
    case TypeKind::Struct: return program.structs[type->struct_id()].name;
    case TypeKind::Optional: return is_empty ? "none" : element() + "?";
    case TypeKind::List: return is_empty ? "[]" : "[" + element() + "]";
    case TypeKind::Map:
      return is_empty ? "[:]" : "[" + type_name(program, type->key) + ": " + element() + "]";
    case TypeKind::Class: return program.classes[type->class_id()].name;
    case TypeKind::AnyCell: return "Cell";
  }
  return {};
}

}  // namespace gai::check
