#include "runtime/world/cpu.h"

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))

#include <algorithm>
#include <cstdlib>
#include <string_view>

#ifdef _MSC_VER
#include <intrin.h>
#else
#include <cpuid.h>
#endif

namespace gai::runtime {
namespace {

struct CpuLeaf {
  uint32_t eax = 0;
  uint32_t ebx = 0;
  uint32_t ecx = 0;
  uint32_t edx = 0;
};

CpuLeaf cpu_leaf(uint32_t number) {
#ifdef _MSC_VER
  int words[4];
  __cpuidex(words, static_cast<int>(number), 0);
  const auto word = [&](int index) { return static_cast<uint32_t>(words[index]); };
  return {word(0), word(1), word(2), word(3)};
#else
  CpuLeaf leaf;
  __cpuid_count(number, 0, leaf.eax, leaf.ebx, leaf.ecx, leaf.edx);
  return leaf;
#endif
}

// XCR0: the registers that the system saves when it switches threads.
uint32_t saved_registers() {
#if defined(_MSC_VER) && !defined(__clang__)
  return static_cast<uint32_t>(_xgetbv(0));
#else
  uint32_t low = 0;
  __asm__ volatile("xgetbv" : "=a"(low) : "c"(0) : "edx");
  return low;
#endif
}

template <int... Bits>
bool has_bits(uint32_t word) {
  return (((word >> Bits & 1) != 0) && ...);
}

abi::Vectors supported_vectors() {
  // FMA, MOVBE, XSAVE, OSXSAVE, AVX and F16C; the XMM and YMM registers
  if (cpu_leaf(0).eax < 7 || !has_bits<12, 22, 26, 27, 28, 29>(cpu_leaf(1).ecx) ||
      !has_bits<1, 2>(saved_registers()))
    return abi::Vectors::Baseline;
  // BMI1, AVX2 and BMI2; LZCNT
  const CpuLeaf extended = cpu_leaf(7);
  if (!has_bits<3, 5, 8>(extended.ebx) || !has_bits<5>(cpu_leaf(0x8000'0001).ecx))
    return abi::Vectors::Baseline;
  // AVX-512 F, DQ, CD, BW and VL; VBMI and VBMI2; the mask and ZMM registers
  const bool has_avx512 = has_bits<16, 17, 28, 30, 31>(extended.ebx) && has_bits<1, 6>(extended.ecx) &&
                          has_bits<5, 6, 7>(saved_registers());
  return has_avx512 ? abi::Vectors::Avx512 : abi::Vectors::Avx2;
}

abi::Vectors allowed_vectors() {
  const char* setting = std::getenv("GAI_VECTORS");  // NOLINT(concurrency-mt-unsafe): it is read once
  const std::string_view name = setting != nullptr ? setting : "";
  if (name == "baseline") return abi::Vectors::Baseline;
  return name == "avx2" ? abi::Vectors::Avx2 : abi::Vectors::Avx512;
}

}  // namespace

abi::Vectors usable_vectors() {
  static const abi::Vectors kUsable = std::min(supported_vectors(), allowed_vectors());
  return kUsable;
}

}  // namespace gai::runtime

#else

gai::abi::Vectors gai::runtime::usable_vectors() { return abi::Vectors::Baseline; }

#endif
