#include "runtime/values/map.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <new>
#include <span>

#include "runtime/values/equal.h"
#include "runtime/values/hash.h"
#include "runtime/values/layout.h"
#include "runtime/values/ownership.h"
#include "runtime/values/salt.h"
#include "runtime/values/sizes.h"

namespace gai::runtime {
namespace {

constexpr int32_t kLargestUnindexed = 8;

size_t index_offset(const abi::Type& type, int32_t capacity) {
  return (bytes_for(capacity, type.element->size) + 3) & ~size_t{3};
}

size_t bucket_count(int32_t capacity) {
  return capacity <= kLargestUnindexed ? 0 : std::bit_ceil(static_cast<size_t>(capacity) * 2);
}

// Open addressing. A bucket holds the number of an entry, or -1.
std::span<int32_t> buckets_of(const abi::Type& type, const abi::List& map) {
  if (map.capacity <= kLargestUnindexed) return {};
  return {static_cast<int32_t*>(offset_by(map.data, index_offset(type, map.capacity))),
          bucket_count(map.capacity)};
}

const void* key_at(const abi::Type& type, const abi::List& map, int32_t entry) {
  return offset_by(element_at(type, map, entry), key_field(type).offset);
}

void index_entry(const abi::Type& type, const abi::List& map, std::span<int32_t> buckets, int32_t entry) {
  const abi::Type& key_type = *key_field(type).type;
  const void* key = key_at(type, map, entry);
  if (!equal(key_type, key, key)) return;  // NaNs are never found, and would all share one bucket
  const size_t mask = buckets.size() - 1;
  size_t bucket = salted(hash_key(key_type, key)) & mask;
  while (buckets[bucket] >= 0) bucket = (bucket + 1) & mask;
  buckets[bucket] = entry;
}

}  // namespace

size_t map_block_size(const abi::Type& type, int32_t capacity) {
  return index_offset(type, capacity) + (bucket_count(capacity) * sizeof(int32_t));
}

void index_map(const abi::Type& type, const abi::List& map) {
  const std::span<int32_t> buckets = buckets_of(type, map);
  if (buckets.empty()) return;
  std::fill(buckets.begin(), buckets.end(), -1);
  for (int32_t entry = 0; entry < map.length; ++entry) index_entry(type, map, buckets, entry);
}

bool index_foreign_map(const abi::Type& type, const abi::List& map) {
  const abi::Type& key_type = *key_field(type).type;
  const std::span<int32_t> buckets = buckets_of(type, map);
  std::fill(buckets.begin(), buckets.end(), -1);
  // Keys that were not chosen to collide need less than one extra probe each.
  int64_t probes_left = 1024 + (int64_t{16} * map.length);
  for (int32_t entry = 0; entry < map.length; ++entry) {
    const void* key = key_at(type, map, entry);
    if (!equal(key_type, key, key)) continue;
    if (buckets.empty()) {
      if (find_entry(type, map, key) != entry) return false;
      continue;
    }
    const size_t mask = buckets.size() - 1;
    size_t bucket = salted(hash_key(key_type, key)) & mask;
    for (; buckets[bucket] >= 0; bucket = (bucket + 1) & mask) {
      if (--probes_left < 0 || equal(key_type, key_at(type, map, buckets[bucket]), key)) return false;
    }
    buckets[bucket] = entry;
  }
  return true;
}

int32_t find_entry(const abi::Type& type, const abi::List& map, const void* key) {
  const abi::Type& key_type = *key_field(type).type;
  const std::span<int32_t> buckets = buckets_of(type, map);
  if (buckets.empty()) {
    for (int32_t entry = 0; entry < map.length; ++entry) {
      if (equal(key_type, key_at(type, map, entry), key)) return entry;
    }
    return -1;
  }
  const size_t mask = buckets.size() - 1;
  for (size_t bucket = salted(hash_key(key_type, key)) & mask;; bucket = (bucket + 1) & mask) {
    const int32_t entry = buckets[bucket];
    if (entry < 0 || equal(key_type, key_at(type, map, entry), key)) return entry;
  }
}

void* find_value(const abi::Type& type, const abi::List& map, const void* key) {
  const int32_t entry = find_entry(type, map, key);
  return entry < 0 ? nullptr : offset_by(element_at(type, map, entry), value_field(type).offset);
}

void* add_entry(const abi::Type& type, abi::List& map, const void* key, std::pmr::memory_resource& blocks) {
  const abi::List old = map;
  const bool grows = map.length >= map.capacity;
  if (grows) {
    if (map.length > std::numeric_limits<int32_t>::max() / 2) throw std::bad_alloc();
    map = moved_to_block(type, old, std::max(4, map.length * 2), blocks);
    index_map(type, map);
  }
  void* entry = element_at(type, map, map.length);
  std::memset(entry, 0, type.element->size);
  copy_bytes(offset_by(entry, key_field(type).offset), key, key_field(type).type->size);
  if (const std::span<int32_t> buckets = buckets_of(type, map); !buckets.empty()) {
    index_entry(type, map, buckets, map.length);
  }
  ++map.length;
  if (grows) free_block(type, old, blocks);  // only now, as `key` may lie in it
  return offset_by(entry, value_field(type).offset);
}

abi::List shallow_map_copy(const abi::Type& type, const abi::List& map, int32_t left_out,
                           std::pmr::memory_resource& blocks) {
  abi::List copy = moved_to_block(type, map, map.length + 1, blocks);
  if (left_out >= 0) {
    --copy.length;
    copy_bytes(element_at(type, copy, left_out), element_at(type, copy, left_out + 1),
               static_cast<size_t>(copy.length - left_out) * type.element->size);
  }
  index_map(type, copy);
  return copy;
}

}  // namespace gai::runtime
