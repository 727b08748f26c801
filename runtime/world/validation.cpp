#include "runtime/world/validation.h"

#include <algorithm>

#include "runtime/values/visit.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// Whether an optional or a list in the value still has a cell that is gone.
bool needs_scrub(const abi::Type& type, const void* value, const abi::Slot* slots) {
  if (!holds_cells(type)) return false;
  const bool loses_cells = type.kind == abi::Kind::Optional || type.kind == abi::Kind::List;
  for (const auto part : Parts(type, value)) {
    const bool is_gone =
        loses_cells && part.type.kind == abi::Kind::Cell && !is_alive(load<abi::Ref>(part.value), slots);
    if (is_gone || needs_scrub(part.type, part.value, slots)) return true;
  }
  return false;
}

void check_stored(Validator& validator, const State& state, const abi::Type& type, const void* value) {
  validator.check_value(type, value);
  if (validator.broken() != nullptr || state.view.unsettled != 0) return;
  validator.require(!needs_scrub(type, value, state.view.slots), "a stored value keeps a cell that is gone");
}

void check_table(Validator& validator, const State& state, uint32_t type) {
  const Cells& cells = state.cells;
  uint64_t last_serial = 0;
  for (int32_t row = 0; row < cells.count(type); ++row) {
    const abi::Ref cell = cells.refs(type)[row];
    validator.require(slot_of(cell) != 0 && slot_of(cell) < cells.slots().size(), "a row has no slot");
    if (validator.broken() != nullptr) return;
    validator.require(cells.slot(cell).row == row && cells.slot(cell).cell_type == type,
                      "a slot does not lead to its row");
    validator.require(cells.is_alive(cell) || state.view.unsettled != 0, "a cell that is gone has a row");
    const uint64_t serial = cells.serials(type)[row];
    validator.require(serial > last_serial && serial <= cells.spawns(), "rows are not in spawn order");
    last_serial = serial;
  }
  for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
    if (!holds_value(cells.schema(column))) continue;
    for (int32_t row = 0; row < cells.count(type); ++row)
      check_stored(validator, state, *cells.schema(column).type, cells.at(column, row));
  }
}

void check_slots(Validator& validator, const State& state) {
  const Cells& cells = state.cells;
  int64_t living = 0;
  for (uint32_t type = 0; type < cells.type_count(); ++type)
    living += std::ranges::count_if(cells.refs(type), [&](abi::Ref cell) { return cells.is_alive(cell); });
  validator.require(living == cells.living(), "the count of living cells is off");
  for (const uint32_t slot : cells.free_slots())
    validator.require(slot != 0 && cells.in_slot(slot) == 0, "a free slot has a cell");
}

void check_graph_refs(Validator& validator, const State& state, uint32_t graph) {
  const GraphRefs& refs = state.graphs.refs(graph);
  for (uint32_t slot = 0; slot < state.cells.slots().size(); ++slot) {
    if (refs.node_of(slot) < 0) continue;
    validator.require(state.cells.in_slot(slot) != 0, "a cell that is gone is on a node");
    validator.require(refs.is_taken(refs.node_of(slot)), "a node does not know of its cell");
    validator.require(state.graphs.graph(graph).is_open(refs.node_of(slot)), "a cell is on a blocked node");
  }
}

}  // namespace

void Validator::check_value(const abi::Type& type, const void* value) {
  const auto check_parts = [&] {
    for (const auto part : Parts(type, value)) check_value(part.type, part.value);
  };
  visit_kind(
      type,
      Overloaded{
          [&](kind::Bool) { require(load<uint8_t>(value) <= 1, "a bool is neither true nor false"); },
          [&](kind::Percent) {
            require(load<float>(value) >= 0 && load<float>(value) <= 100, "a percent is out of range");
          },
          [&](kind::Enum) { require(load<uint32_t>(value) < type.cases.size, "an enum has no such case"); },
          [&](kind::Interned) {
            require(load<abi::Symbol>(value) < state_.symbols.size(), "a string was never interned");
          },
          [&](kind::Cell) {
            const auto cell = load<abi::Ref>(value);
            require(slot_of(cell) < state_.cells.slots().size(), "a reference has no slot");
            require(broken_ != nullptr || !state_.cells.is_alive(cell) ||
                        std::ranges::binary_search(type.cell_types, state_.cells.slot(cell).cell_type),
                    "a reference leads to a cell of another type");
          },
          [](kind::Leaf) {},
          [&](kind::Sequence) {
            const abi::List& list = as_list(value);
            require(list.length >= 0 && list.length <= list.capacity, "a list is longer than its block");
            if (broken_ == nullptr) check_parts();
          },
          [&](kind::Composite) { check_parts(); },
      });
}

const char* find_broken_invariant(const State& state) {
  Validator validator(state);
  for (uint32_t type = 0; type < state.cells.type_count(); ++type) check_table(validator, state, type);
  if (validator.broken() != nullptr) return validator.broken();
  check_slots(validator, state);
  for (uint32_t index = 0; index < state.module.globals.size; ++index)
    check_stored(validator, state, *state.module.globals[index].type, state.global(index));
  for (uint32_t graph = 0; graph < state.graphs.size(); ++graph) check_graph_refs(validator, state, graph);
  for (const QueuedSignal& signal : state.signals.queued()) {
    validator.require(
        signal.signal < state.module.signals.size && slot_of(signal.receiver) < state.cells.slots().size(),
        "a signal is unknown, or is for no cell");
  }
  for (const Owned<Worker>& worker : state.workers.active()) {
    validator.require(worker->log.own.empty() && worker->log.others.empty() && worker->log.refs.empty(),
                      "an effect has not landed");
  }
  if (state.brains != nullptr) state.brains->validate(validator);
  return validator.broken();
}

}  // namespace gai::runtime
