// A Worker is the runtime's side of an abi::Context. It holds all that one thread needs to run script code
// without a lock: its effect log, its faults, its scratch memory and its step budget. Services get from the
// Context that compiled code passes to its Worker with `Worker::of`.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/abi/services.h"
#include "runtime/graph/scratch.h"
#include "runtime/values/names.h"
#include "runtime/world/effect.h"
#include "runtime/world/lookahead.h"
#include "runtime/world/undo_log.h"

namespace gai::runtime {

struct Linkage;
struct State;

struct CellFault {
  CellIdentity identity;
  abi::Ref cell;
  abi::Fault fault;
};

inline constexpr int64_t kCopiedPerStep = 16;  // copying this many elements counts as one loop step
inline constexpr int64_t kMostFailedAllocations = 1000;

enum class Phase : uint8_t { Handlers, Updates, Host };

struct alignas(Buffer::kAlignment) Worker : abi::Context {
  Worker(State& world, Phase first_phase, uint32_t place = 0);

  static Worker& of(abi::Context* context) { return *static_cast<Worker*>(context); }
  bool has_nearby_rows() const { return nearby_end != 0; }
  bool is_host() const { return phase == Phase::Host; }

  void link(Linkage& code, const Buffer& memos);

  void begin_turn(int32_t cell_row) {
    row = cell_row;
    scratch.reset();
    ++turn;
    turn_start = log.mark();
    turn_effects = 0;
    turn_weight = 0;
  }

  // Gives memory that lasts for the epoch. It is emptied on first use, so that a new epoch costs nothing.
  Arena& epoch_arena() {
    if (arena_epoch != view->epoch) epoch_blocks.reset();
    arena_epoch = view->epoch;
    return epoch_blocks;
  }

  // Charges work that the runtime does for the script to the frame's budget, as if it were loop steps.
  abi::Problem charge(int64_t steps);
  // Charges for a deep copy of the value to a place at `depth`, or refuses a value that is too large.
  abi::Problem charge_copy(const abi::Type& type, const void* value, int depth = 0);
  // Charges a cell's work only to the total budget, `steps_allowed`, so that it cannot make that one cell
  // fault. The host's work is charged to its frame as usual.
  abi::Problem charge_total(int64_t steps) {
    if (is_host()) return charge(steps);
    steps_allowed -= steps;
    return abi::Problem::None;
  }
  // `open_budget` gives a new frame its steps. `close_budget` takes those that it used out of the total.
  void open_budget(int32_t steps) { frame.steps_left = frame.steps_granted = steps_allowed > 0 ? steps : 0; }
  void close_budget() { steps_allowed -= frame.steps_granted - frame.steps_left; }
  void report(abi::Ref cell, abi::Fault fault) noexcept;
  // A failed allocation takes microseconds, and the first one already fails the step. So after many of them
  // the worker stops trying.
  bool is_out_of_memory() const { return failed_allocations > kMostFailedAllocations; }

  State& state;
  Linkage* linkage = nullptr;
  Phase phase;
  uint32_t number;         // in the WorkerPool
  uint32_t cell_type = 0;  // this and `row` say whose turn it is
  int32_t row = 0;
  // These three belong to nearby_rows.h.
  int32_t nearby_end = 0;     // of the spare rows that it runs, or 0
  int64_t refused_lanes = 0;  // lanes that were too far from the rest of their block to share its query
  int64_t far_hits = 0;  // cells that its queries have found, and that each take several cache misses to read

  EffectLog log;
  EffectLog::Mark turn_start;
  int64_t turn_effects = 0;
  int64_t turn_weight = 0;  // of the values in those effects
  // While a brain runs, these hold its state and whether its writes to itself go straight to the staged
  // columns. They do until the iteration's first writes have landed: see abi::Column::kStaged.
  const void* running_brain = nullptr;
  bool stages_writes = false;
  UndoLog undo;
  std::pmr::vector<CellFault> faults;
  int64_t faults_lost = 0;         // faults that there was no memory to record
  int64_t failed_allocations = 0;  // failed allocations in this iteration

  Arena scratch;
  Arena epoch_blocks;
  uint64_t arena_epoch = 0;
  Buffer own_turn_memos;
  GraphScratch routes;
  // Buffers for the answers of `within` and `around`, whose sizes are not known in advance.
  std::pmr::vector<int32_t> found;
  std::pmr::vector<int32_t> gathered;
  Lookahead lookahead;
  int64_t timed = 0;  // for a Stopwatch

  // Caches the latest interval of an `update every`, which is slow to convert and seldom differs.
  float interval = 0;
  int64_t interval_microseconds = 0;
};

// Gives the address `bytes` below the caller's stack frame, for `Context::stack_floor`.
uint64_t stack_floor_below(size_t bytes);

}  // namespace gai::runtime
