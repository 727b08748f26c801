#include "runtime/world/delivery.h"

#include <algorithm>
#include <utility>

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
      spare_rows_(state.module.cell_types.size, &state.memory),
      next_signal_(&state.memory),
      last_signal_(&state.memory),
      changed_(kMostCopyTasks * state.cells.column_count(), &state.memory) {}

void Delivery::run() {
  if (state_.signals.queued().empty()) return;
  state_.signals.prune(state_.view.slots);
  group_by_receiver();
  for (uint32_t type = 0; type < spare_rows_.size(); ++type)
    state_.cells.reserve_rows(type, spare_rows_[type]);

  const auto count = static_cast<int32_t>(receivers_.size());
  state_.workers.run(Phase::Handlers, (count + kRangeSize - 1) / kRangeSize, count,
                     [&](Worker& worker, int32_t range) {
                       const int32_t end = std::min(count, (range + 1) * kRangeSize);
                       for (int32_t index = range * kRangeSize; index < end; ++index)
                         run_handlers(worker, receivers_[index]);
                     });

  copy_all_back();
  state_.landing.land_own_writes();
  state_.signals.clear();
  state_.begin_epoch();
}

// Links each cell's signals into a list, which takes one pass where a sort would take many.
void Delivery::group_by_receiver() {
  const std::span<const QueuedSignal> signals = state_.signals.queued();
  receivers_.clear();
  std::ranges::fill(spare_rows_, 0);
  next_signal_.resize(signals.size());
  last_signal_.resize(state_.cells.slot_capacity());
  for (const QueuedSignal& queued : signals) last_signal_[slot_of(queued.receiver)] = kNoSignal;

  for (int32_t index = 0; index < std::ssize(signals); ++index) {
    const abi::Ref cell = signals[index].receiver;
    const uint32_t type = state_.cells.slot(cell).cell_type;
    if (state_.module.cell_types[type].handlers.size == 0) continue;
    int32_t& last = last_signal_[slot_of(cell)];
    if (last == kNoSignal) {
      receivers_.push_back({cell, state_.cells.count(type) + spare_rows_[type]++, index});
    } else {
      next_signal_[last] = index;
    }
    next_signal_[index] = kNoSignal;
    last = index;
  }
}

void Delivery::run_handlers(Worker& worker, const Receiver& receiver) const {
  const Cells& cells = state_.cells;
  const abi::View& view = state_.view;
  const abi::Slot& slot = cells.slot(receiver.cell);
  const abi::CellType& type = state_.module.cell_types[slot.cell_type];
  const uint64_t seed = type.has_seed != 0 ? type.seed : view.seed;
  const Stopwatch stopwatch = state_.stopwatch(worker, ProfileArea::Handlers, slot.cell_type);
  cells.copy_to_spare_row(slot.cell_type, slot.row, receiver.spare_row);
  worker.cell_type = slot.cell_type;

  uint64_t stream = abi::kFirstHandlerStream;
  size_t untried = worker.log.own.size();
  for (int32_t index = receiver.first_signal; index != kNoSignal && !worker.is_out_of_memory();
       index = next_signal_[index]) {
    const QueuedSignal& queued = state_.signals.queued()[index];
    for (const abi::Handler& handler : type.handlers) {
      if (handler.signal != queued.signal) continue;
      try_list_writes(worker, untried);
      untried = worker.log.own.size();
      cells.forget_memos(slot.cell_type, receiver.spare_row);

      worker.begin_turn(receiver.spare_row);
      worker.frame = {
          .random_key = abi::random_key(seed, stream++, view.iteration, cells.serial_of(receiver.cell)),
          .draws = 0,
          .depth_left = view.depth_limit,
          .dt = view.dt};
      worker.open_budget(view.step_limit);
      if (const abi::Fault fault = handler.run(&worker, receiver.spare_row, queued.arguments)) {
        worker.log.truncate(worker.turn_start);
        worker.report(receiver.cell, fault);
      }
      worker.close_budget();
      land_plain_writes(worker);
    }
  }
}

// Applies this turn's writes to vars without lists to the spare row, and takes them out of the log.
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

// Lets the next handler see the logged writes to lists. They stay in the log, to land on the real row.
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

void Delivery::copy_all_back() {
  Cells& cells = state_.cells;
  const size_t tasks = std::min((receivers_.size() / (size_t{2} * kRangeSize)) + 1, kMostCopyTasks);
  const size_t columns = cells.column_count();
  run_tasks(state_.workers.jobs(), tasks, [&](size_t task) {
    const size_t end = start_of_part(receivers_.size(), tasks, task + 1);
    for (size_t index = start_of_part(receivers_.size(), tasks, task); index < end; ++index)
      copy_back(receivers_[index], &changed_[task * columns]);
  });
  for (size_t index = 0; index < tasks * columns; ++index) {
    if (std::exchange(changed_[index], 0) != 0) cells.touch(static_cast<uint32_t>(index % columns));
  }
}

void Delivery::copy_back(const Receiver& receiver, uint8_t* changed) const {
  const Cells& cells = state_.cells;
  const abi::Slot& slot = cells.slot(receiver.cell);
  for (uint32_t column = cells.first_column(slot.cell_type); column < cells.end_column(slot.cell_type);
       ++column) {
    const abi::Column& var = cells.schema(column);
    if (var.role != abi::Role::Var || holds_lists(*var.type)) continue;
    if (std::memcmp(cells.at(column, slot.row), cells.at(column, receiver.spare_row), var.size) == 0)
      continue;
    copy_bytes(cells.at(column, slot.row), cells.at(column, receiver.spare_row), var.size);
    if (changed[column] == 0)
      changed[column] = 1;  // tasks may share a cache line, so they write it only once
  }
}

}  // namespace gai::runtime
