#include "runtime/values/sort.h"

#include <bit>
#include <cmath>
#include <limits>

#include "runtime/values/layout.h"

namespace gai::runtime {
namespace {

struct RankedElement {
  int64_t rank;
  size_t index;
};

// An integer that is ordered as the key is.
int64_t rank_of(const void* keys, size_t index, abi::Kind kind) {
  if (kind == abi::Kind::Instant) return static_cast<const int64_t*>(keys)[index];
  if (kind != abi::Kind::Float && kind != abi::Kind::Percent) return static_cast<const int32_t*>(keys)[index];
  const float key = float_at(keys, index);
  if (std::isnan(key)) return std::numeric_limits<int64_t>::max();
  const int64_t magnitude = std::bit_cast<uint32_t>(key) & 0x7fffffffU;
  return key < 0 ? -magnitude : magnitude;
}

}  // namespace

void sort_by_keys(const abi::List& list, size_t element_size, const void* keys, abi::Kind key_kind,
                  Arena& scratch) {
  const auto count = static_cast<size_t>(list.length);
  const uint64_t mark = scratch.mark();
  auto* ranked = scratch.take_array<RankedElement>(2 * count);
  const void* unsorted = scratch.copy(list.data, count * element_size);
  for (size_t i = 0; i < count; ++i) ranked[i] = {rank_of(keys, i, key_kind), i};
  merge_sort(std::span(ranked, count), ranked + count,
             [](const RankedElement& a, const RankedElement& b) { return a.rank < b.rank; });
  for (size_t i = 0; i < count; ++i) {
    copy_bytes(offset_by(list.data, i * element_size), offset_by(unsorted, ranked[i].index * element_size),
               element_size);
  }
  scratch.release(mark);
}

}  // namespace gai::runtime
