// What changes a console's script or replaces its world's state, and takes the variables along.
#include <algorithm>

#include "compiler/driver/console/console.h"
#include "compiler/lower/lower.h"
#include "runtime/api/world.h"

using namespace gai;

namespace gai::driver {
namespace {

// Whether code that follows the plan finds everything where the module has it. A function may have taken the
// place of another kind of declaration, so those are counted.
bool has_same_layout(const lower::Plan& plan, const abi::Module& module) {
  const auto same_column = [](const lower::Column& a, const abi::Column& b) {
    return a.role == b.role && a.size == b.size;
  };
  const auto same_columns = [&](const lower::CellType& a, const abi::CellType& b) {
    return std::ranges::equal(a.columns, b.columns, same_column);
  };
  const check::Program& program = plan.program;
  const auto externs =
      static_cast<size_t>(std::ranges::count_if(program.functions, &check::Function::is_extern));
  return std::ranges::equal(plan.cell_types, module.cell_types, same_columns) &&
         program.classes.size() + 1 == module.cell_sets.size &&
         program.global_order.size() == module.globals.size &&
         program.signals.size() == module.signals.size && program.graphs.size() == module.graphs.size &&
         program.named_cells.size() == module.named_cells.size && externs == module.externs.size;
}

}  // namespace
}  // namespace gai::driver

void gai_console::declare(const Line& line) {
  const api::SharedModule old = api::share(*world_.module);
  Draft draft = draft_;
  draft.amend(line);
  latest_ = check_for_world(draft, &line);
  driver::expect_no_errors(*latest_);
  if (is_unseen_by_world(line)) {
    unseen_lines_.insert(line.name);
    draft_ = std::move(draft);
    peeks_.clear();
  } else {
    migrate(std::move(draft), *latest_);
  }
  for (const Line::Declaration& declaration : line.declarations) {
    const auto is_named_cell = [&](const gai_module& module) {
      return std::ranges::count(module.catalogue.table().named_cells, declaration.name,
                                &abi::NamedCell::name) > 0;
    };
    if (is_named_cell(*old) && is_named_cell(*world_.module))
      note(GAI_CHANGE_CONVERTED, declaration.name,
           "`" + declaration.name + "` was spawned before, and is not spawned again");
    if (variables_.erase(declaration.name))
      note_dropped({{declaration.name, "a declaration has taken its name"}});
  }
}

// A function that only other lines call needs no new code for the world.
bool gai_console::is_unseen_by_world(const Line& line) {
  if (!std::ranges::all_of(line.declarations, &Line::Declaration::is_plain_function)) return false;
  const check::Program& program = *latest_->checked;
  const auto is_unseen = [&](source::Span span) {
    const std::string& path = latest_->sources.path(span.file);
    return path == line.name || unseen_lines_.contains(path);
  };
  const bool is_called = std::ranges::any_of(program.nodes, [&](const check::Expr& node) {
    return node.op == check::Op::Call && !is_unseen(node.span) &&
           is_unseen(program.functions[node.as<check::FunctionId>()].span);
  });
  const bool has_every_variable = std::ranges::any_of(program.entries, [&](const check::Entry& entry) {
    return entry.kind == check::EntryKind::Snippet && entry.given == variables_.all().size();
  });
  return !is_called && has_every_variable &&
         driver::has_same_layout(driver::plan_of(*latest_), world_.core.module());
}

void gai_console::reload() {
  Draft draft{draft_.origin};
  draft.origin.forget_files();
  latest_ = draft.check();
  draft.amendments = draft_.amendments;
  drop_what_files_declare(draft, *latest_);
  drop_what_fails(draft);
  try {
    driver::expect_no_errors(*latest_);
    migrate(std::move(draft), *latest_);
  } catch (...) {
    changes_.clear();
    throw;
  }
}

