// The digest of a world. Cells count by their serials and strings by their text, so two worlds that will
// behave alike have one hash, however they came by their slots, symbols and addresses.
#include "runtime/values/hash.h"
#include "runtime/world/guard.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

void hash_column(Hasher& hasher, const State& state, uint32_t column, int32_t rows) {
  const abi::Column& schema = state.cells.schema(column);
  for (int32_t row = 0; row < rows; ++row) {
    const void* value = state.cells.at(column, row);
    if (holds_value(schema)) {
      hasher.add_value(*schema.type, value, state);
    } else if (schema.role == abi::Role::Serial) {
      hasher.add(load<uint64_t>(value));
    } else if (schema.role == abi::Role::Timer) {
      const auto timer = load<abi::Timer>(value);
      hasher.add(timer.due);
      hasher.add(timer.last_run);
      hasher.add(timer.started);
    }
  }
}

void hash_graph(Hasher& hasher, const State& state, uint32_t index) {
  const Graph& graph = state.graphs.graph(index);
  hasher.add(graph.open_count());
  if (const uint64_t built_by_host = state.graphs.host_digest(index)) hasher.add(built_by_host);
  hasher.add(graph.edge_edit_count());
  graph.for_each_edge_edit([&](const EdgeEdit& edit) {
    hasher.add(edit.a);
    hasher.add(edit.b);
    hasher.add(edit == EdgeEdit::parted(edit.a, edit.b) ? 0 : 1);
    if (edit == EdgeEdit::parted(edit.a, edit.b) || edit == EdgeEdit::joined(edit.a, edit.b)) return;
    hasher.add(edit.forward);
    hasher.add(edit.back);
  });
  graph.for_each_node_edit([&](const NodeEdit& edit) {
    hasher.add(edit.node);
    hasher.add(static_cast<uint64_t>(edit.passage));
    hasher.add(edit.factor);
  });
  for (uint32_t type = 0; type < state.cells.type_count(); ++type) {
    for (const abi::Ref cell : state.cells.refs(type))
      hasher.add(state.graphs.refs(index).node_of(slot_of(cell)));
  }
}

}  // namespace

uint64_t hash_state(State& state) {
  state.settle();
  guarded([&] { state.graphs.refresh(); });  // what the host has added counts, queried or not
  state.signals.prune(state.view.slots);
  const abi::View& view = state.view;
  const Cells& cells = state.cells;

  Hasher hasher;
  hasher.add(view.time);
  hasher.add(view.iteration);
  hasher.add(view.seed);
  hasher.add(state.host.frame.draws);
  hasher.add(cells.spawns());
  for (uint32_t index = 0; index < state.module.globals.size; ++index) {
    const abi::Global& global = state.module.globals[index];
    if (global.is_const == 0) hasher.add_value(*global.type, state.global(index), state);
  }
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    hasher.add(cells.count(type));
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      hash_column(hasher, state, column, cells.count(type));
    }
  }
  for (uint32_t index = 0; index < state.graphs.size(); ++index) hash_graph(hasher, state, index);
  if (state.brains != nullptr) state.brains->add_to(hasher);
  for (const QueuedSignal& queued : state.signals.queued()) {
    const abi::Signal& signal = state.module.signals[queued.signal];
    hasher.add(cells.serial_of(queued.receiver));
    hasher.add_text(signal.name);
    hasher.add_value(*signal.arguments, queued.arguments, state);
  }
  return hasher.digest();
}

}  // namespace gai::runtime
