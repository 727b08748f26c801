// Lands values in stored places. On the way in, lists are copied, percents are clamped, and cells that are
// gone are scrubbed. A write that gives a Problem or throws std::bad_alloc has changed nothing.
#pragma once

#include <memory_resource>

#include "runtime/abi/services.h"
#include "runtime/values/visit.h"

namespace gai::runtime {

struct Store {
  std::pmr::memory_resource& blocks;  // in which the place owns its lists
  const abi::Slot* slots;
  int32_t longest_list;
  int64_t* steps_allowed = nullptr;  // if set, it pays for each walk through a whole list
};

// `value` must own its lists.
void clamp_percents(const abi::Type& type, void* value);

void store_value(const abi::Type& type, void* place, const void* value, const Store& store);

abi::Problem apply_write(const abi::Type& type, void* place, const abi::Write& write, const void* operands,
                         const Store& store);

// Most writes set a whole var that needs no care, or count a number up or down. Whether this was one.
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
