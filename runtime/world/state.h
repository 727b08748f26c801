// All the parts of a world, and the few changes that concern several of them. Each part depends only on those
// that are declared before it; the workers and the phases reach them all.
#pragma once

#include "runtime/values/pool.h"
#include "runtime/values/symbols.h"
#include "runtime/world/brain_system.h"
#include "runtime/world/cells.h"
#include "runtime/world/delivery.h"
#include "runtime/world/externs.h"
#include "runtime/world/graphs.h"
#include "runtime/world/landing.h"
#include "runtime/world/linkage.h"
#include "runtime/world/output.h"
#include "runtime/world/persistent_state.h"
#include "runtime/world/settings.h"
#include "runtime/world/signal_queue.h"
#include "runtime/world/worker_pool.h"

namespace gai::runtime {

struct State final : Names {
  State(const abi::Module& code, Memory& source, PersistentState& kept, const Settings& settings);

  std::string_view text_of(abi::Symbol symbol) const override { return symbols.text_of(symbol); }
  CellIdentity identify(abi::Ref cell) const override {
    return cells.exists(cell) ? cells.identity_of(cell) : CellIdentity{};
  }

  void* global(uint32_t index) const { return globals.data() + module.globals[index].offset; }
  Store store_in(std::pmr::memory_resource& blocks, Worker& payer) const {
    return {blocks, view.slots, limits.list_length, &payer.steps_allowed};
  }
  Store store() { return store_in(pool, host); }

  Stopwatch stopwatch(Worker& worker, ProfileArea area, uint32_t cell_type = 0) const {
    return {probe, worker.timed, area, cell_type};
  }

  void set_limits(const Limits& wanted);

  // As a call into the world begins. A new State is ready for the one that makes it.
  void renew_steps() { host.steps_allowed = limits.total_steps; }

  // Follows every change that a lazy val could notice.
  void begin_epoch() {
    view.epoch += 2;
    ++host.turn;
  }

  // Without a record, the cell is all zeros. `spawned` may be null.
  abi::Problem spawn(uint32_t cell_type, const void* record, abi::Ref* spawned);
  // Marks the cell as gone, if it is not. It stays in its table and in stored values until `settle`.
  void despawn(abi::Ref cell);
  void settle() {
    if (view.unsettled != 0) remove_the_gone();
  }

  // Takes the tables of who is on which node out of the View. They hold only until an iteration's first
  // writes land; without them compiled code asks the services.
  void hide_placement();

  // Runs the same script in other code from now on. The tables that it was made with must stay.
  void change_tier(const abi::Module& code);

  abi::Module module;  // a copy of `*table`, to which all parts refer
  const abi::Module* table;
  Memory& memory;
  Limits limits;
  abi::View view;
  PersistentState& persistent;
  Symbols& symbols;
  Pool pool;
  Buffer globals;
  Cells cells;
  Graphs graphs;
  SignalQueue signals;
  Externs externs;
  Output output;
  Linkage linkage;
  abi::Services services;
  Worker host;  // its frame holds the host's random stream
  WorkerPool workers;
  Delivery delivery;
  Landing landing;
  std::shared_ptr<BrainSystem> brains;  // or null; shared only so that it is freed as what it is
  Probe* probe = nullptr;               // during an iteration that it watches

 private:
  bool is_scrubbed_now(const abi::Type& type) const;
  void remove_the_gone();
};

// Of all that the next iteration depends on.
uint64_t hash_state(State& state);

}  // namespace gai::runtime
