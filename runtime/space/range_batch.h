// Range queries of one radius, answered together. A single query mostly waits: for its bins, for their
// points, and for the end of each short loop. Here each of those stages is one loop over all the queries.
#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {

class RangeBatch {
  static constexpr size_t kMostStretches = 192;

 public:
  static constexpr size_t kSize = 16;
  // From a hit to its first coordinate, and from each to the next.
  static constexpr size_t kSpacing = (kMostStretches + 1) * kScanLanes;

  explicit RangeBatch(std::pmr::memory_resource* memory) : hits_(memory) {}

  // Answers for up to `count` of the centres, as `SpatialIndex::within` does or else `within_placed`, and
  // returns for how many. It declines where so many points are near that it gains nothing.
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
