#include "runtime/world/first_values.h"

#include <algorithm>
#include <utility>

#include "runtime/values/weight.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {

FirstValues::FirstValues(State& state, bool only_globals)
    : state_(state),
      repeats_(state.module.early_read != 0 && !only_globals),
      draws_(state.host.frame.draws) {}

bool FirstValues::begin_round() {
  if (rounds_++ == 0) return true;
  const uint64_t digest = std::exchange(values_, {}).digest();
  if (!repeats_ || std::exchange(earlier_values_, digest) == digest) return false;

  // In the longest chain each value depends on the next, and takes one round to settle.
  constexpr size_t kSpareRounds = 32;
  const abi::Module& module = state_.module;
  const bool is_endless =
      rounds_ > module.globals.size + module.named_cells.size + state_.cells.column_count() + kSpareRounds;
  if (is_endless || state_.host.steps_allowed <= 0) {
    note(is_endless ? module.early_read
                    : abi::fault_at(abi::site_of(module.early_read), abi::Problem::TooMuchWork));
    return false;
  }
  fault_ = 0;
  return true;
}

// Runs `code` on a zeroed value, which stays valid until the next HostCall.
template <typename Compute>
void* FirstValues::compute(const abi::Type& type, uint64_t identity, const Compute& code) {
  constexpr int64_t kStepsPerValue = 16;
  constexpr int32_t kStepsInFirstRound = 1'000'000;
  const HostCall call(state_);
  Worker& host = state_.host;
  void* value = std::memset(host.scratch.take(type.size), 0, type.size);
  if (!repeats_) {
    note(code(value));
    return value;
  }
  // Each value has its own random stream, so it draws the same numbers in each round, whatever the others
  // draw.
  const uint32_t draws = std::exchange(host.frame.draws, 0);
  host.frame.random_key = abi::random_key(state_.view.seed, abi::kHostStream, uint64_t{draws_} + 1, identity);
  // The zeros that the first round reads may keep a loop from ending.
  if (rounds_ == 1) host.open_budget(std::min(host.frame.steps_left, kStepsInFirstRound));
  note(code(value));
  host.frame.draws = host.frame.draws != 0 ? draws_ + 1 : draws;
  values_.add_value(type, value, state_);
  host.steps_allowed -=
      kStepsPerValue + static_cast<int64_t>(type.fields.size) + weigh(type, value).value_or(kHeaviestValue);
  return value;
}

void FirstValues::compute_global(uint32_t index) {
  const abi::Global& global = state_.module.globals[index];
  if (has_failed() || global.initial == nullptr) return;
  const void* value =
      compute(*global.type, ~uint64_t{index}, [&](void* out) { return global.initial(&state_.host, out); });
  store_value(*global.type, state_.global(index), value, state_.store());
  state_.begin_epoch();
}

void FirstValues::fill_named_cell(uint32_t index) {
  if (has_failed()) return;
  Cells& cells = state_.cells;
  const abi::NamedCell& named = state_.module.named_cells[index];
  const abi::Ref cell = state_.view.named_cells[index];
  const void* record =
      compute(*state_.module.cell_types[named.cell_type].record, cells.serial_of(cell), [&](void* out) {
        cells.hide_from(cells.serial_of(cell));
        state_.begin_epoch();
        const abi::Fault fault = named.fill(&state_.host, out);
        cells.show_hidden();
        return fault;
      });
  cells.set_vars(named.cell_type, cells.slot(cell).row, record, state_.store());
  state_.begin_epoch();
}

void FirstValues::fill_vars(uint32_t type, int32_t begin, int32_t end, const uint8_t* given) {
  Cells& cells = state_.cells;
  const abi::Type& record_type = *state_.module.cell_types[type].record;
  const auto for_each_var = [&](bool is_given, auto visit) {
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      const abi::Column& var = cells.schema(column);
      if (var.role == abi::Role::Var && (given[var.field] != 0) == is_given)
        visit(column, record_type.fields[var.field]);
    }
  };
  for (int32_t row = begin; row < end && !has_failed(); ++row) {
    const void* record = compute(record_type, cells.serials(type)[row], [&](void* out) {
      for_each_var(true, [&](uint32_t column, const abi::Field& field) {
        copy_bytes(offset_by(out, field.offset), cells.at(column, row), field.type->size);
      });
      state_.host.target = cells.refs(type)[row];
      return record_type.fill_defaults(&state_.host, out, given);
    });
    for_each_var(false, [&](uint32_t column, const abi::Field& field) {
      store_value(*field.type, cells.at(column, row), offset_by(record, field.offset), state_.store());
    });
  }
  for_each_var(false, [&](uint32_t column, const abi::Field& /*field*/) { cells.touch(column); });
  state_.begin_epoch();
}

}  // namespace gai::runtime
