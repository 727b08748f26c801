// Answers one use of `around` in the script: which cells stand on the neighbours of a node. While the graph
// and its cells do not change, as on the board of a cellular automaton, the answers for all nodes are cached
// in one array that kernels read without a call.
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

  // Gives the cached answers for the iteration that is starting. They are built only once nothing has changed
  // for a whole iteration; until then the view is empty.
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
