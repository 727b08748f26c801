// Assertions about GAI's own invariants. Nothing that a script, a save or a host does may trip one: that is
// what faults and statuses are for. They are compiled in where GAI_CHECKS is defined, as in the test builds.
#pragma once

#ifdef GAI_CHECKS

#include <cstdio>
#include <cstdlib>

namespace gai::abi {

[[noreturn]] inline void fail_assertion(const char* what, const char* file, int line) {
  std::fprintf(stderr, "%s:%d: GAI's assertion failed: %s\n", file, line, what);
  std::abort();
}

}  // namespace gai::abi

#define GAI_ASSERT(condition) \
  ((condition) ? void() : ::gai::abi::fail_assertion(#condition, __FILE__, __LINE__))

#else

// The condition is compiled, so that it cannot rot, but never evaluated.
#define GAI_ASSERT(condition) static_cast<void>(sizeof(!(condition)))

#endif
