// The declarations of a file, in two rounds: every name first, then whatever mentions other names.
#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/history.h"
#include "compiler/check/declare/modules.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/declared_name.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/written_types.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// Each `enter` adds a declaration to its table, and queues what has to wait for the second round.
class TopLevel {
 public:
  explicit TopLevel(Context& cx) : cx_(cx) {}

  void add(const ast::Decl& declaration) {
    const source::FileId file = declaration.span.file;
    names_ = &namespace_of(cx_, file, declaration.is_private);
    former_names_ = &former_name_scopes_.try_emplace(names_, cx_).first->second;
    const Symbol symbol = std::visit([&](const auto& node) { return enter(node); }, declaration.node);
    const ast::Name* name = declared_name(declaration);
    if (name == nullptr) return;
    const bool is_removed = std::holds_alternative<ast::Removed>(declaration.node);
    declared_.push_back({name, declaration.is_private, symbol, is_removed});
    if (is_removed || !declare(cx_, *names_, *name, symbol, declaration.doc)) return;
    // A file's private name may hide another file's, but not its own.
    const Namespace& others = namespace_of(cx_, file, !declaration.is_private);
    if (const auto other = others.find(name->text); other != others.end() && other->second.span.file == file)
      cx_.report(diag::Duplicate, name->span, name->text).label(other->second.span, "first declared here");
  }

  void second_round() {
    qualify_names(cx_, declared_);
    for (const auto& work : later_) work();
  }

 private:
  Symbol enter(const ast::Module& node) {
    const auto scope = cx_.files.find(node.title.span.file);
    const bool is_first = scope != cx_.files.end() && scope->second.module == node.title.text &&
                          module_files_.insert(scope->first).second;
    if (!is_first && node.title.text != "std")
      cx_.report(diag::Misplaced, node.title.span, "module", "as the first declaration of a file");
    return {};
  }

  Symbol enter(const ast::Extension& node) {
    later_.emplace_back([this, &body = node.body] {
      const Wanted wanted = body.is_behaviour ? Wanted{{NameKind::Behaviour}, "behaviour"}
                                              : Wanted{{NameKind::Cell}, "cell type"};
      const auto symbol = resolve(cx_, body.name, wanted);
      if (symbol && cx_.classes[symbol->as<ClassId>()].bodies.size() <= kMaxExtensions)
        return cx_.classes[symbol->as<ClassId>()].bodies.push_back(&body);
      if (symbol) cx_.report(diag::TooMany, body.name.span, kMaxExtensions, "extensions of one type");
      // A member that it would have added is no news where it is missing.
      if (std::exchange(has_lost_extension_, true)) return;
      for (const ClassId id : cx_.classes.ids()) cx_.classes[id].is_incomplete = true;
    });
    return {};
  }

  template <typename Other>
  Symbol enter(const Other& /*node*/) {
    return {};
  }

  Symbol enter(const ast::Error& node) {
    cx_.is_incomplete |= !node.name;
    return {};
  }

  Symbol enter(const ast::Removed& node) {
    later_.emplace_back([this, &node, &names = *names_] {
      if (const auto module = cx_.modules.find(node.name.text); module != cx_.modules.end()) {
        cx_.report(diag::RemovedButDeclared, node.name.span, node.name.text)
            .label(module->second.span, "declared here")
            .hint("a module is removed by no longer importing it; `removed` then lets its state go");
        return;
      }
      const auto found = names.find(node.name.text);
      if (found == names.end() || cx_.standard_files.contains(node.name.span.file)) return;
      if (const FormerNames* was = former_names_if_stored(found->second))
        check_removed(cx_, node.name, found->second.span, *was);
    });
    return {};
  }

  // Null for a kind of declaration that `removed` is not about.
  const FormerNames* former_names_if_stored(const Symbol& symbol) const {
    switch (symbol.kind) {
      case NameKind::Global: return &cx_.program.globals[symbol.as<GlobalId>()].was;
      case NameKind::Cell: return &cx_.program.classes[symbol.as<ClassId>()].was;
      case NameKind::NamedCell: return &cx_.program.named_cells[symbol.as<NamedCellId>()].was;
      default: return nullptr;
    }
  }

  std::vector<std::string> removed_fields(const std::vector<ast::Name>& removed,
                                          const std::vector<ast::Parameter>& fields) {
    for (const ast::Name& name : removed) {
      const auto field =
          std::ranges::find(fields, name.text, [](const ast::Parameter& one) { return one.name.text; });
      if (field != fields.end()) check_removed(cx_, name, field->name.span, texts_of(field->was));
    }
    return texts_of(removed);
  }

