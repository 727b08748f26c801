// Who owns the memory of lists and maps. A value is plain bytes, apart from the blocks that its lists and
// maps point to. In a temporary those are borrowed views; a stored value owns deep copies. These functions
// make and free such copies. One that runs out of memory throws std::bad_alloc, and has then changed nothing.
#pragma once

#include <memory_resource>

#include "runtime/abi/values.h"

namespace gai::runtime {

// Replaces each list in `value` with a deep copy in `blocks`. If that throws, nothing is left in `blocks`,
// and `value` must not be freed.
void own_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks);

// Frees the blocks that `own_lists` allocated, and leaves the lists empty.
void free_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks);

// A deep copy of `value`. The copy itself is allocated in `blocks` too.
void* clone(const abi::Type& type, const void* value, std::pmr::memory_resource& blocks);

// Replaces `place`, which owns its lists, with a deep copy of `value`, which may be a view of them.
void assign(const abi::Type& type, void* place, const void* value, std::pmr::memory_resource& blocks);

// As `assign`, but into the block that `place` has. Gives false, having done nothing, unless it is a list of
// plain elements and its block suits the new length.
bool overwrite_list(const abi::Type& type, void* place, const void* value);

// Adds deep copies of the elements of `more` to a list that owns its block, in amortised time.
void append(const abi::Type& type, abi::List& list, abi::List more, std::pmr::memory_resource& blocks);

// Copies the bytes of a list's or a map's elements to a new block. A map has to be indexed again afterwards.
abi::List moved_to_block(const abi::Type& type, const abi::List& list, int32_t capacity,
                         std::pmr::memory_resource& blocks);
void free_block(const abi::Type& type, const abi::List& list, std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
