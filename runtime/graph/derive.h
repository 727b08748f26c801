// Makes a whole GraphShape at once, from a lattice or from another shape. None of these functions takes more
// than a few times the memory of its source.
#pragma once

#include <memory_resource>

#include "runtime/graph/shape.h"

namespace gai::runtime {

GraphShape lattice_shape(const Lattice& lattice, std::pmr::memory_resource* memory);

GraphShape copied_shape(const GraphShape& source, std::pmr::memory_resource* memory);

// It keeps the terrain.
GraphShape inverted_shape(const GraphShape& source, std::pmr::memory_resource* memory);

}  // namespace gai::runtime
