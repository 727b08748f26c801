#include "runtime/snapshot/retuning.h"

#include "runtime/values/equal.h"
#include "runtime/values/ownership.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

// A save must leave alone the values that the host has been given, some of which lie in the host's scratch
// memory. While one of these lives, script code has other scratch memory and a budget of its own.
class SideCall {
 public:
  explicit SideCall(State& state)
      : host_(state.host),
        scratch_(std::exchange(host_.scratch, Arena(state.memory))),
        steps_allowed_(std::exchange(host_.steps_allowed, state.limits.total_steps)) {}
  SideCall(const SideCall&) = delete;
  SideCall& operator=(const SideCall&) = delete;
  ~SideCall() {
    host_.scratch = std::move(scratch_);
    host_.steps_allowed = steps_allowed_;
  }

 private:
  Worker& host_;
  Arena scratch_;
  int64_t steps_allowed_;
};

// `code` fills a `record_type`, of which `field` is kept. Null after a fault.
template <typename Code>
const void* compute_constant(State& state, const abi::Type& record_type, const abi::Field& field,
                             Arena& arena, Code code) {
  const HostCall call(state);
  void* record = take_zeros(state.host.scratch, record_type.size);
  const abi::Fault fault = code(record);
  if (abi::problem_of(fault) == abi::Problem::OutOfMemory) throw std::bad_alloc();
  return fault == 0 ? clone(*field.type, offset_by(record, field.offset), arena) : nullptr;
}

void compute_var_defaults(State& state, const abi::CellType& type, std::span<const void*> values,
                          Arena& arena) {
  const abi::Type& record_type = *type.record;
  std::pmr::vector<uint8_t> given(record_type.fields.size, 1, &arena);
  for (uint32_t index = 0; index < type.columns.size; ++index) {
    const abi::Column& var = type.columns[index];
    if (var.tuning != abi::Tuning::Constant) continue;
    given[var.field] = 0;
    values[index] = compute_constant(
        state, record_type, record_type.fields[var.field], arena,
        [&](void* record) { return record_type.fill_defaults(&state.host, record, given.data()); });
    given[var.field] = 1;
  }
}

// Whether values that equal `old_default` are to follow an edit. `new_default` is null unless it is constant.
bool is_default_edited(const void* old_default, const void* new_default, abi::Tuning tuning,
                       const Conversion& conversion, Converter& converter) {
  if (old_default == nullptr || tuning == abi::Tuning::None) return false;
  try {
    converter.take_renamed_case();
    const void* converted =
        converter.convert(conversion, old_default, QualifiedName(""), Defaults::LeaveZero);
    // A case's `was` has said where these values go, whatever the new default is.
    if (converter.take_renamed_case()) return false;
    if (new_default == nullptr) return true;
    if (converter.take_left_out())
      converted = converter.convert(conversion, old_default, QualifiedName(""), Defaults::Compute);
    return converter.take_fault() != 0 || !equal(*conversion.to, converted, new_default);
  } catch (const Rejection&) {
    return false;  // all values have been converted by now, so none equals this one
  }
}

}  // namespace

ConstantDefaults no_defaults(const abi::Module& schema, Arena& arena) {
  size_t columns = 0;
  for (const abi::CellType& type : schema.cell_types) columns += type.columns.size;
  return {take_zeros<const void*>(arena, columns), take_zeros<const void*>(arena, schema.globals.size)};
}

ConstantDefaults constant_defaults_of(State& state, Arena& arena) {
  const abi::Module& module = state.module;
  const ConstantDefaults defaults = no_defaults(module, arena);
  const SideCall side_call(state);
  for (uint32_t index = 0; index < module.cell_types.size; ++index) {
    const abi::CellType& type = module.cell_types[index];
    if (state.cells.count(index) > 0)
      compute_var_defaults(state, type, defaults.of_columns.subspan(type.first_column), arena);
  }
  for (uint32_t index = 0; index < module.globals.size; ++index) {
    const abi::Global& global = module.globals[index];
    if (global.tuning != abi::Tuning::Constant) continue;
    defaults.of_globals[index] =
        compute_constant(state, *global.type, {.type = global.type}, arena,
                         [&](void* value) { return global.initial(&state.host, value); });
  }
  return defaults;
}

Retuning::Retuning(const Image& old, const MigrationPlan& plan, State& state, Report& report, Arena& arena)
    : globals_(take_zeros<bool>(arena, plan.globals.size())),
      rows_(take_zeros<std::span<bool>>(arena, plan.columns.size())) {
  const ConstantDefaults defaults = constant_defaults_of(state, arena);
  Converter converter(state);

  for (uint32_t index = 0; index < globals_.size(); ++index) {
    const auto [old_index, conversion] = plan.globals[index];
    if (old_index == kNoMatch) continue;
    const abi::Global& global = state.module.globals[index];
    const void* old_default = old.defaults.of_globals[old_index];
    globals_[index] =
        is_default_edited(old_default, defaults.of_globals[index], global.tuning, *conversion, converter) &&
        equal(*conversion->from, offset_by(old.globals, old.schema->globals[old_index].offset), old_default);
    if (globals_[index])
      report.add(Change::Kind::Retuned, QualifiedName(global.name), "`%s` takes its new default");
  }

  for (uint32_t type = 0; type < state.cells.type_count(); ++type) {
    for (uint32_t column = state.cells.first_column(type); column < state.cells.end_column(type); ++column) {
      const abi::Column& var = state.cells.schema(column);
      const auto [old_column, conversion] = plan.columns[column];
      if (var.role != abi::Role::Var || old_column == kNoMatch) continue;
      const void* old_default = old.defaults.of_columns[old_column];
      if (!is_default_edited(old_default, defaults.of_columns[column], var.tuning, *conversion, converter))
        continue;
      const std::span rows = take_zeros<bool>(arena, old.counts[plan.cell_types.old_of[type]]);
      for (size_t row = 0; row < rows.size(); ++row) {
        const void* value = offset_by(old.columns[old_column], row * conversion->from->size);
        rows[row] = equal(*conversion->from, value, old_default);
      }
      const size_t cells = std::ranges::count(rows, true);
      if (cells == 0) continue;
      rows_[column] = rows;
      report.add(Change::Kind::Retuned, {state.module.cell_types[type].name, var.name},
                 "`%s` takes its new default in %zu cell%s", cells, plural_s(cells));
    }
  }
}

}  // namespace gai::runtime
