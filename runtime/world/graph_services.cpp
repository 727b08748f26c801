// The services that build and read graphs.
#include <algorithm>
#include <utility>

#include "runtime/graph/route_limit.h"
#include "runtime/world/guard.h"
#include "runtime/world/query_answers.h"
#include "runtime/world/services.h"

namespace gai::runtime {
namespace {

// What searches cost in loop steps. A cell can afford some dozens of plain searches through a large map. The
// host's budget is far larger, and lasts for some seconds of them.
int64_t steps_for_visits(const Worker& worker, int64_t visits) {
  constexpr int64_t kVisitsPerCellStep = 2;
  constexpr int64_t kHostStepsPerVisit = 6;
  return worker.is_host() ? visits * kHostStepsPerVisit : visits / kVisitsPerCellStep;
}

// Runs `query(Graphs&, Worker&)`. Only host code can find the graphs stale, since its edits land at once, so
// only for it does `prepare(Graphs&)` come first.
template <typename Prepare, typename Query>
abi::Problem with_graphs(abi::Context* context, const Prepare& prepare, const Query& query) {
  Worker& worker = Worker::of(context);
  Graphs& graphs = worker.state.graphs;
  if (worker.is_host()) {
    const int64_t effort = graphs.effort();
    abi::Problem problem = guarded([&] { prepare(graphs); });
    if (problem == abi::Problem::None) problem = worker.charge(graphs.effort() - effort);
    if (problem != abi::Problem::None) return problem;
  }
  return guarded([&] { return query(graphs, worker); });
}

void order_cells(Graphs& graphs) { graphs.prepare_for_listing(); }

template <typename Query>
abi::Problem ask_graph(abi::Context* context, uint32_t index, const Query& query) {
  return with_graphs(
      context, [&](Graphs& graphs) { graphs.prepare_for_lookup(index); },
      [&](const Graphs& graphs, Worker& worker) { return query(graphs.graph(index), worker); });
}

// Runs a route search and charges for it. What depends on caches goes to the total budget alone, so that it
// cannot make one cell fault. Compiled code stores its budget in the context's frame before it calls this.
template <typename Search>
abi::Problem search_graph(abi::Context* context, uint32_t index, const Search& search) {
  const auto charged = [&](const Graphs& graphs, Worker& worker) {
    if (worker.steps_allowed <= 0) return abi::Problem::TooMuchWork;
    const GraphScratch& routes = worker.routes;
    const int64_t visits = routes.visits();
    const int64_t uncached = routes.uncached_visits();
    bool is_too_dear = false;
    try {
      search(graphs.graph(index), worker);
    } catch (const RouteTooDear&) {
      is_too_dear = true;
    }
    worker.steps_allowed -= steps_for_visits(worker, routes.uncached_visits() - uncached);
    const abi::Problem problem = worker.charge(steps_for_visits(worker, routes.visits() - visits));
    return is_too_dear ? abi::Problem::BadCost : problem;
  };
  return with_graphs(context, [&](Graphs& graphs) { graphs.prepare_for_route(index); }, charged);
}

abi::Problem serve_build_graph(abi::Context* context, uint32_t index, const abi::GraphStep* step) {
  if (context->steps_allowed <= 0) return abi::Problem::TooMuchWork;
  Graphs& graphs = Worker::of(context).state.graphs;
  const int64_t effort = graphs.effort();
  const abi::Problem problem = guarded([&] { return graphs.build(index, *step); });
  context->steps_allowed -= graphs.effort() - effort;
  return problem;
}

// Cells never find the list stale, so this changes nothing while they run.
abi::Problem serve_nodes(abi::Context* context, uint32_t index, abi::List* nodes) {
  return ask_graph(context, index, [&](const Graph& /*graph*/, Worker& worker) {
    *nodes = view_of(worker.state.graphs.listed_nodes(index));
  });
}

abi::Problem serve_is_open(abi::Context* context, uint32_t index, int32_t node, uint8_t* answer) {
  return ask_graph(context, index,
                   [&](const Graph& graph, Worker& /*worker*/) { *answer = graph.is_open(node) ? 1 : 0; });
}

abi::Problem serve_neighbours(abi::Context* context, uint32_t index, int32_t node, abi::List* nodes) {
  return ask_graph(context, index, [&](const Graph& graph, Worker& worker) {
    *nodes = scratch_list(worker, graph.neighbours(node, worker.routes));
    return charge_for(worker, *nodes);
  });
}

// This service cannot fault.
uint32_t serve_has_edge(abi::Context* context, uint32_t index, int32_t a, int32_t b) {
  Worker& worker = Worker::of(context);
  if (worker.is_host()) guarded([&] { worker.state.graphs.prepare_for_lookup(index); });
  return worker.state.graphs.graph(index).has_edge(a, b) ? 1 : 0;
}

abi::Problem serve_position(abi::Context* context, uint32_t index, int32_t node, float* coordinates) {
  return ask_graph(context, index, [&](const Graph& graph, Worker& /*worker*/) {
    const std::optional<Position> position = graph.position(node);
    if (!position) return graph.has_node(node) ? abi::Problem::NoPosition : abi::Problem::UnknownNode;
    std::ranges::copy(*position, coordinates);
    return abi::Problem::None;
  });
}

abi::Problem serve_nearest_node(abi::Context* context, uint32_t index, const float* position, int32_t* node) {
  return ask_graph(context, index, [&](const Graph& graph, Worker& worker) {
    int64_t effort = 0;
    *node = graph.nearest(position_at(position), &effort);
    return *node == kNoNode ? abi::Problem::NoPosition : charge_for_nearest(worker, effort);
  });
}

abi::Problem serve_node_at(abi::Context* context, uint32_t index, const float* position, int32_t* node) {
  return ask_graph(context, index, [&](const Graph& graph, Worker& /*worker*/) {
    *node = graph.node_at(position_at(position));
  });
}

abi::Problem serve_sees(abi::Context* context, uint32_t index, const float* p, const float* q,
                        uint8_t* answer) {
  return ask_graph(context, index, [&](const Graph& graph, Worker& worker) {
    constexpr int64_t kTilesPerStep = 4;
    int64_t tiles = 0;
    *answer = graph.sees(position_at(p), position_at(q), tiles) ? 1 : 0;
    return worker.charge(tiles / kTilesPerStep);
  });
}

abi::Problem serve_connected(abi::Context* context, uint32_t index, int32_t a, int32_t b, uint8_t* answer) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    *answer = graph.connected(a, b, worker.routes) ? 1 : 0;
  });
}

