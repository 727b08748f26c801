// Chooses the width of vector instructions at run time. A game is compiled for the oldest CPU that it
// supports, so hot loops are also compiled for AVX2 and AVX-512, and the widest that the CPU has is used.
#pragma once

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define GAI_CHOOSES_VECTORS
#endif

namespace gai::runtime {

#ifdef GAI_CHOOSES_VECTORS

inline bool has_avx2() { return __builtin_cpu_supports("avx2"); }
// CPUs with 512-bit vectors but no VBMI2 lower their clock to use them.
inline bool has_fast_avx512() { return __builtin_cpu_supports("avx512vbmi2"); }

template <typename Work>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(const Work& work) {
  return work();
}

template <typename Work>
[[gnu::target("avx512f"), gnu::flatten]] auto with_avx512(const Work& work) {
  return work();
}

#endif

// Runs loops that the C++ compiler can vectorise. They are compiled once for each width.
template <typename Work>
auto with_wide_vectors(const Work& work) {
#ifdef GAI_CHOOSES_VECTORS
  if (has_fast_avx512()) return with_avx512(work);
  if (has_avx2()) return with_avx2(work);
#endif
  return work();
}

}  // namespace gai::runtime
