// Brains in a save: the names and records of their options and actions, and each cell's Mind.
//
// The reader checks only that numbers are in range. Whether a mind makes sense is asked of the script that is
// to run it, in mind_transfer.cpp.
#pragma once

#include "runtime/brain/mind.h"
#include "runtime/snapshot/saved_types.h"
#include "runtime/snapshot/saved_values.h"

namespace gai::runtime {

void write_brain(ByteWriter& out, const abi::Brain& brain, TypeTableWriter& types);
// Its `column` is the caller's to set.
abi::Brain& read_brain(ByteReader& in, std::span<const SavedType> types, size_t cell_types, Arena& arena);

void write_mind(ByteWriter& out, ValueWriter& values, const abi::Brain& brain, Mind& mind);
// A column of them, at the time `now`.
void* read_minds(ByteReader& in, ValueReader& values, const abi::Brain& brain, int32_t rows, int64_t now,
                 Arena& arena);

}  // namespace gai::runtime
