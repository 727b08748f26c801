// A map is stored as a list of entries in insertion order. A small map is searched from end to end. A larger
// one keeps a hash index in the same block, after its entries. Keys match as by `==`, so a NaN is never
// found.
#pragma once

#include <cstddef>
#include <memory_resource>

#include "runtime/abi/values.h"

namespace gai::runtime {

size_t map_block_size(const abi::Type& type, int32_t capacity);

// Rebuilds the index, after entries have moved.
void index_map(const abi::Type& type, const abi::List& map);

// Builds the index for keys that come from outside, such as a save. Returns false if a key is there twice, or
// if the keys collide far more than chance would have them. The map must not be used then.
bool index_foreign_map(const abi::Type& type, const abi::List& map);

int32_t find_entry(const abi::Type& type, const abi::List& map, const void* key);  // or -1
void* find_value(const abi::Type& type, const abi::List& map, const void* key);    // or null

// Adds an entry to a map that owns its block, with the bytes of `key` and a zero value. Returns the value.
void* add_entry(const abi::Type& type, abi::List& map, const void* key, std::pmr::memory_resource& blocks);

// A copy of the entries in a new block, without the one at `left_out` unless that is -1.
abi::List shallow_map_copy(const abi::Type& type, const abi::List& map, int32_t left_out,
                           std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
