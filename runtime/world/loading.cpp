#include "runtime/world/loading.h"

#include "runtime/world/guard.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

void* scratch_zeros(State& state, const abi::Type& type) {
  return std::memset(state.host.scratch.take(type.size), 0, type.size);
}

abi::Fault compute_globals(State& state, bool consts) {
  for (uint32_t index = 0; index < state.module.globals.size; ++index) {
    const abi::Global& global = state.module.globals[index];
    if ((global.is_const != 0) != consts || global.initial == nullptr) continue;
    const HostCall call(state);
    void* value = scratch_zeros(state, *global.type);
    if (const abi::Fault fault = global.initial(&state.host, value)) return fault;
    store_value(*global.type, state.global(index), value, state.store());
    state.begin_epoch();
  }
  return 0;
}

abi::Fault build_graphs(State& state) {
  for (const uint32_t index : state.module.graph_order) {
    const abi::Graph& graph = state.module.graphs[index];
    if (graph.build == nullptr) continue;
    const HostCall call(state);
    if (const abi::Fault fault = graph.build(&state.host)) return fault;
    const abi::Problem problem = guarded([&] { state.graphs.refresh(); });
    if (problem != abi::Problem::None) return abi::fault_at(graph.site, problem);
    state.begin_epoch();
  }
  return 0;
}

abi::Fault create_named_cells(State& state) {
  for (uint32_t index = 0; index < state.module.named_cells.size; ++index) {
    const abi::NamedCell& named = state.module.named_cells[index];
    abi::Ref cell = 0;
    const abi::Problem problem = state.spawn(named.cell_type, nullptr, &cell);
    if (problem != abi::Problem::None) return abi::fault_at(named.site, problem);
    state.cells.set_name(index, cell);
    state.begin_epoch();
  }
  return 0;
}

abi::Fault fill_named_cells(State& state) {
  for (uint32_t index = 0; index < state.module.named_cells.size; ++index) {
    const abi::NamedCell& named = state.module.named_cells[index];
    const HostCall call(state);
    void* record = scratch_zeros(state, *state.module.cell_types[named.cell_type].record);
    if (const abi::Fault fault = named.fill(&state.host, record)) return fault;
    state.cells.set_vars(named.cell_type, state.cells.slot(state.view.named_cells[index]).row, record,
                         state.store());
    state.begin_epoch();
  }
  return 0;
}

}  // namespace

abi::Fault load_module(State& state) {
  abi::Fault fault = compute_globals(state, true);
  if (fault == 0) fault = build_graphs(state);
  if (fault == 0) fault = create_named_cells(state);
  if (fault == 0) fault = compute_globals(state, false);
  if (fault == 0) fault = fill_named_cells(state);
  return fault;
}

}  // namespace gai::runtime
