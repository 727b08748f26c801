#include "runtime/world/cell_set.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/values/prefetch.h"
#include "runtime/world/guard.h"

namespace gai::runtime {

CellSet::CellSet(const abi::CellSet& schema, const Cells& cells, const abi::View& view,
                 std::pmr::memory_resource& memory)
    : schema_(schema),
      cells_(cells),
      view_(view),
      includes_(cells.type_count(), &memory),
      first_rows_(cells.type_count(), &memory),
      prefetched_lists_(cells.type_count(), &memory),
      members_(&memory),
      items_(&memory),
      cursors_(&memory),
      positions_(&memory),
      index_(&memory) {
  for (const uint32_t type : schema.cell_types) {
    includes_[type] = 1;
    for (uint32_t column = cells.end_column(type); column-- > cells.first_column(type);) {
      if ((cells.schema(column).flags & abi::Column::kPrefetched) != 0) prefetched_lists_[type] = column;
    }
    has_prefetched_list_ |= prefetched_lists_[type] != 0;
  }
}

// Each item takes a chain of loads. A pass for each link lets the waits of all items overlap.
void CellSet::prefetch_items(std::span<const int32_t> items) {
  constexpr size_t kChunk = 256;
  static constexpr abi::List kNoList{};
  const abi::Ref* cells = members().data();
  std::array<const abi::Slot*, kChunk> slots;  // NOLINT(*-member-init): each pass fills what the next reads
  std::array<const abi::List*, kChunk> lists;  // NOLINT(*-member-init)
  for (; !items.empty(); items = items.subspan(std::min(kChunk, items.size()))) {
    const size_t count = std::min(kChunk, items.size());
    for (size_t i = 0; i < count; ++i) prefetch(cells + items[i]);
    for (size_t i = 0; i < count; ++i) prefetch(slots[i] = view_.slots + slot_of(cells[items[i]]));
    for (size_t i = 0; i < count; ++i) {
      const uint32_t column = prefetched_lists_[slots[i]->cell_type];
      lists[i] =
          column != 0 ? static_cast<const abi::List*>(view_.columns[column]) + slots[i]->row : &kNoList;
      prefetch(lists[i]);
    }
    for (size_t i = 0; i < count; ++i) prefetch(lists[i]->data);
  }
}

int64_t CellSet::count() const {
  int64_t sum = 0;
  for (const uint32_t type : schema_.cell_types) sum += cells_.count(type);
  return sum;
}

uint64_t CellSet::rows_version() const {
  uint64_t sum = 0;
  for (const uint32_t type : schema_.cell_types) sum += cells_.rows_version(type);
  return sum;
}

uint64_t CellSet::positions_version() const {
  uint64_t sum = rows_version();
  for (const uint32_t column : schema_.position_columns) sum += cells_.column_version(column);
  return sum;
}

template <typename Version, typename Rebuild>
void CellSet::freshen(Freshness& freshness, Version version, Rebuild rebuild) {
  if (freshness.epoch.load(std::memory_order_acquire) == view_.epoch) return;
  const std::scoped_lock lock(freshness.mutex);
  if (freshness.version != version()) {
    rebuild();
    freshness.version = version();
  }
  freshness.epoch.store(view_.epoch, std::memory_order_release);
}

std::span<const abi::Ref> CellSet::members() {
  if (is_one_table()) return cells_.refs(schema_.cell_types[0]);
  freshen(members_freshness_, [&] { return rows_version(); }, [&] { merge_members(); });
  return members_;
}

void CellSet::freshen_index() {
  is_asked_.store(true, std::memory_order_relaxed);
  freshen(index_freshness_, [&] { return positions_version(); }, [&] { rebuild_index({}); });
}

void CellSet::anticipate_queries(const Jobs& jobs) noexcept {
  const bool is_asked = is_asked_.exchange(false, std::memory_order_relaxed);
  const bool is_expected = std::exchange(was_asked_, is_asked) && is_asked;
  if (!is_expected || index_freshness_.version == positions_version()) return;
  // The epoch stays as it is, so that the first query still shows that it has asked. Without memory, that
  // query tries again and reports the fault.
  guarded([&] {
    rebuild_index(jobs);
    index_freshness_.version = positions_version();
  });
}

int32_t CellSet::item_of(abi::Ref cell) {
  if (!cells_.is_alive(cell)) return kNoItem;
  const abi::Slot& slot = cells_.slot(cell);
  if (!includes(slot.cell_type) || slot.row >= cells_.count(slot.cell_type)) return kNoItem;
  members();
  return item_at(slot.cell_type, slot.row);
}

// Merges the tables by their serials. The heap has the cursor with the least serial on top.
void CellSet::merge_members() {
  members_.resize(count());
  items_.resize(members_.size());
  cursors_.clear();
  int32_t rows = 0;
  for (const uint32_t type : schema_.cell_types) {
    first_rows_[type] = rows;
    rows += cells_.count(type);
    if (cells_.count(type) != 0) cursors_.push_back({cells_.serials(type)[0], type, 0});
  }
  const auto is_later = [](const Cursor& a, const Cursor& b) { return a.serial > b.serial; };
  std::ranges::make_heap(cursors_, is_later);
  for (int32_t item = 0; !cursors_.empty();) {
    std::ranges::pop_heap(cursors_, is_later);
    auto [serial, type, row] = cursors_.back();
    cursors_.pop_back();
    const uint64_t limit = cursors_.empty() ? UINT64_MAX : cursors_.front().serial;
    const std::span<const abi::Ref> refs = cells_.refs(type);
    const uint64_t* serials = cells_.serials(type);
    int32_t* items = items_.data() + first_rows_[type];
    for (; row < std::ssize(refs) && serials[row] <= limit; ++row, ++item) {
      members_[item] = refs[row];
      items[row] = item;
    }
    if (row == std::ssize(refs)) continue;
    cursors_.push_back({serials[row], type, row});
    std::ranges::push_heap(cursors_, is_later);
  }
}

// Each task takes the same share of every table.
void CellSet::gather_positions(const Jobs& jobs) {
  constexpr size_t kCellsPerTask = 16'384;
  const size_t dimensions = schema_.dimensions;
  positions_.resize(members_.size() * dimensions);
  const size_t tasks = (members_.size() / kCellsPerTask) + 1;
  run_tasks(jobs, tasks, [&](size_t task) {
    for (size_t place = 0; place < schema_.cell_types.size; ++place) {
      const uint32_t type = schema_.cell_types[place];
      const auto* from = static_cast<const float*>(cells_.at(schema_.position_columns[place], 0));
      const int32_t* items = items_.data() + first_rows_[type];
      const size_t end = start_of_part(cells_.count(type), tasks, task + 1);
      for (size_t row = start_of_part(cells_.count(type), tasks, task); row < end; ++row)
        copy_bytes(&positions_[items[row] * dimensions], from + (row * dimensions),
                   dimensions * sizeof(float));
    }
  });
}

PointColumns CellSet::points() const {
  const size_t dimensions = schema_.dimensions;
  const float* first = is_one_table() ? static_cast<const float*>(cells_.at(schema_.position_columns[0], 0))
                                      : positions_.data();
  return {first, first + 1, dimensions == 3 ? first + 2 : nullptr, static_cast<size_t>(count()), dimensions};
}

void CellSet::rebuild_index(const Jobs& jobs) {
  indexed_ += std::ssize(members());
  if (count() == 0) return index_.rebuild({});
  if (!is_one_table()) gather_positions(jobs);
  index_.rebuild(points(), jobs);
}

}  // namespace gai::runtime
