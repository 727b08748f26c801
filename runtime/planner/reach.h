// A quick proof that no plan exists. It supposes that a condition can be made true as soon as anything that
// it reads can change, and spreads that from the start state. What it never reaches, no plan reaches.
#pragma once

#include "runtime/planner/problem.h"

namespace gai::runtime::planning {

class Reach {
 public:
  explicit Reach(std::pmr::memory_resource& memory);

  // Whether the goal may be reachable.
  bool spread(Problem& problem);
  bool is_usable(size_t variant) const { return usable_[variant] != 0; }
  // After `spread`, once it is known that there is no plan.
  Obstacle blame();

 private:
  // A condition that is false at the start.
  struct Barrier {
    Obstacle source;
    const abi::Clause* clause;  // or null, for the test of `bit`
    uint32_t bit;
  };

  const Variant& variant_at(size_t index) const;  // the goal comes last
  std::span<const Barrier> barriers_of(size_t variant) const;
  void find_barriers(const Variant& variant);
  void mark_changes(const Variant& variant, uint8_t mark);
  bool may_fall(const Barrier& barrier, const Variant& variant) const;
  const Barrier* standing_barrier(size_t variant) const;
  size_t find_achiever(const Barrier& barrier, const Variant& barred);

  Problem* problem_ = nullptr;
  Vector<Barrier> barriers_;
  Vector<size_t> starts_;
  Vector<uint8_t> usable_;
  Vector<uint8_t> changed_places_;
  Vector<uint8_t> changed_variables_;
};

}  // namespace gai::runtime::planning
