// Extern functions and extern graphs.
#include <algorithm>
#include <optional>
#include <span>
#include <string_view>

#include "runtime/api/values.h"
#include "runtime/brain/brains.h"
#include "runtime/world/state.h"

namespace gai::api {
namespace {

abi::Problem call_host(void* user, const void* arguments, void* result) noexcept {
  const BoundExtern& bound = *static_cast<const BoundExtern*>(user);
  try {
    bound.function(bound.world, bound.user, arguments, result);
    if (bound.result != nullptr) validate_host_value(*bound.world, *bound.result, result);
    return abi::Problem::None;
  } catch (...) {
    return abi::Problem::BadExternResult;
  }
}

template <typename Info>
uint32_t index_named(std::span<const Info> infos, const char* name, const char* what) {
  for (uint32_t index = 0; index < infos.size(); ++index) {
    if (std::string_view(name) == infos[index].name) return index;
  }
  refuse(GAI_ERROR_NOT_FOUND, "there is no %s `%s`", what, name);
}

uint32_t editable_graph(const gai_world& world, const char* name) {
  const gai_schema& schema = world.catalogue().schema();
  const uint32_t graph =
      index_named(std::span(schema.graphs, schema.graph_count), required(name, "graph"), "graph");
  const bool is_early = world.stage == Stage::Created && !schema.graphs[graph].is_extern;
  if (is_early || world.stage == Stage::Broken) refuse_stage(world.stage);
  return graph;
}

void expect_edge_done(abi::Problem problem, const char* graph, int32_t from, int32_t to) {
  if (problem == abi::Problem::None || problem == abi::Problem::OutOfMemory) return expect_done(problem);
  refuse(GAI_ERROR_ARGUMENT, "the edge from %d to %d in `%s`: %s", from, to, graph,
         runtime::describe(problem));
}

}  // namespace

void attach_bindings(gai_world& world) {
  const abi::Array<abi::Extern> externs = world.catalogue().table().externs;
  for (uint32_t index = 0; index < externs.size; ++index) {
    if (const ExternBinding* binding = world.bindings.find(externs[index])) {
      world.externs[index] = {&world, binding->function, binding->user, externs[index].result};
      world.core.bind_extern(index, {call_host, &world.externs[index], binding->stepping_thread_only});
    } else {
      world.core.bind_extern(index, {});
    }
  }
  for (const ActionBinding& action : world.bindings.actions())
    brains_of(world.core.state()).host().bind(action.name, true);
}

}  // namespace gai::api

using namespace gai::api;

gai_status gai_bind_extern(gai_world* world, const gai_extern* binding) {
  return with_world(world, [&] {
    world->bindings.set_extern(world->catalogue(), *required(binding, "binding"));
    attach_bindings(*world);
  });
}

gai_status gai_add_nodes(gai_world* world, const char* graph, const gai_node* nodes, size_t count) {
  return with_world(world, [&] {
    const uint32_t index = editable_graph(*world, graph);
    if (count > 0) required(nodes, "nodes");
    for (const gai_node& node : std::span(nodes, count)) {
      const float position[] = {node.position.x, node.position.y, node.position.z};
      const gai::abi::Problem problem =
          world->core.add_node(index, node.node, node.has_position ? position : nullptr);
      if (problem == gai::abi::Problem::None) continue;
      if (problem == gai::abi::Problem::OutOfMemory) expect_done(problem);
      refuse(GAI_ERROR_ARGUMENT, "the node %d in `%s`: %s", node.node, graph,
             gai::runtime::describe(problem));
    }
  });
}

gai_status gai_add_edges(gai_world* world, const char* graph, const gai_edge* edges, size_t count) {
  return with_world(world, [&] {
    const uint32_t index = editable_graph(*world, graph);
    if (count > 0) required(edges, "edges");
    for (const gai_edge& edge : std::span(edges, count)) {
      const std::optional<float> cost = edge.has_cost ? std::optional(edge.cost) : std::nullopt;
      expect_edge_done(world->core.add_edge(index, edge.from, edge.to, cost, edge.one_way), graph, edge.from,
                       edge.to);
    }
  });
}

gai_status gai_remove_edge(gai_world* world, const char* graph, int32_t a, int32_t b) {
  return with_world(world, [&] {
    expect_edge_done(world->core.remove_edge(editable_graph(*world, graph), a, b), graph, a, b);
  });
}
