// A quick proof that no plan exists, by relaxed reachability. It supposes that a condition can be made true
// as soon as anything that it reads can change, and spreads that from the start state. What it never reaches,
// no plan reaches.
#pragma once

#include "runtime/planner/problem.h"

namespace gai::runtime::planning {

class Reachability {
 public:
  explicit Reachability(std::pmr::memory_resource& memory);

  // Whether the goal may be reachable.
  bool analyse(Problem& problem);
  bool is_usable(size_t variant) const { return usable_[variant] != 0; }
  bool can_start_at_once(size_t variant) const { return unmet_of(variant).empty(); }
  // Of a variant or the goal.
  bool may_hold(size_t variant, size_t condition) const;

 private:
  // The numbers of the variant's conditions that are false at the start.
  std::span<const uint32_t> unmet_of(size_t variant) const {
    return {unmet_.data() + starts_[variant], starts_[variant + 1] - starts_[variant]};
  }
  void find_unmet(const Variant& variant);
  void mark_changes(const Variant& variant);
  bool may_change(const Variant& variant, size_t condition) const;
  bool may_start(size_t variant) const;

  Problem* problem_ = nullptr;
  Vector<uint32_t> unmet_;
  Vector<size_t> starts_;
  Vector<uint8_t> usable_;
  Vector<uint8_t> changed_places_;
  Vector<uint8_t> changed_variables_;
};

}  // namespace gai::runtime::planning
