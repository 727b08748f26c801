#include "runtime/world/nearby_rows.h"

#include <cstring>
#include <utility>

#include "runtime/world/guard.h"

namespace gai::runtime {
namespace {

// Kernels begin a turn, and queries are batched, at multiples of this many rows.
constexpr int32_t kBlockAlignment = 16;

// Gives `copy` the usual sizes as constants, so that each `memcpy` is a move or two.
template <typename Copy>
void with_element_size(size_t size, const Copy& copy) {
  switch (size) {
    case 1: return copy(std::integral_constant<size_t, 1>());
    case 4: return copy(std::integral_constant<size_t, 4>());
    case 8: return copy(std::integral_constant<size_t, 8>());
    case 12: return copy(std::integral_constant<size_t, 12>());
    case 16: return copy(std::integral_constant<size_t, 16>());
    case 24: return copy(std::integral_constant<size_t, 24>());
    default: return copy(size);
  }
}

}  // namespace

bool wants_nearby_rows(State& state, uint32_t type) {
  constexpr int64_t kHitsThatPayForCopy = 3;
  const abi::RowOrder order = state.module.cell_types[type].row_order;
  if (order != abi::RowOrder::NearbyIfLarge) return order == abi::RowOrder::Nearby;
  const int64_t hits = state.nearby[type].far_hits.exchange(0);
  return state.cells.count(type) >= kCellsInCache && hits >= kHitsThatPayForCopy * state.cells.count(type);
}

std::span<const int32_t> prepare_nearby_rows(State& state, uint32_t type) noexcept {
  constexpr int32_t kFewestRows = 64;
  constexpr uint64_t kIndexBytesForCell = 32;
  const int32_t count = state.cells.count(type);
  const int32_t spare_rows = kBlockAlignment + (kNearbyRows * static_cast<int32_t>(state.workers.size()));
  int32_t& rest = state.nearby[type].rest;
  std::span<const int32_t> order;
  if (rest > 0) --rest;
  if (count < kFewestRows || rest > 0 || !state.memory.can_spare(kIndexBytesForCell * count) ||
      !state.memory.can_spare(state.cells.bytes_to_reserve(type, spare_rows)))
    return order;
  guarded([&] {
    state.cells.reserve_rows(type, spare_rows);
    order = state.linkage.cell_sets[state.module.cell_types[type].cell_set]->index().items();
  });
  return std::ssize(order) == count ? order : std::span<const int32_t>();
}

void review_nearby_rows(State& state, uint32_t type) {
  constexpr int32_t kRest = 64;
  int64_t refused = 0;
  for (const Owned<Worker>& worker : state.workers.active())
    refused += std::exchange(worker->refused_lanes, 0);
  if (refused > state.cells.count(type) / 2) state.nearby[type].rest = kRest;
}

NearbyRows gather_nearby_rows(Worker& worker, uint32_t type, std::span<const int32_t> originals) {
  const Cells& cells = worker.state.cells;
  const int32_t first_spare = (cells.count(type) + kBlockAlignment - 1) / kBlockAlignment * kBlockAlignment;
  const int32_t first = first_spare + (kNearbyRows * static_cast<int32_t>(worker.number));
  for (const uint32_t column : worker.state.module.cell_types[type].nearby_columns) {
    const abi::Column& schema = cells.schema(column);
    const void* from = cells.at(column, 0);
    void* to = cells.at(column, first);
    if (schema.role == abi::Role::Memo) {
      std::memset(to, 0, originals.size() * schema.size);
      continue;
    }
    with_element_size(schema.size, [=](auto size) {
      for (size_t index = 0; index < originals.size(); ++index)
        std::memcpy(offset_by(to, index * size), offset_by(from, originals[index] * size), size);
    });
  }
  worker.cell_type = type;
  worker.begin_turn(first);
  const NearbyRows rows{first, originals};
  worker.nearby_end = rows.end();
  return rows;
}

void scatter_rows(const NearbyRows& rows, const void* from, size_t size, void* to) {
  with_element_size(size, [=, originals = rows.originals](auto each) {
    for (size_t index = 0; index < originals.size(); ++index)
      std::memcpy(offset_by(to, originals[index] * each), offset_by(from, index * each), each);
  });
}

void scatter_kernel_writes(const State& state, uint32_t type, const NearbyRows& rows) {
  const Cells& cells = state.cells;
  for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
    const abi::Column& schema = cells.schema(column);
    if ((schema.flags & abi::Column::kBuffered) != 0) {
      scatter_rows(rows, cells.next_at(column, rows.first), schema.size, cells.next_at(column, 0));
    } else if ((schema.flags & abi::Column::kInPlace) != 0) {
      scatter_rows(rows, cells.at(column, rows.first), schema.size, cells.at(column, 0));
    }
  }
}

}  // namespace gai::runtime
