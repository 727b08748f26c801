#include "runtime/snapshot/plan.h"

#include "runtime/snapshot/losses.h"
#include "runtime/snapshot/rejection.h"
#include "runtime/snapshot/timer_matching.h"

namespace gai::runtime {
namespace {

class MigrationPlanner {
 public:
  MigrationPlanner(const Image& old, const abi::Module& module, Report& report, Arena& arena)
      : image_(old), old_(*old.schema), new_(module), report_(report), arena_(arena) {}

  MigrationPlan plan() {
    plan_.cell_types = match(old_.cell_types, new_.cell_types, arena_);
    plan_.graphs = match(old_.graphs, new_.graphs, arena_);
    plan_.conversions =
        std::pmr::polymorphic_allocator<>(&arena_).new_object<Conversions>(plan_.cell_types, report_, arena_);
    plan_cell_types();
    plan_globals();
    plan_named_cells();
    plan_signals();
    return plan_;
  }

 private:
  std::span<Origin> origins(size_t count) {
    const std::span all(arena_.take_array<Origin>(count), count);
    std::ranges::fill(all, Origin{});
    return all;
  }

  void plan_cell_types() {
    size_t column_count = 0;
    for (const abi::CellType& type : new_.cell_types) column_count += type.columns.size;
    plan_.columns = origins(column_count);
    plan_.brains = take_zeros<const BrainPlan*>(arena_, new_.cell_types.size);
    for (uint32_t index = 0; index < old_.cell_types.size; ++index) {
      const abi::CellType& was = old_.cell_types[index];
      const int32_t cells = image_.counts[index];
      if (const abi::CellType* now = matched(new_.cell_types, plan_.cell_types.new_of[index])) {
        report_.add_if_renamed(QualifiedName(now->name), was.name, now->name);
        plan_columns(index, *now);
        if (was.brain != nullptr && now->brain != nullptr) {
          plan_.brains[plan_.cell_types.new_of[index]] =
              &(take_zeros<BrainPlan>(arena_, 1).front() =
                    plan_brain(was, new_, *now, plan_.cell_types, *plan_.conversions, report_, arena_));
        } else if (was.brain != nullptr && cells > 0) {
          report_.add(Change::Kind::Dropped, QualifiedName(was.name), "dropped the brain of `%s`");
        }
      } else {
        if (cells > 0 && !is_removed(new_.removed, was.name))
          reject_lost_cells(was, cells, new_, plan_.cell_types);
        report_.add(Change::Kind::Dropped, QualifiedName(was.name), "dropped the type `%s`, with %d cell%s",
                    cells, plural_s(cells));
      }
    }
  }

  void plan_columns(uint32_t old_type, const abi::CellType& now) {
    const abi::CellType& was = old_.cell_types[old_type];
    const int32_t cells = image_.counts[old_type];
    const auto take = [&](uint32_t old_column, uint32_t column) {
      Origin& origin = plan_.columns[now.first_column + column];
      origin.index = static_cast<int32_t>(was.first_column + old_column);
      if (!holds_value(now.columns[column])) return;
      origin.conversion =
          plan_.conversions->between(*was.columns[old_column].type, *now.columns[column].type);
    };
    take(0, 0);
    take(1, 1);
    const Matching results = match(was.columns, now.columns, arena_, [](const abi::Column& column) {
      return Naming{column.role == abi::Role::Result ? column.name : nullptr};
    });
    const Matching timers = match_timers(image_, old_type, now, arena_);
    for (uint32_t column = 0; column < now.columns.size; ++column) {
      if (results.old_of[column] != kNoMatch) take(results.old_of[column], column);
      if (timers.old_of[column] != kNoMatch) take(timers.old_of[column], column);
    }
    if (cells > 0) report_timers(was, now, timers);

    const std::span old_columns = columns_of_vars(was);
    const std::span columns = columns_of_vars(now);
    const Matching vars = match(was.record->fields, now.record->fields, arena_);
    drop_vars_of_removed_modules(was, now, vars);
    if (const auto rename = cells > 0 ? find_lost_var(was, now, vars) : std::nullopt)
      reject_lost_value(*rename, now.name);
    report_fields(report_, now.name, was.record->fields, now.record->fields, vars);
    for (size_t var = 0; var < columns.size(); ++var) {
      const abi::Field& field = now.record->fields[var];
      if (vars.old_of[var] != kNoMatch) {
        take(old_columns[vars.old_of[var]], columns[var]);
      } else if (field.has_default == 0 && cells > 0) {
        reject(Rejection::Reason::Mismatch,
               "`%s` is new and has no default, but the world has %d such cell%s",
               QualifiedName(now.name, field.name).text(), cells, plural_s(cells));
      }
    }
  }

  bool is_of_removed_module(const abi::Column& column) const {
    return column.module != nullptr && has_name(new_.removed, column.module);
  }

  // Two modules that each add a var of one name do not mean the same var.
  void drop_vars_of_removed_modules(const abi::CellType& was, const abi::CellType& now,
                                    const Matching& vars) {
    const std::span columns = columns_of_vars(now);
    for (const abi::Column& old : was.columns) {
      if (!is_of_removed_module(old) || vars.new_of[old.field] == kNoMatch) continue;
      const abi::Column& heir = now.columns[columns[vars.new_of[old.field]]];
      if (heir.module != nullptr && is_same_name(heir.name, old.name))
        vars.old_of[heir.field] = vars.new_of[old.field] = kNoMatch;
    }
  }

