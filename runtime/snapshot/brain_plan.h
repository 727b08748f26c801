// The part of a migration's plan for one cell type's brain.
#pragma once

#include "runtime/abi/brain.h"
#include "runtime/abi/module.h"
#include "runtime/snapshot/conversion.h"

namespace gai::runtime {

// What becomes of the options, or of the actions.
struct Successors {
  Matching matching;
  std::span<const Conversion*>
      records;  // by old index; null if it cannot go on with the bindings that it has
};

struct BrainPlan {
  Successors options;
  Successors actions;  // an offer goes by its object's type too
  Matching facts;
};

// Both types have a brain.
BrainPlan plan_brain(const abi::CellType& was, const abi::CellType& now, const Matching& cell_types,
                     Conversions& conversions, Report& report, Arena& arena);

}  // namespace gai::runtime
