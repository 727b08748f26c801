#include "runtime/world/around.h"

#include <algorithm>
#include <array>
#include <bit>
#include <new>
#include <numeric>

namespace gai::runtime {

void Around::collect(int32_t node, GraphScratch& scratch, std::pmr::vector<int32_t>& words) const {
  const GraphRefs& refs = graphs_.refs(graph_);
  for (const int32_t neighbour : graphs_.graph(graph_).neighbours(node, scratch)) {
    for (const abi::Ref cell : refs.cells_at(neighbour)) {
      const abi::Slot& slot = cells_.slot(cell);
      if (!set_.includes(slot.cell_type)) continue;
      if (set_.by_row()) {
        words.push_back(slot.row);
      } else {
        for (const int32_t word : std::bit_cast<std::array<int32_t, 2>>(cell)) words.push_back(word);
      }
    }
  }
}

abi::AroundView Around::view(GraphScratch& scratch) {
  const uint64_t version = graphs_.version(graph_) + set_.rows_version();
  if (version != seen_version_) {
    seen_version_ = version;
    tried_ = false;
    view_ = {};
  } else if (!tried_) {
    tried_ = true;
    try {
      if (build(scratch)) {
        if (set_.by_row()) find_runs();
        view_ = {first_.data(), words_.data(), last_alike_.data(), static_cast<int32_t>(first_.size() - 1)};
      }
    } catch (const std::bad_alloc&) {
      view_ = {};  // compiled code then asks the service, which gives the same answers
    }
  }
  return view_;
}

bool Around::build(GraphScratch& scratch) {
  // The work and the memory stay in proportion to the cells, whatever the size of the graph.
  constexpr int64_t kAlwaysAffordable = 4096;
  constexpr int64_t kMostEntries = int64_t{1} << 26;
  const int64_t affordable = std::min(kAlwaysAffordable + (64 * set_.count()), kMostEntries);

  const Graph& graph = graphs_.graph(graph_);
  if (graph.nodes().empty()) return false;
  const int64_t bound = int64_t{graph.nodes().back()} + 1;
  if ((graph.is_inverted() ? bound * bound : bound) > affordable) return false;

  first_.assign(1, 0);
  words_.clear();
  for (int32_t node = 0; node < bound; ++node) {
    collect(node, scratch, words_);
    first_.push_back(static_cast<uint32_t>(words_.size() / words_per_cell()));
    if (first_.back() > affordable) return false;
  }
  return true;
}

// Finds the runs of nodes whose answers differ only by one row: see `AroundView::last_alike`. On a board
// whose cells were spawned in order, a run covers nearly a whole line.
void Around::find_runs() {
  const auto answer = [&](size_t node) {
    return std::span(words_).subspan(first_[node], first_[node + 1] - first_[node]);
  };
  last_alike_.resize(first_.size() - 1);
  std::iota(last_alike_.begin(), last_alike_.end(), 0);
  for (size_t node = last_alike_.size() - 1; node-- > 0;) {
    if (std::ranges::equal(answer(node), answer(node + 1), [](int32_t a, int32_t b) { return a + 1 == b; }))
      last_alike_[node] = last_alike_[node + 1];
  }
}

}  // namespace gai::runtime
