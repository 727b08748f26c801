#include "runtime/snapshot/snapshot.h"

#include "runtime/brain/brains.h"
#include "runtime/values/ownership.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// Calls `visit(bytes, size)` for each column that is state, and for the globals.
template <typename Visit>
void for_each_block(const State& state, Visit visit) {
  const Cells& cells = state.cells;
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      const abi::Column& schema = cells.schema(column);
      if (schema.role == abi::Role::Memo) continue;
      visit(cells.at(column, 0), static_cast<size_t>(cells.count(type)) * schema.size);
    }
  }
  visit(state.globals.data(), state.globals.size());
}

// Leaves a margin, so that a world that grows slowly does not allocate at every snapshot.
template <typename T>
void copy_items(std::pmr::vector<T>& copy, std::span<const T> items) {
  if (items.size() > copy.capacity()) copy.reserve(std::max(items.size(), copy.capacity() * 2));
  copy.assign(items.begin(), items.end());
}

}  // namespace

Snapshot::Snapshot(std::pmr::memory_resource& memory)
    : memory_(memory),
      slots_(&memory),
      free_slots_(&memory),
      counts_(&memory),
      rows_(&memory),
      pool_bytes_(&memory),
      graphs_(&memory),
      queued_(&memory),
      receivers_(&memory),
      arguments_(memory),
      claims_(memory),
      calls_(memory),
      searches_{RunningSearch(memory), RunningSearch(memory), RunningSearch(memory)} {}

void Snapshot::take(State& state) {
  flush_deferred_work(state);
  counters_ = counters_of(state);
  copy_items(slots_, state.cells.slots());
  copy_items(free_slots_, state.cells.free_slots());
  counts_.assign(state.view.counts, state.view.counts + state.cells.type_count());
  take_rows(state);
  state.pool.copy_to(pool_bookkeeping_, pool_bytes_);
  take_graphs(state);
  take_signals(state);
  claims_ = brains_of(state).claims();
  calls_ = brains_of(state).host().pending();
  for (uint32_t lane = 0; lane < kSearchLanes; ++lane)
    searches_[lane] = brains_of(state).searches().running(lane);
}

void Snapshot::take_rows(const State& state) {
  size_t total = 0;
  for_each_block(state, [&](const void*, size_t size) { total += size; });
  if (rows_.size() < total) rows_.resize(total);
  std::byte* copy = rows_.data();
  for_each_block(state, [&](const void* bytes, size_t size) {
    copy_bytes(copy, bytes, size);
    copy += size;
  });
}

void Snapshot::take_graphs(const State& state) {
  for (uint32_t index = 0; index < state.graphs.size(); ++index) {
    if (index == graphs_.size())
      graphs_.push_back({std::pmr::vector<EdgeEdit>(&memory_), std::pmr::vector<NodeEdit>(&memory_),
                         GraphRefs(&memory_), Additions(&memory_)});
    GraphCopy& copy = graphs_[index];
    const Graph& graph = state.graphs.graph(index);
    copy.edge_edits.clear();
    copy.node_edits.clear();
    graph.for_each_edge_edit([&](const EdgeEdit& edit) { copy.edge_edits.push_back(edit); });
    graph.for_each_node_edit([&](const NodeEdit& edit) { copy.node_edits.push_back(edit); });
    copy.additions.assign(state.graphs.additions(index));
    copy.refs.copy_from(state.graphs.refs(index));
  }
}

void Snapshot::take_signals(const State& state) {
  queued_.clear();
  receivers_.clear();
  arguments_.reset();
  for_each_send(state.signals.queued(), [&](std::span<const QueuedSignal> queued) {
    const uint32_t signal = queued[0].signal;
    void* arguments = clone(*state.module.signals[signal].arguments, queued[0].arguments, arguments_);
    for (const QueuedSignal& one : queued) {
      queued_.push_back({one.receiver, arguments, signal});
      receivers_.push_back(one.receiver);
    }
  });
}

void Snapshot::restore(State& state) const {
  state.settle();
  state.graphs.refresh();
  for (uint32_t index = 0; index < state.graphs.size(); ++index) {
    const AdditionsView additions = graphs_[index].additions.view();
    if (additions != state.graphs.additions(index))
      state.graphs.rebuild(index, state.graphs.copy_of_base(index), additions);
  }
  state.cells.replace(slots_, free_slots_, counts_, counters_.spawns);
  const std::byte* copy = rows_.data();
  for_each_block(state, [&](void* bytes, size_t size) {
    copy_bytes(bytes, copy, size);
    copy += size;
  });
  state.pool.restore_from(pool_bookkeeping_, pool_bytes_);
  state.scrubbing.forget();
  set_counters(state, counters_);
  state.signals.clear();
  brains_of(state).set_claims(claims_);
  brains_of(state).host().set_pending(calls_);
  brains_of(state).searches().replace(searches_);
  for (uint32_t index = 0; index < state.graphs.size(); ++index)
    state.graphs.set_refs(index, graphs_[index].refs);

  for (uint32_t index = 0; index < state.graphs.size(); ++index)
    state.graphs.set_edits(index, {graphs_[index].edge_edits, graphs_[index].node_edits});
  for_each_send(queued_, [&](std::span<const QueuedSignal> queued) {
    state.signals.send(queued[0].signal, queued[0].arguments,
                       std::span(receivers_).subspan(queued.data() - queued_.data(), queued.size()));
  });
}

}  // namespace gai::runtime
