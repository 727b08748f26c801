// Answers a batch of range queries of one radius together. A single query is bound by latency: it waits for
// its bins, for their points, and for the mispredicted end of each short loop. Here each of those stages is
// one loop over all the queries, so the waits overlap.
#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {

class RangeBatch {
  static constexpr size_t kMostSegments = 192;

 public:
  static constexpr size_t kSize = 16;
  // The distance in elements from a hit to its first coordinate, and from each coordinate to the next.
  static constexpr size_t kSpacing = (kMostSegments + 1) * kScanLanes;

  explicit RangeBatch(std::pmr::memory_resource* memory) : hits_(memory) {}

  // Answers up to `count` queries, as `SpatialIndex::within` would, or `within_placed` if `is_placed`.
  // Returns how many it has answered, which is 0 where so many points are near that batching gains nothing.
  size_t answer(const SpatialIndex& index, const std::array<ScanCentre, kSize>& centres, size_t count,
                float radius, bool is_placed);
  [[nodiscard]] std::span<const int32_t> hits(size_t centre) const {
    return {ends_[centre], ends_[centre + 1]};
  }

 private:
  std::pmr::vector<int32_t> hits_;
  std::array<int32_t*, kSize + 1> ends_{};
};

}  // namespace gai::runtime
