// Answers a batch of range queries of one radius together. A single query is bound by latency: it waits for
// its bins, for their points, and for the mispredicted end of each short loop. Here each of those stages is
// one loop over all the queries, so the waits overlap.
#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/space/range_search.h"

namespace gai::runtime {

class RangeBatch {
 public:
  static constexpr size_t kSize = RangeSearch::kBatchSize;
  // The distance in elements from a hit to its first coordinate, and from each coordinate to the next.
  static constexpr size_t kSpacing = size_t{193} * kScanLanes;

  explicit RangeBatch(std::pmr::memory_resource* memory) : hits_(memory) {}

  // Answers up to kSize queries, as `SpatialIndex::within` would, or `within_placed` if `is_placed`. Returns
  // how many it has answered, which is 0 where so many points are near that batching gains nothing.
  size_t answer(const SpatialIndex& index, std::span<const ScanCentre> centres, float radius, bool is_placed);
  [[nodiscard]] FoundItems hits(size_t centre) const {
    return {ends_[centre], static_cast<uint32_t>(ends_[centre + 1] - ends_[centre]), kSpacing};
  }
  [[nodiscard]] size_t count_hits(size_t answered) const { return ends_[answered] - ends_[0]; }

  // The same for `SpatialIndex::nearest`, except that it finds no item beyond the radius.
  size_t answer_nearest(const SpatialIndex& index, std::span<const ScanCentre> centres, float radius);
  [[nodiscard]] const SpatialIndex::Nearest& nearest(size_t centre) const { return nearest_[centre]; }

 private:
  std::pmr::vector<int32_t> hits_;
  std::array<int32_t*, kSize + 1> ends_{};
  std::array<SpatialIndex::Nearest, kSize> nearest_;
};

}  // namespace gai::runtime
