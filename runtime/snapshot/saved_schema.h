// The part of a module that a save needs to describe itself: names and types, but no code or layout.
#pragma once

#include "runtime/abi/module.h"
#include "runtime/snapshot/bytes.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

void write_schema(ByteWriter& out, const abi::Module& module, std::pmr::memory_resource& memory);

// All its types are SavedTypes.
const abi::Module& read_schema(ByteReader& in, Arena& arena);

// The columns that a save holds besides each cell's Ref, serial and mind.
inline bool is_saved(const abi::Column& column) {
  return column.role == abi::Role::Var || column.role == abi::Role::Result || column.role == abi::Role::Timer;
}

}  // namespace gai::runtime