  Symbol enter(const ast::Const& node) { return enter_stored(node, GlobalKind::Const, NameKind::Const); }

  Symbol enter(const ast::Global& node) {
    const Symbol symbol = enter_stored(node, GlobalKind::Var, NameKind::Global);
    cx_.program.globals[symbol.as<GlobalId>()].was = former_names_->add("a global", node.name, node.was);
    return symbol;
  }

  Symbol enter(const ast::Lazy& node) {
    const GlobalId id = add_global(node.name, GlobalKind::Lazy, node.type);
    Global& global = cx_.program.globals[id];
    cx_.global_tasks.add(lazy_task(cx_, node, std::nullopt, global.type, global.value));
    return {NameKind::Lazy, index_of(id)};
  }

  Symbol enter(const ast::Signal& node) {
    const SignalId id = cx_.program.signals.add({.name = node.name.text,
                                                 .span = node.name.span,
                                                 .was = former_names_->add("a signal", node.name, node.was),
                                                 .removed = removed_fields(node.removed, node.parameters)});
    cx_.signal_parameters.add({});
    later_.emplace_back([this, id, &node] {
      declare_signature(cx_, cx_.signal_parameters[id], node.parameters, kMaxParameters, "parameters");
    });
    return {NameKind::Signal, index_of(id)};
  }

  Symbol enter(const ast::Function& node) {
    const FunctionId id = add_function(cx_, node, std::nullopt);
    later_.emplace_back([this, id, &node] { declare_function(cx_, id, node); });
    return {NameKind::Function, index_of(id)};
  }

  Symbol enter(const ast::Enum& node) {
    const EnumId id = cx_.program.enums.add({node.name.text, node.name.span});
    Enum& declared = cx_.program.enums[id];
    declared.was = former_names_->add("an enum", node.name, node.was);
    Namespace& names = cx_.cases[cx_.cases.add({})];
    FormerNameScope former_cases(cx_);
    for (const auto& [name, was] : node.cases) {
      if (!declare(cx_, names, name, {NameKind::Case, static_cast<uint32_t>(declared.cases.size())}))
        continue;
      declared.cases.push_back(name.text);
      declared.cases_were.push_back(former_cases.add("a case", name, was));
    }
    if (declared.cases.empty())
      cx_.report(diag::OutOfRange, node.name.span, "the number of an enum's cases", "at least 1");
    return {NameKind::Enum, index_of(id)};
  }

  Symbol enter(const ast::Struct& node) {
    const StructId id = cx_.program.structs.add({.name = node.name.text,
                                                 .span = node.name.span,
                                                 .was = former_names_->add("a struct", node.name, node.was),
                                                 .removed = removed_fields(node.removed, node.fields)});
    cx_.struct_fields.add({});
    later_.emplace_back([this, id, &node] {
      declare_signature(cx_, cx_.struct_fields[id], node.fields, kMaxStructScalars, "fields");
    });
    return {NameKind::Struct, index_of(id)};
  }

  Symbol enter(const ast::Cell& node) {
    const ClassId id = cx_.program.classes.add({node.name.text, node.name.span, node.is_behaviour});
    cx_.program.classes[id].was =
        former_names_->add(node.is_behaviour ? "a behaviour" : "a cell type", node.name, node.was);
    cx_.classes.add({.bodies = {&node}});
    return {node.is_behaviour ? NameKind::Behaviour : NameKind::Cell, index_of(id)};
  }

  Symbol enter(const ast::Graph& node) { return {NameKind::Graph, index_of(declare_graph(cx_, node))}; }

  Symbol enter(const ast::NamedSpawn& node) {
    const NamedCellId id = cx_.program.named_cells.add({node.name.text, node.name.span});
    cx_.program.named_cells[id].was = former_names_->add("a named cell", node.name, node.was);
    later_.emplace_back([this, id, &node, &names = *names_] {
      declare_named_cell(cx_.program.named_cells[id], node, names);
    });
    return {NameKind::NamedCell, index_of(id)};
  }

