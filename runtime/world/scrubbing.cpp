#include "runtime/world/scrubbing.h"

#include <algorithm>
#include <utility>

#include "runtime/values/weight.h"
#include "runtime/world/guard.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

constexpr int64_t kScrubbedPerStep = 2;
// Making an index takes about as long as this many scans.
constexpr int32_t kUsesThatPay = 4;
constexpr int32_t kScansBetweenTries = 32;

bool is_ever_scrubbed(const abi::Type& type) { return holds_cells(type) && type.kind != abi::Kind::Cell; }

const abi::Type& payload_type(const Effect& effect, const abi::Type& whole) {
  return effect.write != nullptr ? *effect.write->operands : whole;
}

}  // namespace

Scrubbing::Scrubbing(State& state)
    : state_(state),
      holdings_(&state.memory),
      of_column_(state.cells.column_count(), &state.memory),
      of_global_(state.module.globals.size, &state.memory),
      rows_(&state.memory) {
  const Cells& cells = state.cells;
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      const abi::Column& schema = cells.schema(column);
      if (holds_value(schema) && is_ever_scrubbed(*schema.type))
        holdings_.push_back({schema.type, type, column, Referrers(&state.memory)});
    }
  }
  for (uint32_t index = 0; index < state.module.globals.size; ++index) {
    const abi::Type* type = state.module.globals[index].type;
    if (is_ever_scrubbed(*type)) holdings_.push_back({type, kNoCellType, index, Referrers(&state.memory)});
  }
  for (Holding& holding : holdings_)
    (holding.is_global() ? of_global_ : of_column_)[holding.index] = &holding;
}

int32_t Scrubbing::rows_of(const Holding& holding) const {
  return holding.is_global() ? 1 : state_.cells.count(holding.cell_type);
}

void* Scrubbing::value_at(const Holding& holding, int32_t row) const {
  return holding.is_global() ? state_.global(holding.index) : state_.cells.at(holding.index, row);
}

uint64_t Scrubbing::version_of(const Holding& holding) const {
  return holding.is_global() ? 0 : state_.cells.column_version(holding.index);
}

// Whether there is an index, and the column's latest change is the only one that it has not seen.
bool Scrubbing::count_change(Holding& holding) const {
  if (!holding.is_indexed) return false;
  ++holding.version;
  holding.is_indexed = holding.version == version_of(holding);
  return holding.is_indexed;
}

void Scrubbing::note(Holding& holding, uint32_t holder, const abi::Type& type, const void* value) {
  for_each_ref(type, value,
               [&](abi::Ref cell) { holding.is_indexed &= holding.referrers.add(slot_of(cell), holder); });
}

void Scrubbing::note_cell_write(const Effect& effect) {
  Holding* holding = of_column_[effect.index];
  if (holding != nullptr && count_change(*holding))
    note(*holding, slot_of(effect.target), payload_type(effect, *holding->type), effect.payload);
}

void Scrubbing::note_global_write(const Effect& effect) {
  Holding* holding = of_global_[effect.index];
  if (holding != nullptr && holding->is_indexed)
    note(*holding, 0, payload_type(effect, *holding->type), effect.payload);
}

void Scrubbing::note_spawn(uint32_t cell_type) {
  const Cells& cells = state_.cells;
  const int32_t row = cells.count(cell_type) - 1;
  for (Holding& holding : std::ranges::equal_range(holdings_, cell_type, {}, &Holding::cell_type)) {
    if (cells.schema(holding.index).role == abi::Role::Var && count_change(holding))
      note(holding, slot_of(cells.refs(cell_type)[row]), *holding.type, value_at(holding, row));
  }
}

void Scrubbing::forget() {
  for (Holding& holding : holdings_) holding.is_indexed = false;
}

void Scrubbing::run(const Jobs& jobs) noexcept {
  for (Holding& holding : holdings_) {
    if (rows_of(holding) == 0 || !may_hold_gone(holding)) continue;
    bool is_indexed = false;
    guarded([&] { is_indexed = prepare_index(holding); });
    holding.is_indexed = is_indexed;
    if (is_indexed && find_rows(holding)) {
      for (const int32_t row : rows_) scrub_row(holding, row);
    } else {
      scan(holding, jobs);
    }
  }
}

bool Scrubbing::may_hold_gone(const Holding& holding) const {
  for (uint32_t type = 0; type < state_.cells.type_count(); ++type) {
    if (state_.cells.has_gone(type) && is_scrubbed_of(*holding.type, type)) return true;
  }
  return false;
}

