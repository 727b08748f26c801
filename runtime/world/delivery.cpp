#include "runtime/world/delivery.h"

#include <algorithm>

#include "runtime/abi/random.h"
#include "runtime/values/ownership.h"
#include "runtime/world/guard.h"
#include "runtime/world/landing.h"
#include "runtime/world/state.h"

namespace gai::runtime {

abi::Problem write_to_spare_row(Worker& worker, uint32_t column, int32_t row, int32_t spare,
                                const abi::Write& write, const void* operands, Arena& blocks) {
  const Cells& cells = worker.state.cells;
  const abi::Type& type = *cells.schema(column).type;
  void* copy = cells.at(column, spare);
  const void* original = cells.at(column, row);
  // While the two are the same to the byte, the copy is a view of the original's lists.
  if (holds_lists(type) && std::memcmp(copy, original, type.size) == 0)
    copy_bytes(copy, clone(type, original, blocks), type.size);
  return apply_write(type, copy, write, operands, worker.state.store_in(blocks, worker));
}

Delivery::Delivery(State& state)
    : state_(state),
      receivers_(&state.memory),
      staged_rows_(state.module.cell_types.size, &state.memory),
      next_letter_(&state.memory),
      last_letter_(&state.memory) {}

void Delivery::run() {
  if (state_.signals.queued().empty()) return;
  state_.signals.prune(state_.view.slots);
  sort_letters();
  for (uint32_t type = 0; type < staged_rows_.size(); ++type)
    state_.cells.reserve_rows(type, staged_rows_[type]);

  const auto count = static_cast<int32_t>(receivers_.size());
  state_.workers.run(Phase::Handlers, (count + kRangeSize - 1) / kRangeSize, count,
                     [&](Worker& worker, int32_t range) {
                       const int32_t end = std::min(count, (range + 1) * kRangeSize);
                       for (int32_t index = range * kRangeSize; index < end; ++index)
                         serve(worker, receivers_[index]);
                     });

  for (const Receiver& receiver : receivers_) copy_back(receiver);
  state_.landing.land_own_writes();
  state_.signals.clear();
  state_.begin_epoch();
}

// Chains each cell's letters, which takes one pass where a sort would take many.
void Delivery::sort_letters() {
  const std::span<const QueuedSignal> letters = state_.signals.queued();
  receivers_.clear();
  std::ranges::fill(staged_rows_, 0);
  next_letter_.resize(letters.size());
  last_letter_.resize(state_.cells.slot_capacity());
  for (const QueuedSignal& letter : letters) last_letter_[slot_of(letter.receiver)] = kNoLetter;

  for (int32_t index = 0; index < std::ssize(letters); ++index) {
    const abi::Ref cell = letters[index].receiver;
    const uint32_t type = state_.cells.slot(cell).cell_type;
    if (state_.module.cell_types[type].handlers.size == 0) continue;
    int32_t& last = last_letter_[slot_of(cell)];
    if (last == kNoLetter) {
      receivers_.push_back({cell, state_.cells.count(type) + staged_rows_[type]++, index});
    } else {
      next_letter_[last] = index;
    }
    next_letter_[index] = kNoLetter;
    last = index;
  }
}

void Delivery::serve(Worker& worker, const Receiver& receiver) const {
  const Cells& cells = state_.cells;
  const abi::View& view = state_.view;
  const abi::Slot& slot = cells.slot(receiver.cell);
  const abi::CellType& type = state_.module.cell_types[slot.cell_type];
  const uint64_t seed = type.has_seed != 0 ? type.seed : view.seed;
  const Stopwatch stopwatch = state_.stopwatch(worker, ProfileArea::Handlers, slot.cell_type);
  cells.copy_to_spare_row(slot.cell_type, slot.row, receiver.staged_row);
  worker.cell_type = slot.cell_type;

  uint64_t stream = abi::kFirstHandlerStream;
  size_t untried = worker.log.own.size();
  for (int32_t index = receiver.first_letter; index != kNoLetter && !worker.is_out_of_memory();
       index = next_letter_[index]) {
    const QueuedSignal& letter = state_.signals.queued()[index];
    for (const abi::Handler& handler : type.handlers) {
      if (handler.signal != letter.signal) continue;
      try_list_writes(worker, untried);
      untried = worker.log.own.size();
      cells.forget_memos(slot.cell_type, receiver.staged_row);

      worker.begin_turn(receiver.staged_row);
      worker.frame = {
          .random_key = abi::random_key(seed, stream++, view.iteration, cells.serial_of(receiver.cell)),
          .draws = 0,
          .depth_left = view.depth_limit,
          .dt = view.dt};
      worker.grant_steps(view.step_limit);
      if (const abi::Fault fault = handler.run(&worker, receiver.staged_row, letter.arguments)) {
        worker.log.truncate(worker.turn_start);
        worker.report(receiver.cell, fault);
      }
      worker.count_steps();
      land_plain_writes(worker);
    }
  }
}

// Those of this turn land on the staged row, and leave the log.
void Delivery::land_plain_writes(Worker& worker) const {
  std::pmr::vector<Effect>& own = worker.log.own;
  auto kept = own.begin() + static_cast<ptrdiff_t>(worker.turn_start.own);
  for (auto effect = kept; effect != own.end(); ++effect) {
    const abi::Type& type = *state_.cells.schema(effect->index).type;
    if (holds_lists(type)) {
      *kept++ = *effect;
      continue;
    }
    const abi::Problem problem = apply_write(type, state_.cells.at(effect->index, worker.row), *effect->write,
                                             effect->payload, state_.store_in(worker.scratch, worker));
    if (problem != abi::Problem::None) worker.report(effect->writer, abi::fault_at(effect->site, problem));
  }
  own.erase(kept, own.end());
}

void Delivery::try_list_writes(Worker& worker, size_t first) const {
  const Cells& cells = state_.cells;
  for (const Effect& effect : std::span(worker.log.own).subspan(first)) {
    const abi::Problem problem = guarded([&] {
      return write_to_spare_row(worker, effect.index, cells.slot(effect.writer).row, worker.row,
                                *effect.write, effect.payload, worker.epoch_arena());
    });
    if (problem != abi::Problem::None) worker.report(effect.writer, abi::fault_at(effect.site, problem));
  }
}

void Delivery::copy_back(const Receiver& receiver) const {
  Cells& cells = state_.cells;
  const abi::Slot& slot = cells.slot(receiver.cell);
  for (uint32_t column = cells.first_column(slot.cell_type); column < cells.end_column(slot.cell_type);
       ++column) {
    const abi::Column& var = cells.schema(column);
    if (var.role != abi::Role::Var || holds_lists(*var.type)) continue;
    if (std::memcmp(cells.at(column, slot.row), cells.at(column, receiver.staged_row), var.size) == 0)
      continue;
    copy_bytes(cells.at(column, slot.row), cells.at(column, receiver.staged_row), var.size);
    cells.touch(column);
  }
}

}  // namespace gai::runtime
