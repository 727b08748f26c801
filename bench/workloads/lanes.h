// Vectors as wide as the CPU's, for the peers' loops that compilers do not vectorise by themselves.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#if defined(__AVX__)
#include <immintrin.h>
#endif

namespace gai::bench {

#if defined(__AVX512F__)
inline constexpr int kLanes = 16;
#elif defined(__AVX__)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif

using Floats = float __attribute__((vector_size(4 * kLanes)));
// Also the result of a comparison, which is -1 where it holds
using Ints = int32_t __attribute__((vector_size(4 * kLanes)));

inline Floats load_lanes(const float* values) {
  Floats lanes;
  std::memcpy(&lanes, values, sizeof lanes);
  return lanes;
}

inline Ints counting_from(int first) {
  Ints lanes{};
  for (int lane = 0; lane < kLanes; ++lane) lanes[lane] = lane;
  return lanes + first;
}

inline Floats square_root(Floats values) {
  Floats roots{};
  for (int lane = 0; lane < kLanes; ++lane) roots[lane] = std::sqrt(values[lane]);
  return roots;
}

// A bit for each lane that is at most `limit`
inline uint32_t lanes_at_most(Floats values, float limit) {
#if defined(__AVX512F__)
  return _mm512_cmp_ps_mask(values, Floats{} + limit, _CMP_LE_OQ);
#elif defined(__AVX__)
  return _mm256_movemask_ps(_mm256_cmp_ps(values, Floats{} + limit, _CMP_LE_OQ));
#else
  uint32_t bits = 0;
  for (int lane = 0; lane < kLanes; ++lane) bits |= uint32_t{values[lane] <= limit} << lane;
  return bits;
#endif
}

inline Floats lesser(Floats a, Floats b) { return a < b ? a : b; }
inline Floats greater(Floats a, Floats b) { return a > b ? a : b; }
inline Floats magnitude(Floats values) { return greater(values, -values); }

}  // namespace gai::bench
