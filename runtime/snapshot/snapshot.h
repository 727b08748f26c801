// A Snapshot is a raw copy of a State, for rollback. Nothing in it is converted or checked, and lists are
// restored to the very addresses that they had, so it fits only the State that it was taken of. Both sides
// keep their memory, so taking and restoring allocate only when the world has grown.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/brain/claims.h"
#include "runtime/brain/host_actions.h"
#include "runtime/graph/refs.h"
#include "runtime/snapshot/image.h"
#include "runtime/values/pool.h"

namespace gai::runtime {

class Snapshot {
 public:
  explicit Snapshot(std::pmr::memory_resource& memory);

  // If memory runs out, the snapshot is of no use until it is taken again.
  void take(State& state);
  void restore(State& state) const;

 private:
  struct GraphCopy {
    std::pmr::vector<EdgeEdit> edge_edits;
    std::pmr::vector<NodeEdit> node_edits;
    GraphRefs refs;
    Additions additions;
  };

  void take_rows(const State& state);
  void take_graphs(const State& state);
  void take_signals(const State& state);

  std::pmr::memory_resource& memory_;
  Counters counters_;
  std::pmr::vector<abi::Slot> slots_;
  std::pmr::vector<uint32_t> free_slots_;
  std::pmr::vector<int32_t> counts_;
  std::pmr::vector<std::byte> rows_;  // column after column, and then the globals
  Pool::Bookkeeping pool_bookkeeping_;
  std::pmr::vector<std::byte> pool_bytes_;
  std::pmr::vector<GraphCopy> graphs_;
  std::pmr::vector<QueuedSignal> queued_;
  std::pmr::vector<abi::Ref> receivers_;  // by signal
  Arena arguments_;
  ClaimCounts claims_;
  HostActions::Pending calls_;
  std::array<RunningSearch, kSearchLanes> searches_;
};

}  // namespace gai::runtime
