// Writes values into vars and globals. On the way in, lists are copied, percents are clamped, and references
// to despawned cells are scrubbed. A write that returns a Problem or throws std::bad_alloc has changed
// nothing.
#pragma once

#include <memory_resource>

#include "runtime/abi/services.h"
#include "runtime/values/visit.h"

namespace gai::runtime {

struct Store {
  std::pmr::memory_resource& blocks;  // where the destination keeps its lists
  const abi::Slot* slots;
  int32_t longest_list;
  int64_t* steps_allowed = nullptr;  // if set, charged for each walk through a whole list
  bool has_living_operands = false;  // the caller knows that a write brings no cell that is gone
};

// `value` must own its lists.
void clamp_percents(const abi::Type& type, void* value);

void store_value(const abi::Type& type, void* place, const void* value, const Store& store);

abi::Problem apply_write(const abi::Type& type, void* place, const abi::Write& write, const void* operands,
                         const Store& store);

// The fast path, for most writes: it sets a whole var that needs no copying, clamping or scrubbing, or adds
// to or subtracts from a number. Returns false, and does nothing, for any other write.
[[gnu::always_inline]] inline bool apply_plain_write(const abi::Type& type, void* place,
                                                     const abi::Write& write, const void* value) {
  if (write.path.size != 0 || write.operation > abi::Operation::Subtract) return false;
  const bool adds = write.operation == abi::Operation::Add;
  if (write.operation == abi::Operation::Set) {
    if (!is_leaf(type) || type.kind == abi::Kind::Percent || type.kind == abi::Kind::Cell) return false;
    copy_bytes(place, value, type.size);
  } else if (type.kind == abi::Kind::Int) {
    store(place, load<uint32_t>(place) + (adds ? load<uint32_t>(value) : 0 - load<uint32_t>(value)));
  } else if (type.kind == abi::Kind::Float) {
    store(place, adds ? load<float>(place) + load<float>(value) : load<float>(place) - load<float>(value));
  } else {
    return false;
  }
  return true;
}

}  // namespace gai::runtime
