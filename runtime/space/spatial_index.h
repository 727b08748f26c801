// The index behind `within` and `nearest`: it finds the points near a position. Each point is an item, known
// by its number.
//
// A counting sort puts the points into the bins of a grid whose size follows their density. The bins of a row
// lie one after another, so a query scans one run of each row that it touches. A crowded bin is sorted again,
// in place, into a grid of its own, which keeps clusters and far outliers fast.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory_resource>
#include <span>
#include <vector>

#include "runtime/space/bin_grid.h"
#include "runtime/space/position.h"
#include "runtime/space/scan.h"
#include "runtime/values/jobs.h"

namespace gai::runtime {

inline constexpr int32_t kNoItem = -1;

// What a query asks for: `within`, `within_placed` or `nearest`.
enum class Wanted : uint32_t { Items, PlacedItems, Nearest };

// The result of a `within`. If coordinates were asked for, each axis is an array that starts `spacing`
// entries after the previous one, following the items.
struct FoundItems {
  const int32_t* items = nullptr;
  uint32_t count = 0;
  uint32_t spacing = 0;
};

// Queries allocate nothing and may run on many threads at once. Each leaves out the item `skip`, which may
// be kNoItem. An item at a NaN distance is never found. In the plane a centre's third coordinate is ignored.
class SpatialIndex {
 public:
  explicit SpatialIndex(std::pmr::memory_resource* memory);
  SpatialIndex(SpatialIndex&&) = default;
  SpatialIndex& operator=(SpatialIndex&&) = default;

  // Copies the points. If memory runs out, the index is left empty. The jobs change only how long it takes.
  void rebuild(const PointColumns& points, const Jobs& jobs = {});

  // How many elements a query's `out` must have room for: a few more than there are items.
  [[nodiscard]] size_t buffer_size() const { return items_.size(); }

  // Those that a query can find, in the order in which it does. Neighbours there are mostly near each other.
  [[nodiscard]] std::span<const int32_t> items() const { return {items_.data(), count_}; }

  // Writes the items with `distance_between(item, centre) <= radius`, and returns how many they are.
  // Their order depends only on the points.
  size_t within(const Position& centre, float radius, int32_t skip, int32_t* out) const;
  // Like `within`, but `out` has room for four buffers, and the last three get the bits of the items'
  // coordinates.
  size_t within_placed(const Position& centre, float radius, int32_t skip, int32_t* out) const;

  // As `within(outer)`, less the items of `within(inner)`.
  size_t between(const Position& centre, float inner, float outer, int32_t skip, int32_t* out) const;

  // At least as many as `within` finds. It takes time for each row of bins, and none for each item.
  [[nodiscard]] size_t count_near(const Position& centre, float radius) const;
  // About the distance between neighbours where the items are densest.
  [[nodiscard]] float finest_spacing() const { return finest_spacing_; }

  struct Nearest {
    int32_t item = kNoItem;
    float distance = INFINITY;
    // The work done, in loop steps. It can be large: from far enough away all points tie, and each must be
    // tested.
    int64_t effort = 0;
  };
  // The lowest item wins a tie. `hidden` is empty, or has a byte for each item that is set to leave it out.
  [[nodiscard]] Nearest nearest(const Position& centre, int32_t skip,
                                std::span<const uint8_t> hidden = {}) const;

  [[nodiscard]] bool is_even() const { return grids_.size() <= 1; }  // no bin is crowded
  [[nodiscard]] bool is_flat() const { return flat_; }
  [[nodiscard]] Position project(const Position& p) const { return {p[0], p[1], flat_ ? 0 : p[2]}; }

 private:
  friend class Neighbourhoods;
  friend class RangeSearch;
  friend class Rings;
  class Builder;
  class NearestQuery;

  bool flat_ = true;
  // Columns in bin order, padded so that a scan may read whole vectors.
  std::array<std::pmr::vector<float>, 3> coordinates_;
  std::pmr::vector<int32_t> items_;
  uint32_t binned_ = 0;  // the points after these, up to `count_`, are too far out for a grid
  uint32_t count_ = 0;
  float finest_spacing_ = 1;
  std::pmr::vector<BinGrid> grids_;      // the first covers all
  std::pmr::vector<uint32_t> starts_;    // of each grid's bins, in the columns
  std::pmr::vector<uint32_t> subgrids_;  // beside `starts_`; meaningful only for a crowded bin
  std::pmr::vector<uint32_t> bin_of_;    // the sort's working space, like the next three
  std::pmr::vector<uint32_t> in_band_;
  std::pmr::vector<float> unsorted_;
  std::pmr::vector<int32_t> unsorted_items_;
};

// Visits the items round a centre in growing rings, for searches that can stop early:
//
//   for (Rings rings(index, centre, skip, buffer); rings.advance(limit);)
//     for (int32_t item : rings.items()) if (passes(item)) limit = min(limit, 2 * distance_to(item));
//
// Every item within the last limit comes exactly once. Earlier rings may have held some beyond it.
class Rings {
 public:
  // `buffer` has room for `index.buffer_size()` elements.
  Rings(const SpatialIndex& index, const Position& centre, int32_t skip, int32_t* buffer)
      : index_(&index), centre_(centre), skip_(skip), buffer_(buffer) {}

  // Moves to the next ring that holds an item, going no further out than `limit`. False if there is none.
  // It also gives false, and then `is_crowded`, rather than reach for more than about `most` items in all.
  bool advance(float limit, size_t most = SIZE_MAX);
  [[nodiscard]] bool is_crowded() const { return is_crowded_; }
  [[nodiscard]] std::span<const int32_t> items() const { return {buffer_, count_}; }

 private:
  const SpatialIndex* index_;
  Position centre_;
  int32_t skip_;
  int32_t* buffer_;
  size_t count_ = 0;
  size_t seen_ = 0;
  float radius_ = -1;
  bool is_crowded_ = false;
};

}  // namespace gai::runtime
