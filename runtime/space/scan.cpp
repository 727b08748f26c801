#include "runtime/space/scan.h"

#include <bit>
#include <cstring>

#include "runtime/space/scan_lanes.h"

namespace gai::runtime {
namespace {

// Tests one vector of points from `first` on, of which `count` belong to the segment. Returns the hits' end.
template <typename Lanes, size_t Dimensions, bool IsPlaced>
int32_t* scan_vector(const RingScan& scan, const ScanCentre& centre, size_t first, int32_t count,
                     int32_t* out) {
  typename Lanes::Floats square{};
#pragma GCC unroll 3
  for (size_t axis = 0; axis < Dimensions; ++axis) {
    typename Lanes::Floats offset;
    std::memcpy(&offset, scan.coordinates[axis] + first, sizeof(offset));
    offset -= centre.place[axis];
    square = axis == 0 ? offset * offset : square + offset * offset;
  }
  typename Lanes::Ints words;
  std::memcpy(&words, scan.items + first, sizeof(words));
  const uint32_t hits =
      Lanes::hits(square, words, {scan.inner_square, scan.outer_square}, centre.skip, count);
  Lanes::pack(words, hits, out);
#pragma GCC unroll 3
  for (size_t axis = 0; IsPlaced && axis < Dimensions; ++axis) {
    std::memcpy(&words, scan.coordinates[axis] + first, sizeof(words));
    Lanes::pack(words, hits, out + ((axis + 1) * scan.spacing));
  }
  // The oldest x86-64 CPUs cannot count bits, so for up to four lanes the counts are the digits of a
  // constant.
  return out + (Lanes::kCount <= 4 ? 0x4332'3221'3221'2110 >> (4 * hits) & 7 : std::popcount(hits));
}

// `scan` is a copy, which the compiler knows that no store can change.
template <typename Lanes, size_t Dimensions, bool IsPlaced>
int32_t* scan_segments(const RingScan scan, std::span<const Segment> segments, int32_t* out) {
  // With wide vectors, testing lanes past the segment's end costs less than a branch.
  constexpr bool kStopsEarly = Lanes::kCount < 8;
  for (const Segment segment : segments) {
    const ScanCentre& centre = scan.centres[segment.centre()];
    for (uint32_t done = 0; done < kScanLanes && !(kStopsEarly && done >= segment.length());
         done += Lanes::kCount) {
      const auto count = static_cast<int32_t>(segment.length() - done);
      out =
          scan_vector<Lanes, Dimensions, IsPlaced>(scan, centre, size_t{segment.first()} + done, count, out);
    }
    scan.ends[segment.centre()] = out;
  }
  return out;
}

template <typename Lanes, size_t Dimensions>
size_t scan_for_each(const RingScan scan, size_t count, uint32_t points, int32_t* out, const int32_t* limit) {
  size_t done = 0;
  for (; done < count && static_cast<size_t>(limit - out) >= points + kScanLanes; ++done) {
    const ScanCentre centre = scan.centres[done];
    for (size_t first = 0; first < points; first += Lanes::kCount)
      out = scan_vector<Lanes, Dimensions, false>(scan, centre, first, Lanes::kCount, out);
    scan.ends[done] = out;
  }
  return done;
}

template <typename Lanes, typename Loop>
auto run_for_shape(const RingScan& scan, const Loop& loop) {
  if (scan.coordinates[2] == nullptr) {
    return scan.spacing == 0 ? loop.template operator()<Lanes, 2, false>()
                             : loop.template operator()<Lanes, 2, true>();
  }
  return scan.spacing == 0 ? loop.template operator()<Lanes, 3, false>()
                           : loop.template operator()<Lanes, 3, true>();
}

// Calls `loop<Lanes, Dimensions, IsPlaced>()` with the arguments that suit the CPU and the scan.
template <typename Loop>
auto run_specialised(const RingScan& scan, [[maybe_unused]] uint32_t most_lanes, const Loop& loop) {
#ifdef GAI_CHOOSES_VECTORS
  if (most_lanes >= Avx512Lanes::kCount && has_fast_avx512())
    return with_avx512([&] { return run_for_shape<Avx512Lanes>(scan, loop); });
  if (most_lanes >= Avx2Lanes::kCount && has_avx2())
    return with_avx2([&] { return run_for_shape<Avx2Lanes>(scan, loop); });
#endif
  return run_for_shape<BaselineLanes>(scan, loop);
}

}  // namespace

int32_t* RingScan::run(std::span<const Segment> segments, int32_t* out, uint32_t most_lanes) const {
  return run_specialised(*this, most_lanes, [&]<typename Lanes, size_t Dimensions, bool IsPlaced>() {
    return scan_segments<Lanes, Dimensions, IsPlaced>(*this, segments, out);
  });
}

size_t RingScan::run_each(size_t count, uint32_t points, int32_t* out, const int32_t* limit,
                          uint32_t most_lanes) const {
  return run_specialised(*this, most_lanes, [&]<typename Lanes, size_t Dimensions, bool IsPlaced>() {
    return scan_for_each<Lanes, Dimensions>(*this, count, points, out, limit);
  });
}

}  // namespace gai::runtime
