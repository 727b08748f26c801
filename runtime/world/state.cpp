#include "runtime/world/state.h"

#include "runtime/values/weight.h"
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
  if (spawned != nullptr) *spawned = cell;
  return abi::Problem::None;
}

void State::despawn(abi::Ref cell) {
  if (!cells.is_alive(cell)) return;
  graphs.remove_cell(cell);
  if (brains != nullptr) brains->remove_cell(cell);
  cells.mark_gone(cell);
}

bool State::is_scrubbed_now(const abi::Type& type) const {
  if (!holds_cells(type)) return false;
  for (uint32_t cell_type = 0; cell_type < cells.type_count(); ++cell_type) {
    if (cells.has_gone(cell_type) && is_scrubbed_of(type, cell_type)) return true;
  }
  return false;
}

void State::remove_despawned() {
  constexpr int64_t kScrubbedPerStep = 2;
  const auto scrub_and_charge = [&](const abi::Type& type, void* value) {
    if (holds_lists(type))
      host.steps_allowed -= weigh(type, value).value_or(kHeaviestValue) / kScrubbedPerStep;
    scrub(type, value, view.slots, pool);
  };
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      const abi::Column& schema = cells.schema(column);
      if (!holds_value(schema) || !is_scrubbed_now(*schema.type)) continue;
      for (int32_t row = 0; row < cells.count(type); ++row) {
        scrub_and_charge(*schema.type, cells.at(column, row));
      }
    }
  }
  for (uint32_t index = 0; index < module.globals.size; ++index) {
    const abi::Type& type = *module.globals[index].type;
    if (is_scrubbed_now(type)) scrub_and_charge(type, global(index));
  }
  cells.compact(pool);
  begin_epoch();
}

}  // namespace gai::runtime