void gai_console::drop_what_files_declare(Draft& draft, const gai_program& files) {
  if (draft.amendments.empty()) return;
  for (uint32_t index = 0; index < files.sources.size(); ++index) {
    const source::FileId file{index};
    const std::string& path = files.sources.path(file);
    if (index != 0 && !(draft.origin.files.contains(path) && path.ends_with(".gai"))) continue;
    for (const std::string& name : driver::names_declared_in(files.sources.text(file), index == 0)) {
      if (draft.retract(name))
        note(GAI_CHANGE_CONVERTED, name, "the `" + name + "` of " + path + " replaces the prompt's");
    }
  }
}

// Errors in the files themselves are left in `latest_`, for the user to mend.
void gai_console::drop_what_fails(Draft& draft) {
  const bool are_files_sound = latest_->checked != nullptr;
  for (latest_ = check_for_world(draft);
       latest_->checked == nullptr && are_files_sound && !draft.amendments.empty();
       latest_ = check_for_world(draft)) {
    auto failing = std::ranges::find_if(draft.amendments, [&](const Line& line) {
      return std::ranges::any_of(latest_->diagnostics.all(), [&](const source::Diagnostic& diagnostic) {
        return diagnostic.severity == source::Severity::Error &&
               latest_->sources.path(diagnostic.span.file) == line.name;
      });
    });
    if (failing == draft.amendments.end()) --failing;
    for (const Line::Declaration& declaration : failing->declarations) {
      const std::string what =
          declaration.name.empty() ? "an import or an extension" : "`" + declaration.name + "`";
      note(GAI_CHANGE_DROPPED, declaration.name,
           "dropped " + what + " of " + failing->name + ", which no longer compiles");
    }
    draft.amendments.erase(failing);
  }
}

// The first snippet is empty, and gives the variables their new types. The line is there for its errors.
driver::SharedProgram gai_console::check_for_world(Draft& draft, const Line* line) const {
  const Line empty{"<variables>", ""};
  std::vector<Draft::Snippet> snippets{{empty, variables_.described()}};
  if (line != nullptr && line->has_statements) {
    std::vector<check::Variable> visible = variables_.described();
    std::erase_if(visible, [&](const check::Variable& variable) {
      return std::ranges::count(line->declarations, variable.name, &Line::Declaration::name) > 0;
    });
    snippets.push_back({*line, std::move(visible)});
  }
  return draft.check(snippets);
}

void gai_console::migrate(Draft draft, gai_program& program) {
  const api::SharedModule module(driver::load_module(program, GAI_TIER_UNOPTIMISED));
  const api::SharedModule old = api::share(*world_.module);
  const std::set<abi::Ref> lived = variables_.living_cells(world_);
  expect_ok(gai_world_reload(&world_, module.get()));

  draft_ = std::move(draft);
  unseen_lines_.clear();
  peeks_.clear();
  tier_ = GAI_TIER_UNOPTIMISED;
  optimiser_.restart();
  note_world_changes();
  std::vector<driver::Dropped> dropped;
  variables_.convert(old->catalogue.table(), *module, *module->catalogue.snippet(0).variables, world_,
                     dropped);
  variables_.find_again(lived, world_, dropped);
  note_dropped(dropped);
}

void gai_console::load(const std::function<gai_status(gai_world*)>& replace_state) {
  const std::set<abi::Ref> lived = variables_.living_cells(world_);
  expect_ok(replace_state(&world_));
  note_world_changes();
  std::vector<driver::Dropped> dropped;
  variables_.find_again(lived, world_, dropped);
  note_dropped(dropped);
}

void gai_console::note_world_changes() {
  const gai_changes changes = gai_world_changes(&world_);
  for (const gai_change& change : std::span(changes.items, changes.count))
    note(change.kind, change.name, change.message);
}

void gai_console::note(gai_change_kind kind, const std::string& name, const std::string& message) {
  changes_.push_back({kind, texts_.emplace_back(name).c_str(), texts_.emplace_back(message).c_str()});
}

void gai_console::note_dropped(const std::vector<driver::Dropped>& variables) {
  for (const auto& [name, reason] : variables)
    note(GAI_CHANGE_DROPPED, name, "dropped the variable `" + name + "`: " + reason);
}
