// Two ways to hash a value. A Hasher hashes its content, with the same result in every process, and makes the
// world's hash. `hash_key` is quicker but holds only within one world, and serves the index of a map.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/abi/random.h"
#include "runtime/abi/values.h"
#include "runtime/values/names.h"

namespace gai::runtime {

class Hasher {
 public:
  void add(uint64_t word) { state_ = abi::random_bits(state_ ^ word, uint64_t{1}, abi::as_word); }
  void add_float(float value);  // all NaNs alike
  void add_text(std::string_view text);
  // Strings count by their text and cells by their serial. Padding and capacities do not count.
  void add_value(const abi::Type& type, const void* value, const Names& names);

  uint64_t digest() const { return state_; }

 private:
  uint64_t state_ = 0;
};

// Values of one world that are `equal` have the same hash.
uint64_t hash_key(const abi::Type& type, const void* value);

}  // namespace gai::runtime
