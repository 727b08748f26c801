#include "runtime/world/lookahead.h"

#include <algorithm>

#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

constexpr auto kBlockRows = static_cast<int32_t>(RangeBatch::kSize);
// How many rows may lie between two that ask. With sparser queries, too much of a batch would go unused.
constexpr uint32_t kMostSkipped = 1;

}  // namespace

void Lookahead::Series::catch_up(const Worker& worker, const float* centre, abi::Ref asker) {
  const Cells& cells = worker.state.cells;
  const abi::Slot& slot = cells.slot(asker);
  const auto number = static_cast<uint32_t>(slot.row - first_row);
  if (number < count && askers[number] == asker) {
    next = number;
    return;
  }
  const bool is_soon = number - next <= kMostSkipped;
  first_row = slot.row;
  count = next = 0;
  // Only rows of the worker's own block are safe to read, since another thread may be moving the others.
  const bool is_in_own_block = worker.phase == Phase::Updates && cells.is_alive(asker) &&
                               slot.cell_type == worker.cell_type &&
                               slot.row / kBlockRows == worker.row / kBlockRows;
  if (is_soon && is_in_own_block && is_at(cells.position_of(asker), centre)) answer_from(worker, slot.row);
}

void Lookahead::Series::answer_from(const Worker& worker, int32_t row) {
  const Cells& cells = worker.state.cells;
  CellSet& set = *worker.linkage->cell_sets[question.cell_set];
  const uint32_t type = worker.cell_type;
  const bool is_among_them = set.includes(type);
  const int32_t rows = std::min(kBlockRows - (row % kBlockRows), cells.count(type) - row);
  askers = &cells.refs(type)[row];
  for (int32_t i = 0; i < rows; ++i) {
    centres[i].place = cells.position_at(type, row + i);
    centres[i].skip = set.by_row() ? row + i : set.item_of(askers[i]);
    if (!is_among_them) centres[i].skip = kNoItem;
  }
  std::fill(centres.begin() + rows, centres.end(), centres.front());
  count = batch.answer(set.index(), centres, rows, question.radius, question.is_placed);
}

}  // namespace gai::runtime
