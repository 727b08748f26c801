#include "runtime/values/equal.h"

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

// The visitor behind `equal`.
struct EqualityTest {
  const abi::Type& type;
  const void* a;
  const void* b;

  bool operator()(kind::Bool) const { return equal_as<uint8_t>(a, b); }
  bool operator()(kind::Int) const { return equal_as<uint32_t>(a, b); }
  bool operator()(kind::Enum) const { return equal_as<uint32_t>(a, b); }
  bool operator()(kind::Interned) const { return equal_as<abi::Symbol>(a, b); }
  bool operator()(kind::Instant) const { return equal_as<int64_t>(a, b); }
  bool operator()(kind::Cell) const { return equal_as<abi::Ref>(a, b); }
  bool operator()(kind::Floats) const { return equal_floats(float_count(type), a, b); }
  bool operator()(kind::Struct) const {
    for (const abi::Field& field : type.fields) {
      if (!equal(*field.type, offset_by(a, field.offset), offset_by(b, field.offset))) return false;
    }
    return true;
  }
  bool operator()(kind::Optional) const {
    return is_present(type, a) == is_present(type, b) && (!is_present(type, a) || equal(*type.element, a, b));
  }
  bool operator()(kind::List) const { return equal_lists(type, as_list(a), as_list(b)); }
  bool operator()(kind::Map) const { return equal_maps(type, as_list(a), as_list(b)); }
};

}  // namespace

bool equal(const abi::Type& type, const void* a, const void* b) {
  return visit_kind(type, EqualityTest{type, a, b});
}

}  // namespace gai::runtime
