// Building, editing and asking graphs.
#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/api/values.h"
#include "runtime/graph/route_limit.h"
#include "runtime/world/state.h"

namespace gai::api {
namespace {

uint32_t existing_graph(const gai_world& world, const char* name) {
  const gai_schema& schema = world.catalogue().schema();
  const std::span graphs(schema.graphs, schema.graph_count);
  const std::string_view wanted = required(name, "graph");
  const auto found = std::ranges::find(graphs, wanted, &gai_graph_info::name);
  if (found == graphs.end()) refuse(GAI_ERROR_NOT_FOUND, "there is no graph `%s`", name);
  const bool is_early = world.stage == Stage::Created && !found->is_extern;
  if (is_early || world.stage == Stage::Broken) refuse_stage(world.stage);
  return static_cast<uint32_t>(found - graphs.begin());
}

void expect_edge_done(abi::Problem problem, const char* graph, int32_t from, int32_t to) {
  if (problem == abi::Problem::None || problem == abi::Problem::OutOfMemory) return expect_done(problem);
  refuse(GAI_ERROR_ARGUMENT, "the edge from %d to %d in `%s`: %s", from, to, graph,
         runtime::describe(problem));
}

void expect_node_done(abi::Problem problem, const char* graph, int32_t node) {
  if (problem == abi::Problem::None || problem == abi::Problem::OutOfMemory) return expect_done(problem);
  refuse(GAI_ERROR_ARGUMENT, "the node %d in `%s`: %s", node, graph, runtime::describe(problem));
}

gai_status edit_graph_node(gai_world* world, const char* graph, abi::GraphEdit edit, int32_t node,
                           float factor) {
  return with_world(world, [&] {
    const runtime::GraphOptions options{factor, abi::kGivesCost};
    const uint32_t index = existing_graph(*world, graph);
    expect_node_done(world->core.edit_graph(index, edit, node, node, options), graph, node);
    if (world->inputs != nullptr) world->inputs->edited_node(index, edit, node, factor);
  });
}

// Stores what `query(Graph, GraphScratch)` gives in `*answer`.
template <typename Answer, typename Query>
gai_status answer_from_graph(gai_world* world, const char* graph, Answer* answer, const Query& query) {
  return with_world(world, [&] {
    *required(answer, "the place for the answer") = {};
    runtime::State& state = world->core.state();
    const uint32_t index = existing_graph(*world, graph);
    state.graphs.prepare_for_route(index);
    try {
      *answer = query(state.graphs.graph(index), state.host.routes);
    } catch (const runtime::RouteTooDear& error) {
      refuse(GAI_ERROR_ARGUMENT, "in `%s`, %s", graph, error.what());
    }
  });
}

size_t copy_nodes(std::span<const int32_t> found, int32_t* nodes, size_t capacity) {
  if (capacity > 0) std::copy_n(found.begin(), std::min(capacity, found.size()), required(nodes, "nodes"));
  return found.size();
}

void expect_tiles(const runtime::Graph& graph, const char* name) {
  if (!graph.shape().lattice) refuse(GAI_ERROR_ARGUMENT, "`%s` is neither a grid nor a map", name);
}

}  // namespace
}  // namespace gai::api

using namespace gai::api;

gai_status gai_add_nodes(gai_world* world, const char* graph, const gai_node* nodes, size_t count) {
  return with_world(world, [&] {
    const uint32_t index = existing_graph(*world, graph);
    if (count > 0) required(nodes, "nodes");
    for (const gai_node& node : std::span(nodes, count)) {
      const float position[] = {node.position.x, node.position.y, node.position.z};
      expect_node_done(world->core.add_node(index, node.node, node.has_position ? position : nullptr), graph,
                       node.node);
      if (world->inputs != nullptr) world->inputs->added_node(index, node);
    }
  });
}

gai_status gai_add_edges(gai_world* world, const char* graph, const gai_edge* edges, size_t count) {
  return with_world(world, [&] {
    const uint32_t index = existing_graph(*world, graph);
    if (count > 0) required(edges, "edges");
    for (const gai_edge& edge : std::span(edges, count)) {
      const std::optional<float> cost = edge.has_cost ? std::optional(edge.cost) : std::nullopt;
      expect_edge_done(world->core.add_edge(index, edge.from, edge.to, cost, edge.one_way), graph, edge.from,
                       edge.to);
      if (world->inputs != nullptr) world->inputs->added_edge(index, edge);
    }
  });
}

gai_status gai_remove_edge(gai_world* world, const char* graph, int32_t a, int32_t b) {
  return with_world(world, [&] {
    const uint32_t index = existing_graph(*world, graph);
    expect_edge_done(world->core.edit_graph(index, gai::abi::GraphEdit::RemoveEdge, a, b), graph, a, b);
    if (world->inputs != nullptr) world->inputs->removed_edge(index, a, b);
  });
}

gai_status gai_block_node(gai_world* world, const char* graph, int32_t node) {
  return edit_graph_node(world, graph, gai::abi::GraphEdit::Block, node, 1);
}

gai_status gai_unblock_node(gai_world* world, const char* graph, int32_t node) {
  return edit_graph_node(world, graph, gai::abi::GraphEdit::Unblock, node, 1);
}

gai_status gai_set_node_cost(gai_world* world, const char* graph, int32_t node, float factor) {
  return edit_graph_node(world, graph, gai::abi::GraphEdit::SetCost, node, factor);
}

gai_status gai_is_open(gai_world* world, const char* graph, int32_t node, bool* is_open) {
  return answer_from_graph(world, graph, is_open,
                           [&](const auto& found, auto&) { return found.is_open(node); });
}

gai_status gai_connected(gai_world* world, const char* graph, int32_t from, int32_t to, bool* connected) {
  return answer_from_graph(world, graph, connected, [&](const auto& found, auto& scratch) {
    return found.connected(from, to, scratch);
  });
}

gai_status gai_route_cost(gai_world* world, const char* graph, int32_t from, int32_t to, float* cost) {
  return answer_from_graph(world, graph, cost, [&](const auto& found, auto& scratch) {
    const gai::runtime::RouteCost route = found.distance(from, to, scratch);
    return route == gai::runtime::kNoRoute ? -1 : gai::runtime::cost_to_float(route);
  });
}

gai_status gai_find_path(gai_world* world, const char* graph, int32_t from, int32_t to, int32_t* nodes,
                         size_t capacity, size_t* count) {
  return answer_from_graph(world, graph, count, [&](const auto& found, auto& scratch) {
    return copy_nodes(found.path(from, to, scratch), nodes, capacity);
  });
}

gai_status gai_in_reach(gai_world* world, const char* graph, int32_t from, float cost, int32_t* nodes,
                        size_t capacity, size_t* count) {
  return answer_from_graph(world, graph, count, [&](const auto& found, auto& scratch) {
    return copy_nodes(found.in_reach(from, cost, scratch), nodes, capacity);
  });
}

gai_status gai_sees(gai_world* world, const char* graph, gai_vec2 from, gai_vec2 to, bool* sees) {
  return answer_from_graph(world, graph, sees, [&](const auto& found, auto&) {
    expect_tiles(found, graph);
    int64_t effort = 0;
    return found.sees({from.x, from.y, 0}, {to.x, to.y, 0}, effort);
  });
}

gai_status gai_node_at(gai_world* world, const char* graph, gai_vec2 point, int32_t* node) {
  return answer_from_graph(world, graph, node, [&](const auto& found, auto&) {
    expect_tiles(found, graph);
    return found.node_at({point.x, point.y, 0});
  });
}
