// One use of `around`. While its graph and its cells stand still, as on an automaton's board, all answers are
// kept in one array that kernels read without a call.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/world/cell_set.h"
#include "runtime/world/graphs.h"

namespace gai::runtime {

class Around {
 public:
  Around(uint32_t graph, const CellSet& set, const Graphs& graphs, const Cells& cells,
         std::pmr::memory_resource& memory)
      : graph_(graph),
        set_(set),
        graphs_(graphs),
        cells_(cells),
        first_(&memory),
        words_(&memory),
        last_alike_(&memory) {}

  size_t words_per_cell() const { return set_.by_row() ? 1 : 2; }

  // Appends the answer for one node: rows or Refs, as 32-bit words.
  void collect(int32_t node, GraphScratch& scratch, std::pmr::vector<int32_t>& words) const;

  // For the iteration that is starting.
  abi::AroundView view(GraphScratch& scratch);

 private:
  bool build(GraphScratch& scratch);
  void find_runs();

  uint32_t graph_;
  const CellSet& set_;
  const Graphs& graphs_;
  const Cells& cells_;
  std::pmr::vector<uint32_t> first_;
  std::pmr::vector<int32_t> words_;
  std::pmr::vector<int32_t> last_alike_;
  uint64_t seen_version_ = UINT64_MAX;
  bool tried_ = false;
  abi::AroundView view_{};
};

}  // namespace gai::runtime
