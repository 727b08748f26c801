// The order matters. All that is kept is moved first, and the new script's code runs only afterwards, so that
// a default sees a whole world. Then come new globals, new struct fields, new vars and new named cells.
#include "runtime/snapshot/transfer.h"

#include "runtime/brain/brains.h"
#include "runtime/snapshot/claim_transfer.h"
#include "runtime/snapshot/graph_transfer.h"
#include "runtime/snapshot/mind_transfer.h"
#include "runtime/snapshot/retuning.h"
#include "runtime/snapshot/wait_transfer.h"
#include "runtime/values/ownership.h"
#include "runtime/world/first_values.h"
#include "runtime/world/loading.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

class Transfer {
 public:
  Transfer(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena)
      : old_(old),
        plan_(plan),
        state_(state),
        module_(state.module),
        cells_(state.cells),
        report_(report),
        arena_(arena),
        converter_(state),
        unfinished_columns_(take_zeros<bool>(arena, plan.columns.size())),
        unfinished_globals_(take_zeros<bool>(arena, plan.globals.size())) {}

  void run() {
    move_slots();
    for_each_column([&](uint32_t type, uint32_t column) { move_column(type, column, Defaults::LeaveZero); });
    for (uint32_t index = 0; index < module_.globals.size; ++index) move_global(index, Defaults::LeaveZero);
    transfer_graphs(old_, plan_, state_, report_, arena_);
    name_cells();
    set_counters(state_, old_.counters);

    const Retuning retuning(old_, plan_, state_, report_, arena_);
    FirstValues values(state_, false);
    while (values.begin_round()) compute_new_values(values, retuning);
    expect_faultless(module_, values.fault());
    for (uint32_t type = 0; type < cells_.type_count(); ++type) {
      if (plan_.brains[type] != nullptr)
        transfer_minds(old_, plan_, state_, type, converter_, report_, arena_);
    }
    brains_of(state_).searches().replace(old_.searches);
    transfer_claims(old_, plan_, state_, report_, arena_);
    shorten_edited_waits(plan_, state_);
    for_each_send(old_.queued, [&](std::span<const QueuedSignal> queued) { move_signals(queued); });
    expect_faultless(module_, converter_.take_fault());
    if (std::ssize(state_.signals.queued()) > state_.limits.signals) {
      reject(Rejection::Reason::Limit, "more signals are on their way than the limit of %d",
             state_.limits.signals);
    }
  }

 private:
  template <typename Visit>
  void for_each_column(Visit visit) {
    for (uint32_t type = 0; type < cells_.type_count(); ++type) {
      for (uint32_t column = cells_.first_column(type); column < cells_.end_column(type); ++column) {
        visit(type, column);
      }
    }
  }

  // How many rows came from the old state. New named cells follow them.
  int32_t kept_rows(uint32_t type) const {
    return plan_.cell_types.old_of[type] != kNoMatch ? old_.counts[plan_.cell_types.old_of[type]] : 0;
  }

  // Every cell keeps its slot and its row, and so its Ref.
  void move_slots() {
    std::pmr::vector<abi::Slot> slots(old_.slots.size(), &arena_);
    std::ranges::transform(old_.slots, slots.begin(),
                           [](abi::Slot slot) { return abi::Slot{slot.generation}; });
    std::pmr::vector<uint32_t> free_slots(old_.free_slots.begin(), old_.free_slots.end(), &arena_);
    const std::span counts = take_zeros<int32_t>(arena_, cells_.type_count());
    int64_t living = 0;
    for (uint32_t old_type = 0; old_type < old_.schema->cell_types.size; ++old_type) {
      const int32_t type = plan_.cell_types.new_of[old_type];
      for (const abi::Ref cell : old_.refs(old_type)) {
        abi::Slot& slot = slots[slot_of(cell)];
        if (type != kNoMatch) {
          slot = {slot.generation, counts[type]++, static_cast<uint32_t>(type)};
          ++living;
        } else if (++slot.generation != kRetiredGeneration) {
          free_slots.push_back(slot_of(cell));
        }
      }
    }
    if (living > state_.limits.cells) {
      reject(Rejection::Reason::Limit, "there are more cells than the limit of %d", state_.limits.cells);
    }
    cells_.replace(slots, free_slots, counts, old_.counters.spawns);
    state_.graphs.cover_slots();
  }

  void move_column(uint32_t type, uint32_t column, Defaults defaults) {
    const Origin& origin = plan_.columns[column];
    if (origin.index == kNoMatch) return;
    const abi::Column& schema = cells_.schema(column);
    const int32_t rows = kept_rows(type);
    if (origin.conversion != nullptr &&
        (origin.conversion->kind != Conversion::Kind::Same || holds_lists(*schema.type))) {
      convert_column(type, column, defaults);
    } else {
      copy_bytes(cells_.at(column, 0), old_.columns[origin.index], static_cast<size_t>(rows) * schema.size);
      if (origin.conversion != nullptr && holds_cells(*schema.type)) {
        for (int32_t row = 0; row < rows; ++row) {
          scrub(*schema.type, cells_.at(column, row), state_.view.slots, state_.pool);
        }
      }
    }
    cells_.touch(column);
    state_.begin_epoch();
  }

