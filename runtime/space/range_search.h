// The search behind all range queries. It finds the runs of the columns that a ball's box touches, cuts them
// into segments, and scans those in column order.
//
// The segments of several queries are gathered before any is scanned, and neither stage has many branches
// that depend on the points. So the CPU runs ahead, and waits for the memory of several queries at once.
#pragma once

#include <array>

#include "runtime/space/spatial_index.h"

namespace gai::runtime {

class RangeSearch {
 public:
  static constexpr size_t kBatchSize = 16;  // so many queries at once are fastest

  // Where the hits go. `ends[0]` is the start of the buffer, and `ends[i + 1]` gets the end of query i's
  // hits.
  struct Output {
    int32_t** ends;
    size_t room = SIZE_MAX;  // in elements; unlimited for a buffer that can hold all items
    size_t spacing = 0;      // see RingScan
  };

  // Searches between two radii.
  RangeSearch(const SpatialIndex& index, float inner_square, float radius, const Output& output);

  // Lets the search pass over points that differ from the centre by more than this on an axis.
  void narrow_to(const Position& reach) { reach_ = reach; }

  // Returns how many of the queries it has answered, which is all unless the room runs out.
  size_t run(std::span<const ScanCentre> centres);

 private:
  static constexpr size_t kMostSegments = 96;
  static constexpr int32_t kRowsAtOnce = 3;

  Segment* gather_batch(std::span<const ScanCentre, kBatchSize> centres);
  Segment* visit(const BinGrid& grid, const Position& centre, const BinBox& box, Segment* out);
  Segment* visit_parent(const BinGrid& grid, const Position& centre, const BinBox& box, Segment* out);
  Segment* add_rows(const BinGrid& grid, const BinBox& box, Segment* out);
  Segment* add_many_rows(const BinGrid& grid, const BinBox& box, Segment* out);
  Segment* add_few_rows(uint32_t bin, uint32_t width, uint32_t stride, int32_t rows, Segment* out);
  Segment* add_run(uint32_t begin, uint32_t end, Segment* out);
  Segment* make_room(Segment* out) { return out < &segments_[kMostSegments] ? out : scan(out); }
  Segment* scan(const Segment* end);

  const SpatialIndex& index_;
  const uint32_t* starts_;
  RingScan scan_;
  float radius_reach_;
  Position reach_;
  const int32_t* first_hit_;
  int32_t* next_hit_;
  size_t room_;
  uint16_t answered_ = 0;
  uint16_t query_ = 0;  // the one whose segments are being gathered
  std::array<Segment, kMostSegments + (size_t{2} * kRowsAtOnce) + 2> segments_;
};

// A box round a group of queries.
struct QueryBounds {
  Position centre;
  Position half_size;
};

// Finds the candidates that the group shares: all points within `radius` of a place in the box, and some
// more. Gives false if the room runs out.
bool find_near_box(const SpatialIndex& index, const QueryBounds& bounds, float radius,
                   const RangeSearch::Output& output);

}  // namespace gai::runtime
