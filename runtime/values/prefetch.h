// Asks the CPU to fetch memory that will soon be read.
#pragma once

namespace gai::runtime {

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
  // Without this, g++ takes a function that only prefetches to have no effect, and drops its calls.
  asm volatile("");
#endif
}

}  // namespace gai::runtime
