#include "runtime/space/neighbourhoods.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "runtime/abi/squares.h"
#include "runtime/space/nearest_among.h"
#include "runtime/space/range_search.h"
#include "runtime/space/wide_vectors.h"
#include "runtime/values/prefetch.h"

namespace gai::runtime {
namespace {

constexpr uint32_t kGroupSize = 16;
constexpr size_t kMostCandidates = 1024;
// Tasks take the room for their hits in pages of this many.
constexpr uint32_t kPageHits = 4096;
constexpr size_t kPointsPerJob = 2048;

size_t tasks_for(const SpatialIndex& index, const Jobs& jobs) {
  return std::clamp<size_t>(index.buffer_size() / kPointsPerJob, 1,
                            jobs.workers > 1 ? size_t{4} * jobs.workers : 1);
}

size_t room_for(const SpatialIndex& index, const Neighbourhoods::Request& request, const Jobs& jobs) {
  constexpr double kMargin = 1.125;
  constexpr double kMostHits = 1 << 29;
  if (request.wanted == Wanted::Nearest) return 0;
  const double hits = static_cast<double>(index.buffer_size()) * (request.usual_hits + 1) * kMargin;
  return static_cast<size_t>(std::min(hits, kMostHits)) + (tasks_for(index, jobs) * kPageHits);
}

// The margin keeps a table whose size varies from being allocated again and again.
size_t with_margin(size_t size) { return size + (size / 8); }

// Empties the vector if it has to grow.
template <typename T>
void make_room_in(std::pmr::vector<T>& vector, size_t size) {
  if (size <= vector.capacity()) return;
  vector = std::pmr::vector<T>(vector.get_allocator());
  vector.reserve(with_margin(size));
}

template <typename T>
uint64_t growth_of(const std::pmr::vector<T>& vector, size_t size) {
  return size <= vector.capacity() ? 0 : uint64_t{with_margin(size)} * sizeof(T);
}

}  // namespace

// Answers a range of the index's points.
class Neighbourhoods::Task {
 public:
  Task(Neighbourhoods& table, const SpatialIndex& index, const Request& request, std::atomic<size_t>& taken)
      : table_(table),
        index_(index),
        request_(request),
        taken_(taken),
        // About sixteen times the distance between neighbours.
        widest_(28 * request.radius / std::sqrt(request.usual_hits)) {}

  void run(uint32_t begin, uint32_t end) {
    while (begin < end) begin += answer_group(begin, std::min(kGroupSize, end - begin));
  }

 private:
  static constexpr size_t kSpacing = kMostCandidates + kScanLanes;

  // Shortens the group to the points before the first that lies far away, as at the end of a row.
  uint32_t measure(uint32_t first, uint32_t count, QueryBounds& bounds) const {
    for (size_t axis = 0; axis < (index_.flat_ ? 2 : 3); ++axis) {
      const float* coordinates = index_.coordinates_[axis].data() + first;
      float low = coordinates[0];
      float high = low;
      for (uint32_t i = 1; i < count; ++i) {
        if (std::abs(coordinates[i] - coordinates[0]) > widest_) [[unlikely]]
          return measure(first, i, bounds);
        low = std::min(low, coordinates[i]);
        high = std::max(high, coordinates[i]);
      }
      const float middle = bounds.centre[axis] = (low + high) / 2;
      bounds.half_size[axis] = std::max(high - middle, middle - low);
    }
    return count;
  }

  // Finds the points that may be in range of one within the bounds. Gives false if they are too many.
  bool find_candidates(const QueryBounds& bounds) {
    std::array ends = {candidates_.data(), candidates_.data()};
    if (!find_near_box(index_, bounds, request_.radius, {ends.data(), kMostCandidates, kSpacing}))
      return false;
    candidate_count_ = static_cast<uint32_t>(ends[1] - ends[0]);
    std::fill_n(ends[1] + kSpacing, kScanLanes, std::bit_cast<int32_t>(NAN));
    return true;
  }

  // Makes sure of room for so many hits, unless all pages are taken.
  bool take_room(uint32_t hits) {
    if (next_ + hits + kScanLanes <= page_end_) return true;
    const size_t page = taken_.fetch_add(kPageHits, std::memory_order_relaxed);
    if (page + kPageHits > table_.hits_.size()) return false;
    next_ = static_cast<uint32_t>(page);
    page_end_ = next_ + kPageHits;
    return true;
  }

