// Type descriptors made by hand, as the compiler would lay them out.
#pragma once

#include <algorithm>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "runtime/abi/services.h"
#include "runtime/values/layout.h"

namespace gai::test {

template <typename T>
abi::Array<T> array_of(const std::vector<T>& items) {
  return {items.data(), items.size()};
}

template <typename T>
abi::List list_view(const std::vector<T>& items) {
  return runtime::view_of<T>(items);
}

template <typename T>
std::vector<T> elements_of(const abi::List& list) {
  const T* first = static_cast<const T*>(list.data);
  return {first, first + list.length};
}

class SampleTypes {
 public:
  using Fields = std::vector<std::pair<const char*, const abi::Type*>>;

  const abi::Type* scalar(const char* name, abi::Kind kind, uint32_t size) {
    return add({.name = name, .kind = kind, .size = size, .alignment = size});
  }

  const abi::Type* list(const abi::Type* element) { return container(abi::Kind::List, element); }
  const abi::Type* map(const abi::Type* key, const abi::Type* value) {
    return container(abi::Kind::Map, record("", {{"key", key}, {"value", value}}));
  }

  const abi::Type* optional(const abi::Type* element) {
    const uint32_t flag = element->kind == abi::Kind::Cell ? 0 : element->alignment;
    return add({"", abi::Kind::Optional, element->flags, element->size + flag, element->alignment, element});
  }

  const abi::Type* record(const char* name, const Fields& members, abi::Kind kind = abi::Kind::Struct) {
    abi::Type type{.name = name, .kind = kind, .alignment = 1};
    std::vector<abi::Field>& fields = fields_.emplace_back();
    for (const auto& [field_name, field_type] : members) {
      const uint32_t offset = aligned(type.size, field_type->alignment);
      fields.push_back({field_name, {}, field_type, offset, 0});
      type.size = offset + field_type->size;
      type.flags |= field_type->flags;
      type.alignment = std::max(type.alignment, field_type->alignment);
    }
    type.size = aligned(type.size, type.alignment);
    type.fields = array_of(fields);
    return add(type);
  }

  const abi::Write& write(abi::Operation operation, std::vector<abi::PathStep> path,
                          const std::vector<const abi::Type*>& operands, uint32_t site = 0) {
    Fields fields;
    for (const abi::Type* operand : operands) fields.emplace_back("", operand);
    return writes_.emplace_back(
        abi::Write{array_of(paths_.emplace_back(std::move(path))), record("", fields), operation, site});
  }

 private:
  static uint32_t aligned(uint32_t size, uint32_t to) { return (size + to - 1) / to * to; }
  abi::Type* add(const abi::Type& type) { return &types_.emplace_back(type); }
  const abi::Type* container(abi::Kind kind, const abi::Type* element) {
    return add({"", kind, element->flags | abi::Type::kHoldsLists, sizeof(abi::List), 8, element});
  }

  std::deque<abi::Type> types_;
  std::deque<std::vector<abi::Field>> fields_;
  std::deque<std::vector<abi::PathStep>> paths_;
  std::deque<abi::Write> writes_;
  std::vector<uint32_t> cell_types_{0, 1};
  std::vector<const char*> moods_{"calm", "angry"};

 public:
  const abi::Type* boolean = scalar("bool", abi::Kind::Bool, 1);
  const abi::Type* integer = scalar("int", abi::Kind::Int, 4);
  const abi::Type* real = scalar("float", abi::Kind::Float, 4);
  const abi::Type* percent = scalar("percent", abi::Kind::Percent, 4);
  const abi::Type* instant = scalar("instant", abi::Kind::Instant, 8);
  const abi::Type* string = scalar("string", abi::Kind::String, 4);
  const abi::Type* tag = scalar("tag", abi::Kind::Tag, 4);
  const abi::Type* point = record("point", {{"x", real}, {"y", real}}, abi::Kind::Point);
  const abi::Type* mood =
      add({.name = "Mood", .kind = abi::Kind::Enum, .size = 4, .alignment = 4, .cases = array_of(moods_)});
  const abi::Type* cell = add({.name = "Cell",
                               .kind = abi::Kind::Cell,
                               .flags = abi::Type::kHoldsCells,
                               .size = 8,
                               .alignment = 8,
                               .cell_types = array_of(cell_types_)});
};

}  // namespace gai::test
