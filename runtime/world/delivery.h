// Phase 2: runs the handlers of the signals that are on their way.
//
// A cell's handlers must see its own writes, and no other cell may. So they run on a staged copy of its row,
// past the end of the same columns, which is copied back when all cells are done. The pool serves one thread
// only, so writes to lists are tried out on temporary copies, and land on the real row afterwards from the
// log.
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
  static constexpr int32_t kNoLetter = -1;

  struct Receiver {
    abi::Ref cell;
    int32_t staged_row;
    int32_t first_letter;
  };

  void sort_letters();
  void serve(Worker& worker, const Receiver& receiver) const;
  void land_plain_writes(Worker& worker) const;
  void try_list_writes(Worker& worker, size_t first) const;
  void copy_back(const Receiver& receiver) const;

  State& state_;
  std::pmr::vector<Receiver> receivers_;
  std::pmr::vector<int32_t> staged_rows_;  // how many, by cell type
  std::pmr::vector<int32_t> next_letter_;  // to the same cell, by letter
  std::pmr::vector<int32_t> last_letter_;  // by slot
};

}  // namespace gai::runtime