  void declare_named_cell(NamedCell& cell, const ast::NamedSpawn& node, Namespace& names) {
    std::optional<ClassId> type;
    if (const auto symbol = resolve(cx_, node.type, {{NameKind::Cell}, "cell type"})) {
      type = cell.type = symbol->as<ClassId>();
    } else if (const auto own = names.find(node.name.text);
               own != names.end() && own->second.span == cell.span) {
      own->second.kind = NameKind::Broken;
    }
    cx_.tasks.add({.run = [&cx = cx_, &cell, &node, type] {
      cell.spawn = check_spawn(cx, type, node.fields, join(node.type.span, node.name.span));
      for (const ExprRef given : cell.spawn->operands)
        with_purity_limit(cx, given, Limit::Pure, "a named cell's value");
    }});
  }

  GlobalId add_global(const ast::Name& name, GlobalKind kind, const ast::TypePtr& type) {
    const GlobalId id = cx_.program.globals.add({name.text, name.span, kind});
    later_.emplace_back(
        [this, id, &type] { cx_.program.globals[id].type = resolve_optional_type(cx_, type); });
    return id;
  }

  template <typename Node>
  Symbol enter_stored(const Node& node, GlobalKind kind, NameKind name_kind) {
    const GlobalId id = add_global(node.name, kind, node.type);
    const auto check = [&cx = cx_, &global = cx_.program.globals[id], &node] {
      global.value = check_initial_value(cx, node.name, global.type, *node.value);
      const bool is_const = global.kind == GlobalKind::Const;
      with_purity_limit(cx, global.value, is_const ? Limit::Constant : Limit::Pure,
                        is_const ? "a const" : "a global's first value");
    };
    cx_.global_tasks.add(cx_.tasks.add({.name = node.name.text, .kind = name_kind, .run = check}));
    return {name_kind, index_of(id)};
  }

  Context& cx_;
  std::vector<std::function<void()>> later_;
  std::vector<TopLevelName> declared_;
  std::set<source::FileId> module_files_;
  bool has_lost_extension_ = false;
  std::map<const Namespace*, FormerNameScope> former_name_scopes_;
  // Those of the declaration that is being entered
  Namespace* names_ = nullptr;
  FormerNameScope* former_names_ = nullptr;
};

// Whether a declaration at a prompt, which has the root file's scope, takes the place of one of its name.
bool is_within_reach_of_prompt(Context& cx, const ast::Decl& declaration) {
  const source::FileId file = declaration.span.file;
  const source::FileId root = cx.root_file.value_or(file);
  return &namespace_of(cx, file, declaration.is_private) == &namespace_of(cx, root, declaration.is_private);
}

}  // namespace

void amend(Context& cx, std::vector<const ast::Decl*>& declarations, const ast::File& amendments) {
  std::map<std::string_view, const ast::Decl*> replacements;
  for (const ast::Decl& amendment : amendments.declarations) {
    if (const ast::Name* name = declared_name(amendment)) replacements.try_emplace(name->text, &amendment);
  }
  // A replacement takes the place of the old one, which keeps named cells in their order.
  std::set<const ast::Decl*> placed;
  for (const ast::Decl*& old : declarations) {
    const ast::Name* name = declared_name(*old);
    if (name == nullptr || !is_within_reach_of_prompt(cx, *old)) continue;
    const auto found = replacements.find(name->text);
    if (found != replacements.end() && placed.insert(found->second).second) old = found->second;
  }
  for (const ast::Decl& amendment : amendments.declarations) {
    if (!placed.contains(&amendment)) declarations.push_back(&amendment);
  }
}

TaskId lazy_task(Context& cx, const ast::Lazy& lazy, std::optional<ClassId> owner, TypeRef& type,
                 ExprRef& value) {
  const auto check = [&cx, &lazy, &type, &value] {
    if (!lazy.value) {
      value = placeholder(cx, type, lazy.name.span);
      return;
    }
    const bool is_inferred = type == nullptr;
    value = check_body(cx, *lazy.value, type);
    if (is_inferred)
      type = inferred_type(cx, lazy.name, type == cx.unit_type ? report_no_value(cx, value) : value);
    with_purity_limit(cx, value, Limit::Pure, lazy.is_result ? "a result" : "a lazy val");
  };
  return cx.tasks.add({.name = lazy.name.text, .kind = NameKind::Lazy, .owner = owner, .run = check});
}

void declare_all(Context& cx, const std::vector<const ast::Decl*>& declarations) {
  TopLevel top_level(cx);
  for (const ast::Decl* declaration : declarations) top_level.add(*declaration);
  top_level.second_round();
  declare_classes(cx);
}

}  // namespace gai::check
