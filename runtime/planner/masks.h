// The boolean part of a domain as bit masks. It is the same in every search, so it is worked out once.
#pragma once

#include <array>

#include "runtime/abi/planning.h"
#include "runtime/planner/words.h"

namespace gai::runtime::planning {

// Some bits of one word of a state, with a value for each.
struct Mask {
  uint64_t bits = 0;
  uint64_t values = 0;
  uint32_t word = 0;

  bool matches(uint64_t state) const { return (state & bits) == values; }
  uint64_t applied_to(uint64_t state) const { return (state & ~bits) | values; }
};

class Masks {
 public:
  Masks(const abi::Domain& domain, std::pmr::memory_resource& memory);

  // Rules are the actions and then the goal. Each has a mask for the first word, and perhaps more.
  std::span<const Mask> tests(size_t rule) const { return part(2 * rule); }
  std::span<const Mask> flips(size_t rule) const { return part((2 * rule) + 1); }

  bool passes(size_t rule, const uint64_t* state) const {
    return std::ranges::all_of(tests(rule), [&](const Mask& test) { return test.matches(state[test.word]); });
  }

  // A state is one word, so is a set of actions, and nothing but masks reads or changes the state.
  bool is_small() const { return is_small_; }
  const Mask& only_flip(uint32_t action) const { return masks_[(2 * action) + 1]; }
  // In a small domain, the set of actions whose tests the state passes.
  uint64_t passed_by(uint64_t state) const {
    uint64_t actions = ~uint64_t{0};
    for (const auto& by_value : passed_by_byte_) {
      actions &= by_value[state & 0xff];
      state >>= 8;
    }
    return actions;
  }

 private:
  std::span<const Mask> part(size_t index) const {
    return {masks_.data() + starts_[index], starts_[index + 1] - starts_[index]};
  }
  void add_part(const abi::Array<abi::Literal>& literals);
  void tabulate(const abi::Domain& domain);

  Vector<Mask> masks_;
  Vector<size_t> starts_;
  bool is_small_;
  Vector<std::array<uint64_t, 256>> passed_by_byte_;
};

}  // namespace gai::runtime::planning
