// Phase 4 of an iteration: lands the effects that the workers have logged, which means applying them to the
// world. Effects are ordered by the serials of the cells that made them, so the result does not depend on
// which thread ran which cell.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/world/worker.h"

namespace gai::runtime {

// Makes one effect happen now. Unless it gives Problem::None, it has changed nothing.
abi::Problem land(State& state, const Effect& effect) noexcept;

class Landing {
 public:
  explicit Landing(State& state);

  // Keeps the faults so far before any that other threads meet later for the same cells.
  void gather_faults();
  // Lands only the writes of cells to themselves.
  void land_own_writes();
  // Lands all that is logged, except for despawns and spawns, which wait for `finish`.
  void land_writes();
  // Lands those of the waiting despawns and spawns that pass the test.
  template <typename Test>
  void land_population_changes(const Test& test) {
    order_.clear();
    for (const Effect& effect : population_changes_) {
      if (test(effect)) order_.push_back(&effect);
    }
    land_chosen_population_changes();
  }
  // Lands the remaining despawns and spawns, and then reports the iteration's faults.
  void finish();
  // Forgets what an iteration that was cut short has left.
  void abandon() { population_changes_.clear(); }

 private:
  void land_or_report(const Effect& effect);
  void land_others();
  void sort_by_rank();
  void land_chosen_population_changes();
  void report_faults();

  State& state_;
  std::pmr::vector<Effect> population_changes_;
  std::pmr::vector<const Effect*> order_;
  std::pmr::vector<const Effect*> spare_order_;
  std::pmr::vector<RefEdit> spare_refs_;
  std::pmr::vector<CellFault> spare_faults_;
};

}  // namespace gai::runtime
