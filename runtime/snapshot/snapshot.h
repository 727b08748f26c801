// A copy of a state for rolling back to. Nothing in it is converted or checked: lists go back to the very
// addresses that they had, so it fits only the State that it was taken of. It keeps its memory, and so does a
// state, so neither direction allocates once it has seen a world of that size.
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
    std::pmr::vector<EdgeEdit> edits;
    GraphRefs refs;
    Additions additions;
  };

  void take_rows(const State& state);
  void take_graphs(const State& state);
  void take_letters(const State& state);

  std::pmr::memory_resource& memory_;
  Counters counters_;
  std::pmr::vector<abi::Slot> slots_;
  std::pmr::vector<uint32_t> free_slots_;
  std::pmr::vector<int32_t> counts_;
  std::pmr::vector<std::byte> rows_;  // column after column, and then the globals
  Pool::Books pool_books_;
  std::pmr::vector<std::byte> pool_bytes_;
  std::pmr::vector<GraphCopy> graphs_;
  std::pmr::vector<QueuedSignal> letters_;
  std::pmr::vector<abi::Ref> receivers_;  // by letter
  Arena arguments_;
  ClaimCounts claims_;
  HostActions::Pending calls_;
};

}  // namespace gai::runtime
