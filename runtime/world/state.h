// A State holds all the parts of a world, and makes the few changes that concern several parts at once. Each
// part depends only on those declared before it, except that the workers and the phases reach them all. A
// reload or a load builds a new State and swaps it in.
#pragma once

#include "runtime/values/pool.h"
#include "runtime/values/symbols.h"
#include "runtime/world/brain_system.h"
#include "runtime/world/cells.h"
#include "runtime/world/delivery.h"
#include "runtime/world/externs.h"
#include "runtime/world/forecast.h"
#include "runtime/world/graphs.h"
#include "runtime/world/landing.h"
#include "runtime/world/linkage.h"
#include "runtime/world/output.h"
#include "runtime/world/persistent_state.h"
#include "runtime/world/scrubbing.h"
#include "runtime/world/settings.h"
#include "runtime/world/signal_queue.h"
#include "runtime/world/worker_pool.h"

namespace gai::runtime {

// How a cell type fares with nearby rows: see nearby_rows.h. It changes only how long a step takes.
struct NearbyState {
  bool has_run_kernel = false;        // in this iteration
  int32_t rest = 0;                   // for so many chances it does not try them
  std::atomic<int64_t> far_hits = 0;  // of its kernel, since the last iteration began
};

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

  // Refills the total step budget, as each call into the world begins. A new State starts with a full one.
  void renew_steps() { host.steps_allowed = limits.total_steps; }

  // Invalidates all memos. It must follow every change that a lazy val could notice.
  void begin_epoch() {
    view.epoch += 2;
    ++host.turn;
  }

  // Without a record, the cell is all zeros. `spawned` may be null.
  abi::Problem spawn(uint32_t cell_type, const void* record, abi::Ref* spawned);
  // Marks the cell as gone, if it is not. It stays in its table and in stored values until `settle`.
  void despawn(abi::Ref cell);
  // Only a step passes jobs, since a host does not expect its threads to be used by a read.
  void settle(const Jobs& jobs = {}) {
    if (view.unsettled != 0) remove_despawned(jobs);
  }

  // Takes the tables of who is on which node out of the View. They hold only until an iteration's first
  // writes land; without them compiled code asks the services.
  void hide_placement();

  // Switches to other compiled code for the same script. The module that the State was made with must stay
  // loaded, since the parts still point into its tables.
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
  Scrubbing scrubbing;
  Forecast forecast;
  std::pmr::vector<NearbyState> nearby;  // by cell type
  std::shared_ptr<BrainSystem> brains;   // may be null; shared_ptr is used only for its deleter
  Probe* probe = nullptr;                // set only during an iteration that the probe watches

 private:
  void remove_despawned(const Jobs& jobs);
};

// Hashes everything that the next iteration depends on.
uint64_t hash_state(State& state);

}  // namespace gai::runtime
