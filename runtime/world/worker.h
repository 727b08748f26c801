// The runtime's side of an abi::Context: all that one thread needs to run script code without a lock.
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/abi/services.h"
#include "runtime/graph/search.h"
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

inline constexpr int64_t kCopiedPerStep = 16;  // elements
inline constexpr int64_t kMostRefusals = 1000;

enum class Phase : uint8_t { Handlers, Updates, Host };

struct alignas(Buffer::kAlignment) Worker : abi::Context {
  Worker(State& world, Phase first_phase, uint32_t place = 0);

  static Worker& of(abi::Context* context) { return *static_cast<Worker*>(context); }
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

  // Emptied when it is first used in an epoch, so that a new epoch costs nothing.
  Arena& epoch_arena() {
    if (arena_epoch != view->epoch) epoch_blocks.reset();
    arena_epoch = view->epoch;
    return epoch_blocks;
  }

  // Takes work that is no loop step out of the frame's budget.
  abi::Problem charge(int64_t steps);
  // Before a deep copy to a place at `depth`. It refuses a value that is too heavy, and charges for any
  // other.
  abi::Problem admit_copy(const abi::Type& type, const void* value, int depth = 0);
  // Work that is the host's own loop steps, but a cell's only towards `steps_allowed`.
  abi::Problem charge_loosely(int64_t steps) {
    if (is_host()) return charge(steps);
    steps_allowed -= steps;
    return abi::Problem::None;
  }
  // As the frame begins, and as it ends.
  void grant_steps(int32_t steps) { frame.steps_left = frame.steps_granted = steps_allowed > 0 ? steps : 0; }
  void count_steps() { steps_allowed -= frame.steps_granted - frame.steps_left; }
  void report(abi::Ref cell, abi::Fault fault) noexcept;
  // To be refused memory takes microseconds, and the step fails after the first time. So it stops asking.
  bool is_out_of_memory() const { return refusals > kMostRefusals; }

  State& state;
  Linkage* linkage = nullptr;
  Phase phase;
  uint32_t number;         // in the WorkerPool
  uint32_t cell_type = 0;  // and `row`: whose turn it is
  int32_t row = 0;

  EffectLog log;
  EffectLog::Mark turn_start;
  int64_t turn_effects = 0;
  int64_t turn_weight = 0;  // of the values in those effects
  // While a brain runs: its state, and whether its writes to itself go straight to the staged columns. They
  // do until the iteration's first writes have landed: see abi::Column::kStaged.
  const void* running_brain = nullptr;
  bool stages_writes = false;
  UndoLog undo;
  std::pmr::vector<CellFault> faults;
  int64_t faults_lost = 0;  // for want of memory
  int64_t refusals = 0;     // of memory, in this iteration

  Arena scratch;
  Arena epoch_blocks;
  uint64_t arena_epoch = 0;
  Buffer own_turn_memos;
  GraphScratch routes;
  // The answers of `within` and of `around`, before it is known how much scratch they need.
  std::pmr::vector<int32_t> found;
  std::pmr::vector<int32_t> gathered;
  Lookahead lookahead;
  int64_t timed = 0;  // for a Stopwatch

  // The latest interval of an `update every`, as it is slow to convert and seldom differs.
  float interval = 0;
  int64_t interval_microseconds = 0;
};

// For `Context::stack_floor`: so many bytes below the caller.
uint64_t stack_floor_below(size_t bytes);

}  // namespace gai::runtime
