// Stores the cells of a world. Each cell type has a table of columns, whose rows are dense and in spawn
// order. Rows move, so a Ref names a slot, and the slot holds the cell's present row. A despawn only marks
// its cell, and `compact` later closes all gaps in one pass. This class also keeps the View's slots, counts,
// columns and named cells up to date.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/abi/assert.h"
#include "runtime/abi/context.h"
#include "runtime/abi/module.h"
#include "runtime/space/position.h"
#include "runtime/values/buffer.h"
#include "runtime/values/jobs.h"
#include "runtime/values/layout.h"
#include "runtime/values/names.h"
#include "runtime/values/scrub.h"
#include "runtime/values/write.h"

namespace gai::runtime {

// Columns are numbered through the whole module.
class Cells {
 public:
  Cells(const abi::Module& module, abi::View& view, std::pmr::memory_resource& memory);

  bool is_alive(abi::Ref cell) const { return runtime::is_alive(cell, slots_.data()); }
  bool exists(abi::Ref cell) const;  // also safe for a Ref that this world never gave out
  const abi::Slot& slot(abi::Ref cell) const {
    GAI_ASSERT(slot_of(cell) < slots_.size());
    return slots_[slot_of(cell)];
  }
  std::span<const abi::Slot> slots() const { return slots_; }
  std::span<const uint32_t> free_slots() const { return free_slots_; }  // the last is taken first
  abi::Ref in_slot(uint32_t index) const;  // takes any index; gives 0 if no cell is there
  size_t slot_capacity() const { return slots_.capacity(); }
  int32_t living() const { return living_; }
  uint64_t spawns() const { return spawns_; }

  // `serial_of` and `identity_of` also work for a cell that is marked as gone, until `compact`.
  uint64_t serial_of(abi::Ref cell) const { return serials(slot(cell).cell_type)[slot(cell).row]; }
  CellIdentity identity_of(abi::Ref cell) const;

  uint32_t type_count() const { return static_cast<uint32_t>(tables_.size()); }
  int32_t count(uint32_t type) const { return counts_[type]; }
  std::span<const abi::Ref> refs(uint32_t type) const {
    return {static_cast<const abi::Ref*>(columns_[first_column(type)]), static_cast<size_t>(count(type))};
  }
  const uint64_t* serials(uint32_t type) const {
    return static_cast<const uint64_t*>(columns_[first_column(type) + 1]);
  }

  uint32_t first_column(uint32_t type) const { return module_.cell_types[type].first_column; }
  uint32_t end_column(uint32_t type) const {
    return first_column(type) + static_cast<uint32_t>(module_.cell_types[type].columns.size);
  }
  uint32_t column_count() const { return static_cast<uint32_t>(columns_.size()); }
  const abi::Column& schema(uint32_t column) const { return *schemas_[column]; }
  void* at(uint32_t column, int32_t row) const {
    GAI_ASSERT(column < columns_.size() && row >= 0);
    return offset_by(columns_[column], static_cast<size_t>(row) * schema(column).size);
  }

  void* next_at(uint32_t column, int32_t row) const {
    return offset_by(next_columns_[column], static_cast<size_t>(row) * schema(column).size);
  }

  // A cell's position is its var `pos`, or the origin if its type has none.
  bool has_position(uint32_t type) const { return module_.cell_types[type].position_column >= 0; }
  Position position_at(uint32_t type, int32_t row) const {
    if (!has_position(type)) return {};
    const auto column = static_cast<uint32_t>(module_.cell_types[type].position_column);
    const void* value = at(column, row);
    return {float_at(value, 0), float_at(value, 1),
            schema(column).size < sizeof(Position) ? 0 : float_at(value, 2)};
  }
  Position position_of(abi::Ref cell) const { return position_at(slot(cell).cell_type, slot(cell).row); }
  PointColumns positions(uint32_t type) const;

  // Versions only grow, so their sum tells a cache whether anything that it was made from has changed.
  uint64_t rows_version(uint32_t type) const { return tables_[type].version; }
  uint64_t column_version(uint32_t column) const { return versions_[column]; }
  void touch(uint32_t column) { ++versions_[column]; }

