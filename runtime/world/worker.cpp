#include "runtime/world/worker.h"

#include <algorithm>
#include <new>

#include "runtime/values/weight.h"
#include "runtime/world/state.h"

namespace gai::runtime {

Worker::Worker(State& world, Phase first_phase, uint32_t place)
    : abi::Context{.services = &world.services, .view = &world.view, .turn = 1},
      state(world),
      phase(first_phase),
      number(place),
      log(world.memory),
      undo(world.memory),
      faults(&world.memory),
      scratch(world.memory),
      epoch_blocks(world.memory),
      own_turn_memos(Buffer::zeros(world.memory, world.module.turn_memos_size)),
      routes(&world.memory),
      found(&world.memory),
      gathered(&world.memory),
      lookahead(&world.memory) {
  link(world.linkage, own_turn_memos);
}

void Worker::link(Linkage& code, const Buffer& memos) {
  linkage = &code;
  literals = code.literals.data();
  turn_memos = reinterpret_cast<uint8_t*>(memos.data());
}

abi::Problem Worker::charge(int64_t steps) {
  if (is_host() && steps_allowed <= 0) return abi::Problem::TooMuchWork;
  if (steps > frame.steps_left) return abi::Problem::TooManySteps;
  frame.steps_left -= static_cast<int32_t>(steps);
  return abi::Problem::None;
}

abi::Problem Worker::charge_copy(const abi::Type& type, const void* value, int depth) {
  if (!holds_lists(type)) return abi::Problem::None;
  const std::optional<int64_t> weight = weigh(type, value, kHeaviestValue, depth);
  if (!weight) return abi::Problem::ValueTooLarge;
  return charge_total(*weight / kCopiedPerStep);
}

void Worker::report(abi::Ref cell, abi::Fault fault) noexcept {
  if (abi::problem_of(fault) == abi::Problem::OutOfMemory) ++failed_allocations;
  if (is_out_of_memory()) {
    steps_allowed = std::min<int64_t>(steps_allowed, 0);
    ++faults_lost;
    return;
  }
  if (!faults.empty() && faults.back().cell == cell) return;
  try {
    faults.push_back({state.cells.identity_of(cell), cell, fault});
  } catch (const std::bad_alloc&) {
    ++faults_lost;
    ++failed_allocations;
  }
}

uint64_t stack_floor_below(size_t bytes) {
#if defined(__GNUC__)
  const void* here = __builtin_frame_address(0);  // a sanitizer may keep locals elsewhere
#else
  const void* here = &bytes;
#endif
  const auto address = reinterpret_cast<uintptr_t>(here);
  return address > bytes ? address - bytes : 0;
}

}  // namespace gai::runtime
