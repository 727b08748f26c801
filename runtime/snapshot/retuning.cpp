#include "runtime/snapshot/retuning.h"

#include "runtime/snapshot/constant_defaults.h"
#include "runtime/values/equal.h"

namespace gai::runtime {
namespace {

// The first row that equals `value`, plus 1, or 0. `value` may be null.
uint32_t find_row(const abi::Type& type, const void* column, int32_t rows, const void* value) {
  for (int32_t row = 0; value != nullptr && row < rows; ++row) {
    if (equal(type, offset_by(column, static_cast<size_t>(row) * type.size), value)) return row + 1;
  }
  return 0;
}

// Whether values that equal `old_default` are to follow an edit. `compute_new_default` gives null unless
// the new default is constant.
template <typename Compute>
bool is_default_edited(const void* old_default, Compute compute_new_default, abi::Tuning tuning,
                       const Conversion& conversion, Converter& converter) {
  try {
    converter.take_renamed_case();
    const void* converted =
        converter.convert(conversion, old_default, QualifiedName(""), Defaults::LeaveZero);
    // A case's `was` has said where these values go, whatever the new default is.
    if (converter.take_renamed_case()) return false;
    if (tuning != abi::Tuning::Constant) return tuning == abi::Tuning::Computed;
    if (converter.take_left_out())
      converted = converter.convert(conversion, old_default, QualifiedName(""), Defaults::Compute);
    const bool has_faulted = converter.take_fault() != 0;
    // The new default comes last, as a conversion that runs script code reuses the memory that it lies in.
    const void* new_default = compute_new_default();
    return new_default != nullptr && (has_faulted || !equal(*conversion.to, converted, new_default));
  } catch (const Rejection&) {
    return false;  // all values have been converted by now, so none equals this one
  }
}

}  // namespace

RowsAtDefault no_rows_at_default(const abi::Module& schema, Arena& arena) {
  size_t columns = 0;
  for (const abi::CellType& type : schema.cell_types) columns += type.columns.size;
  return {take_zeros<uint32_t>(arena, columns), take_zeros<uint32_t>(arena, schema.globals.size)};
}

RowsAtDefault find_rows_at_default(State& state, Arena& arena) {
  const Cells& cells = state.cells;
  const RowsAtDefault rows = no_rows_at_default(state.module, arena);
  ConstantDefaults defaults(state, arena.upstream());
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    if (cells.count(type) == 0) continue;
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      if (const void* value = defaults.of_var(type, column))
        rows.of_columns[column] =
            find_row(*cells.schema(column).type, cells.at(column, 0), cells.count(type), value);
    }
  }
  for (uint32_t index = 0; index < rows.of_globals.size(); ++index)
    rows.of_globals[index] =
        find_row(*state.module.globals[index].type, state.global(index), 1, defaults.of_global(index));
  return rows;
}

Retuning::Retuning(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena)
    : globals_(take_zeros<bool>(arena, plan.globals.size())),
      rows_(take_zeros<std::span<bool>>(arena, plan.columns.size())) {
  ConstantDefaults defaults(state, arena.upstream());
  Converter converter(state);

  for (uint32_t index = 0; index < globals_.size(); ++index) {
    const auto [old_index, conversion] = plan.globals[index];
    const abi::Global& global = state.module.globals[index];
    if (old_index == kNoMatch || old.defaults.of_globals[old_index] == 0 ||
        global.tuning == abi::Tuning::None)
      continue;
    const void* old_default = offset_by(old.globals, old.schema->globals[old_index].offset);
    globals_[index] = is_default_edited(
        old_default, [&] { return defaults.of_global(index); }, global.tuning, *conversion, converter);
    if (globals_[index])
      report.add(Change::Kind::Retuned, QualifiedName(global.name), "`%s` takes its new default");
  }

  for (uint32_t type = 0; type < state.cells.type_count(); ++type) {
    for (uint32_t column = state.cells.first_column(type); column < state.cells.end_column(type); ++column) {
      const abi::Column& var = state.cells.schema(column);
      const Origin& origin = plan.columns[column];
      if (var.tuning == abi::Tuning::None || origin.index == kNoMatch ||
          old.defaults.of_columns[origin.index] == 0)
        continue;
      const abi::Type& old_type = *origin.conversion->from;
      const auto value_at = [&](size_t row) {
        return offset_by(old.columns[origin.index], row * old_type.size);
      };
      const void* old_default = value_at(old.defaults.of_columns[origin.index] - 1);
      const auto new_default = [&] { return defaults.of_var(type, column); };
      if (!is_default_edited(old_default, new_default, var.tuning, *origin.conversion, converter)) continue;
      const std::span rows = rows_[column] =
          take_zeros<bool>(arena, old.counts[plan.cell_types.old_of[type]]);
      for (size_t row = 0; row < rows.size(); ++row) rows[row] = equal(old_type, value_at(row), old_default);
      const size_t cells = std::ranges::count(rows, true);
      report.add(Change::Kind::Retuned, {state.module.cell_types[type].name, var.name},
                 "`%s` takes its new default in %zu cell%s", cells, plural_s(cells));
    }
  }
}

}  // namespace gai::runtime