  // Makes room for `more` rows past the count. Columns may move.
  void reserve_rows(uint32_t type, int32_t more);
  uint64_t bytes_to_reserve(uint32_t type, int32_t more) const;  // what that would allocate
  void reserve_slot();
  // Adds a cell, after `reserve_rows` and `reserve_slot` have made room. Without a record, it is all zeros.
  abi::Ref spawn(uint32_t type, const void* record, const Store& store);
  void set_vars(uint32_t type, int32_t row, const void* record, const Store& store);
  void set_name(uint32_t named_cell, abi::Ref cell);
  // `hide_from` leaves the cells from this serial on out of their tables' counts, until `show_hidden`.
  // Queries then miss those cells, but references to them still work.
  void hide_from(uint64_t serial) noexcept;
  void show_hidden() noexcept;

  // Replaces all cells, for a restore or a load. No despawn may be unsettled, and the caller fills the rows.
  void replace(std::span<const abi::Slot> slots, std::span<const uint32_t> free_slots,
               std::span<const int32_t> counts, uint64_t spawns);

  // A spare row lies past the count, in room that `reserve_rows` has made. Code that runs on a copy there
  // sees the writes that are applied to the copy, while all other code sees the cell as it was. The copy's
  // lists are views of the original's.
  void copy_to_spare_row(uint32_t type, int32_t row, int32_t spare) const;
  void forget_memos(uint32_t type, int32_t row) const;

  // Copies these rows of the staged columns to the next buffer, where brains will write. It skips the columns
  // that the kernel has filled already.
  void carry_over(uint32_t type, int32_t begin, int32_t end) const;
  // Swaps the buffers, so that what the kernel and the brains have written becomes the table's state.
  void commit_kernel(uint32_t type);

  void mark_gone(abi::Ref cell);
  bool has_gone(uint32_t type) const { return !tables_[type].gone_rows.empty(); }
  std::span<const int32_t> gone_rows(uint32_t type) const { return tables_[type].gone_rows; }
  void compact(std::pmr::memory_resource& blocks, const Jobs& jobs);

 private:
  struct Table {
    Buffer storage;
    int32_t capacity = 0;
    int32_t hidden = 0;
    uint64_t version = 0;
    std::pmr::vector<int32_t> gone_rows;  // has room for every row, so that a despawn cannot fail
  };

  // Which rows of a block are gone, and how many in all the blocks before it.
  struct Gaps {
    static constexpr uint32_t kRows = 32;

    uint32_t rows = 0;
    uint32_t before = 0;
  };

  int64_t capacity_for(uint32_t type, int32_t more) const;
  size_t table_size(uint32_t type, int32_t capacity) const;
  void move_table(uint32_t type, int32_t capacity);
  void free_row(uint32_t type, int32_t row, std::pmr::memory_resource& blocks) const;
  void compact_table(uint32_t type, std::pmr::memory_resource& blocks, const Jobs& jobs);
  void release_gone(uint32_t type, std::pmr::memory_resource& blocks);
  void close_gaps(uint32_t type, uint32_t column) const;
  void renumber_rows(uint32_t type, int32_t first);
  void count_gaps(uint32_t type);
  void renumber_slots(uint32_t type, uint32_t begin, uint32_t end);

  const abi::Module& module_;
  abi::View& view_;
  std::pmr::memory_resource& memory_;
  std::pmr::vector<Table> tables_;
  std::pmr::vector<int32_t> counts_;
  std::pmr::vector<const abi::Column*> schemas_;
  std::pmr::vector<void*> columns_;
  std::pmr::vector<void*> next_columns_;
  std::pmr::vector<uint64_t> versions_;
  std::pmr::vector<abi::Slot> slots_;
  std::pmr::vector<uint32_t> free_slots_;  // has room for every slot
  std::pmr::vector<abi::Ref> named_;
  std::pmr::vector<uint32_t> name_of_slot_;  // an index in `named_`; stale unless that entry is the cell
  std::pmr::vector<Gaps> gaps_;              // of the table being compacted; has room for any
  int32_t living_ = 0;
  uint64_t spawns_ = 0;
};

// A slot that reaches this generation is never used again, so that no Ref can come back to life.
inline constexpr uint32_t kRetiredGeneration = UINT32_MAX;

inline bool is_staged(const abi::Column& column) { return (column.flags & abi::Column::kStaged) != 0; }

inline bool holds_value(const abi::Column& column) {
  return column.role == abi::Role::Var || column.role == abi::Role::Result;
}

}  // namespace gai::runtime
