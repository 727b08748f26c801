#include "runtime/world/linkage.h"

namespace gai::runtime {

Linkage::Linkage(const abi::Module& code, Symbols& symbols, const Cells& cells, const Graphs& graphs,
                 const abi::View& view, std::pmr::memory_resource& memory)
    : module(code),
      literals(&memory),
      memos(Buffer::zeros(memory, code.memos_size)),
      cell_sets(&memory),
      arounds(&memory),
      around_views(code.arounds.size, &memory) {
  for (const char* text : code.literals) literals.push_back(symbols.intern(text));
  for (const abi::CellSet& set : code.cell_sets) {
    cell_sets.push_back(make_owned<CellSet>(memory, set, cells, view, memory));
  }
  for (const abi::Around& around : code.arounds) {
    arounds.emplace_back(around.graph, *cell_sets[around.cell_set], graphs, cells, memory);
  }
}

}  // namespace gai::runtime
