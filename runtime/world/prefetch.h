// Helpers for prefetching. Slots, and the objects of offers, are read in no useful order. In a large world
// the cache misses would take most of the time, so each is fetched a little before it is needed.
#pragma once

#include <algorithm>

#include "runtime/values/prefetch.h"
#include "runtime/world/cells.h"

namespace gai::runtime {

// Prefetches the row's Ref and its first few members.
inline void prefetch_row(const Cells& cells, uint32_t type, int32_t row) {
  constexpr uint32_t kMostColumns = 8;
  const uint32_t first = cells.first_column(type);
  const uint32_t end = std::min(cells.end_column(type), first + kMostColumns);
  prefetch(cells.at(first, row));
  for (uint32_t column = first + 2; column < end; ++column) prefetch(cells.at(column, row));
}

}  // namespace gai::runtime
