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
int32_t* scan_blocks(const RingScan scan, const ScanRuns runs, int32_t* out) {
  constexpr size_t kBlock = 4;
  for (size_t run = 0; run < runs.count; ++run) {
    const uint32_t end = runs.end(run);
    for (size_t first = runs.begin(run); first < end; first += kBlock) {
      const auto left = static_cast<int32_t>(end - first);
      std::array<int32_t, kBlock> hits{};
      for (size_t lane = 0; lane < kBlock; ++lane) {
        const float dx = scan.coordinates[0][first + lane] - scan.centre[0];
        const float dy = scan.coordinates[1][first + lane] - scan.centre[1];
        float square = dx * dx + dy * dy;
        if constexpr (HasDepth) {
          const float dz = scan.coordinates[2][first + lane] - scan.centre[2];
          square += dz * dz;
        }
        hits[lane] = int{square <= scan.outer_square} & int{square > scan.inner_square} &
                     int{scan.items[first + lane] != scan.skip} & int{static_cast<int32_t>(lane) < left};
      }
      for (size_t lane = 0; lane < kBlock; ++lane) {
        *out = scan.items[first + lane];
        for (size_t axis = 0; scan.spacing != 0 && axis < (HasDepth ? 3 : 2); ++axis)
          out[(axis + 1) * scan.spacing] = std::bit_cast<int32_t>(scan.coordinates[axis][first + lane]);
        out += hits[lane];
      }
    }
  }
  return out;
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
[[gnu::target("avx2,popcnt")]] int32_t* scan_avx2(const RingScan& scan, const ScanRuns runs, int32_t* out) {
  const std::array coordinates = scan.coordinates;
  const auto [xs, ys, zs] = coordinates;
  const size_t spacing = scan.spacing;
  const int32_t* all_items = scan.items;
  const __m256 x = _mm256_set1_ps(scan.centre[0]);
  const __m256 y = _mm256_set1_ps(scan.centre[1]);
  const __m256 z = _mm256_set1_ps(scan.centre[2]);
  const __m256 inner = _mm256_set1_ps(scan.inner_square);
  const __m256 outer = _mm256_set1_ps(scan.outer_square);
  const __m256i skip = _mm256_set1_epi32(scan.skip);
  const __m256i lanes = _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
  for (size_t run = 0; run < runs.count; ++run) {
    const uint32_t end = runs.end(run);
    // Two vectors a turn cover most runs, so the CPU seldom mispredicts the loop's end.
    for (uint32_t pair = runs.begin(run); pair < end; pair += kScanLanes) {
#pragma GCC unroll 2
      for (uint32_t offset = 0; offset < kScanLanes; offset += kAvxLanes) {
        const uint32_t first = pair + offset;
        const __m256 dx = _mm256_loadu_ps(xs + first) - x;
        const __m256 dy = _mm256_loadu_ps(ys + first) - y;
        __m256 square = dx * dx + dy * dy;
        if constexpr (HasDepth) {
          const __m256 dz = _mm256_loadu_ps(zs + first) - z;
          square += dz * dz;
        }
        const __m256i items = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(all_items + first));
        const __m256i in_run = _mm256_cmpgt_epi32(_mm256_set1_epi32(static_cast<int>(end - first)), lanes);
        const __m256i wanted = _mm256_andnot_si256(_mm256_cmpeq_epi32(items, skip), in_run);
        const __m256 in_ring =
            _mm256_and_ps(_mm256_cmp_ps(square, outer, _CMP_LE_OQ), _mm256_cmp_ps(square, inner, _CMP_GT_OQ));
        const auto hits =
            static_cast<uint32_t>(_mm256_movemask_ps(_mm256_and_ps(in_ring, _mm256_castsi256_ps(wanted))));
        const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<int64_t>(kSetLanes[hits])));
        _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_permutevar8x32_epi32(items, order));
        for (size_t axis = 0; spacing != 0 && axis < (HasDepth ? 3 : 2); ++axis) {
          const __m256 places = _mm256_loadu_ps(coordinates[axis] + first);
          _mm256_storeu_ps(reinterpret_cast<float*>(out + ((axis + 1) * spacing)),
                           _mm256_permutevar8x32_ps(places, order));
        }
        out += _mm_popcnt_u32(hits);
      }
    }
  }
  return out;
}

template <bool HasDepth>
[[gnu::target("avx512f,bmi2,popcnt")]] int32_t* scan_avx512(const RingScan& scan, const ScanRuns runs,
                                                            int32_t* out) {
  const std::array coordinates = scan.coordinates;
  const auto [xs, ys, zs] = coordinates;
  const size_t spacing = scan.spacing;
  const int32_t* all_items = scan.items;
  const __m512 x = _mm512_set1_ps(scan.centre[0]);
  const __m512 y = _mm512_set1_ps(scan.centre[1]);
  const __m512 z = _mm512_set1_ps(scan.centre[2]);
  const __m512 inner = _mm512_set1_ps(scan.inner_square);
  const __m512 outer = _mm512_set1_ps(scan.outer_square);
  const __m512i skip = _mm512_set1_epi32(scan.skip);
  for (size_t run = 0; run < runs.count; ++run) {
    const uint32_t end = runs.end(run);
    for (uint32_t first = runs.begin(run); first < end; first += kScanLanes) {
      const __m512 dx = _mm512_loadu_ps(xs + first) - x;
      const __m512 dy = _mm512_loadu_ps(ys + first) - y;
      __m512 square = dx * dx + dy * dy;
      if constexpr (HasDepth) {
        const __m512 dz = _mm512_loadu_ps(zs + first) - z;
        square += dz * dz;
      }
      const __m512i items = _mm512_loadu_si512(all_items + first);
      auto hits = static_cast<__mmask16>(_bzhi_u32(UINT32_MAX, std::min(end - first, kScanLanes)));
      hits = _mm512_mask_cmpneq_epi32_mask(hits, items, skip);
      hits = _mm512_mask_cmp_ps_mask(hits, square, inner, _CMP_GT_OQ);
      hits = _mm512_mask_cmp_ps_mask(hits, square, outer, _CMP_LE_OQ);
      _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(hits, items));
      for (size_t axis = 0; spacing != 0 && axis < (HasDepth ? 3 : 2); ++axis) {
        const __m512 places = _mm512_loadu_ps(coordinates[axis] + first);
        _mm512_storeu_ps(out + ((axis + 1) * spacing), _mm512_maskz_compress_ps(hits, places));
      }
      out += _mm_popcnt_u32(hits);
    }
  }
  return out;
}

#endif

}  // namespace

int32_t* RingScan::run(const ScanRuns& runs, int32_t* out) const {
#ifdef GAI_CHOOSES_VECTORS
  if (has_fast_avx512()) {
    return coordinates[2] != nullptr ? scan_avx512<true>(*this, runs, out)
                                     : scan_avx512<false>(*this, runs, out);
  }
  if (has_avx2()) {
    return coordinates[2] != nullptr ? scan_avx2<true>(*this, runs, out) : scan_avx2<false>(*this, runs, out);
  }
#endif
  return run_portably(runs, out);
}

int32_t* RingScan::run_portably(const ScanRuns& runs, int32_t* out) const {
  return coordinates[2] != nullptr ? scan_blocks<true>(*this, runs, out)
                                   : scan_blocks<false>(*this, runs, out);
}

}  // namespace gai::runtime
