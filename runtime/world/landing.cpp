#include "runtime/world/landing.h"

#include "runtime/values/ownership.h"
#include "runtime/values/sort.h"
#include "runtime/world/guard.h"
#include "runtime/world/prefetch.h"
#include "runtime/world/ref_edits.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

constexpr size_t kStageEffects = 8;  // how far ahead each stage of prefetching looks

abi::Problem write_into(State& state, const abi::Type& type, void* place, const Effect& effect) {
  if (effect.write == nullptr) {
    store_value(type, place, effect.payload, state.store());
    return abi::Problem::None;
  }
  // An index must not count cells that are gone, so those are removed from the value first.
  if (state.view.unsettled != 0 && effect.write->path.size != 0)
    scrub(type, place, state.view.slots, state.pool);
  if (apply_plain_write(type, place, *effect.write, effect.payload)) return abi::Problem::None;
  const bool sets_all = effect.write->path.size == 0 && effect.write->operation == abi::Operation::Set;
  if (sets_all && effect.has_living_operands && overwrite_list(type, place, effect.payload)) {
    clamp_percents(type, place);
    return abi::Problem::None;
  }
  Store store = state.store();
  store.has_living_operands = effect.has_living_operands;
  return apply_write(type, place, *effect.write, effect.payload, store);
}

abi::Problem write_member(State& state, const Effect& effect) {
  Cells& cells = state.cells;
  if (!cells.is_alive(effect.target)) return abi::Problem::None;
  cells.touch(effect.index);
  state.scrubbing.note_cell_write(effect);
  return write_into(state, *cells.schema(effect.index).type,
                    cells.at(effect.index, cells.slot(effect.target).row), effect);
}

abi::Problem post_signal(State& state, const Effect& effect) {
  if (std::ssize(state.signals.queued()) + effect.a > state.limits.signals)
    return abi::Problem::TooManyEffects;
  state.signals.send(effect.index, effect.payload, {effect.receivers, static_cast<size_t>(effect.a)});
  return abi::Problem::None;
}

// A print is charged by its length, since a script can print a few long strings many times over.
abi::Problem show_print(State& state, const Effect& effect) {
  if (state.host.steps_allowed <= 0) return abi::Problem::TooMuchWork;
  const size_t length =
      state.output.print(*effect.printed, effect.payload, effect.writer, state.view.iteration);
  state.host.steps_allowed -= static_cast<int64_t>(length);
  return abi::Problem::None;
}

// An edit of an edge or a node is charged by what had to be mended.
abi::Problem edit_graph(State& state, const Effect& effect) {
  Graphs& graphs = state.graphs;
  if (effect.edit >= abi::GraphEdit::AddRef)
    return graphs.edit_ref(effect.index, effect.edit, effect.target, effect.a);
  if (state.host.steps_allowed <= 0) return abi::Problem::TooMuchWork;
  const int64_t effort = graphs.effort();
  const abi::Problem problem = graphs.edit(effect.index, effect.edit, effect.a, effect.b, effect.options);
  state.host.steps_allowed -= graphs.effort() - effort;
  return problem;
}

// The cell that the effect writes or first sends to, or none.
abi::Ref cell_reached(const Effect& effect) {
  if (effect.kind == Effect::Kind::Send) return effect.receivers[0];
  return effect.kind == Effect::Kind::WriteCell ? effect.target : 0;
}

// Other cells lie anywhere in memory. There are two stages, since a cell's row is known only from its slot.
void prefetch_targets(const Cells& cells, const Effect& soon, const Effect& later) {
  prefetch(&cells.slot(cell_reached(later)));
  const abi::Ref cell = cell_reached(soon);
  if (!cells.is_alive(cell)) return;
  const abi::Slot& slot = cells.slot(cell);
  prefetch(
      cells.at(soon.kind == Effect::Kind::Send ? cells.first_column(slot.cell_type) : soon.index, slot.row));
}

// A list's block lies anywhere in the pool.
void prefetch_list(const Cells& cells, const Effect& own) {
  if (!is_sequence(*cells.schema(own.index).type) || !cells.is_alive(own.target)) return;
  prefetch(as_list(cells.at(own.index, cells.slot(own.target).row)).data);
}

}  // namespace

abi::Problem land(State& state, const Effect& effect) noexcept {
  return guarded([&] {
    using enum Effect::Kind;
    switch (effect.kind) {
      case WriteCell: return write_member(state, effect);
      case WriteGlobal:
        state.scrubbing.note_global_write(effect);
        return write_into(state, *state.module.globals[effect.index].type, state.global(effect.index),
                          effect);
      case Spawn: return state.spawn(effect.index, effect.payload, nullptr);
      case Despawn: state.despawn(effect.target); break;
      case Send: return post_signal(state, effect);
      case Emit:
        state.output.emit({effect.index, effect.payload, effect.writer, state.view.iteration},
                          *state.module.signals[effect.index].arguments);
        break;
      case Print: return show_print(state, effect);
      case EditGraph: return edit_graph(state, effect);
    }
    return abi::Problem::None;
  });
}

