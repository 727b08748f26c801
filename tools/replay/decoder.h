// Reads the numbers, texts and script values of one entry of a replay. The bytes may come from anyone, so it
// checks every access.
#pragma once

#include <span>
#include <stdexcept>
#include <string_view>

#include "gai/values.h"
#include "runtime/abi/values.h"
#include "runtime/values/arena.h"
#include "runtime/values/layout.h"

namespace gai::replay {

class CellMap;

// The file is not what a writer makes.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// What the game did cannot be done to this world.
struct Misfit : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline void expect_intact(bool holds, const char* otherwise) {
  if (!holds) throw Damage(otherwise);
}

// What a value needs to become one of a world.
struct ValueSpace {
  gai_world* world;  // interns its strings
  const CellMap& cells;
  runtime::Arena& arena;  // holds its lists
};

class Decoder {
 public:
  explicit Decoder(std::span<const uint8_t> bytes = {}) : rest_(bytes) {}

  bool at_end() const { return rest_.empty(); }
  std::span<const uint8_t> take(uint64_t size);
  std::span<const uint8_t> take_rest() { return take(rest_.size()); }

  template <typename Number>
  Number fixed() {
    return runtime::load<Number>(take(sizeof(Number)).data());
  }
  bool flag();
  uint64_t number(uint64_t most = UINT64_MAX);
  uint64_t difference();  // in two's complement
  std::span<const uint8_t> sized() { return take(number()); }
  std::string_view bytes();
  std::string_view text();  // without a NUL

  // Gives the value as a host would lay it out. The C API checks the rest, such as the types of its cells.
  void* value(const abi::Type& type, const ValueSpace& space);

 private:
  struct ValueVisitor;

  std::span<const uint8_t> rest_;
};

}  // namespace gai::replay
