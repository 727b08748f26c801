// The types of a checked program. Types are interned, so two types are the same exactly when their addresses
// are.
#pragma once

#include <map>
#include <tuple>

#include "compiler/check/ids.h"

namespace gai::check {

enum class TypeKind : uint8_t {
  Error,  // already reported; never in a program that passed
  Never,  // of what does not return, and the element of a `none` or `[]` that nothing gave a type
  Unit,   // of statements
  Bool,
  Int,
  Float,
  Percent,
  Instant,
  String,
  Tag,
  Point,
  Arrow,
  Point3,
  Arrow3,
  Enum,
  Struct,
  Optional,
  List,
  Map,
  Class,    // a reference to a cell of one type or behaviour
  AnyCell,  // `Cell`
};

struct Type {
  TypeKind kind;
  const Type* element = nullptr;  // of an optional or a list; a map's values
  const Type* key = nullptr;      // of a map
  uint32_t declaration = 0;

  bool is(TypeKind other) const { return kind == other; }
  bool is_cell() const { return is(TypeKind::Class) || is(TypeKind::AnyCell); }
  EnumId enum_id() const { return static_cast<EnumId>(declaration); }
  StructId struct_id() const { return static_cast<StructId>(declaration); }
  ClassId class_id() const { return static_cast<ClassId>(declaration); }
};
using TypeRef = const Type*;

// Interning changes nothing that a reader can see, so later stages may name new types in a const program.
class Types {
 public:
  TypeRef basic(TypeKind kind) const { return intern({kind}); }
  TypeRef optional(TypeRef element) const { return intern({TypeKind::Optional, element}); }
  TypeRef list(TypeRef element) const { return intern({TypeKind::List, element}); }
  TypeRef map(TypeRef key, TypeRef value) const { return intern({TypeKind::Map, value, key}); }
  TypeRef of(EnumId id) const { return intern({TypeKind::Enum, nullptr, nullptr, index_of(id)}); }
  TypeRef of(StructId id) const { return intern({TypeKind::Struct, nullptr, nullptr, index_of(id)}); }
  TypeRef of(ClassId id) const { return intern({TypeKind::Class, nullptr, nullptr, index_of(id)}); }

 private:
  TypeRef intern(const Type& type) const {
    return &all_.try_emplace({type.kind, type.element, type.key, type.declaration}, type).first->second;
  }

  mutable std::map<std::tuple<TypeKind, TypeRef, TypeRef, uint32_t>, Type> all_;
};

}  // namespace gai::check
