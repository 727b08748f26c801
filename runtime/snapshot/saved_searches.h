// The searches that are under way, in a save and across a reload. Only their transcripts are kept. A search
// goes on under the very script that began it, and under any other its cell asks anew.
#pragma once

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/saved_values.h"

namespace gai::runtime {

void write_searches(ByteWriter& out, ValueWriter& values, std::span<const RunningSearch> searches);
std::span<const RunningSearch> read_searches(ByteReader& in, ValueReader& values, Arena& arena);

// Copies in the arena, which are never destroyed.
std::span<const RunningSearch> image_of_searches(const SearchQueue& queue, Arena& arena);

}  // namespace gai::runtime
