#include "runtime/values/hash.h"

#include <bit>
#include <cmath>

#include "runtime/values/layout.h"

namespace gai::runtime {

void Hasher::add_float(float value) {
  constexpr uint32_t kQuietNan = 0x7fc00000;
  add(std::isnan(value) ? kQuietNan : std::bit_cast<uint32_t>(value));
}

void Hasher::add_text(std::string_view text) {
  add(text.size());
  for (size_t at = 0; at < text.size(); at += sizeof(uint64_t)) {
    uint64_t word = 0;
    for (const char byte : text.substr(at, sizeof(uint64_t))) word = word << 8 | static_cast<uint8_t>(byte);
    add(word);
  }
}

void Hasher::add_value(const abi::Type& type, const void* value, const Names& names) {
  using enum abi::Kind;
  switch (type.kind) {
    case Bool: add(load<uint8_t>(value)); break;
    case Int:
    case Enum: add(load<uint32_t>(value)); break;
    case Instant: add(load<uint64_t>(value)); break;
    case String:
    case Tag: add_text(names.text_of(load<abi::Symbol>(value))); break;
    case Cell: add(names.identify(load<abi::Ref>(value)).serial); break;
    case Float:
    case Percent:
    case Point:
    case Arrow:
    case Point3:
    case Arrow3:
      for (size_t i = 0; i < float_count(type); ++i) add_float(float_at(value, i));
      break;
    case Struct:
      for (const abi::Field& field : type.fields)
        add_value(*field.type, offset_by(value, field.offset), names);
      break;
    case Optional:
      add(is_present(type, value) ? 1 : 0);
      if (is_present(type, value)) add_value(*type.element, value, names);
      break;
    case List:
    case Map:
      add(static_cast<uint64_t>(as_list(value).length));
      for (int32_t i = 0; i < as_list(value).length; ++i) {
        add_value(*type.element, element_at(type, as_list(value), i), names);
      }
      break;
  }
}

uint64_t hash_key(const abi::Type& type, const void* value) {
  using enum abi::Kind;
  Hasher hasher;
  switch (type.kind) {
    case Bool: hasher.add(load<uint8_t>(value)); break;
    case Int:
    case Enum:
    case String:
    case Tag: hasher.add(load<uint32_t>(value)); break;
    case Instant:
    case Cell: hasher.add(load<uint64_t>(value)); break;
    case Float:
    case Percent:
    case Point:
    case Arrow:
    case Point3:
    case Arrow3:
      // Adding zero turns -0 into 0.
      for (size_t i = 0; i < float_count(type); ++i) hasher.add_float(float_at(value, i) + 0.0F);
      break;
    case Struct:
      for (const abi::Field& field : type.fields) {
        hasher.add(hash_key(*field.type, offset_by(value, field.offset)));
      }
      break;
    case Optional: return is_present(type, value) ? hash_key(*type.element, value) : 0;
    case List:
    case Map: {
      uint64_t sum = 0;  // a map's order does not count
      for (int32_t i = 0; i < as_list(value).length; ++i) {
        const uint64_t element = hash_key(*type.element, element_at(type, as_list(value), i));
        hasher.add(element);
        sum += element;
      }
      if (type.kind == Map) return sum;
    }
  }
  return hasher.digest();
}

}  // namespace gai::runtime
