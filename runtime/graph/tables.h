// For a small graph, all routes are computed ahead. The answers lie in flat arrays, which compiled code reads
// in place without calling the runtime.
//
// An edit only marks the tables as stale, and queries then search, with the same answers. The tables are
// rebuilt once those searches have cost about as much as rebuilding does. So a graph that is edited often and
// seldom asked pays for no tables, and one that is asked often pays about twice at worst.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/graph/scratch.h"
#include "runtime/graph/shape.h"

namespace gai::runtime {

// A graph has tables if its node numbers are all below this.
inline constexpr int32_t kMaxTableSide = 256;

// The square tables are indexed by node numbers, as `[a * side + b]`. The first six arrays never move.
class RouteTables {
 public:
  RouteTables(const GraphShape& shape, std::pmr::memory_resource* memory);

  [[nodiscard]] bool are_current() const { return state_.load(std::memory_order_acquire) == State::Current; }
  void mark_stale();
  // Counts work, in loop steps, that current tables would have saved. Many threads may call this at once, and
  // the one that completes the price rebuilds them.
  void note_missed(const GraphShape& shape, int64_t steps);
  // About how many loop steps a rebuild takes.
  [[nodiscard]] int64_t price() const { return price_; }

  [[nodiscard]] size_t at(int32_t from, int32_t to) const { return static_cast<size_t>(from) * side + to; }

  int32_t side = 0;  // 0 for a graph without tables
  std::pmr::vector<uint8_t> adjacent;
  std::pmr::vector<RouteCost> cost;   // kNoRoute if there is none, also from an unknown node to itself
  std::pmr::vector<int32_t> next;     // as `Graph::next_step`
  std::pmr::vector<float> distances;  // this and the next two as in abi::GraphView
  std::pmr::vector<int32_t> ranks;
  std::pmr::vector<float> positions;
  // Node a's neighbours are from `neighbour_starts[a]` up to `neighbour_starts[a + 1]`. Edits may move them.
  std::pmr::vector<int32_t> neighbour_starts;
  std::pmr::vector<int32_t> neighbours;
  std::pmr::vector<RouteCost> neighbour_costs;

 private:
  enum class State : uint8_t { Current, Stale, Rebuilding };

  void rebuild(const GraphShape& shape);
  void list_arcs(const GraphShape& shape);
  void rank_nodes(int32_t from);
  void find_routes(int32_t from);

  OpenList open_;
  int64_t price_ = 0;
  std::atomic<int64_t> missed_ = 0;
  std::atomic<State> state_ = State::Current;
};

}  // namespace gai::runtime
