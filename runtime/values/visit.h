// The one place where the runtime branches on the kind of a type.
//
// `visit_kind` calls whichever of its handlers takes the tag of the type's kind. The tags form a hierarchy,
// so a handler can take one kind or a whole family, and the most specific one wins:
//
//   visit_kind(type,
//              [&](kind::Cell) { ... },
//              [&](kind::Leaf) { ... },        // every other kind without parts
//              [&](kind::Composite) { for_each_part(type, value, ...); });
//
// A walk that leaves out a kind does not compile. So a new kind is added here, and the compiler then points
// at each walk that has to learn about it.
#pragma once

#include "runtime/values/layout.h"

namespace gai::runtime {

namespace kind {

struct Leaf {};  // a value of fixed size that holds no other script values
struct Bool : Leaf {};
struct Int : Leaf {};
struct Instant : Leaf {};
struct Enum : Leaf {};
struct Cell : Leaf {};
struct Interned : Leaf {};  // an abi::Symbol
struct String : Interned {};
struct Tag : Interned {};
struct Floats : Leaf {};  // as many as `float_count` says
struct Real : Floats {};
struct Float : Real {};
struct Percent : Real {};
struct Vector : Floats {};  // a point or an arrow, in two or three dimensions

struct Composite {};
struct Struct : Composite {};
struct Optional : Composite {};
struct Sequence : Composite {};  // an abi::List
struct List : Sequence {};
struct Map : Sequence {};

}  // namespace kind

template <typename... Handlers>
struct Overloaded : Handlers... {
  using Handlers::operator()...;
};

// All handlers return the same type.
template <typename... Handlers>
[[gnu::always_inline]] inline auto visit_kind(const abi::Type& type, Handlers... handlers) {
  const Overloaded<Handlers...> handle{handlers...};
  switch (type.kind) {
    case abi::Kind::Bool: return handle(kind::Bool{});
    case abi::Kind::Int: return handle(kind::Int{});
    case abi::Kind::Float: return handle(kind::Float{});
    case abi::Kind::Percent: return handle(kind::Percent{});
    case abi::Kind::Instant: return handle(kind::Instant{});
    case abi::Kind::String: return handle(kind::String{});
    case abi::Kind::Tag: return handle(kind::Tag{});
    case abi::Kind::Point:
    case abi::Kind::Arrow:
    case abi::Kind::Point3:
    case abi::Kind::Arrow3: return handle(kind::Vector{});
    case abi::Kind::Enum: return handle(kind::Enum{});
    case abi::Kind::Struct: return handle(kind::Struct{});
    case abi::Kind::Optional: return handle(kind::Optional{});
    case abi::Kind::List: return handle(kind::List{});
    case abi::Kind::Map: return handle(kind::Map{});
    case abi::Kind::Cell: break;
  }
  return handle(kind::Cell{});
}

inline bool is_leaf(const abi::Type& type) {
  return visit_kind(type, [](kind::Leaf) { return true; }, [](kind::Composite) { return false; });
}

// Whether it is a list or a map.
inline bool is_sequence(const abi::Type& type) {
  return visit_kind(
      type, [](kind::Sequence) { return true; }, [](kind::Composite) { return false; },
      [](kind::Leaf) { return false; });
}

// Whether `test(part_type, part)` holds for each direct part of a value, in order: a struct's fields, an
// optional's value if it is present, a list's elements, or a map's entries. `Value` is `void` or `const
// void`.
template <typename Value, typename Test>
[[gnu::always_inline]] inline bool all_parts(const abi::Type& type, Value* value, Test test) {
  return visit_kind(
      type, [](kind::Leaf) { return true; },
      [&](kind::Struct) {
        for (const abi::Field& field : type.fields) {
          if (!test(*field.type, offset_by(value, field.offset))) return false;
        }
        return true;
      },
      [&](kind::Optional) { return !is_present(type, value) || test(*type.element, value); },
      [&](kind::Sequence) {
        const abi::List& list = as_list(value);
        for (int32_t index = 0; index < list.length; ++index) {
          if (!test(*type.element, static_cast<Value*>(element_at(type, list, index)))) return false;
        }
        return true;
      });
}

// Calls `visit(part_type, part)` for the same parts.
template <typename Value, typename Visit>
[[gnu::always_inline]] inline void for_each_part(const abi::Type& type, Value* value, Visit visit) {
  all_parts(type, value, [&](const abi::Type& part_type, Value* part) {
    visit(part_type, part);
    return true;
  });
}

}  // namespace gai::runtime
