// A check of all the invariants of a world between two calls. It takes time in proportion to the world, so
// only builds with GAI_CHECKS run it: after each step, load, restore and reload.
#pragma once

#include "runtime/abi/assert.h"
#include "runtime/abi/values.h"

namespace gai::runtime {

struct State;

// Gathers the first invariant that does not hold.
class Validator {
 public:
  explicit Validator(const State& state) : state_(state) {}

  void require(bool holds, const char* broken) {
    if (!holds && broken_ == nullptr) broken_ = broken;
  }
  // Checks that the value is valid for its type, and that the living cells in it have the right types.
  void check_value(const abi::Type& type, const void* value);
  const char* broken() const { return broken_; }

 private:
  const State& state_;
  const char* broken_ = nullptr;
};

// Says what is wrong with the world, or gives null. It changes nothing, and takes none of the world's memory.
const char* find_broken_invariant(const State& state);

inline void assert_valid([[maybe_unused]] const State& state) {
#ifdef GAI_CHECKS
  if (const char* broken = find_broken_invariant(state)) abi::fail_assertion(broken, __FILE__, __LINE__);
#endif
}

}  // namespace gai::runtime
