#include "compiler/check/typing/written_types.h"

#include <algorithm>

#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

constexpr Kinds kTypeKinds{NameKind::Enum, NameKind::Struct, NameKind::Cell, NameKind::Behaviour};
constexpr TypeKind kBuiltInTypes[] = {TypeKind::Bool,    TypeKind::Int,     TypeKind::Float,
                                      TypeKind::Percent, TypeKind::Instant, TypeKind::String,
                                      TypeKind::Tag,     TypeKind::Point,   TypeKind::Arrow,
                                      TypeKind::Point3,  TypeKind::Arrow3,  TypeKind::AnyCell};

TypeRef type_of(const Context& cx, Symbol symbol) {
  switch (symbol.kind) {
    case NameKind::Enum: return cx.types.of(symbol.as<EnumId>());
    case NameKind::Struct: return cx.types.of(symbol.as<StructId>());
    case NameKind::Broken: return cx.error_type;
    default: return cx.types.of(symbol.as<ClassId>());
  }
}

TypeRef find_type(Context& cx, const ast::Name& name) {
  if (const auto symbol = lookup(cx, name, kTypeKinds)) {
    if (name.span.begin != name.span.end) note_use(cx, name.span, symbol->span);
    return type_of(cx, *symbol);
  }
  for (const TypeKind kind : kBuiltInTypes) {
    if (cx.name_of(cx.types.basic(kind)) == name.text) return cx.types.basic(kind);
  }
  return nullptr;
}

size_t part_count(TypeRef type) {
  return type == nullptr ? 0 : 1 + part_count(type->element) + part_count(type->key);
}

bool is_vague(TypeRef type) {
  return type != nullptr && (type->is(TypeKind::Never) || is_vague(type->element) || is_vague(type->key));
}

bool skip(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

// The type that is private under this name or has it among its former ones, or null.
TypeRef find_renamed_type(const Context& cx, const std::string& name) {
  TypeRef found = nullptr;
  const auto search = [&](const auto& declarations) {
    for (const auto id : declarations.ids()) {
      if (declarations[id].name == name || std::ranges::count(declarations[id].was, name) > 0)
        found = cx.types.of(id);
    }
  };
  search(cx.program.enums);
  search(cx.program.structs);
  search(cx.program.classes);
  return found;
}

TypeRef read_type(Context& cx, std::string_view& text, Span where) {
  TypeRef type = nullptr;
  if (skip(text, "[")) {
    const TypeRef first = read_type(cx, text, where);
    const bool is_map = skip(text, ": ");
    const TypeRef last = is_map ? read_type(cx, text, where) : first;
    if (first == nullptr || last == nullptr || !skip(text, "]")) return nullptr;
    type = is_map ? cx.types.map(first, last) : cx.types.list(first);
  } else {
    const std::string name(text.substr(0, text.find_first_of(":]?")));
    text.remove_prefix(name.size());
    type = find_type(cx, {name, where});
    if (type != nullptr && cx.name_of(type) != name) type = nullptr;
    if (type == nullptr) type = find_renamed_type(cx, name);
  }
  while (type != nullptr && skip(text, "?")) type = cx.types.optional(type);
  return type;
}

}  // namespace

TypeRef resolve_type_name(Context& cx, const ast::Name& name) {
  if (const TypeRef type = find_type(cx, name)) return type;
  Wanted wanted{kTypeKinds, "type"};
  for (const TypeKind kind : kBuiltInTypes) wanted.built_in.push_back(cx.name_of(cx.types.basic(kind)));
  report_unresolved(cx, name, wanted);
  return cx.error_type;
}

TypeRef resolve_type(Context& cx, const ast::Type& type) {
  if (const auto* simple = std::get_if<ast::NamedType>(&type.node))
    return resolve_type_name(cx, simple->name);
  TypeRef compound = nullptr;
  if (const auto* optional = std::get_if<ast::OptionalType>(&type.node)) {
    compound = cx.types.optional(resolve_type(cx, *optional->inner));
  } else if (const auto* list = std::get_if<ast::ListType>(&type.node)) {
    compound = cx.types.list(resolve_type(cx, *list->element));
  } else if (const auto* map = std::get_if<ast::MapType>(&type.node)) {
    const TypeRef key = resolve_type(cx, *map->key);
    compound = cx.types.map(key, resolve_type(cx, *map->value));
  }
  return compound == nullptr ? cx.error_type : within_limits(cx, compound, type.span);
}

TypeRef resolve_optional_type(Context& cx, const ast::TypePtr& type) {
  return type ? resolve_type(cx, *type) : nullptr;
}

TypeRef read_type_name(Context& cx, std::string_view text, Span where) {
  return read_type(cx, text, {where.file, where.begin, where.begin});
}

TypeRef within_limits(Context& cx, TypeRef type, Span span) {
  if (type->element == nullptr) return type;
  if (failed(type->element) || (type->key != nullptr && failed(type->key))) return cx.error_type;
  if (part_count(type) <= kMaxTypeParts) return type;
  cx.report(diag::TypeTooDeep, span, kMaxTypeParts).hint("give a part of it a name, with a struct");
  return cx.error_type;
}

TypeRef inferred_type(Context& cx, const ast::Name& name, ExprRef value) {
  if (!is_vague(value->type)) return value->type;
  std::string example = "int?";
  if (value->type->is(TypeKind::List)) example = "[int]";
  if (value->type->is(TypeKind::Map)) example = "[string: int]";
  cx.report(diag::NeedsType, name.span, name.text).hint("write its type, such as " + backticked(example));
  return cx.error_type;
}

}  // namespace gai::check
