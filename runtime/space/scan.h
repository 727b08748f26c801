// The inner loop of a range query. It tests short segments of points against a ring, which is the space
// between two radii, with vector instructions and no branch for each point.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "runtime/space/position.h"

namespace gai::runtime {

// A scan may read this many elements from a segment's first on, and write as many past its last hit.
inline constexpr uint32_t kScanLanes = 16;

struct ScanCentre {
  Position place;
  int32_t skip;  // an item to leave out
};

// Points that lie side by side, and the centre to test them against. It is one word, which is quick to write.
struct Segment {
  static Segment of(uint32_t first, uint32_t length, uint16_t centre) {
    return {uint64_t{first} << 32 | uint32_t{centre} << 16 | length};
  }

  [[nodiscard]] uint32_t first() const { return static_cast<uint32_t>(bits >> 32); }
  // At most twice kScanLanes, and only kScanLanes of them count.
  [[nodiscard]] uint16_t length() const { return static_cast<uint16_t>(bits); }
  [[nodiscard]] uint16_t centre() const { return static_cast<uint16_t>(bits >> 16); }

  uint64_t bits;
};

// Splits up to 2 * kScanLanes points into segments, without a branch. It always writes two, and returns the
// end of those that are not empty.
inline Segment* add_two_segments(Segment* out, uint32_t first, uint32_t length, uint16_t centre) {
  const Segment whole = Segment::of(first, length, centre);
  out[0] = whole;
  out[1] = {whole.bits + (uint64_t{kScanLanes} << 32) - kScanLanes};
  return out + ((length + kScanLanes - 1) / kScanLanes);
}

struct RingScan {
  std::array<const float*, 3> coordinates;  // the third is null in the plane
  const int32_t* items;
  const ScanCentre* centres;
  int32_t** ends;      // gets the end of the hits, for each centre that has a segment
  float inner_square;  // left out
  float outer_square;  // included
  // Unless this is 0, the bits of each hit's coordinates are written too: x this many elements after the hit,
  // y as many after x, and then z.
  size_t spacing = 0;

  // Writes the hits from `out` on, and returns their end. It uses the widest vectors that the CPU has, but
  // tests also ask for narrower ones.
  int32_t* run(std::span<const Segment> segments, int32_t* out, uint32_t most_lanes = kScanLanes) const;
  // Tests the first `points`, which are padded with NaNs, against each of the first `count` centres. It
  // stops at a centre whose hits might pass `limit`, and returns how many it has done. It writes no
  // coordinates.
  size_t run_each(size_t count, uint32_t points, int32_t* out, const int32_t* limit,
                  uint32_t most_lanes = kScanLanes) const;
};

}  // namespace gai::runtime
