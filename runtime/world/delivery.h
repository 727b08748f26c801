// Phase 2 of an iteration: runs the handlers of the queued signals.
//
// A cell's handlers must see the cell's own writes, while no other cell may. So they run on a spare row, a
// copy of the cell's row past the end of the same columns, which is copied back when all cells are done. The
// pool of stored lists is not thread-safe, so writes to lists are applied to temporary copies, and land on
// the real row afterwards from the log.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/world/worker.h"

namespace gai::runtime {

// Applies a write to the copy that a spare row holds of `row`. Lists that it changes are copied into
// `blocks`.
abi::Problem write_to_spare_row(Worker& worker, uint32_t column, int32_t row, int32_t spare,
                                const abi::Write& write, const void* operands, Arena& blocks);

class Delivery {
 public:
  explicit Delivery(State& state);

  void run();

 private:
  static constexpr int32_t kNoSignal = -1;
  static constexpr size_t kMostCopyTasks = 16;

  struct Receiver {
    abi::Ref cell;
    int32_t spare_row;
    int32_t first_signal;
  };

  void group_by_receiver();
  void run_handlers(Worker& worker, const Receiver& receiver) const;
  void land_plain_writes(Worker& worker) const;
  void try_list_writes(Worker& worker, size_t first) const;
  void copy_all_back();
  void copy_back(const Receiver& receiver, uint8_t* changed) const;

  State& state_;
  std::pmr::vector<Receiver> receivers_;
  std::pmr::vector<int32_t> spare_rows_;   // how many are in use, by cell type
  std::pmr::vector<int32_t> next_signal_;  // by signal: the next one to the same cell
  std::pmr::vector<int32_t> last_signal_;  // by slot: the latest signal to that cell
  std::pmr::vector<uint8_t> changed_;      // by task and column, while rows are copied back
};

}  // namespace gai::runtime