  [[nodiscard]] RingScan scan_of_candidates() const {
    const auto column = [&](size_t axis) {
      return reinterpret_cast<const float*>(&candidates_[(axis + 1) * kSpacing]);
    };
    return {.coordinates = {column(0), column(1), index_.flat_ ? nullptr : column(2)},
            .items = candidates_.data(),
            .centres = nullptr,
            .ends = nullptr,
            .inner_square = -1,
            .outer_square = outer_square_};
  }

  void pick_hits(std::span<const ScanCentre> group) {
    std::array<int32_t*, kGroupSize> ends;  // NOLINT(*-member-init)
    RingScan scan = scan_of_candidates();
    scan.ends = ends.data();
    int32_t* const hits = table_.hits_.data();
    while (!group.empty() && take_room(candidate_count_)) {
      scan.centres = group.data();
      const size_t answered = scan.run_each(group.size(), candidate_count_, hits + next_, hits + page_end_);
      for (size_t i = 0; i < answered; ++i) {
        const auto end = static_cast<uint32_t>(ends[i] - hits);
        table_.answers_[group[i].skip] = {next_, end - next_};
        next_ = end;
      }
      group = group.subspan(answered);
    }
  }

  void pick_nearest(std::span<const ScanCentre> group) {
    const FoundItems candidates = {candidates_.data(), candidate_count_, kSpacing};
    with_wide_vectors([&] {
      for (const ScanCentre& centre : group) {
        const SpatialIndex::Nearest found = nearest_among(candidates, centre, index_.flat_);
        if (found.distance <= request_.radius)
          table_.answers_[centre.skip] = {static_cast<uint32_t>(found.item),
                                          std::bit_cast<uint32_t>(found.distance)};
      }
    });
  }

  // Returns how many points it has dealt with.
  uint32_t answer_group(uint32_t first, uint32_t most) {
    QueryBounds bounds{};
    const uint32_t count = measure(first, most, bounds);
    std::array<ScanCentre, kGroupSize> centres;  // NOLINT(*-member-init)
    const auto& [xs, ys, zs] = index_.coordinates_;
    for (uint32_t i = 0; i < count; ++i) {
      centres[i] = {{xs[first + i], ys[first + i], index_.flat_ ? 0 : zs[first + i]},
                    index_.items_[first + i]};
      prefetch(&table_.answers_[centres[i].skip]);
    }
    if (!find_candidates(bounds)) return count;
    if (request_.wanted == Wanted::Nearest) {
      pick_nearest({centres.data(), count});
    } else {
      pick_hits({centres.data(), count});
    }
    return count;
  }

  Neighbourhoods& table_;
  const SpatialIndex& index_;
  const Request& request_;
  std::atomic<size_t>& taken_;  // of the room for hits, by all tasks
  float widest_;                // the farthest that a group's points may be from its first, on each axis
  float outer_square_ = abi::greatest_square_within(request_.radius);
  uint32_t next_ = 0;
  uint32_t page_end_ = 0;
  uint32_t candidate_count_ = 0;
  alignas(64) std::array<int32_t, 4 * kSpacing> candidates_{};
};

uint64_t Neighbourhoods::growth_for(const SpatialIndex& index, const Request& request,
                                    const Jobs& jobs) const {
  return growth_of(hits_, room_for(index, request, jobs)) + growth_of(answers_, index.buffer_size());
}

void Neighbourhoods::find_all(const SpatialIndex& index, const Request& request, const Jobs& jobs) {
  answers_.clear();
  make_room_in(hits_, room_for(index, request, jobs));
  hits_.resize(hits_.capacity());
  make_room_in(answers_, index.buffer_size());
  answers_.resize(index.buffer_size());
  const size_t tasks = tasks_for(index, jobs);
  std::atomic<size_t> taken = 0;
  run_tasks(jobs, tasks, [&](size_t task) {
    Task(*this, index, request, taken)
        .run(start_of_part(index.binned_, tasks, task), start_of_part(index.binned_, tasks, task + 1));
  });
}

}  // namespace gai::runtime
