// The first half of a migration. It compares the old schema with the new module by name, and records as plain
// data where each part of the new state comes from. It runs no script code and changes nothing.
#pragma once

#include "runtime/snapshot/brain_plan.h"
#include "runtime/snapshot/image.h"

namespace gai::runtime {

struct Origin {
  int32_t index = kNoMatch;                // of the old column, global or signal
  const Conversion* conversion = nullptr;  // null for what holds no script value
};

// A plan is allocated in the arena. Its spans of Origins are indexed by the new module's numbers.
struct MigrationPlan {
  Matching cell_types;
  Matching named_cells;  // a named cell whose type has changed counts as new
  Matching graphs;
  Matching signals;
  std::span<Origin> columns;
  std::span<Origin> globals;
  std::span<Origin> signal_arguments;
  std::span<const BrainPlan*> brains;  // by cell type; null unless both versions have a brain
  Conversions* conversions;
};

// Rejects a new var without a default on a type that has cells, and the losses that losses.h describes.
MigrationPlan plan_migration(const Image& old, const abi::Module& module, Report& report, Arena& arena);

}  // namespace gai::runtime
