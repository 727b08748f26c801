// Answers a `within` for a block of lanes with one list of candidates: the cells near a box round the
// lanes' own. A query keeps to the order of the index, so each lane meets its cells in the order that it
// would by itself.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "runtime/abi/squares.h"
#include "runtime/space/range_search.h"
#include "runtime/world/guard.h"
#include "runtime/world/services.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// Some of the lanes of a query.
class LaneGroup {
 public:
  // The first few of those that wait, up to a gap at which the order of the index jumps to another place.
  LaneGroup(const abi::LaneQuery& query, bool is_flat)
      : query_(query), axes_(is_flat ? 2 : 3), lanes_(query.waiting) {
    while (!is_single() && !enclose()) lanes_ &= (uint32_t{1} << find_gaps().lane_after_longest) - 1;
  }

  uint32_t lanes() const { return lanes_; }

  // `out` is as for `SpatialIndex::within_placed`.
  size_t find_candidates(const SpatialIndex& index, int32_t* out) const {
    const int first = std::countr_zero(lanes_);
    if (is_single()) return index.within_placed(centre_of(first), query_.radii[first], kNoItem, out);
    std::array ends = {out, out};
    find_near_box(index, bounds_, radius_, {.ends = ends.data(), .spacing = index.buffer_size()});
    return ends[1] - out;
  }

 private:
  // Between consecutive lanes, as sums over the axes.
  struct Gaps {
    float total = 0;
    float longest = -1;
    int lane_after_longest = 0;
  };

  bool is_single() const { return std::has_single_bit(lanes_); }
  Position centre_of(int lane) const {
    return {query_.centres[0][lane], query_.centres[1][lane], axes_ == 3 ? query_.centres[2][lane] : 0};
  }

  Gaps find_gaps() const {
    Gaps gaps;
    Position previous = centre_of(std::countr_zero(lanes_));
    for (uint32_t rest = lanes_ & (lanes_ - 1); rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const Position place = centre_of(lane);
      const float gap = std::abs(place[0] - previous[0]) + std::abs(place[1] - previous[1]) +
                        std::abs(place[2] - previous[2]);
      previous = place;
      gaps.total += gap;
      gaps.lane_after_longest = gap <= gaps.longest ? gaps.lane_after_longest : lane;
      gaps.longest = std::max(gaps.longest, gap);
    }
    return gaps;
  }

  // Finds the box round the lanes. Gives false if they had better be split, or if a box cannot hold one.
  bool enclose() {
    Position low = centre_of(std::countr_zero(lanes_));
    Position high = low;
    float radius = 0;
    for (uint32_t rest = lanes_; rest != 0; rest &= rest - 1) {
      const int lane = std::countr_zero(rest);
      const Position place = centre_of(lane);
      radius = std::max(radius, query_.radii[lane]);
      low = {std::min(low[0], place[0]), std::min(low[1], place[1]), std::min(low[2], place[2])};
      high = {std::max(high[0], place[0]), std::max(high[1], place[1]), std::max(high[2], place[2])};
    }
    radius_ = radius;
    for (size_t axis = 0; axis < low.size(); ++axis) {
      const float middle = bounds_.centre[axis] = (low[axis] + high[axis]) / 2;
      bounds_.half_size[axis] = std::max(high[axis] - middle, middle - low[axis]);
    }
    if (!stays_among_bins(low, radius) || !stays_among_bins(high, radius)) return false;
    if (std::ranges::max(bounds_.half_size) <= 2 * radius) return true;
    const Gaps gaps = find_gaps();
    return gaps.longest <= gaps.total / 3;
  }

  const abi::LaneQuery& query_;
  size_t axes_;
  uint32_t lanes_;
  QueryBounds bounds_{};
  float radius_ = 0;  // the largest
};

void give_squares(const abi::LaneQuery& query, uint32_t lanes) {
  std::fill_n(query.squares, query.lane_count, -1.0F);
  float radius = 0;
  float square = 0;
  for (; lanes != 0; lanes &= lanes - 1) {
    const int lane = std::countr_zero(lanes);
    if (std::exchange(radius, query.radii[lane]) != query.radii[lane])
      square = abi::greatest_square_within(radius);
    query.squares[lane] = square;
  }
}

abi::Problem serve_within_lanes(abi::Context* context, uint32_t set, abi::LaneQuery* query,
                                abi::Neighbours* found) {
  Worker& worker = Worker::of(context);
  // Rows that lie anywhere would share nothing. Any Problem makes the lanes give up, and is never reported.
  if (!worker.has_nearby_rows) return abi::Problem::TooManySteps;
  return guarded([&] {
    const SpatialIndex& index = worker.linkage->cell_sets[set]->index();
    const LaneGroup group(*query, index.is_flat());
    give_squares(*query, group.lanes());
    const size_t spacing = index.buffer_size();
    const size_t axes = index.is_flat() ? 2 : 3;
    worker.found.resize(std::max(worker.found.size(), 4 * spacing));
    const size_t count = group.find_candidates(index, worker.found.data());
    // The loop over the candidates may make queries of its own, which would overwrite them.
    const auto keep = [&](size_t column) {
      return worker.scratch.copy(worker.found.data() + (column * spacing), count * sizeof(int32_t));
    };
    found->rows = static_cast<const int32_t*>(keep(0));
    for (size_t axis = 0; axis < axes; ++axis)
      found->coordinates[axis] = static_cast<const float*>(keep(axis + 1));
    found->count = static_cast<int32_t>(count);
    query->waiting &= ~group.lanes();
  });
}

}  // namespace

void add_lane_query_services(abi::Services& services) { services.within_lanes = serve_within_lanes; }

}  // namespace gai::runtime
