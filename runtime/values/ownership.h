// A value is plain bytes but for its lists and maps, which are views until they are given blocks of their
// own. Whatever takes a block throws std::bad_alloc if there is none, and has then changed nothing.
#pragma once

#include <memory_resource>

#include "runtime/abi/values.h"

namespace gai::runtime {

// Replaces each list in `value` with a deep copy in `blocks`. If that throws, nothing is left in `blocks`,
// and `value` must not be freed.
void own_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks);

// Gives back what `own_lists` took, and leaves the lists empty.
void free_lists(const abi::Type& type, void* value, std::pmr::memory_resource& blocks);

// A deep copy of `value`, itself in `blocks`.
void* clone(const abi::Type& type, const void* value, std::pmr::memory_resource& blocks);

// Replaces `place`, which owns its lists, with a deep copy of `value`, which may be a view of them.
void assign(const abi::Type& type, void* place, const void* value, std::pmr::memory_resource& blocks);

// Adds deep copies of the elements of `more` to a list that owns its block, in amortised time.
void append(const abi::Type& type, abi::List& list, abi::List more, std::pmr::memory_resource& blocks);

// The elements of a list or a map, moved as they are to a new block. A map must be indexed anew.
abi::List moved_to_block(const abi::Type& type, const abi::List& list, int32_t capacity,
                         std::pmr::memory_resource& blocks);
void free_block(const abi::Type& type, const abi::List& list, std::pmr::memory_resource& blocks);

}  // namespace gai::runtime
