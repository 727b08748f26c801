// The part of Cells that closes the gaps which despawned cells leave. It keeps the rows in spawn order, so
// all rows after the first gap move, and their slots must learn of it.
#include <algorithm>
#include <bit>
#include <utility>

#include "runtime/space/wide_vectors.h"
#include "runtime/values/prefetch.h"
#include "runtime/world/cells.h"

namespace gai::runtime {
namespace {

// With fewer rows to move, threads would not pay.
constexpr size_t kManyRows = 16'384;
constexpr size_t kSlotsBeyondCache = 400'000;
constexpr size_t kSlotsPerTask = 32'768;

}  // namespace

void Cells::compact(std::pmr::memory_resource& blocks, const Jobs& jobs) {
  for (uint32_t type = 0; type < tables_.size(); ++type) {
    if (has_gone(type)) compact_table(type, blocks, jobs);
  }
  view_.unsettled = 0;
}

void Cells::compact_table(uint32_t type, std::pmr::memory_resource& blocks, const Jobs& jobs) {
  Table& table = tables_[type];
  if (!std::ranges::is_sorted(table.gone_rows)) std::ranges::sort(table.gone_rows);
  release_gone(type, blocks);

  // Once slots have been reused, those of consecutive rows lie all over memory. Going through all slots in
  // order is more work, but tasks can share it, and it does not wait for memory.
  const size_t moved = count(type) - table.gone_rows.front();
  const bool goes_by_slot =
      moved >= (jobs.workers > 1 ? kManyRows : kSlotsBeyondCache) && moved >= slots_.size() / 2;
  if (goes_by_slot) count_gaps(type);
  const size_t columns = end_column(type) - first_column(type);
  const size_t parts = goes_by_slot ? (slots_.size() / kSlotsPerTask) + 1 : 0;
  // The last columns tend to be the widest, so they go first.
  run_tasks(moved >= kManyRows ? jobs : Jobs{}, columns + parts, [&](size_t task) {
    if (task < columns) return close_gaps(type, end_column(type) - 1 - static_cast<uint32_t>(task));
    renumber_slots(type, start_of_part(slots_.size(), parts, task - columns),
                   start_of_part(slots_.size(), parts, task - columns + 1));
  });
  counts_[type] -= static_cast<int32_t>(table.gone_rows.size());
  if (!goes_by_slot) renumber_rows(type, table.gone_rows.front());
  table.gone_rows.clear();
  ++table.version;
}

// Frees the lists and the slots of the cells that are gone.
void Cells::release_gone(uint32_t type, std::pmr::memory_resource& blocks) {
  constexpr size_t kCellsAhead = 16;
  const std::span<const int32_t> gone = gone_rows(type);
  const std::span<const abi::Ref> cells = refs(type);
  const bool has_lists = std::ranges::any_of(module_.cell_types[type].columns, [](const abi::Column& column) {
    return holds_value(column) && holds_lists(*column.type);
  });
  for (size_t i = 0; i < gone.size(); ++i) {
    if (i + kCellsAhead < gone.size()) prefetch(&cells[gone[i + kCellsAhead]]);
    if (has_lists) free_row(type, gone[i], blocks);
    const abi::Ref cell = cells[gone[i]];
    slots_[slot_of(cell)].row = 0;  // a row that every table has, for code that reads before it checks
    if (generation_of(cell) + 1 != kRetiredGeneration) free_slots_.push_back(slot_of(cell));
  }
}

void Cells::close_gaps(uint32_t type, uint32_t column) const {
  if (schema(column).role == abi::Role::Memo) return;
  const std::span<const int32_t> gone = gone_rows(type);
  int32_t to = gone.front();
  for (size_t i = 0; i < gone.size(); ++i) {
    const int32_t from = gone[i] + 1;
    const int32_t rows = (i + 1 < gone.size() ? gone[i + 1] : count(type)) - from;
    copy_bytes(at(column, to), at(column, from), static_cast<size_t>(rows) * schema(column).size);
    to += rows;
  }
}

void Cells::renumber_rows(uint32_t type, int32_t first) {
  constexpr int32_t kRowsAhead = 48;
  const std::span<const abi::Ref> cells = refs(type);
  abi::Slot* const slots = slots_.data();
  for (int32_t row = first, end = count(type); row < end; ++row) {
    if (row + kRowsAhead < end) prefetch(&slots[slot_of(cells[row + kRowsAhead])]);
    slots[slot_of(cells[row])].row = row;
  }
}

void Cells::count_gaps(uint32_t type) {
  gaps_.assign((count(type) / Gaps::kRows) + 1, {});
  for (const int32_t row : gone_rows(type)) {
    gaps_[row / Gaps::kRows].rows |= 1U << (row % Gaps::kRows);
    ++gaps_[row / Gaps::kRows].before;
  }
  uint32_t before = 0;
  for (Gaps& block : gaps_) before += std::exchange(block.before, before);
}

// A slot of another type is treated as row 0, which has no gap before it.
void Cells::renumber_slots(uint32_t type, uint32_t begin, uint32_t end) {
  const std::span<abi::Slot> slots = std::span(slots_).subspan(begin, end - begin);
  const Gaps* const gaps = gaps_.data();
  with_wide_vectors([=] {  // for the instruction that counts bits
    for (abi::Slot& slot : slots) {
      const uint32_t row = slot.row & -static_cast<uint32_t>(slot.cell_type == type);
      const Gaps block = gaps[row / Gaps::kRows];
      slot.row -=
          static_cast<int32_t>(block.before) + std::popcount(block.rows & ((1U << (row % Gaps::kRows)) - 1));
    }
  });
}

}  // namespace gai::runtime
