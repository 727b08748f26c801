// The state of a graph in a save: its edits, the cells that stand on it, and what the host has added.
#pragma once

#include "runtime/snapshot/bytes.h"
#include "runtime/snapshot/image.h"

namespace gai::runtime {

// `slots` is the number of the world's slots, with the unused slot 0.
void write_graph(ByteWriter& out, const GraphImage& graph, size_t slots);
// Whether the nodes exist is a question for the graph that the state is applied to.
GraphImage read_graph(ByteReader& in, size_t slots, Arena& arena);

}  // namespace gai::runtime
