// Makes an edited default reach the cells that exist. A var or a global that no script code writes is a
// setting, and wherever it still equals its old constant default, it takes the new one. A value that a
// `spawn` or the host has set to something else stays.
#pragma once

#include "runtime/snapshot/converter.h"
#include "runtime/snapshot/plan.h"

namespace gai::runtime {

ConstantDefaults no_defaults(const abi::Module& schema, Arena& arena);
// Runs the defaults' code, which changes nothing in the state. The values lie in `arena`.
ConstantDefaults constant_defaults_of(State& state, Arena& arena);

// Calls `visit(type, value)` for the entry of each var, and then of each global.
template <typename Visit>
void for_each_default(const abi::Module& schema, const ConstantDefaults& defaults, Visit visit) {
  for (const abi::CellType& type : schema.cell_types) {
    for (uint32_t index = 0; index < type.columns.size; ++index) {
      const abi::Column& column = type.columns[index];
      if (column.role == abi::Role::Var) visit(*column.type, defaults.of_columns[type.first_column + index]);
    }
  }
  for (uint32_t index = 0; index < schema.globals.size; ++index) {
    if (schema.globals[index].is_const == 0) visit(*schema.globals[index].type, defaults.of_globals[index]);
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
