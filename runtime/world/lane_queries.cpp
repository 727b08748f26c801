// Answers a `within` for a block of lanes with one list of candidates: the cells near a box round the lanes'
// own. A query keeps to the order of the index, so each lane meets its cells in the order that it would by
// itself.
#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "runtime/abi/squares.h"
#include "runtime/space/range_search.h"
#include "runtime/world/guard.h"
#include "runtime/world/query_answers.h"
#include "runtime/world/services.h"

namespace gai::runtime {
namespace {

// Some of the lanes of a query, and the box round them.
class LaneGroup {
 public:
  LaneGroup(const abi::LaneQuery& query, uint32_t lanes, bool is_flat)
      : query_(&query), axes_(is_flat ? 2 : 3), lanes_(lanes) {
    Position low = centre_of(std::countr_zero(lanes));
    Position high = low;
    float radius = 0;
    float volume = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
      const Position place = centre_of(std::countr_zero(lanes));
      const float own = std::max(0.0F, query.radii[std::countr_zero(lanes)]);
      radius = std::max(radius, own);
      volume += own * own * (is_flat ? 1 : own);
      low = {std::min(low[0], place[0]), std::min(low[1], place[1]), std::min(low[2], place[2])};
      high = {std::max(high[0], place[0]), std::max(high[1], place[1]), std::max(high[2], place[2])};
    }
    for (size_t axis = 0; axis < low.size(); ++axis) {
      const float middle = bounds_.centre[axis] = (low[axis] + high[axis]) / 2;
      bounds_.half_size[axis] = std::max(high[axis] - middle, middle - low[axis]);
    }
    radius_ = radius;
    own_volume_ = volume;
    is_among_bins_ = stays_among_bins(low, radius) && stays_among_bins(high, radius);
  }

  uint32_t lanes() const { return lanes_; }

  // The lanes before the place where the index's order jumps, as at the end of a row of bins; else all.
  uint32_t lanes_before_jump() const {
    if (std::ranges::max(bounds_.half_size) <= 2 * radius_) return lanes_;  // a split would save little
    Position previous = centre_of(std::countr_zero(lanes_));
    float total = 0;
    float longest = 0;
    int after_longest = 0;
    for (uint32_t rest = lanes_ & (lanes_ - 1); rest != 0; rest &= rest - 1) {
      const Position place = centre_of(std::countr_zero(rest));
      const float gap = distance_between(std::exchange(previous, place), place);
      total += gap;
      after_longest = gap > longest ? std::countr_zero(rest) : after_longest;
      longest = std::max(longest, gap);
    }
    // Among evenly spread cells no gap is near a third of the whole way.
    return longest > total / 3 ? lanes_ & ((uint32_t{1} << after_longest) - 1) : lanes_;
  }

  // Gives how many they are, or -1 if the lanes had better run one by one.
  int32_t find_candidates(const SpatialIndex& index) const {
    constexpr size_t kRoom = abi::LaneQuery::kColumnSize;
    std::array ends = {query_->candidates, query_->candidates};
    if (!is_among_bins_ || !find_near_box(index, bounds_, radius_, {ends.data(), kRoom - kScanLanes, kRoom}))
      return -1;
    const auto count = static_cast<int32_t>(ends[1] - ends[0]);
    return is_worth_sharing(count) ? count : -1;
  }

 private:
  Position centre_of(int lane) const {
    return {query_->centres[0][lane], query_->centres[1][lane], axes_ == 3 ? query_->centres[2][lane] : 0};
  }

  // A few cells among many others would find far more together than they do apart.
  bool is_worth_sharing(int32_t candidates) const {
    constexpr int32_t kCandidatesForQuery = 12;  // which take about as long as a query of its own
    float volume = 1;
    for (size_t axis = 0; axis < axes_; ++axis) volume *= bounds_.half_size[axis] + radius_;
    const int32_t extra = candidates - (kCandidatesForQuery * std::popcount(lanes_));
    return extra <= 0 || static_cast<float>(extra) * volume <= static_cast<float>(candidates) * own_volume_;
  }

  const abi::LaneQuery* query_;
  size_t axes_;
  uint32_t lanes_;
  QueryBounds bounds_{};
  float radius_ = 0;      // the largest
  float own_volume_ = 0;  // of the boxes round each lane's range, measured by half sizes
  bool is_among_bins_ = false;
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

void answer_first_group(Worker& worker, const SpatialIndex& index, abi::LaneQuery& query) {
  LaneGroup group(query, query.waiting, index.is_flat());
  for (uint32_t lanes = group.lanes_before_jump(); lanes != group.lanes(); lanes = group.lanes_before_jump())
    group = LaneGroup(query, lanes, index.is_flat());
  const int32_t count = group.find_candidates(index);
  query.waiting &= ~group.lanes();
  query.refused = count < 0 ? group.lanes() : 0;
  query.count = std::max(count, 0);
  worker.refused_lanes += std::popcount(query.refused);
  charge_for(worker, {.length = query.count});
  give_squares(query, group.lanes());
}

void serve_within_lanes(abi::Context* context, uint32_t set, abi::LaneQuery* query) {
  Worker& worker = Worker::of(context);
  // Rows that lie anywhere would share nothing.
  if (worker.has_nearby_rows() &&
      guarded([&] { answer_first_group(worker, worker.linkage->cell_sets[set]->index(), *query); }) ==
          abi::Problem::None)
    return;
  query->refused = std::exchange(query->waiting, 0);
  query->count = 0;
}

}  // namespace

void add_lane_query_services(abi::Services& services) { services.within_lanes = serve_within_lanes; }

}  // namespace gai::runtime
