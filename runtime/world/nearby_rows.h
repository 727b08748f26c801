// Cells that are near each other have much the same neighbours. Lanes of them can share the answer of a
// `within`, and other code finds the neighbours in the cache. Rows are in spawn order, so such code runs on
// copies: each task takes a stretch of the spatial index, and gathers its rows into spare rows.
#pragma once

#include <span>

#include "runtime/world/state.h"

namespace gai::runtime {

// A multiple of any number of lanes.
inline constexpr int32_t kNearbyRows = 256;

struct NearbyRows {
  int32_t end() const { return first + static_cast<int32_t>(originals.size()); }

  int32_t first;  // the spare row that holds a copy of the first original
  std::span<const int32_t> originals;
};

// Whether the type's kernel should run on nearby rows. Call this once in each iteration.
bool wants_nearby_rows(State& state, uint32_t type);
// The type's rows in the order of its spatial index, with room made for the copies. It is empty if the rows
// are too few or too scattered for that to pay, or if memory or a NaN stands in the way.
std::span<const int32_t> prepare_nearby_rows(State& state, uint32_t type) noexcept;
// If most lanes could share no query, the type does without nearby rows for a while.
void review_nearby_rows(State& state, uint32_t type);
// Also begins a turn.
NearbyRows gather_nearby_rows(Worker& worker, uint32_t type, std::span<const int32_t> originals);

// Calls `task(worker, rows)` for each stretch of the order, in parallel. It must not throw.
template <typename Task>
void for_each_nearby_rows(State& state, uint32_t type, std::span<const int32_t> order, const Task& task) {
  const auto count = static_cast<int32_t>(order.size());
  const int32_t ranges = (count + kNearbyRows - 1) / kNearbyRows;
  state.workers.run(Phase::Updates, ranges, int64_t{ranges} * kRangeSize, [&](Worker& worker, int32_t range) {
    const int32_t begin = range * kNearbyRows;
    const std::span originals = order.subspan(begin, std::min(kNearbyRows, count - begin));
    task(worker, gather_nearby_rows(worker, type, originals));
    worker.nearby_end = 0;
  });
  review_nearby_rows(state, type);
}

// Copies elements that lie side by side to the places of the originals.
void scatter_rows(const NearbyRows& rows, const void* from, size_t size, void* to);
// The same for all that the kernel has stored.
void scatter_kernel_writes(const State& state, uint32_t type, const NearbyRows& rows);

}  // namespace gai::runtime
