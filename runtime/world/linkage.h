// What the code of one module needs of a world besides its state: its literals, its memos and the caches of
// its queries. A world has one for its own module, and makes another while it runs a snippet.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/values/symbols.h"
#include "runtime/world/around.h"

namespace gai::runtime {

struct Linkage {
  Linkage(const abi::Module& code, Symbols& symbols, const Cells& cells, const Graphs& graphs,
          const abi::View& view, std::pmr::memory_resource& memory);

  void show_in(abi::View& view) const {
    view.memos = reinterpret_cast<uint8_t*>(memos.data());
    view.arounds = around_views.data();
  }

  const abi::Module& module;
  std::pmr::vector<abi::Symbol> literals;
  Buffer memos;
  std::pmr::vector<Owned<CellSet>> cell_sets;
  std::pmr::vector<Around> arounds;
  std::pmr::vector<abi::AroundView> around_views;  // empty between iterations
};

}  // namespace gai::runtime
