#include "runtime/values/equal.h"

#include <algorithm>

#include "runtime/values/layout.h"
#include "runtime/values/map.h"

namespace gai::runtime {
namespace {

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
  using enum abi::Kind;
  switch (type.kind) {
    case Bool: return load<uint8_t>(a) == load<uint8_t>(b);
    case Int:
    case String:
    case Tag:
    case Enum: return load<uint32_t>(a) == load<uint32_t>(b);
    case Instant:
    case Cell: return load<uint64_t>(a) == load<uint64_t>(b);
    case Float:
    case Percent:
    case Point:
    case Arrow:
    case Point3:
    case Arrow3: return equal_floats(float_count(type), a, b);
    case Struct:
      return std::all_of(type.fields.begin(), type.fields.end(), [&](const abi::Field& field) {
        return equal(*field.type, offset_by(a, field.offset), offset_by(b, field.offset));
      });
    case Optional:
      if (is_present(type, a) != is_present(type, b)) return false;
      return !is_present(type, a) || equal(*type.element, a, b);
    case List: return equal_lists(type, as_list(a), as_list(b));
    case Map: return equal_maps(type, as_list(a), as_list(b));
  }
  return false;
}

}  // namespace gai::runtime
