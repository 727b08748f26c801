// Slots, and the objects that workers deal with, lie all over their tables. In a large world the waits for
// memory would add up to most of the time, so each is asked for a little before it is needed.
#pragma once

#include <algorithm>

#include "runtime/world/cells.h"

namespace gai::runtime {

inline void prefetch([[maybe_unused]] const void* address) {
#if defined(__GNUC__)
  __builtin_prefetch(address);
  asm volatile(
      "");  // or g++ takes a function that only prefetches for one without effect, and drops its calls
#endif
}

// Its Ref and its first few members.
inline void prefetch_row(const Cells& cells, uint32_t type, int32_t row) {
  constexpr uint32_t kMostColumns = 8;
  const uint32_t first = cells.first_column(type);
  const uint32_t end = std::min(cells.end_column(type), first + kMostColumns);
  prefetch(cells.at(first, row));
  for (uint32_t column = first + 2; column < end; ++column) prefetch(cells.at(column, row));
}

}  // namespace gai::runtime