abi::Problem serve_in_reach(abi::Context* context, uint32_t index, int32_t from, float cost,
                            abi::List* nodes) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    *nodes = scratch_list(worker, graph.in_reach(from, cost, worker.routes));
  });
}

abi::Problem serve_distance(abi::Context* context, uint32_t index, int32_t a, int32_t b, float* cost) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    const RouteCost route = graph.distance(a, b, worker.routes);
    *cost = route == kNoRoute ? -1 : cost_to_float(route);
  });
}

abi::Problem serve_bare_distance(abi::Context* context, uint32_t index, int32_t a, int32_t b, float limit,
                                 float* cost) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    const RouteCost route = graph.bare_distance(a, b, limit, worker.routes);
    *cost = route == kNoRoute ? -1 : cost_to_float(route);
  });
}

abi::Problem serve_path(abi::Context* context, uint32_t index, int32_t a, int32_t b, abi::List* nodes) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    *nodes = scratch_list(worker, graph.path(a, b, worker.routes));
  });
}

abi::Problem serve_next_step(abi::Context* context, uint32_t index, int32_t a, int32_t b, int32_t* node) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    *node = graph.next_step(a, b, worker.routes);
  });
}

abi::Problem serve_closest(abi::Context* context, uint32_t index, const int32_t* nodes, int32_t count,
                           int32_t from, int32_t* node) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    *node = graph.closest({nodes, static_cast<size_t>(count)}, from, worker.routes);
  });
}

abi::Problem serve_cells_at(abi::Context* context, uint32_t index, int32_t node, abi::List* cells) {
  return with_graphs(context, order_cells, [&](const Graphs& graphs, Worker& worker) {
    *cells = stable_list(worker, graphs.refs(index).cells_at(node));
    return charge_host_for(worker, *cells);
  });
}

abi::Problem serve_around(abi::Context* context, uint32_t index, int32_t node, abi::List* cells) {
  return with_graphs(context, order_cells, [&](const Graphs& /*graphs*/, Worker& worker) {
    const Around& around = worker.linkage->arounds[index];
    worker.gathered.clear();
    around.collect(node, worker.routes, worker.gathered);
    *cells = scratch_list<int32_t>(worker, worker.gathered);
    cells->length /= static_cast<int32_t>(around.words_per_cell());
    return charge_for(worker, *cells);
  });
}

}  // namespace

void add_graph_services(abi::Services& services) {
  services.build_graph = serve_build_graph;
  services.nodes = serve_nodes;
  services.is_open = serve_is_open;
  services.neighbours = serve_neighbours;
  services.has_edge = serve_has_edge;
  services.position = serve_position;
  services.nearest_node = serve_nearest_node;
  services.node_at = serve_node_at;
  services.sees = serve_sees;
  services.connected = serve_connected;
  services.bare_distance = serve_bare_distance;
  services.in_reach = serve_in_reach;
  services.distance = serve_distance;
  services.path = serve_path;
  services.next_step = serve_next_step;
  services.closest = serve_closest;
  services.cells_at = serve_cells_at;
  services.around = serve_around;
}

}  // namespace gai::runtime
