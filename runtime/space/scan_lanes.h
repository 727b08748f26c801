// What the scan needs of an instruction set. Its arithmetic is written once, with the compiler's vector
// extensions. Those cannot turn comparisons into a mask of bits, or pack the chosen lanes together, so each
// kind of lanes supplies these two:
//
//   hits(square, items, ring, skip, count)  a bit for each of the first `count` lanes whose square is in the
//                                           ring and whose item is not `skip`
//   pack(from, hits, out)                   copies those lanes to `out`, and may write a whole vector
//
// Vectors are passed by reference, since functions for different CPUs pass them by value in different ways.
#pragma once

#include <array>
#include <cstdint>
#include <cstring>

#include "runtime/space/wide_vectors.h"

#if defined(GAI_CHOOSES_VECTORS) || (defined(__GNUC__) && defined(__SSE2__))
#include <immintrin.h>
#elif defined(__GNUC__) && defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

namespace gai::runtime {

// Squared radii. The inner one is left out, and the outer one included.
struct Ring {
  float inner;
  float outer;
};

// For compilers without vector extensions.
struct OneLane {
  static constexpr uint32_t kCount = 1;
  using Floats = float;
  using Ints = int32_t;

  static uint32_t hits(const Floats& square, const Ints& items, Ring ring, int32_t skip, int32_t count) {
    return uint32_t{square > ring.inner} & uint32_t{square <= ring.outer} & uint32_t{items != skip} &
           uint32_t{count > 0};
  }
  static void pack(const Ints& from, uint32_t /*hits*/, int32_t* out) { *out = from; }
};

#ifdef __GNUC__

// For each mask of `Lanes` bits, the numbers of the `Parts` parts of each set lane, one in each byte.
template <uint32_t Lanes, uint32_t Parts>
inline constexpr auto kPackingOrders = [] {
  std::array<std::array<uint8_t, size_t{Lanes} * Parts>, size_t{1} << Lanes> orders{};
  for (uint32_t mask = 0; mask < orders.size(); ++mask) {
    for (uint32_t part = 0, packed = 0; part < Lanes * Parts; ++part) {
      if ((mask >> (part / Parts) & 1) != 0) orders[mask][packed++] = static_cast<uint8_t>(part);
    }
  }
  return orders;
}();

// For NEON, WebAssembly, SSE2 and whatever else the compiler knows.
struct FourLanes {
  static constexpr uint32_t kCount = 4;
  using Floats [[gnu::vector_size(16)]] = float;
  using Ints [[gnu::vector_size(16)]] = int32_t;

  static uint32_t hits(const Floats& square, const Ints& items, Ring ring, int32_t skip, int32_t count) {
    const Ints is_hit =
        (square > ring.inner) & (square <= ring.outer) & (items != skip) & (Ints{0, 1, 2, 3} < count);
#if defined(__SSE2__)
    return _mm_movemask_ps(reinterpret_cast<__m128>(is_hit));
#elif defined(__aarch64__)
    return vaddvq_s32(is_hit & Ints{1, 2, 4, 8});
#elif defined(__wasm_simd128__)
    return wasm_i32x4_bitmask(is_hit);
#else
    return (is_hit[0] & 1) | (is_hit[1] & 2) | (is_hit[2] & 4) | (is_hit[3] & 8);
#endif
  }

  static void pack(const Ints& from, uint32_t hits, int32_t* out) {
#if defined(__aarch64__)
    const uint8x16_t order = vld1q_u8(kPackingOrders<kCount, 4>[hits].data());
    vst1q_s32(out, vreinterpretq_s32_u8(vqtbl1q_u8(vreinterpretq_u8_s32(from), order)));
#elif defined(__wasm_simd128__)
    wasm_v128_store(out, wasm_i8x16_swizzle(from, wasm_v128_load(kPackingOrders<kCount, 4>[hits].data())));
#else
    const auto [first, second, third, fourth] = kPackingOrders<kCount, 1>[hits];
    const Ints packed = {from[first & 3], from[second & 3], from[third & 3], from[3]};
    std::memcpy(out, &packed, sizeof(packed));
#endif
  }
};

using BaselineLanes = FourLanes;
#else
using BaselineLanes = OneLane;
#endif

#ifdef GAI_CHOOSES_VECTORS

struct Avx2Lanes {
  static constexpr uint32_t kCount = 8;
  using Floats [[gnu::vector_size(32)]] = float;
  using Ints [[gnu::vector_size(32)]] = int32_t;

  [[gnu::target("avx2")]] static uint32_t hits(const Floats& square, const Ints& items, Ring ring,
                                               int32_t skip, int32_t count) {
    const Ints is_hit = (square > ring.inner) & (square <= ring.outer) & (items != skip) &
                        (Ints{0, 1, 2, 3, 4, 5, 6, 7} < count);
    return _mm256_movemask_ps(reinterpret_cast<__m256>(is_hit));
  }

  [[gnu::target("avx2")]] static void pack(const Ints& from, uint32_t hits, int32_t* out) {
    const __m256i order = _mm256_cvtepu8_epi32(_mm_loadu_si64(kPackingOrders<kCount, 1>[hits].data()));
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(out),
                        _mm256_permutevar8x32_epi32(reinterpret_cast<__m256i>(from), order));
  }
};

// The mask of the first lanes, for each length that a segment can have.
inline constexpr auto kFirstLanes = [] {
  std::array<uint16_t, 33> masks{};
  for (size_t count = 0; count < masks.size(); ++count)
    masks[count] = static_cast<uint16_t>((uint64_t{1} << count) - 1);
  return masks;
}();

struct Avx512Lanes {
  static constexpr uint32_t kCount = 16;
  using Floats [[gnu::vector_size(64)]] = float;
  using Ints [[gnu::vector_size(64)]] = int32_t;

  [[gnu::target("avx512f")]] static uint32_t hits(const Floats& square, const Ints& items, Ring ring,
                                                  int32_t skip, int32_t count) {
    __mmask16 hits = kFirstLanes[count];
    hits = _mm512_mask_cmpneq_epi32_mask(hits, reinterpret_cast<__m512i>(items), _mm512_set1_epi32(skip));
    hits = _mm512_mask_cmp_ps_mask(hits, square, _mm512_set1_ps(ring.inner), _CMP_GT_OQ);
    return _mm512_mask_cmp_ps_mask(hits, square, _mm512_set1_ps(ring.outer), _CMP_LE_OQ);
  }

  [[gnu::target("avx512f")]] static void pack(const Ints& from, uint32_t hits, int32_t* out) {
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(hits, reinterpret_cast<__m512i>(from)));
  }
};

#endif

}  // namespace gai::runtime
