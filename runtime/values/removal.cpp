#include "runtime/values/removal.h"

#include <bit>
#include <vector>

#include "runtime/values/equal.h"
#include "runtime/values/hash.h"
#include "runtime/values/layout.h"
#include "runtime/values/map.h"
#include "runtime/values/ownership.h"
#include "runtime/values/salt.h"

namespace gai::runtime {
namespace {

// Membership in a list of values. A long list gets a hash index, so that a removal takes linear time.
class ValueSet {
 public:
  ValueSet(const abi::Type& type, abi::List values, std::pmr::memory_resource& blocks)
      : type_(type), values_(values), buckets_(&blocks) {
    if (values.length <= kLongestUnindexed) return;
    buckets_.assign(std::bit_ceil(static_cast<size_t>(values.length) * 2), -1);
    for (int32_t i = 0; i < values.length; ++i) {
      // A NaN equals nothing, and all NaNs would share one bucket.
      if (equal(type, at(i), at(i))) buckets_[bucket_of(at(i))] = i;
    }
  }

  bool contains(const void* value) const {
    if (!buckets_.empty()) return buckets_[bucket_of(value)] >= 0;
    for (int32_t i = 0; i < values_.length; ++i) {
      if (equal(type_, at(i), value)) return true;
    }
    return false;
  }

 private:
  static constexpr int32_t kLongestUnindexed = 8;

  const void* at(int32_t index) const {
    return offset_by(values_.data, static_cast<size_t>(index) * type_.size);
  }

  // The bucket that holds the value, or else the empty one where it belongs.
  size_t bucket_of(const void* value) const {
    const size_t mask = buckets_.size() - 1;
    size_t bucket = salted(hash_key(type_, value)) & mask;
    while (buckets_[bucket] >= 0 && !equal(type_, at(buckets_[bucket]), value)) bucket = (bucket + 1) & mask;
    return bucket;
  }

  const abi::Type& type_;
  abi::List values_;
  std::pmr::vector<int32_t> buckets_;
};

// The ascending positions of what is to go. They are all found before anything moves, because `unwanted` may
// be a view of the list itself.
std::pmr::vector<int32_t> find_all(const abi::Type& type, const abi::List& list, abi::List unwanted,
                                   std::pmr::memory_resource& blocks) {
  const bool is_map = type.kind == abi::Kind::Map;
  const ValueSet set(is_map ? *key_field(type).type : *type.element, unwanted, blocks);
  const uint32_t offset = is_map ? key_field(type).offset : 0;
  std::pmr::vector<int32_t> found(&blocks);
  for (int32_t i = 0; i < list.length; ++i) {
    if (set.contains(offset_by(element_at(type, list, i), offset))) found.push_back(i);
  }
  return found;
}

void erase_positions(const abi::Type& type, abi::List& list, const std::pmr::vector<int32_t>& positions) {
  int32_t erased = 0;
  for (size_t i = 0; i < positions.size(); ++i) {
    const int32_t first = positions[i] + 1;
    const int32_t end = i + 1 < positions.size() ? positions[i + 1] : list.length;
    ++erased;
    std::memmove(element_at(type, list, first - erased), element_at(type, list, first),
                 static_cast<size_t>(end - first) * type.element->size);
  }
  list.length -= erased;
  if (type.kind == abi::Kind::Map) index_map(type, list);
}

}  // namespace

void remove_all(const abi::Type& type, abi::List& list, abi::List unwanted,
                std::pmr::memory_resource& blocks) {
  const std::pmr::vector<int32_t> found = find_all(type, list, unwanted, blocks);
  if (found.empty()) return;
  for (const int32_t position : found) free_lists(*type.element, element_at(type, list, position), blocks);
  erase_positions(type, list, found);
}

abi::List copy_without_all(const abi::Type& type, const abi::List& list, abi::List unwanted,
                           std::pmr::memory_resource& blocks) {
  abi::List copy = moved_to_block(type, list, list.length + 1, blocks);
  erase_positions(type, copy, find_all(type, list, unwanted, blocks));
  return copy;
}

}  // namespace gai::runtime
