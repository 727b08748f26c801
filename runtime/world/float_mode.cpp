#include "runtime/world/float_mode.h"

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>
#endif

// GAI's own CMake files undo these flags. Another build system has to do the same.
#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "Fast math would change what scripts compute: compile GAI with -fno-fast-math -ffp-contract=off."
#endif

namespace gai::runtime {
namespace {

#if defined(__x86_64__)
// The x87 unit's control word lies above MXCSR. Scripts never use that unit, but the C library takes its
// rounding from there when it reads or prints a number.
constexpr uint64_t kStandardFloatMode = (uint64_t{0x37F} << 32) | 0x1F80;
constexpr uint64_t kFloatStatusBits = 0x3F;
uint64_t float_mode() {
  uint16_t x87 = 0;
  __asm__ volatile("fnstcw %0" : "=m"(x87));
  return (uint64_t{x87} << 32) | _mm_getcsr();
}
void set_float_mode(uint64_t mode) {
  const auto x87 = static_cast<uint16_t>(mode >> 32);
  // An exception that is still flagged would trap as soon as the host's word unmasks it.
  __asm__ volatile("fnclex\n\tfldcw %0" : : "m"(x87));
  _mm_setcsr(static_cast<unsigned>(mode));
}
#elif defined(_M_X64)
constexpr uint64_t kStandardFloatMode = 0x1F80;
constexpr uint64_t kFloatStatusBits = 0x3F;
uint64_t float_mode() { return _mm_getcsr(); }
void set_float_mode(uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elif defined(__aarch64__)
constexpr uint64_t kStandardFloatMode = 0;
constexpr uint64_t kFloatStatusBits = 0;
uint64_t float_mode() {
  uint64_t mode = 0;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
// On other processors the host has to keep the standard mode itself.
constexpr uint64_t kStandardFloatMode = 0;
constexpr uint64_t kFloatStatusBits = 0;
uint64_t float_mode() { return kStandardFloatMode; }
void set_float_mode(uint64_t /*mode*/) {}
#endif

// Setting the mode stalls the CPU, so it is done only where it differs.
bool is_standard_float_mode(uint64_t mode) { return (mode & ~kFloatStatusBits) == kStandardFloatMode; }

}  // namespace

StandardFloats::StandardFloats() : hosts_mode_(float_mode()) {
  if (!is_standard_float_mode(hosts_mode_)) set_float_mode(kStandardFloatMode);
}

StandardFloats::~StandardFloats() {
  if (!is_standard_float_mode(hosts_mode_)) set_float_mode(hosts_mode_);
}

}  // namespace gai::runtime
