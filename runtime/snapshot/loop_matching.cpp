// A loop is known by which of the paired steps it holds. Those are in the same order in both blocks, so that
// is a range. A loop whose range the other block lacks is gone or new, which is harmless unless the two kinds
// overlap.
#include "runtime/snapshot/loop_matching.h"

#include <algorithm>
#include <vector>

namespace gai::runtime {
namespace {

using Indices = std::pmr::vector<uint32_t>;
// Sorted, and each is the first and one past the last of some paired steps.
using StepRanges = std::pmr::vector<std::pair<size_t, size_t>>;

// `paired` has the node of each paired step in this block.
StepRanges loops_in(const abi::Block& block, const Indices& paired, Arena& arena) {
  const auto steps_before = [&](uint32_t node) {
    return static_cast<size_t>(std::ranges::lower_bound(paired, node) - paired.begin());
  };
  StepRanges loops(&arena);
  for (uint32_t head = 0; head < block.nodes.size; ++head) {
    const uint32_t end = block.nodes[head].loop_end;
    if (end > head && steps_before(head) < steps_before(end))
      loops.emplace_back(steps_before(head), steps_before(end));
  }
  std::ranges::sort(loops);
  return loops;
}

StepRanges loops_missing_from(const StepRanges& others, StepRanges loops) {
  std::erase_if(loops, [&](const auto& loop) { return std::ranges::binary_search(others, loop); });
  return loops;
}

}  // namespace

void mark_regrouped_loops(const abi::Block& was, const abi::Block& now, std::span<int32_t> new_nodes,
                          Arena& arena) {
  Indices old_steps(&arena);
  Indices new_steps(&arena);
  for (uint32_t node = 0; node < was.nodes.size; ++node) {
    if (new_nodes[node] < 0) continue;
    old_steps.push_back(node);
    new_steps.push_back(static_cast<uint32_t>(new_nodes[node]));
  }
  const StepRanges old_loops = loops_in(was, old_steps, arena);
  const StepRanges new_loops = loops_in(now, new_steps, arena);
  const StepRanges gone = loops_missing_from(new_loops, StepRanges(old_loops, &arena));
  const StepRanges added = loops_missing_from(old_loops, StepRanges(new_loops, &arena));

  // For each step, the furthest end of the marked ranges that begin with it.
  const std::span marked_until = take_zeros<size_t>(arena, old_steps.size());
  for (const auto& [old_first, old_end] : gone) {
    for (const auto& [new_first, new_end] : added) {
      if (old_first >= new_end || new_first >= old_end) continue;
      size_t& end = marked_until[std::min(old_first, new_first)];
      end = std::max({end, old_end, new_end});
    }
  }
  for (size_t step = 0, end = 0; step < old_steps.size(); ++step) {
    end = std::max(end, marked_until[step]);
    if (step < end) new_nodes[old_steps[step]] = kUnclear;
  }
}

}  // namespace gai::runtime
