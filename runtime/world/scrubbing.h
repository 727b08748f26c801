// Removes despawned cells from all vars and globals (see values/scrub.h), at a cost in proportion to what
// refers to them.
//
// A column or global gets a reverse index at the first despawn of a cell that it could hold, so a script pays
// nothing before then. The landing keeps the index up to date. Any other change shows in the column's
// version, and ends the index. Where indexes keep ending before they have paid, or memory is short, every
// value is scanned instead.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/values/jobs.h"
#include "runtime/world/referrers.h"
#include "runtime/world/worker.h"

namespace gai::runtime {

class Scrubbing {
 public:
  explicit Scrubbing(State& state);

  // Call these before a write lands, and for a cell's var, just after its column has been touched.
  void note_cell_write(const Effect& effect);
  void note_global_write(const Effect& effect);
  void note_spawn(uint32_t cell_type);  // after the cell has got its vars
  void forget();                        // after the globals have been replaced

  void run(const Jobs& jobs) noexcept;  // before the rows of the despawned cells are removed

 private:
  static constexpr uint32_t kNoCellType = UINT32_MAX;

  // The values of one column, or a global, which counts as a column with one row.
  struct Holding {
    bool is_global() const { return cell_type == kNoCellType; }

    const abi::Type* type;
    uint32_t cell_type;
    uint32_t index;  // of the column or the global
    Referrers referrers;
    bool is_indexed = false;
    uint64_t version = 0;    // of the column, as the index last saw it
    int32_t uses = 0;        // of the latest index
    int32_t scans_left = 0;  // before another index is tried
  };

  int32_t rows_of(const Holding& holding) const;
  void* value_at(const Holding& holding, int32_t row) const;
  uint64_t version_of(const Holding& holding) const;
  // Counts a write to it, and gives whether its index has seen all the others.
  bool count_change(Holding& holding) const;
  static void note(Holding& holding, uint32_t holder, const abi::Type& type, const void* value);

  bool may_hold_gone(const Holding& holding) const;
  bool prepare_index(Holding& holding);
  bool make_index(Holding& holding);
  bool find_rows(Holding& holding);
  void scrub_row(const Holding& holding, int32_t row);
  void scan(const Holding& holding, const Jobs& jobs);

  State& state_;
  std::pmr::vector<Holding> holdings_;    // in the order of their cell types
  std::pmr::vector<Holding*> of_column_;  // null where there is nothing to scrub
  std::pmr::vector<Holding*> of_global_;
  std::pmr::vector<int32_t> rows_;
};

}  // namespace gai::runtime
