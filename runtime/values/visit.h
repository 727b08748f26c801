// The one place where the runtime branches on the kind of a type.
//
// `visit_kind` calls a visitor with the tag of the type's kind. The tags form a hierarchy, so an overload can
// take one kind or a whole family, and the most specific one wins:
//
//   visit_kind(type, Overloaded{[&](kind::Cell) { ... },
//                               [&](kind::Leaf) { ... },  // every other kind without parts
//                               [&](kind::Composite) { for (const auto part : Parts(type, value)) ... }});
//
// A recursive walk with many overloads uses a struct instead of lambdas. In a debug build each lambda's
// captures take room on the stack, and values nest hundreds deep.
//
// A walk that leaves out a kind does not compile. So a new kind is added here, and the compiler then points
// at each walk that has to learn about it.
#pragma once

#include <type_traits>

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
template <typename... Handlers>
Overloaded(Handlers...) -> Overloaded<Handlers...>;

// A function of its own, so that a debug build does not keep a stack slot for every tag at each level of a
// walk.
template <typename Tag, typename Visitor>
auto call_with(const Visitor& visitor) {
  return visitor(Tag{});
}

// All the visitor's overloads return the same type.
template <typename Visitor>
[[gnu::always_inline]] inline auto visit_kind(const abi::Type& type, const Visitor& visitor) {
  switch (type.kind) {
    case abi::Kind::Bool: return call_with<kind::Bool>(visitor);
    case abi::Kind::Int: return call_with<kind::Int>(visitor);
    case abi::Kind::Float: return call_with<kind::Float>(visitor);
    case abi::Kind::Percent: return call_with<kind::Percent>(visitor);
    case abi::Kind::Instant: return call_with<kind::Instant>(visitor);
    case abi::Kind::String: return call_with<kind::String>(visitor);
    case abi::Kind::Tag: return call_with<kind::Tag>(visitor);
    case abi::Kind::Point:
    case abi::Kind::Arrow:
    case abi::Kind::Point3:
    case abi::Kind::Arrow3: return call_with<kind::Vector>(visitor);
    case abi::Kind::Enum: return call_with<kind::Enum>(visitor);
    case abi::Kind::Struct: return call_with<kind::Struct>(visitor);
    case abi::Kind::Optional: return call_with<kind::Optional>(visitor);
    case abi::Kind::List: return call_with<kind::List>(visitor);
    case abi::Kind::Map: return call_with<kind::Map>(visitor);
    case abi::Kind::Cell: break;
  }
  return call_with<kind::Cell>(visitor);
}

inline bool is_leaf(const abi::Type& type) {
  return visit_kind(type, []<typename Tag>(Tag) { return std::is_base_of_v<kind::Leaf, Tag>; });
}

// Whether it is a list or a map.
inline bool is_sequence(const abi::Type& type) {
  return visit_kind(type, []<typename Tag>(Tag) { return std::is_base_of_v<kind::Sequence, Tag>; });
}

// The direct parts of a value, in order: a struct's fields, an optional's value if it is present, a list's
// elements, or a map's entries. `Value` is `void` or `const void`.
template <typename Value>
class Parts {
 public:
  struct Part {
    const abi::Type& type;
    Value* value;
  };

  struct Iterator {
    const Parts& parts;
    size_t index;

    Part operator*() const {
      if (parts.fields_ == nullptr)
        return {*parts.element_, offset_by(parts.base_, index * parts.element_->size)};
      return {*parts.fields_[index].type, offset_by(parts.base_, parts.fields_[index].offset)};
    }
    void operator++() { ++index; }
    bool operator!=(size_t end) const { return index != end; }
  };

  Parts(const abi::Type& type, Value* value) : element_(type.element), base_(value) {
    visit_kind(type, Overloaded{
                         [](kind::Leaf) {},
                         [&](kind::Struct) {
                           fields_ = type.fields.data;
                           count_ = type.fields.size;
                         },
                         [&](kind::Optional) { count_ = is_present(type, value) ? 1 : 0; },
                         [&](kind::Sequence) {
                           base_ = as_list(value).data;
                           count_ = static_cast<size_t>(as_list(value).length);
                         },
                     });
  }

  Iterator begin() const { return {*this, 0}; }
  size_t end() const { return count_; }

 private:
  const abi::Field* fields_ = nullptr;
  const abi::Type* element_;
  Value* base_;
  size_t count_ = 0;
};

}  // namespace gai::runtime
