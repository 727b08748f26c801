#include "runtime/world/state.h"

#include "runtime/world/services.h"

namespace gai::runtime {

State::State(const abi::Module& code, Memory& source, PersistentState& kept, const Settings& settings)
    : module(code),
      table(&code),
      memory(source),
      view{.dt = 0.1F, .dt_microseconds = 100'000, .seed = settings.seed, .epoch = 2},
      persistent(kept),
      symbols(kept.symbols),
      pool(memory),
      globals(Buffer::zeros(memory, code.globals_size)),
      cells(module, view, memory),
      graphs(module, view, cells, memory),
      signals(module, cells, memory),
      externs(module, view, memory),
      output(*this, memory),
      linkage(module, symbols, cells, graphs, view, memory),
      services(world_services()),
      host(*this, Phase::Host),
      workers(*this, settings.jobs),
      delivery(*this),
      landing(*this),
      scrubbing(*this),
      forecast(*this),
      nearby(code.cell_types.size, &memory),
      brains(settings.make_brains != nullptr ? settings.make_brains(*this) : nullptr) {
  view.globals = reinterpret_cast<const uint8_t*>(globals.data());
  linkage.show_in(view);
  set_limits(settings.limits);
}

void State::set_limits(const Limits& wanted) {
  limits = wanted;
  view.step_limit = limits.cell_steps;
  view.depth_limit = limits.depth;
  renew_steps();
  begin_epoch();
}

void State::hide_placement() {
  graphs.hide_occupants();
  std::ranges::fill(linkage.around_views, abi::AroundView{});
}

void State::change_tier(const abi::Module& code) {
  module = code;
  table = &code;
  if (brains != nullptr) brains->change_tier();
  begin_epoch();
}

abi::Problem State::spawn(uint32_t cell_type, const void* record, abi::Ref* spawned) {
  if (cells.living() >= limits.cells) return abi::Problem::TooManyCells;
  cells.reserve_rows(cell_type, 1);
  cells.reserve_slot();
  graphs.cover_slots();
  const abi::Ref cell = cells.spawn(cell_type, record, store());
  if (record != nullptr) scrubbing.note_spawn(cell_type);
  if (spawned != nullptr) *spawned = cell;
  return abi::Problem::None;
}

void State::despawn(abi::Ref cell) {
  if (!cells.is_alive(cell)) return;
  graphs.remove_cell(cell);
  if (brains != nullptr) brains->remove_cell(cell);
  cells.mark_gone(cell);
}

void State::remove_despawned(const Jobs& jobs) {
  scrubbing.run(jobs);
  cells.compact(pool, jobs);
  begin_epoch();
}

}  // namespace gai::runtime
