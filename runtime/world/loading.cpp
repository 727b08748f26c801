#include "runtime/world/loading.h"

#include <algorithm>
#include <cmath>

#include "runtime/values/hash.h"
#include "runtime/world/first_values.h"
#include "runtime/world/guard.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

// A table of services whose `build_graph` hashes each step and builds nothing.
struct HashingServices : abi::Services {
  Hasher* hasher;
};

abi::Problem hash_graph_step(abi::Context* context, uint32_t /*graph*/, const abi::GraphStep* step) {
  using enum abi::GraphStep::Kind;
  Hasher& hasher = *static_cast<const HashingServices*>(context->services)->hasher;
  for (const int32_t word : {static_cast<int32_t>(step->kind), step->a, step->b, int32_t{step->diagonal},
                             int32_t{step->wrap}, static_cast<int32_t>(step->has_numbers)}) {
    hasher.add(word);
  }
  if (step->has_numbers != 0) {
    for (const float number : step->numbers) hasher.add_float(number);
  }
  if (step->kind == Map) {
    hasher.add_text({step->open, static_cast<size_t>(std::max(step->a, 0)) * std::max(step->b, 0)});
  }
  for (const abi::TileCost& tile : std::span(step->costs, step->kind == Costs ? step->a : 0))
    hasher.add_float(tile.is_open != 0 ? tile.factor : -INFINITY);
  return abi::Problem::None;
}

}  // namespace

abi::Fault compute_consts(State& state) {
  FirstValues values(state, true);
  for (uint32_t index = 0; index < state.module.globals.size; ++index) {
    if (state.module.globals[index].is_const != 0) values.compute_global(index);
  }
  return values.fault();
}

uint64_t digest_graph_steps(State& state) {
  const HostCall call(state);
  Worker& host = state.host;
  Hasher hasher;
  HashingServices hashing{*host.services, &hasher};
  hashing.build_graph = hash_graph_step;
  const abi::Services* services = std::exchange(host.services, &hashing);
  const abi::Frame frame = host.frame;
  for (const uint32_t index : state.module.graph_order) {
    const abi::Graph& graph = state.module.graphs[index];
    if (graph.build == nullptr) continue;
    hasher.add(index);
    hasher.add_text(graph.name);
    hasher.add(graph.build(&host));
  }
  host.services = services;
  host.frame = frame;
  state.begin_epoch();
  return hasher.digest();
}

abi::Fault build_graphs(State& state) {
  for (const uint32_t index : state.module.graph_order) {
    const abi::Graph& graph = state.module.graphs[index];
    if (graph.build == nullptr) continue;
    const HostCall call(state);
    if (const abi::Fault fault = graph.build(&state.host)) return fault;
    const int64_t effort = state.graphs.effort();
    const abi::Problem problem = guarded([&] { state.graphs.refresh(); });
    state.host.steps_allowed -= state.graphs.effort() - effort;
    if (problem != abi::Problem::None) return abi::fault_at(graph.site, problem);
    state.begin_epoch();
  }
  return 0;
}

abi::Fault create_named_cell(State& state, uint32_t index) {
  const abi::NamedCell& named = state.module.named_cells[index];
  abi::Ref cell = 0;
  const abi::Problem problem = state.spawn(named.cell_type, nullptr, &cell);
  if (problem != abi::Problem::None) return abi::fault_at(named.site, problem);
  state.cells.set_name(index, cell);
  state.begin_epoch();
  return 0;
}

abi::Fault load_module(State& state) {
  const abi::Module& module = state.module;
  state.graphs.start();
  abi::Fault fault = compute_consts(state);
  if (fault == 0) state.persistent.graph_steps_digest = digest_graph_steps(state);
  if (fault == 0) fault = build_graphs(state);
  for (uint32_t index = 0; fault == 0 && index < module.named_cells.size; ++index)
    fault = create_named_cell(state, index);
  if (fault != 0) return fault;
  FirstValues values(state, module.named_cells.size == 0);
  while (values.begin_round()) {
    for (uint32_t index = 0; index < module.globals.size; ++index) {
      if (module.globals[index].is_const == 0) values.compute_global(index);
    }
    for (uint32_t index = 0; index < module.named_cells.size; ++index) values.fill_named_cell(index);
  }
  return values.fault();
}

}  // namespace gai::runtime