  void convert_column(uint32_t type, uint32_t column, Defaults defaults) {
    const auto [old_column, conversion] = plan_.columns[column];
    const abi::Column& schema = cells_.schema(column);
    const QualifiedName subject(module_.cell_types[type].name, schema.name);
    const int32_t rows = kept_rows(type);
    try {
      const void* value = old_.columns[old_column];
      for (int32_t row = 0; row < rows; ++row, value = offset_by(value, conversion->from->size)) {
        store_value(*schema.type, cells_.at(column, row),
                    converter_.convert(*conversion, value, subject, defaults), state_.store());
      }
      unfinished_columns_[column] |= converter_.take_left_out();
      if (schema.role == abi::Role::Result) expect_faultless(module_, converter_.take_fault());
    } catch (const Rejection&) {
      // A result that does not fit is no reason to refuse, as the next iteration computes it anew.
      if (schema.role != abi::Role::Result) throw;
      converter_.take_left_out();
      converter_.take_fault();
      for (int32_t row = 0; row < rows; ++row) free_lists(*schema.type, cells_.at(column, row), state_.pool);
      std::memset(cells_.at(column, 0), 0, static_cast<size_t>(rows) * schema.size);
      report_.add(Change::Kind::Dropped, subject, "dropped the last values of the result `%s`");
    }
  }

  void move_global(uint32_t index, Defaults defaults) {
    const auto [old_index, conversion] = plan_.globals[index];
    if (old_index == kNoMatch) return;
    const abi::Global& global = module_.globals[index];
    const void* value = offset_by(old_.globals, old_.schema->globals[old_index].offset);
    store_value(*global.type, state_.global(index),
                converter_.convert(*conversion, value, QualifiedName(global.name), defaults), state_.store());
    unfinished_globals_[index] |= converter_.take_left_out();
    state_.begin_epoch();
  }

  void compute_new_values(FirstValues& values, const Retuning& retuning) {
    for (uint32_t index = 0; index < module_.globals.size; ++index) {
      const bool is_new = plan_.globals[index].index == kNoMatch && module_.globals[index].is_const == 0;
      if (is_new || retuning.resets_global(index)) {
        values.compute_global(index);
      } else if (unfinished_globals_[index]) {
        move_global(index, Defaults::Compute);
        values.note(converter_.take_fault());
      }
    }
    for_each_column([&](uint32_t type, uint32_t column) {
      if (unfinished_columns_[column]) move_column(type, column, Defaults::Compute);
      values.note(converter_.take_fault());
    });
    for (uint32_t type = 0; type < cells_.type_count(); ++type) fill_defaults(values, retuning, type);
    for (uint32_t index = 0; index < module_.named_cells.size; ++index) {
      if (plan_.named_cells.old_of[index] == kNoMatch) values.fill_named_cell(index);
    }
  }

  void name_cells() {
    for (uint32_t index = 0; index < module_.named_cells.size; ++index) {
      if (plan_.named_cells.old_of[index] != kNoMatch) {
        cells_.set_name(index, old_.named_cells[plan_.named_cells.old_of[index]]);
      } else {
        expect_faultless(module_, create_named_cell(state_, index));
      }
    }
  }

  // Computes the vars that are new or retuned. Rows that need the same vars are filled together.
  void fill_defaults(FirstValues& values, const Retuning& retuning, uint32_t type) {
    const std::span given = take_zeros<uint8_t>(arena_, module_.cell_types[type].record->fields.size);
    std::pmr::vector<uint32_t> retuned(&arena_);
    for (uint32_t column = cells_.first_column(type); column < cells_.end_column(type); ++column) {
      const abi::Column& var = cells_.schema(column);
      if (var.role == abi::Role::Var) given[var.field] = plan_.columns[column].index != kNoMatch ? 1 : 0;
      if (retuning.resets_column(column)) retuned.push_back(column);
    }
    const int32_t rows = kept_rows(type);
    for (int32_t begin = 0, end = 0; begin < rows; begin = end) {
      const auto differs = [&](uint32_t column) {
        return retuning.resets_var(column, end) != retuning.resets_var(column, begin);
      };
      while (end < rows && std::ranges::none_of(retuned, differs)) ++end;
      for (const uint32_t column : retuned)
        given[cells_.schema(column).field] = retuning.resets_var(column, begin) ? 0 : 1;
      if (std::ranges::count(given, 0) != 0) values.fill_vars(type, begin, end, given.data());
    }
  }

  void move_signals(std::span<const QueuedSignal> queued) {
    const int32_t signal = plan_.signals.new_of[queued[0].signal];
    if (signal == kNoMatch) return;
    const uint64_t mark = arena_.mark();
    const std::span receivers = take_zeros<abi::Ref>(arena_, queued.size());
    std::ranges::transform(queued, receivers.begin(), &QueuedSignal::receiver);
    if (std::ranges::any_of(receivers, [&](abi::Ref cell) { return cells_.is_alive(cell); })) {
      const void* arguments =
          converter_.convert(*plan_.signal_arguments[signal].conversion, queued[0].arguments,
                             QualifiedName(module_.signals[signal].name), Defaults::Compute);
      state_.signals.send(signal, arguments, receivers);
    }
    arena_.release(mark);
  }

  const Image& old_;
  const MigrationPlan& plan_;
  State& state_;
  const abi::Module& module_;
  Cells& cells_;
  Report& report_;
  Arena& arena_;
  Converter converter_;
  std::span<bool> unfinished_columns_;  // those that still lack the defaults of new struct fields
  std::span<bool> unfinished_globals_;
};

}  // namespace

void transfer(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena) {
  Transfer(old, plan, state, report, arena).run();
}

}  // namespace gai::runtime
