// Makes an edited default reach the cells that exist. A var or a global that no script code writes is a
// setting, and wherever it still equals its old constant default, it takes the new one. A value that a
// `spawn` or the host has set to something else stays.
#pragma once

#include "runtime/snapshot/converter.h"
#include "runtime/snapshot/plan.h"

namespace gai::runtime {

RowsAtDefault no_rows_at_default(const abi::Module& schema, Arena& arena);
// Runs the defaults' code, which changes nothing in the state.
RowsAtDefault find_rows_at_default(State& state, Arena& arena);

// Calls `visit(entry, rows)` for the entry of `image.defaults` of each var, and then of each global.
template <typename Visit>
void for_each_default(const Image& image, Visit visit) {
  const abi::Module& schema = *image.schema;
  for (uint32_t index = 0; index < schema.cell_types.size; ++index) {
    const abi::CellType& type = schema.cell_types[index];
    for (uint32_t column = 0; column < type.columns.size; ++column) {
      if (type.columns[column].role == abi::Role::Var)
        visit(image.defaults.of_columns[type.first_column + column], image.counts[index]);
    }
  }
  for (uint32_t index = 0; index < schema.globals.size; ++index) {
    if (schema.globals[index].is_const == 0) visit(image.defaults.of_globals[index], 1);
  }
}

// Which stored values take their new default in one migration. Indices are those of the new module.
class Retuning {
 public:
  // `state` is the new one, and has its consts and cells. Reports each var and global that changes.
  Retuning(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena);

  bool resets_global(uint32_t index) const { return globals_[index]; }
  bool resets_column(uint32_t column) const { return !rows_[column].empty(); }
  bool resets_var(uint32_t column, int32_t row) const { return resets_column(column) && rows_[column][row]; }

 private:
  std::span<bool> globals_;
  std::span<std::span<bool>> rows_;  // by column; empty if no row changes
};

}  // namespace gai::runtime
