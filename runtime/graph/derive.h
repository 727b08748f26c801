// Makes a whole GraphShape at once, from a lattice or from another shape. None of these functions takes more
// than a few times the memory of its source.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <span>

#include "runtime/graph/shape.h"

namespace gai::runtime {

// `open` has a byte for each tile, or is empty if all are open. A diagonal step needs both corners open.
GraphShape lattice_shape(const Lattice& lattice, std::span<const uint8_t> open,
                         std::pmr::memory_resource* memory);

// A copy without the node at index `dropped`, which may be kNoNode.
GraphShape shape_without(const GraphShape& source, int32_t dropped, std::pmr::memory_resource* memory);

GraphShape inverted_shape(const GraphShape& source, std::pmr::memory_resource* memory);

}  // namespace gai::runtime
