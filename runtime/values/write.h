// Lands values in stored places. On the way in, lists are copied, percents are clamped, and cells that are
// gone are scrubbed. A write that gives a Problem or throws std::bad_alloc has changed nothing.
#pragma once

#include <memory_resource>

#include "runtime/abi/services.h"

namespace gai::runtime {

struct Store {
  std::pmr::memory_resource& blocks;  // in which the place owns its lists
  const abi::Slot* slots;
  int32_t longest_list;
};

void store_value(const abi::Type& type, void* place, const void* value, const Store& store);

abi::Problem apply_write(const abi::Type& type, void* place, const abi::Write& write, const void* operands,
                         const Store& store);

}  // namespace gai::runtime
