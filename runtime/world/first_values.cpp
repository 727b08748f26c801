#include "runtime/world/first_values.h"

#include <utility>

#include "runtime/values/weight.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

// Besides one for each global and named cell, of which each may wait for the next.
constexpr size_t kSpareRounds = 32;

void* scratch_zeros(State& state, const abi::Type& type) {
  return std::memset(state.host.scratch.take(type.size), 0, type.size);
}

}  // namespace

abi::Fault compute_global(State& state, uint32_t index) {
  const abi::Global& global = state.module.globals[index];
  if (global.initial == nullptr) return 0;
  const HostCall call(state);
  void* value = scratch_zeros(state, *global.type);
  if (const abi::Fault fault = global.initial(&state.host, value)) return fault;
  store_value(*global.type, state.global(index), value, state.store());
  state.begin_epoch();
  return 0;
}

FirstValues::FirstValues(State& state) : state_(state), draws_(state.host.frame.draws) {}

bool FirstValues::repeats() const { return state_.module.early_read != 0; }

bool FirstValues::begin_round() {
  if (rounds_++ == 0) return true;
  const uint64_t digest = std::exchange(values_, {}).digest();
  if (!repeats() || std::exchange(earlier_values_, digest) == digest) return false;
  const bool is_endless =
      rounds_ > state_.module.globals.size + state_.module.named_cells.size + kSpareRounds;
  if (is_endless || state_.host.steps_allowed <= 0) {
    const abi::Fault too_much =
        abi::fault_at(abi::site_of(state_.module.early_read), abi::Problem::TooMuchWork);
    succeeds(is_endless ? state_.module.early_read : too_much);
    return false;
  }
  fault_ = 0;
  state_.host.frame.draws = draws_;
  return true;
}

bool FirstValues::succeeds(abi::Fault fault) {
  if (fault_ == 0) fault_ = fault;
  return fault == 0;
}

void FirstValues::note(const abi::Type& type, const void* value) {
  constexpr int64_t kStepsPerValue = 16;
  if (!repeats()) return;
  values_.add_value(type, value, state_);
  state_.host.steps_allowed -= kStepsPerValue + weigh(type, value, kHeaviestValue).value_or(kHeaviestValue);
}

void FirstValues::compute_global(uint32_t index) {
  if (!is_in_vain() && succeeds(runtime::compute_global(state_, index)))
    note(*state_.module.globals[index].type, state_.global(index));
}

void FirstValues::fill_named_cell(uint32_t index) {
  if (is_in_vain()) return;
  const abi::NamedCell& named = state_.module.named_cells[index];
  const abi::Type& type = *state_.module.cell_types[named.cell_type].record;
  const HostCall call(state_);
  void* record = scratch_zeros(state_, type);
  const abi::Ref cell = state_.view.named_cells[index];
  state_.cells.hide_from(state_.cells.serial_of(cell));
  state_.begin_epoch();
  succeeds(named.fill(&state_.host, record));
  state_.cells.show_hidden();
  note(type, record);
  state_.cells.set_vars(named.cell_type, state_.cells.slot(cell).row, record, state_.store());
  state_.begin_epoch();
}

void FirstValues::fill_vars(uint32_t type, int32_t rows, const uint8_t* given) {
  Cells& cells = state_.cells;
  const abi::Type& record_type = *state_.module.cell_types[type].record;
  const auto for_each_var = [&](auto visit) {
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      const abi::Column& var = cells.schema(column);
      if (var.role == abi::Role::Var) visit(column, record_type.fields[var.field], given[var.field] != 0);
    }
  };
  for (int32_t row = 0; row < rows && !is_in_vain(); ++row) {
    const HostCall call(state_);
    void* record = scratch_zeros(state_, record_type);
    for_each_var([&](uint32_t column, const abi::Field& field, bool is_given) {
      if (is_given) copy_bytes(offset_by(record, field.offset), cells.at(column, row), field.type->size);
    });
    state_.host.target = cells.refs(type)[row];
    succeeds(record_type.fill_defaults(&state_.host, record, given));
    for_each_var([&](uint32_t column, const abi::Field& field, bool is_given) {
      if (is_given) return;
      note(*field.type, offset_by(record, field.offset));
      store_value(*field.type, cells.at(column, row), offset_by(record, field.offset), state_.store());
    });
  }
  for_each_var([&](uint32_t column, const abi::Field& /*field*/, bool /*is_given*/) { cells.touch(column); });
  state_.begin_epoch();
}

}  // namespace gai::runtime
