// The part of a migration's plan that concerns one cell type's brain: which new option, action and fact each
// old one becomes, and how their bindings are converted.
#pragma once

#include "runtime/abi/brain.h"
#include "runtime/abi/module.h"
#include "runtime/brain/branch.h"
#include "runtime/snapshot/step_matching.h"

namespace gai::runtime {

// How the old options, or the old actions, map to the new ones.
struct ActivityPlan {
  Matching matching;
  std::span<const Conversion*>
      records;                  // by old index; null if it cannot go on with the bindings that it has
  std::span<BlockPlan> blocks;  // by old index
};

struct BrainPlan {
  ActivityPlan options;
  ActivityPlan actions;  // an offer is matched by its object's type too
  Matching facts;
  Matching channels;
  // The records of the goals of `achieve`, by old index. Their searches go on only under the same script.
  std::span<const Conversion*> achievements;

  MaybeIndex new_action(MaybeIndex old) const {
    const int32_t action = old ? actions.matching.new_of[*old] : kNoMatch;
    return action != kNoMatch ? MaybeIndex(action) : MaybeIndex();
  }
};

// Both `was` and `now` must have a brain.
BrainPlan plan_brain(const abi::CellType& was, const abi::Module& module, const abi::CellType& now,
                     const Matching& cell_types, Conversions& conversions, Report& report, Arena& arena);

}  // namespace gai::runtime
