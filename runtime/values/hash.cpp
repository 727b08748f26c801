#include "runtime/values/hash.h"

#include <bit>
#include <cmath>

#include "runtime/values/layout.h"
#include "runtime/values/visit.h"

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
  const auto add_parts = [&] {
    for_each_part(type, value,
                  [&](const abi::Type& part_type, const void* part) { add_value(part_type, part, names); });
  };
  visit_kind(
      type, [&](kind::Bool) { add(load<uint8_t>(value)); }, [&](kind::Int) { add(load<uint32_t>(value)); },
      [&](kind::Enum) { add(load<uint32_t>(value)); }, [&](kind::Instant) { add(load<uint64_t>(value)); },
      [&](kind::Interned) { add_text(names.text_of(load<abi::Symbol>(value))); },
      [&](kind::Cell) { add(names.identify(load<abi::Ref>(value)).serial); },
      [&](kind::Floats) {
        for (size_t i = 0; i < float_count(type); ++i) add_float(float_at(value, i));
      },
      [&](kind::Struct) { add_parts(); },
      [&](kind::Optional) {
        add(is_present(type, value) ? 1 : 0);
        add_parts();
      },
      [&](kind::Sequence) {
        add(static_cast<uint64_t>(as_list(value).length));
        add_parts();
      });
}

uint64_t hash_key(const abi::Type& type, const void* value) {
  Hasher hasher;
  const auto hash_word = [&](uint64_t word) {
    hasher.add(word);
    return hasher.digest();
  };
  return visit_kind(
      type, [&](kind::Bool) { return hash_word(load<uint8_t>(value)); },
      [&](kind::Int) { return hash_word(load<uint32_t>(value)); },
      [&](kind::Enum) { return hash_word(load<uint32_t>(value)); },
      [&](kind::Interned) { return hash_word(load<abi::Symbol>(value)); },
      [&](kind::Instant) { return hash_word(load<uint64_t>(value)); },
      [&](kind::Cell) { return hash_word(load<abi::Ref>(value)); },
      [&](kind::Floats) {
        // Adding zero turns -0 into 0, which it equals.
        for (size_t i = 0; i < float_count(type); ++i) hasher.add_float(float_at(value, i) + 0.0F);
        return hasher.digest();
      },
      [&](kind::Optional) { return is_present(type, value) ? hash_key(*type.element, value) : uint64_t{0}; },
      [&](kind::Map) {
        uint64_t sum = 0;  // so that the order of the entries does not count
        for_each_part(type, value, [&](const abi::Type& entry_type, const void* entry) {
          sum += hash_key(entry_type, entry);
        });
        return sum;
      },
      [&](kind::Composite) {
        for_each_part(type, value, [&](const abi::Type& part_type, const void* part) {
          hasher.add(hash_key(part_type, part));
        });
        return hasher.digest();
      });
}

}  // namespace gai::runtime
