#include "runtime/space/range_batch.h"

#include <algorithm>

#include "runtime/space/nearest_among.h"
#include "runtime/space/wide_vectors.h"

namespace gai::runtime {

size_t RangeBatch::answer(const SpatialIndex& index, std::span<const ScanCentre> centres, float radius,
                          bool is_placed) {
  constexpr size_t kColumns = 4;
  hits_.resize(std::max(hits_.size(), is_placed ? kSpacing * kColumns : kSpacing));
  ends_[0] = hits_.data();
  return RangeSearch(index, -1, radius, {ends_.data(), kSpacing - kScanLanes, is_placed ? kSpacing : 0})
      .run(centres);
}

size_t RangeBatch::answer_nearest(const SpatialIndex& index, std::span<const ScanCentre> centres,
                                  float radius) {
  const size_t answered = answer(index, centres, radius, true);
  with_wide_vectors([&] {
    for (size_t i = 0; i < answered; ++i) nearest_[i] = nearest_among(hits(i), centres[i], index.is_flat());
  });
  return answered;
}

}  // namespace gai::runtime