Landing::Landing(State& state)
    : state_(state),
      population_changes_(&state.memory),
      order_(&state.memory),
      spare_order_(&state.memory),
      spare_refs_(&state.memory),
      spare_faults_(&state.memory) {}

void Landing::land_or_report(const Effect& effect) {
  Worker& first = state_.workers.first();
  if (first.is_out_of_memory() && effect.kind != Effect::Kind::Despawn) return;
  if (state_.probe != nullptr) state_.probe->effect_lands(effect);
  const abi::Problem problem = land(state_, effect);
  if (problem != abi::Problem::None) first.report(effect.writer, abi::fault_at(effect.site, problem));
}

// Moves all faults to the first worker's list. Doing so after each phase keeps a cell's faults in the order
// in which they happened.
void Landing::gather_faults() {
  for (const Owned<Worker>& worker : state_.workers.active().subspan(1)) {
    for (const CellFault& fault : worker->faults) state_.workers.first().report(fault.cell, fault.fault);
    worker->faults.clear();
  }
}

void Landing::land_own_writes() {
  gather_faults();
  // No sort is needed: one cell's writes are all in one log, and different cells write different rows.
  for (const Owned<Worker>& worker : state_.workers.active()) {
    const std::span<const Effect> writes = worker->log.own;
    for (size_t i = 0; i < writes.size(); ++i) {
      if (i + kStageEffects < writes.size()) prefetch_list(state_.cells, writes[i + kStageEffects]);
      land_or_report(writes[i]);
    }
    worker->log.own.clear();
    worker->turn_start = worker->log.mark();
  }
}

void Landing::land_writes() {
  land_own_writes();
  land_ref_edits(state_, spare_refs_);
  land_others();
  for (const Owned<Worker>& worker : state_.workers.active()) {
    worker->log.others.clear();
    worker->log.refs.clear();
    worker->turn_start = worker->log.mark();
  }
}

void Landing::finish() {
  land_population_changes([](const Effect& /*effect*/) { return true; });
  report_faults();
}

void Landing::land_others() {
  order_.clear();
  for (const Owned<Worker>& worker : state_.workers.active()) {
    for (const Effect& effect : worker->log.others) order_.push_back(&effect);
  }
  sort_by_rank();
  for (size_t i = 0; i < order_.size(); ++i) {
    if (i + (2 * kStageEffects) < order_.size())
      prefetch_targets(state_.cells, *order_[i + kStageEffects], *order_[i + (2 * kStageEffects)]);
    const Effect* effect = order_[i];
    if (effect->kind == Effect::Kind::Despawn || effect->kind == Effect::Kind::Spawn) {
      population_changes_.push_back(*effect);
    } else {
      land_or_report(*effect);
    }
  }
}

void Landing::sort_by_rank() {
  merge_sort(order_, spare_order_, [](const Effect* a, const Effect* b) { return a->rank < b->rank; });
}

// Lands the effects in `order_`, which points into `population_changes_`.
void Landing::land_chosen_population_changes() {
  constexpr size_t kEffectsAhead = 16;
  sort_by_rank();
  for (const Effect::Kind kind : {Effect::Kind::Despawn, Effect::Kind::Spawn}) {
    for (size_t i = 0; i < order_.size(); ++i) {
      if (i + kEffectsAhead < order_.size()) prefetch(&state_.cells.slot(order_[i + kEffectsAhead]->target));
      if (order_[i]->kind == kind) land_or_report(*order_[i]);
    }
  }
  if (order_.size() == population_changes_.size()) return population_changes_.clear();
  // Rank 0 marks the landed effects. No other has it, since serials count from 1.
  for (const Effect* landed : order_) population_changes_[landed - population_changes_.data()].rank = 0;
  std::erase_if(population_changes_, [](const Effect& effect) { return effect.rank == 0; });
}

void Landing::report_faults() {
  for (const Owned<Worker>& worker : state_.workers.active()) state_.output.count_faults(worker->faults_lost);
  std::pmr::vector<CellFault>& faults = state_.workers.first().faults;
  merge_sort(faults, spare_faults_,
             [](const CellFault& a, const CellFault& b) { return a.identity.serial < b.identity.serial; });
  abi::Ref previous = 0;
  for (const CellFault& fault : faults) {
    if (fault.cell == previous) continue;
    previous = fault.cell;
    state_.output.report({fault.fault, fault.cell, fault.identity, state_.view.iteration});
  }
}

}  // namespace gai::runtime
