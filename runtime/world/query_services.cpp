// The services that find cells, and those that read graphs.
#include <algorithm>
#include <utility>

#include "runtime/world/guard.h"
#include "runtime/world/services.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// What queries cost in loop steps. A cell can afford some dozens of searches through a large map. The host's
// budget is far larger, and lasts for some seconds of them.
constexpr int64_t kVisitsPerCellStep = 2;
constexpr int64_t kHostStepsPerVisit = 6;
constexpr int64_t kListedPerStep = 4;

Position position_at(const float* coordinates) { return {coordinates[0], coordinates[1], coordinates[2]}; }

template <typename T>
abi::List scratch_list(Worker& worker, std::span<const T> elements) {
  if (elements.empty()) return {};
  return {worker.scratch.copy(elements.data(), elements.size_bytes()), static_cast<int32_t>(elements.size()),
          0};
}

// A cell gets a view, since the world is frozen during its turn. The host gets a copy, since it may change
// the world while it holds the list.
abi::List stable_list(Worker& worker, std::span<const abi::Ref> cells) {
  return worker.is_host() ? scratch_list(worker, cells) : view_of(cells);
}

CellSet& cell_set_of(abi::Context* context, uint32_t index) {
  return *Worker::of(context).linkage->cell_sets[index];
}

// Runs a query on refreshed graphs. Only host code can find them stale, since its edits land at once.
template <typename Query>
abi::Problem with_current_graphs(abi::Context* context, const Query& query) {
  Worker& worker = Worker::of(context);
  Graphs& graphs = worker.state.graphs;
  if (worker.is_host()) {
    const int64_t effort = graphs.effort();
    abi::Problem problem = guarded([&] { graphs.refresh(); });
    if (problem == abi::Problem::None) problem = worker.charge(graphs.effort() - effort);
    if (problem != abi::Problem::None) return problem;
  }
  return guarded([&] { return query(std::as_const(graphs), worker); });
}

template <typename Query>
abi::Problem ask_graph(abi::Context* context, uint32_t index, const Query& query) {
  return with_current_graphs(
      context, [&](const Graphs& graphs, Worker& worker) { return query(graphs.graph(index), worker); });
}

// Runs a route search and charges for the nodes that it visits. Compiled code stores its budget in the
// context's frame before it calls one.
template <typename Search>
abi::Problem search_graph(abi::Context* context, uint32_t index, const Search& search) {
  return ask_graph(context, index, [&](const Graph& graph, Worker& worker) {
    const int64_t before = worker.routes.visits();
    search(graph, worker);
    const int64_t visits = worker.routes.visits() - before;
    return worker.charge(worker.is_host() ? visits * kHostStepsPerVisit : visits / kVisitsPerCellStep);
  });
}

// Charges for the length of an answer. A cell pays only towards the total, since the limit on its scratch
// memory already bounds its answers. Host code releases its scratch memory, so its own budget must.
abi::Problem charge_for(Worker& worker, const abi::List& answer) {
  return worker.charge_total(answer.length / kListedPerStep);
}

// `nearest` needs no loop in the script, so nothing else would notice that the total budget is spent.
abi::Problem charge_for_nearest(Worker& worker, int64_t effort) {
  return worker.steps_allowed > 0 ? worker.charge_total(effort) : abi::Problem::TooMuchWork;
}

// Charges only the host, for an answer that the host copies and of which a cell gets a view.
abi::Problem charge_host_for(Worker& worker, const abi::List& answer) {
  return worker.is_host() ? charge_for(worker, answer) : abi::Problem::None;
}

// Only the host can move cells between two queries, and so have the index made again and again.
abi::Problem charge_host_for_index(Worker& worker, CellSet& set) {
  if (!worker.is_host()) return abi::Problem::None;
  const int64_t before = set.indexed();
  set.index();
  return worker.charge(set.indexed() - before);
}

abi::Problem serve_all_cells(abi::Context* context, uint32_t set, abi::List* cells) {
  return guarded([&] {
    *cells = stable_list(Worker::of(context), cell_set_of(context, set).members());
    return charge_host_for(Worker::of(context), *cells);
  });
}

[[gnu::noinline]] FoundItems ask_index(Worker& worker, CellSet& set, const float* centre, float radius,
                                       abi::Ref asker, bool is_placed) {
  constexpr size_t kColumns = 4;
  const SpatialIndex& index = set.index();
  const size_t room = index.buffer_size() * (is_placed ? kColumns : 1);
  if (worker.found.size() < room) worker.found.resize(room);
  const auto query = is_placed ? &SpatialIndex::within_placed : &SpatialIndex::within;
  const size_t count = (index.*query)(position_at(centre), radius, set.item_of(asker), worker.found.data());
  return {worker.found.data(), static_cast<uint32_t>(count), static_cast<uint32_t>(index.buffer_size())};
}

[[gnu::always_inline]] inline FoundItems find_within(Worker& worker, uint32_t set, const float* centre,
                                                     float radius, abi::Ref asker, bool is_placed) {
  const FoundItems found =
      worker.lookahead.find(worker, {worker.view->epoch, set, radius, is_placed}, centre, asker);
  return found.items != nullptr
             ? found
             : ask_index(worker, cell_set_of(&worker, set), centre, radius, asker, is_placed);
}

