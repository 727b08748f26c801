// The schema at the start of a save. It is the part of a module that a migration matches against: names and
// types, without code or layout. Reading it gives an abi::Module, so the rest of the runtime treats it like
// any other.
#pragma once

#include "runtime/abi/module.h"
#include "runtime/snapshot/bytes.h"
#include "runtime/values/arena.h"

namespace gai::runtime {

void write_schema(ByteWriter& out, const abi::Module& module, std::pmr::memory_resource& memory);

// All the types in the result are SavedTypes.
const abi::Module& read_schema(ByteReader& in, Arena& arena);

// Whether a save holds this column as a member. Each cell's Ref, serial and mind are written separately.
inline bool is_saved(const abi::Column& column) {
  return column.role == abi::Role::Var || column.role == abi::Role::Result || column.role == abi::Role::Timer;
}

}  // namespace gai::runtime