// Gives false if the values should be scanned instead.
bool Scrubbing::prepare_index(Holding& holding) {
  // Compiled code writes such a column without the landing.
  if (!holding.is_global() &&
      (state_.cells.schema(holding.index).flags & abi::Column::kWrittenWithoutLog) != 0)
    return false;
  if (!holding.is_indexed || holding.version != version_of(holding)) {
    const int32_t uses = std::exchange(holding.uses, 0);
    if (uses > 0 && uses < kUsesThatPay) holding.scans_left = kScansBetweenTries;
    if (holding.scans_left > 0) {
      --holding.scans_left;
      return false;
    }
    holding.uses = 1;
    return make_index(holding);
  }
  holding.uses = std::min(holding.uses + 1, kUsesThatPay);
  return true;
}

// Gives false if the world cannot spare the memory. The index has room for half as many references again.
bool Scrubbing::make_index(Holding& holding) {
  constexpr size_t kLeastRoom = 64;
  const int32_t rows = rows_of(holding);
  size_t refs = 0;
  for (int32_t row = 0; row < rows; ++row)
    for_each_ref(*holding.type, value_at(holding, row), [&](abi::Ref) { ++refs; });
  const size_t needed = refs + (refs / 2) + (rows / 4) + kLeastRoom;
  const size_t room = needed <= holding.referrers.capacity() ? needed : needed + (needed / 4);
  if (!state_.memory.can_spare((uint64_t{room} * Referrers::kEntryBytes) + (rows * sizeof(int32_t))))
    return false;

  if (rows_.capacity() < static_cast<size_t>(rows / 2) + 1) rows_.reserve(size_t{1} + rows);
  holding.referrers.reset(room, state_.cells.slot_capacity());
  holding.is_indexed = true;
  holding.version = version_of(holding);
  for (int32_t row = 0; row < rows; ++row) {
    const uint32_t holder = holding.is_global() ? 0 : slot_of(state_.cells.refs(holding.cell_type)[row]);
    note(holding, holder, *holding.type, value_at(holding, row));
  }
  state_.host.steps_allowed -= static_cast<int64_t>(refs) / kScrubbedPerStep;
  return true;
}

// Lists in `rows_`, once each, the rows that may refer to a despawned cell. Gives false if they are so many
// that a scan is as fast. A holder may be gone too, and another cell may have its slot by now.
bool Scrubbing::find_rows(Holding& holding) {
  const Cells& cells = state_.cells;
  const auto add_row = [&](uint32_t holder) {
    if (rows_.size() == rows_.capacity()) return;
    if (holding.is_global()) return rows_.push_back(0);
    const abi::Slot& slot = cells.slots()[holder];
    if (slot.cell_type == holding.cell_type) rows_.push_back(slot.row);
  };
  rows_.clear();
  for (uint32_t type = 0; type < cells.type_count() && holding.referrers.size() != 0; ++type) {
    if (!cells.has_gone(type) || !is_scrubbed_of(*holding.type, type)) continue;
    for (const int32_t row : cells.gone_rows(type))
      holding.referrers.take(slot_of(cells.refs(type)[row]), add_row);
  }
  if (rows_.size() == rows_.capacity()) return false;
  std::ranges::sort(rows_);
  rows_.erase(std::ranges::unique(rows_).begin(), rows_.end());
  return true;
}

void Scrubbing::scrub_row(const Holding& holding, int32_t row) {
  void* value = value_at(holding, row);
  if (holds_lists(*holding.type))
    state_.host.steps_allowed -= weigh(*holding.type, value).value_or(kHeaviestValue) / kScrubbedPerStep;
  scrub(*holding.type, value, state_.view.slots, state_.pool);
}

// Values with lists are left to one thread, as they may give blocks back to the pool.
void Scrubbing::scan(const Holding& holding, const Jobs& jobs) {
  constexpr size_t kRowsPerTask = 16'384;
  const int32_t rows = rows_of(holding);
  if (holds_lists(*holding.type)) {
    for (int32_t row = 0; row < rows; ++row) scrub_row(holding, row);
    return;
  }
  const size_t tasks = (rows / kRowsPerTask) + 1;
  run_tasks(jobs, tasks, [&](size_t task) {
    const uint32_t first = start_of_part(rows, tasks, task);
    scrub_each(*holding.type, value_at(holding, static_cast<int32_t>(first)),
               start_of_part(rows, tasks, task + 1) - first, state_.view.slots, state_.pool);
  });
}

}  // namespace gai::runtime
