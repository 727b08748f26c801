// Finds the steps of a `do` again after an edit, by lining up the old and the new ones as a diff would.
#pragma once

#include "runtime/abi/block.h"
#include "runtime/snapshot/conversion.h"

namespace gai::runtime {

// In `BlockPlan::new_nodes`, for a step that could be any of several new ones, that another step has moved
// across, or whose loop is split or merged. Going on from there might repeat or skip a step.
inline constexpr int32_t kUnclear = kNoMatch - 1;

struct LocalMove {
  uint32_t old_field;
  uint32_t new_field;
  const Conversion* conversion;
};

struct BlockPlan {
  const abi::Block* was = nullptr;
  const abi::Block* now = nullptr;
  std::span<const int32_t> new_nodes{};  // for each old resume point: a new one, kNoMatch or kUnclear
  // For each new node: the first old one that it may be, or kNoMatch.
  std::span<const int32_t> old_nodes{};
  std::span<const LocalMove> locals{};  // all pairs of one name, by new field and then by old
  bool is_unchanged = false;
};

BlockPlan plan_block(const abi::Block& was, const abi::Block& now, const Matching& actions,
                     Conversions& conversions, Arena& arena);

}  // namespace gai::runtime
