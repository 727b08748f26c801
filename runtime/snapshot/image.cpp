#include "runtime/snapshot/image.h"

#include "runtime/abi/clock.h"
#include "runtime/snapshot/retuning.h"
#include "runtime/snapshot/saved_searches.h"
#include "runtime/world/state.h"

namespace gai::runtime {

void flush_deferred_work(State& state) {
  state.settle();
  state.graphs.refresh();
  state.signals.prune(state.view.slots);
}

Counters counters_of(const State& state) {
  return {.time = state.view.time,
          .iteration = state.view.iteration,
          .dt = state.view.dt,
          .seed = state.view.seed,
          .host_draws = state.host.frame.draws,
          .spawns = state.cells.spawns()};
}

void set_counters(State& state, const Counters& counters) {
  state.view.time = counters.time;
  state.view.iteration = counters.iteration;
  state.view.dt = counters.dt;
  state.view.dt_microseconds = abi::microseconds(counters.dt);
  state.view.seed = counters.seed;
  state.host.frame.draws = counters.host_draws;
  state.begin_epoch();
}

std::span<const GraphImage> images_of_graphs(State& state, Arena& arena) {
  flush_deferred_work(state);
  const std::span graphs = take_zeros<GraphImage>(arena, state.graphs.size());
  for (uint32_t index = 0; index < graphs.size(); ++index) {
    const Graph& graph = state.graphs.graph(index);
    auto* edge = arena.take_array<EdgeEdit>(graph.edge_edit_count());
    auto* node = arena.take_array<NodeEdit>(graph.node_edit_count());
    graphs[index] = {{{edge, graph.edge_edit_count()}, {node, graph.node_edit_count()}},
                     state.graphs.refs(index).node_of_slots(),
                     width_of(graph),
                     state.graphs.additions(index)};
    graph.for_each_edge_edit([&](const EdgeEdit& edit) { *edge++ = edit; });
    graph.for_each_node_edit([&](const NodeEdit& edit) { *node++ = edit; });
  }
  return graphs;
}

Image image_of(State& state, Arena& arena) {
  flush_deferred_work(state);
  return {.schema = &state.module,
          .counters = counters_of(state),
          .slots = state.cells.slots(),
          .free_slots = state.cells.free_slots(),
          .counts = state.view.counts,
          .columns = state.view.columns,
          .named_cells = state.view.named_cells,
          .globals = state.view.globals,
          .graphs = images_of_graphs(state, arena),
          .queued = state.signals.queued(),
          .searches = image_of_searches(brains_of(state).searches(), arena),
          .defaults = find_rows_at_default(state, arena)};
}

}  // namespace gai::runtime
