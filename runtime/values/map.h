// A map is a list of entries in insertion order. A small one is searched from end to end; a larger block
// keeps a hash index after its entries. Keys match as by `==`, so a NaN is never found.
#pragma once

#include <cstddef>
#include <memory_resource>

#include "runtime/abi/values.h"

namespace gai::runtime {

size_t map_block_size(const abi::Type& type, int32_t capacity);

// Rebuilds the index, after entries have moved.
void index_map(const abi::Type& type, const abi::List& map);

// The same for keys that come from outside. False if one is there twice, or if they were chosen to crowd the
// index; the map is then of no use.
bool index_foreign_map(const abi::Type& type, const abi::List& map);

int32_t find_entry(const abi::Type& type, const abi::List& map, const void* key);  // or -1
void* find_value(const abi::Type& type, const abi::List& map, const void* key);    // or null

// Adds an entry to a map that owns its block, with the bytes of `key` and a value of zeros, which it gives.
void* add_entry(const abi::Type& type, abi::List& map, const void* key, std::pmr::memory_resource& blocks);

// The same entries in a block of their own, without the one at `left_out` unless that is -1.
abi::List shallow_map_copy(const abi::Type& type, const abi::List& map, int32_t left_out,
                           std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
