#include "runtime/space/scan.h"

#include <algorithm>
#include <bit>

#include "runtime/space/wide_vectors.h"

#ifdef GAI_CHOOSES_VECTORS
#include <immintrin.h>
#endif

namespace gai::runtime {
namespace {

// The tests of a block are independent, so compilers vectorise them; only the packing is scalar.
template <bool HasDepth>
void scan_blocks(const RingScan scan, std::span<const Segment> segments, int32_t* out) {
  constexpr int32_t kBlock = 4;
  for (const Segment segment : segments) {
    const auto [centre, skip] = scan.centres[segment.centre];
    for (int32_t offset = 0; offset < std::min<int32_t>(segment.length, kScanLanes); offset += kBlock) {
      const size_t first = segment.first + offset;
      std::array<int32_t, kBlock> hits{};
      for (int32_t lane = 0; lane < kBlock; ++lane) {
        const float dx = scan.coordinates[0][first + lane] - centre[0];
        const float dy = scan.coordinates[1][first + lane] - centre[1];
        float square = dx * dx + dy * dy;
        if constexpr (HasDepth) {
          const float dz = scan.coordinates[2][first + lane] - centre[2];
          square += dz * dz;
        }
        hits[lane] = int{square <= scan.outer_square} & int{square > scan.inner_square} &
                     int{scan.items[first + lane] != skip} & int{offset + lane < segment.length};
      }
      for (int32_t lane = 0; lane < kBlock; ++lane) {
        *out = scan.items[first + lane];
        for (size_t axis = 0; scan.spacing != 0 && axis < (HasDepth ? 3 : 2); ++axis)
          out[(axis + 1) * scan.spacing] = std::bit_cast<int32_t>(scan.coordinates[axis][first + lane]);
        out += hits[lane];
      }
    }
    scan.ends[segment.centre] = out;
  }
}

#ifdef GAI_CHOOSES_VECTORS

constexpr uint32_t kAvxLanes = 8;

// For each mask, the numbers of its set lanes, one in each byte.
constexpr std::array<uint64_t, 256> kSetLanes = [] {
  std::array<uint64_t, 256> table{};
  for (uint32_t mask = 0; mask < table.size(); ++mask) {
    for (uint32_t lane = kAvxLanes; lane-- > 0;) {
      if ((mask >> lane & 1) != 0) table[mask] = table[mask] << 8 | lane;
    }
  }
  return table;
}();

template <bool HasDepth>
[[gnu::target("avx2,popcnt")]] void scan_avx2(const RingScan& shared, std::span<const Segment> segments,
                                              int32_t* out) {
  const RingScan scan = shared;  // which no store can change
  const auto [xs, ys, zs] = scan.coordinates;
  const __m256 inner = _mm256_set1_ps(scan.inner_square);
  const __m256 outer = _mm256_set1_ps(scan.outer_square);
  const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  for (const Segment segment : segments) {
    const auto [centre, skip] = scan.centres[segment.centre];
#pragma GCC unroll 2
    for (uint32_t offset = 0; offset < kScanLanes; offset += kAvxLanes) {
      const uint32_t first = segment.first + offset;
      const __m256 dx = _mm256_loadu_ps(xs + first) - centre[0];
      const __m256 dy = _mm256_loadu_ps(ys + first) - centre[1];
      __m256 square = dx * dx + dy * dy;
      if constexpr (HasDepth) {
        const __m256 dz = _mm256_loadu_ps(zs + first) - centre[2];
        square += dz * dz;
      }
      const __m256i items = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(scan.items + first));
      const __m256i is_there =
          _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(segment.length - offset)), lanes);
      const __m256i wanted =
          _mm256_andnot_si256(_mm256_cmpeq_epi32(items, _mm256_set1_epi32(skip)), is_there);
      const __m256 in_ring =
          _mm256_and_ps(_mm256_cmp_ps(square, outer, _CMP_LE_OQ), _mm256_cmp_ps(square, inner, _CMP_GT_OQ));
      const auto hits =
          static_cast<uint32_t>(_mm256_movemask_ps(_mm256_and_ps(in_ring, _mm256_castsi256_ps(wanted))));
      const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<int64_t>(kSetLanes[hits])));
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_permutevar8x32_epi32(items, order));
      for (size_t axis = 0; scan.spacing != 0 && axis < (HasDepth ? 3 : 2); ++axis) {
        const __m256 places = _mm256_loadu_ps(scan.coordinates[axis] + first);
        _mm256_storeu_ps(reinterpret_cast<float*>(out + ((axis + 1) * scan.spacing)),
                         _mm256_permutevar8x32_ps(places, order));
      }
      out += _mm_popcnt_u32(hits);
    }
    scan.ends[segment.centre] = out;
  }
}

template <bool HasDepth>
[[gnu::target("avx512f,bmi2,popcnt")]] void scan_avx512(const RingScan& shared,
                                                        std::span<const Segment> segments, int32_t* out) {
  const RingScan scan = shared;
  const auto [xs, ys, zs] = scan.coordinates;
  const __m512 inner = _mm512_set1_ps(scan.inner_square);
  const __m512 outer = _mm512_set1_ps(scan.outer_square);
  for (const Segment& segment : segments) {
    const ScanCentre& centre = scan.centres[segment.centre];
    const __m512 x = _mm512_loadu_ps(xs + segment.first);
    const __m512 y = _mm512_loadu_ps(ys + segment.first);
    const __m512 z = HasDepth ? _mm512_loadu_ps(zs + segment.first) : _mm512_setzero_ps();
    const __m512 dx = x - centre.place[0];
    const __m512 dy = y - centre.place[1];
    const __m512 dz = z - centre.place[2];
    const __m512 square = HasDepth ? dx * dx + dy * dy + dz * dz : dx * dx + dy * dy;
    const __m512i items = _mm512_loadu_si512(scan.items + segment.first);
    auto hits = static_cast<__mmask16>(_bzhi_u32(UINT32_MAX, segment.length));
    hits = _mm512_mask_cmpneq_epi32_mask(hits, items, _mm512_set1_epi32(centre.skip));
    hits = _mm512_mask_cmp_ps_mask(hits, square, inner, _CMP_GT_OQ);
    hits = _mm512_mask_cmp_ps_mask(hits, square, outer, _CMP_LE_OQ);
    int32_t* end = scan.ends[segment.centre] = out + _mm_popcnt_u32(hits);
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(hits, items));
    if (scan.spacing != 0) {
      _mm512_storeu_ps(out + scan.spacing, _mm512_maskz_compress_ps(hits, x));
      _mm512_storeu_ps(out + (2 * scan.spacing), _mm512_maskz_compress_ps(hits, y));
      if constexpr (HasDepth) _mm512_storeu_ps(out + (3 * scan.spacing), _mm512_maskz_compress_ps(hits, z));
    }
    out = end;
  }
}

#endif

}  // namespace

void RingScan::run(std::span<const Segment> segments, int32_t* out) const {
#ifdef GAI_CHOOSES_VECTORS
  const bool has_depth = coordinates[2] != nullptr;
  if (has_fast_avx512()) return (has_depth ? scan_avx512<true> : scan_avx512<false>)(*this, segments, out);
  if (has_avx2()) return (has_depth ? scan_avx2<true> : scan_avx2<false>)(*this, segments, out);
#endif
  run_portably(segments, out);
}

void RingScan::run_portably(std::span<const Segment> segments, int32_t* out) const {
  (coordinates[2] != nullptr ? scan_blocks<true> : scan_blocks<false>)(*this, segments, out);
}

}  // namespace gai::runtime