  std::optional<SuspectedRename> find_lost_var(const abi::CellType& was, const abi::CellType& now,
                                               const Matching& vars) {
    std::pmr::vector<const char*> removed(now.record->removed.begin(), now.record->removed.end(), &arena_);
    for (const abi::Column& old : was.columns) {
      if (is_of_removed_module(old)) removed.push_back(old.name);
    }
    return plan_.conversions->find_lost_field(*was.record, *now.record, vars,
                                              {removed.data(), removed.size()});
  }

  void report_timers(const abi::CellType& was, const abi::CellType& now, const Matching& timers) {
    for (size_t column = 0; column < was.columns.size; ++column) {
      if (was.columns[column].role == abi::Role::Timer && timers.new_of[column] == kNoMatch)
        report_.add(Change::Kind::Dropped, QualifiedName(now.name),
                    "dropped the timer of an `update every` in `%s`");
    }
    for (size_t column = 0; column < now.columns.size; ++column) {
      if (now.columns[column].role == abi::Role::Timer && timers.old_of[column] == kNoMatch)
        report_.add(Change::Kind::Added, QualifiedName(now.name),
                    "started a timer for an `update every` in `%s`");
    }
  }

  std::span<uint32_t> columns_of_vars(const abi::CellType& type) {
    const std::span columns = take_zeros<uint32_t>(arena_, type.record->fields.size);
    for (uint32_t column = 0; column < type.columns.size; ++column) {
      if (type.columns[column].role == abi::Role::Var) columns[type.columns[column].field] = column;
    }
    return columns;
  }

  void plan_globals() {
    const Matching globals = match(old_.globals, new_.globals, arena_, [](const abi::Global& global) {
      return Naming{global.is_const == 0 ? global.name : nullptr, global.was};
    });
    const auto is_stored = [](const abi::Global& global) { return global.is_const == 0; };
    if (const auto rename =
            plan_.conversions->find_lost_value(old_.globals, new_.globals, globals, new_.removed, is_stored))
      reject_lost_value(*rename, nullptr);
    for (size_t index = 0; index < old_.globals.size; ++index) {
      if (old_.globals[index].is_const != 0 || globals.new_of[index] != kNoMatch) continue;
      report_declaration<abi::Global>(report_, nullptr, &old_.globals[index], nullptr);
    }
    plan_.globals = origins(new_.globals.size);
    for (size_t index = 0; index < new_.globals.size; ++index) {
      const abi::Global& now = new_.globals[index];
      if (now.is_const != 0) continue;
      const abi::Global* was = matched(old_.globals, globals.old_of[index]);
      report_declaration(report_, nullptr, was, &now);
      if (was == nullptr) continue;
      plan_.globals[index] = {globals.old_of[index], plan_.conversions->between(*was->type, *now.type)};
    }
  }

  void plan_named_cells() {
    const Matching named = plan_.named_cells = match(old_.named_cells, new_.named_cells, arena_);
    const auto has_same_type = [&](const abi::NamedCell& was, const abi::NamedCell& now) {
      return plan_.cell_types.new_of[was.cell_type] == static_cast<int32_t>(now.cell_type);
    };
    if (const auto rename =
            find_suspected_rename(old_.named_cells, new_.named_cells, named, new_.removed, has_same_type))
      reject_lost_name(*rename);
    for (size_t index = 0; index < old_.named_cells.size; ++index) {
      const abi::NamedCell& was = old_.named_cells[index];
      const int32_t type = plan_.cell_types.new_of[was.cell_type];
      if (const abi::NamedCell* now = matched(new_.named_cells, named.new_of[index])) {
        if (has_same_type(was, *now)) {
          report_.add_if_renamed(QualifiedName(now->name), was.name, now->name);
          continue;
        }
        named.old_of[std::exchange(named.new_of[index], kNoMatch)] = kNoMatch;
      }
      const bool lives_on = type != kNoMatch && is_alive(image_.named_cells[index], image_.slots.data());
      report_.add(Change::Kind::Dropped, QualifiedName(was.name), "dropped the name `%s`%s",
                  lives_on ? "; its cell lives on" : "");
    }
    for (size_t index = 0; index < new_.named_cells.size; ++index) {
      if (named.old_of[index] != kNoMatch) continue;
      report_.add(Change::Kind::Added, QualifiedName(new_.named_cells[index].name), "spawned `%s`");
    }
  }

  // A signal is part of the state only while it is queued, so the others need no plan.
  void plan_signals() {
    plan_.signals = match(old_.signals, new_.signals, arena_);
    plan_.signal_arguments = origins(new_.signals.size);
    const std::span queued = take_zeros<size_t>(arena_, old_.signals.size);
    for (const QueuedSignal& signal : image_.queued) ++queued[signal.signal];
    for (int32_t index = 0; index < std::ssize(queued); ++index) {
      if (queued[index] == 0) continue;
      const abi::Signal& was = old_.signals[index];
      if (const abi::Signal* now = matched(new_.signals, plan_.signals.new_of[index])) {
        plan_.signal_arguments[plan_.signals.new_of[index]] = {
            index, plan_.conversions->between(*was.arguments, *now->arguments)};
      } else {
        report_.add(Change::Kind::Dropped, QualifiedName(was.name),
                    "dropped the signal `%s`, on its way to %zu cell%s", queued[index],
                    plural_s(queued[index]));
      }
    }
  }

  const Image& image_;
  const abi::Module& old_;
  const abi::Module& new_;
  Report& report_;
  Arena& arena_;
  MigrationPlan plan_{};
};

}  // namespace

MigrationPlan plan_migration(const Image& old, const abi::Module& module, Report& report, Arena& arena) {
  report_missing_modules(report, *old.schema, module);
  try {
    return MigrationPlanner(old, module, report, arena).plan();
  } catch (const Rejection& rejection) {
    reject_with_missing_module(rejection, *old.schema, module);
  }
}

}  // namespace gai::runtime
