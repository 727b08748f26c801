// Phase 4: lands what the workers have logged, in an order that depends on the cells alone.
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

  void land_own_writes();
  // All other effects, and then the report of the iteration's faults.
  void finish();

 private:
  void land_or_report(const Effect& effect);
  void gather_faults();
  void land_refs();
  void land_others();
  void report_faults();

  State& state_;
  std::pmr::vector<const Effect*> order_;
  std::pmr::vector<const Effect*> spare_order_;
  std::pmr::vector<RefEdit> spare_refs_;
  std::pmr::vector<CellFault> spare_faults_;
};

}  // namespace gai::runtime
