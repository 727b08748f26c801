#include "runtime/space/range_batch.h"

#include <algorithm>

#include "runtime/space/wide_vectors.h"

namespace gai::runtime {
namespace {

template <typename T>
using Each = std::array<T, RangeBatch::kSize>;

template <typename T>
T greatest(const Each<T>& values) {
  T most = 0;
  for (const T value : values) most = value > most ? value : most;
  return most;
}

// The bins that each centre's box touches on one axis.
struct Extents {
  Extents(const BinGrid& grid, size_t axis, const Each<ScanCentre>& centres, float reach) {
    const BinAxis bins = grid.axes[axis];
    for (size_t i = 0; i < centres.size(); ++i) {
      first[i] = bins.bin(centres[i].place[axis] - reach);
      count[i] = bins.bin(centres[i].place[axis] + reach) + 1 - first[i];
    }
  }

  Each<int32_t> first{};
  Each<int32_t> count{};
};

// For each centre, the run of points in one row of its box.
struct Runs {
  Each<uint32_t> first;
  Each<uint32_t> length;
};

// Each centre gets as many runs as the one with the most, and its extra ones are empty. Returns how many that
// is, or 0 if they are too many or one is long.
size_t find_runs(const BinGrid& grid, const uint32_t* starts, const Each<ScanCentre>& centres, float reach,
                 std::span<Runs> runs) {
  const Extents x(grid, 0, centres, reach);
  const Extents y(grid, 1, centres, reach);
  const Extents z(grid, 2, centres, reach);
  const int32_t rows = greatest(y.count);
  const int32_t layers = greatest(z.count);
  if (int64_t{rows} * layers > std::ssize(runs)) return 0;

  size_t count = 0;
  for (int32_t layer = 0; layer < layers; ++layer) {
    for (int32_t row = 0; row < rows; ++row) {
      Each<uint32_t> first_bin{};
      Each<uint32_t> end_bin{};
      for (size_t i = 0; i < centres.size(); ++i) {
        const int32_t is_touched = ((row - y.count[i]) & (layer - z.count[i])) >> 31;
        first_bin[i] = (grid.row(y.first[i] + row, z.first[i] + layer) + x.first[i]) & is_touched;
        end_bin[i] = first_bin[i] + (x.count[i] & is_touched);
      }
      Runs& run = runs[count++];
      uint32_t longest = 0;
      for (size_t i = 0; i < centres.size(); ++i) {
        run.first[i] = starts[first_bin[i]];
        run.length[i] = starts[end_bin[i]] - run.first[i];
        longest = std::max(longest, run.length[i]);
      }
      if (longest > kShortRun) return 0;
    }
  }
  return count;
}

}  // namespace

size_t RangeBatch::answer(const SpatialIndex& index, const Each<ScanCentre>& centres, size_t count,
                          float radius, bool is_placed) {
  constexpr size_t kColumns = 4;
  constexpr size_t kMostRuns = 9;
  RingScan scan = index.scan_of(-1, radius, is_placed ? kSpacing : 0);
  if (index.binned_ == 0 || scan.outer_square < 0) return 0;
  hits_.resize(std::max(hits_.size(), is_placed ? kSpacing * kColumns : kSpacing));

  const float reach = reach_of(radius);
  std::array<Runs, kMostRuns> runs;  // NOLINT(*-member-init): only those that are found are read
  size_t run_count = 0;
  with_wide_vectors([&] {
    int outliers = 0;
    for (const ScanCentre& centre : centres) outliers += int{!stays_among_bins(centre.place, reach)};
    if (outliers == 0)
      run_count = find_runs(index.grids_.front(), index.starts_.data(), centres, reach, runs);
  });
  if (run_count == 0) return 0;

  std::array<Segment, kMostSegments> segments;  // NOLINT(*-member-init): nor any from `end` on
  const Segment* const full = segments.data() + segments.size() - (run_count * kShortRun / kScanLanes);
  Segment* end = segments.data();
  uint16_t centre = 0;
  for (; centre < count && end <= full; ++centre) {
    for (const Runs& run : std::span(runs).first(run_count)) {
      const uint32_t length = run.length[centre];
      end = add_two_segments(end, run.first[centre], length, centre);
      for (uint32_t done = 2 * kScanLanes; done < length; done += 2 * kScanLanes) [[unlikely]]
        end = add_two_segments(end, run.first[centre] + done, length - done, centre);
    }
  }

  ends_.fill(hits_.data());
  scan.centres = centres.data();
  scan.ends = &ends_[1];
  scan.run({segments.data(), end}, hits_.data());
  for (size_t i = 0; i < centre; ++i) ends_[i + 1] = std::max(ends_[i + 1], ends_[i]);
  return centre;
}

}  // namespace gai::runtime
