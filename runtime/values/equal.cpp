#include "runtime/values/equal.h"

#include <algorithm>

#include "runtime/values/layout.h"
#include "runtime/values/map.h"
#include "runtime/values/visit.h"

namespace gai::runtime {
namespace {

template <typename Word>
bool equal_as(const void* a, const void* b) {
  return load<Word>(a) == load<Word>(b);
}

bool equal_floats(size_t count, const void* a, const void* b) {
  for (size_t i = 0; i < count; ++i) {
    if (float_at(a, i) != float_at(b, i)) return false;
  }
  return true;
}

bool equal_lists(const abi::Type& type, const abi::List& a, const abi::List& b) {
  if (a.length != b.length) return false;
  for (int32_t i = 0; i < a.length; ++i) {
    if (!equal(*type.element, element_at(type, a, i), element_at(type, b, i))) return false;
  }
  return true;
}

bool equal_maps(const abi::Type& type, const abi::List& a, const abi::List& b) {
  if (a.length != b.length) return false;
  const abi::Field& value = value_field(type);
  for (int32_t i = 0; i < a.length; ++i) {
    const void* entry = element_at(type, a, i);
    const void* other = find_value(type, b, offset_by(entry, key_field(type).offset));
    if (other == nullptr || !equal(*value.type, offset_by(entry, value.offset), other)) return false;
  }
  return true;
}

}  // namespace

bool equal(const abi::Type& type, const void* a, const void* b) {
  return visit_kind(
      type, [&](kind::Bool) { return equal_as<uint8_t>(a, b); },
      [&](kind::Int) { return equal_as<uint32_t>(a, b); },
      [&](kind::Enum) { return equal_as<uint32_t>(a, b); },
      [&](kind::Interned) { return equal_as<abi::Symbol>(a, b); },
      [&](kind::Instant) { return equal_as<int64_t>(a, b); },
      [&](kind::Cell) { return equal_as<abi::Ref>(a, b); },
      [&](kind::Floats) { return equal_floats(float_count(type), a, b); },
      [&](kind::Struct) {
        return std::all_of(type.fields.begin(), type.fields.end(), [&](const abi::Field& field) {
          return equal(*field.type, offset_by(a, field.offset), offset_by(b, field.offset));
        });
      },
      [&](kind::Optional) {
        return is_present(type, a) == is_present(type, b) &&
               (!is_present(type, a) || equal(*type.element, a, b));
      },
      [&](kind::List) { return equal_lists(type, as_list(a), as_list(b)); },
      [&](kind::Map) { return equal_maps(type, as_list(a), as_list(b)); });
}

}  // namespace gai::runtime