abi::Problem serve_within_placed(abi::Context* context, uint32_t set_index, const float* centre, float radius,
                                 abi::Ref asker, abi::Neighbours* found) {
  return guarded([&] {
    const auto [rows, count, spacing] =
        find_within(Worker::of(context), set_index, centre, radius, asker, true);
    found->rows = rows;
    for (size_t axis = 0; axis < std::size(found->coordinates); ++axis)
      found->coordinates[axis] = reinterpret_cast<const float*>(rows + ((axis + 1) * spacing));
    found->count = static_cast<int32_t>(count);
  });
}

abi::Problem serve_within(abi::Context* context, uint32_t set_index, const float* centre, float radius,
                          abi::Ref asker, abi::List* cells) {
  return guarded([&] {
    Worker& worker = Worker::of(context);
    CellSet& set = cell_set_of(context, set_index);
    if (const abi::Problem problem = charge_host_for_index(worker, set); problem != abi::Problem::None)
      return problem;
    const FoundItems found = find_within(worker, set_index, centre, radius, asker, false);
    const std::span items(found.items, found.count);
    if (set.by_row()) {
      *cells = scratch_list(worker, items);
      return charge_for(worker, *cells);
    }
    const std::span<const abi::Ref> members = set.members();
    auto* refs = worker.scratch.take_array<abi::Ref>(items.size());
    std::ranges::transform(items, refs, [&](int32_t item) { return members[item]; });
    *cells = view_of<abi::Ref>({refs, items.size()});
    return charge_for(worker, *cells);
  });
}

abi::Problem serve_nearest(abi::Context* context, uint32_t set_index, const float* centre, abi::Ref asker,
                           abi::Ref* cell) {
  return guarded([&] {
    CellSet& set = cell_set_of(context, set_index);
    const abi::Problem problem = charge_host_for_index(Worker::of(context), set);
    const SpatialIndex::Nearest found = set.index().nearest(position_at(centre), set.item_of(asker));
    *cell = found.item == kNoItem ? 0 : set.members()[found.item];
    return problem != abi::Problem::None ? problem : charge_for_nearest(Worker::of(context), found.effort);
  });
}

abi::Problem serve_build_graph(abi::Context* context, uint32_t index, const abi::GraphStep* step) {
  if (context->steps_allowed <= 0) return abi::Problem::TooMuchWork;
  Graphs& graphs = Worker::of(context).state.graphs;
  const int64_t effort = graphs.effort();
  const abi::Problem problem = guarded([&] { return graphs.build(index, *step); });
  context->steps_allowed -= graphs.effort() - effort;
  return problem;
}

abi::Problem serve_neighbours(abi::Context* context, uint32_t index, int32_t node, abi::List* nodes) {
  return ask_graph(context, index, [&](const Graph& graph, Worker& worker) {
    *nodes = scratch_list(worker, graph.neighbours(node, worker.routes));
    return charge_for(worker, *nodes);
  });
}

uint32_t serve_has_edge(abi::Context* context, uint32_t index, int32_t a, int32_t b) {
  bool joined = false;
  // This service cannot fault. If it uses up the budget, the script's next loop step notices.
  guarded([&] {
    Worker& worker = Worker::of(context);
    Graphs& graphs = worker.state.graphs;
    if (worker.is_host()) {
      const int64_t effort = graphs.effort();
      graphs.refresh();
      worker.charge(std::min<int64_t>(graphs.effort() - effort, worker.frame.steps_left));
    }
    joined = graphs.graph(index).has_edge(a, b);
  });
  return joined ? 1 : 0;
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

abi::Problem serve_distance(abi::Context* context, uint32_t index, int32_t a, int32_t b, float* cost) {
  return search_graph(context, index, [&](const Graph& graph, Worker& worker) {
    const RouteCost route = graph.distance(a, b, worker.routes);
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
  return with_current_graphs(context, [&](const Graphs& graphs, Worker& worker) {
    *cells = stable_list(worker, graphs.refs(index).cells_at(node));
    return charge_host_for(worker, *cells);
  });
}

abi::Problem serve_around(abi::Context* context, uint32_t index, int32_t node, abi::List* cells) {
  return with_current_graphs(context, [&](const Graphs& /*graphs*/, Worker& worker) {
    const Around& around = worker.linkage->arounds[index];
    worker.gathered.clear();
    around.collect(node, worker.routes, worker.gathered);
    *cells = scratch_list<int32_t>(worker, worker.gathered);
    cells->length /= static_cast<int32_t>(around.words_per_cell());
    return charge_for(worker, *cells);
  });
}

}  // namespace

void add_query_services(abi::Services& services) {
  services.all_cells = serve_all_cells;
  services.within = serve_within;
  services.within_placed = serve_within_placed;
  services.nearest = serve_nearest;
  services.build_graph = serve_build_graph;
  services.neighbours = serve_neighbours;
  services.has_edge = serve_has_edge;
  services.position = serve_position;
  services.nearest_node = serve_nearest_node;
  services.distance = serve_distance;
  services.path = serve_path;
  services.next_step = serve_next_step;
  services.closest = serve_closest;
  services.cells_at = serve_cells_at;
  services.around = serve_around;
}

}  // namespace gai::runtime
