#include "runtime/world/cell_set.h"

#include <algorithm>

#include "runtime/values/sort.h"

namespace gai::runtime {

CellSet::CellSet(const abi::CellSet& schema, const Cells& cells, const abi::View& view,
                 std::pmr::memory_resource& memory)
    : schema_(schema),
      cells_(cells),
      view_(view),
      includes_(cells.type_count(), &memory),
      members_(&memory),
      spare_(&memory),
      positions_(&memory),
      index_(&memory) {
  for (const uint32_t type : schema.cell_types) includes_[type] = 1;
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
  freshen(index_freshness_, [&] { return positions_version(); }, [&] { rebuild_index(); });
}

int32_t CellSet::item_of(abi::Ref cell) {
  if (!cells_.is_alive(cell) || !includes(cells_.slot(cell).cell_type)) return kNoItem;
  if (is_one_table()) return cells_.slot(cell).row;
  const std::span<const abi::Ref> all = members();
  const auto found = std::ranges::lower_bound(all, cells_.serial_of(cell), {},
                                              [&](abi::Ref member) { return cells_.serial_of(member); });
  return static_cast<int32_t>(found - all.begin());
}

void CellSet::merge_members() {
  members_.clear();
  for (const uint32_t type : schema_.cell_types) {
    members_.insert(members_.end(), cells_.refs(type).begin(), cells_.refs(type).end());
  }
  merge_sort(members_, spare_,
             [&](abi::Ref a, abi::Ref b) { return cells_.serial_of(a) < cells_.serial_of(b); });
}

void CellSet::rebuild_index() {
  const std::span<const abi::Ref> all = members();
  const size_t dimensions = schema_.dimensions;
  indexed_ += std::ssize(all);
  if (all.empty()) {
    index_.rebuild({});
    return;
  }

  const float* first = nullptr;
  if (is_one_table()) {
    first = static_cast<const float*>(cells_.at(schema_.position_columns[0], 0));
  } else {
    positions_.resize(all.size() * dimensions);
    first = positions_.data();
    for (size_t item = 0; item < all.size(); ++item) {
      const abi::Slot& slot = cells_.slot(all[item]);
      const auto place = std::ranges::find(schema_.cell_types, slot.cell_type) - schema_.cell_types.begin();
      copy_bytes(&positions_[item * dimensions], cells_.at(schema_.position_columns[place], slot.row),
                 dimensions * sizeof(float));
    }
  }
  index_.rebuild({first, first + 1, dimensions == 3 ? first + 2 : nullptr, all.size(), dimensions});
}

}  // namespace gai::runtime
