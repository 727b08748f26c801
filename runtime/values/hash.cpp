#include "runtime/values/hash.h"

#include <bit>
#include <cmath>

#include "runtime/values/layout.h"
#include "runtime/values/visit.h"

namespace gai::runtime {
namespace {

// The visitor behind `Hasher::add_value`.
struct ContentHasher {
  Hasher& hasher;
  const abi::Type& type;
  const void* value;
  const Names& names;

  void add_parts() const {
    for (const auto part : Parts(type, value)) hasher.add_value(part.type, part.value, names);
  }

  void operator()(kind::Bool) const { hasher.add(load<uint8_t>(value)); }
  void operator()(kind::Int) const { hasher.add(load<uint32_t>(value)); }
  void operator()(kind::Enum) const { hasher.add(load<uint32_t>(value)); }
  void operator()(kind::Instant) const { hasher.add(load<uint64_t>(value)); }
  void operator()(kind::Interned) const { hasher.add_text(names.text_of(load<abi::Symbol>(value))); }
  void operator()(kind::Cell) const { hasher.add(names.identify(load<abi::Ref>(value)).serial); }
  void operator()(kind::Floats) const {
    for (size_t i = 0; i < float_count(type); ++i) hasher.add_float(float_at(value, i));
  }
  void operator()(kind::Struct) const { add_parts(); }
  void operator()(kind::Optional) const {
    hasher.add(is_present(type, value) ? 1 : 0);
    add_parts();
  }
  void operator()(kind::Sequence) const {
    hasher.add(static_cast<uint64_t>(as_list(value).length));
    add_parts();
  }
};

// The visitor behind `hash_key`.
struct KeyHasher {
  const abi::Type& type;
  const void* value;

  static uint64_t hash_word(uint64_t word) {
    Hasher hasher;
    hasher.add(word);
    return hasher.digest();
  }

  uint64_t operator()(kind::Bool) const { return hash_word(load<uint8_t>(value)); }
  uint64_t operator()(kind::Int) const { return hash_word(load<uint32_t>(value)); }
  uint64_t operator()(kind::Enum) const { return hash_word(load<uint32_t>(value)); }
  uint64_t operator()(kind::Interned) const { return hash_word(load<abi::Symbol>(value)); }
  uint64_t operator()(kind::Instant) const { return hash_word(load<uint64_t>(value)); }
  uint64_t operator()(kind::Cell) const { return hash_word(load<abi::Ref>(value)); }
  uint64_t operator()(kind::Floats) const {
    Hasher hasher;
    // Adding zero turns -0 into 0, which it equals.
    for (size_t i = 0; i < float_count(type); ++i) hasher.add_float(float_at(value, i) + 0.0F);
    return hasher.digest();
  }
  uint64_t operator()(kind::Optional) const {
    return is_present(type, value) ? hash_key(*type.element, value) : uint64_t{0};
  }
  uint64_t operator()(kind::Map) const {
    uint64_t sum = 0;  // so that the order of the entries does not count
    for (const auto part : Parts(type, value)) sum += hash_key(part.type, part.value);
    return sum;
  }
  uint64_t operator()(kind::Composite) const {
    Hasher hasher;
    for (const auto part : Parts(type, value)) hasher.add(hash_key(part.type, part.value));
    return hasher.digest();
  }
};

}  // namespace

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
  visit_kind(type, ContentHasher{*this, type, value, names});
}

uint64_t hash_key(const abi::Type& type, const void* value) {
  return visit_kind(type, KeyHasher{type, value});
}

}  // namespace gai::runtime
