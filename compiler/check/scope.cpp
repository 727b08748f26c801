#include "compiler/check/scope.h"

#include <algorithm>

#include "compiler/check/standard_library.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

const Namespace* module_named(const Context& cx, std::string_view name) {
  if (name == "std") return &cx.standard_names;
  const auto found = cx.modules.find(name);
  return found == cx.modules.end() ? nullptr : &found->second.names;
}

// The namespaces of the top level that a file sees, from the innermost to the outermost.
std::vector<const Namespace*> top_level_namespaces(const Context& cx, source::FileId file) {
  std::vector<const Namespace*> all;
  if (const FileScope* scope = scope_of(cx, file)) {
    all.push_back(&scope->private_names);
    if (!scope->module.empty()) all.push_back(module_named(cx, scope->module));
  }
  if (!cx.standard_files.contains(file)) all.push_back(&cx.script_names);
  all.push_back(&cx.standard_names);
  return all;
}

std::optional<Symbol> find_in(const Namespace* names, std::string_view name, Kinds kinds) {
  if (names == nullptr) return std::nullopt;
  const auto found = names->find(name);
  if (found == names->end()) return std::nullopt;
  const bool fits = kinds.has(found->second.kind) || found->second.kind == NameKind::Broken;
  return fits ? std::optional(found->second) : std::nullopt;
}

// `bees.Hive` as its two parts. The first is empty in a plain name.
std::pair<std::string_view, std::string_view> split_name(std::string_view name) {
  const size_t dot = name.rfind('.');
  if (dot == std::string_view::npos) return {{}, name};
  return {name.substr(0, dot), name.substr(dot + 1)};
}

// Errors that will not be shown get no suggestions, which keeps a file full of them fast.
bool is_worth_suggesting(const Context& cx) {
  return cx.diagnostics.error_count() <= source::Diagnostics::kMaxKept;
}

void add_names(const Namespace& names, Kinds kinds, std::vector<std::string>& candidates) {
  for (const auto& [name, symbol] : names) {
    if (kinds.has(symbol.kind)) candidates.push_back(name);
  }
}

std::string with_article(std::string_view noun) {
  return (std::string_view("aeiou").find(noun[0]) == std::string_view::npos ? "a " : "an ") +
         std::string(noun);
}

std::string usage_hint(const std::string& name, NameKind found, Kinds wanted) {
  if (found == NameKind::Signal) return "write `send " + name + "(...) to cell` or `emit " + name + "(...)`";
  if (found == NameKind::Function && wanted.has(NameKind::Var))
    return "call it: " + backticked(name + "(...)");
  if (wanted.has(NameKind::Function) && Kinds{NameKind::Var, NameKind::Lazy, NameKind::Result}.has(found)) {
    return "leave out the parentheses";
  }
  if (wanted.has(NameKind::Behaviour)) return {};
  if (found == NameKind::Cell)
    return "`spawn " + name + " { ... }` makes one, and `all(" + name + ")` lists them";
  if (found == NameKind::Behaviour)
    return "spawn a cell type that includes it; `all(" + name + ")` lists such cells";
  if (found == NameKind::Struct) return "make one with " + backticked(name + " { ... }");
  if (found == NameKind::Graph && wanted.has(NameKind::Result) && !wanted.has(NameKind::Local))
    return "only the cell's own code can name it, so ask through one of the cell's functions";
  if (found == NameKind::Graph) return "ask it something, as in " + backticked(name + ".nodes()");
  return {};
}

void report_wrong_kind(Context& cx, const ast::Name& name, Symbol found, const Wanted& wanted) {
  Report report = cx.report(diag::WrongKind, name.span, name.text, describe(found.kind),
                            wanted.noun == "member" ? "a value" : with_article(wanted.noun));
  report.label(found.span, "declared here");
  if (found.kind == NameKind::Signal && cx.frame->in_do.in_wait) {
    report.hint("write " + backticked("wait on " + name.text));
  } else {
    report.hint(usage_hint(name.text, found.kind, wanted.kinds));
  }
}

// What GAI has for a word of another language.
std::string_view gai_word_for(std::string_view name) {
  static const std::map<std::string_view, std::string_view> kWords{
      {"null", "none"}, {"nil", "none"}, {"nullptr", "none"}, {"this", "self"},    {"PI", "180deg"},
      {"pi", "180deg"}, {"i32", "int"},  {"f32", "float"},    {"double", "float"}, {"str", "string"}};
  const auto found = kWords.find(name);
  return found == kWords.end() ? "" : found->second;
}

// Whether the code is the default value of a parameter or of a struct's field.
bool is_in_default(const Context& cx) {
  return !cx.running.empty() && cx.tasks[cx.running.back().task].kind == NameKind::Field;
}

// `module` is empty for a plain name, which may be meant for that of any file.
std::string hint_if_private(const Context& cx, std::string_view name, std::string_view module = {}) {
  std::vector<std::string> owners;
  for (const auto& [file, scope] : cx.files) {
    const std::string_view own = cx.standard_files.contains(file) ? std::string_view("std") : scope.module;
    if (scope.private_names.contains(name) && (module.empty() || module == own))
      owners.push_back(backticked(cx.sources.path(file)));
  }
  return owners.empty() ? "" : backticked(name) + " is private to " + listed(owners);
}

void report_unknown_in_module(Context& cx, const ast::Name& name, const Wanted& wanted) {
  const auto [module, inner] = split_name(name.text);
  std::vector<std::string> candidates;
  if (const Namespace* names = module_named(cx, module)) {
    add_names(*names, wanted.kinds, candidates);
    cx.report(diag::UnknownMember, name.span, module, wanted.noun == "value" ? "name" : wanted.noun, inner)
        .hint(hint_if_private(cx, inner, module))
        .suggest(inner, candidates);
    return;
  }
  for (const auto& entry : cx.modules) candidates.push_back(entry.first);
  cx.report(diag::UnknownModule, name.span, module)
      .suggest(module, candidates)
      .hint("import the file that begins with " + backticked("module " + std::string(module)));
}

std::string hint_if_standard(const std::string& name) {
  for (const std::string_view module : standard_module_names()) {
    const std::string_view text = *standard_module(module);
    for (const char* keyword : {"\nbehaviour ", "\ncell ", "\nenum ", "\nstruct ", "\nsignal ", "\nfn "}) {
      for (const char after : {' ', ':', '('}) {
        if (text.find(keyword + name + after) != std::string_view::npos)
          return "write " + backticked("import std." + std::string(module));
      }
    }
  }
  return {};
}

// A hint that says where a name is declared, when it is not in scope here.
std::string hint_where_declared(const Context& cx, const std::string& name) {
  if (cx.modules.contains(name)) return backticked(name) + " is a module: name something in it";
  for (const auto& [module, info] : cx.modules) {
    if (info.names.contains(name)) return "write " + backticked(module + "." + name);
  }
  if (std::string hint = hint_if_private(cx, name); !hint.empty()) return hint;
  if (name == "super") return "`super.name` is an included member, in a cell or a behaviour";
  for (const EnumId id : cx.cases.ids()) {
    if (cx.cases[id].contains(name))
      return "a case is written " + backticked(cx.program.enums[id].name + "." + name);
  }
  if (cx.frame->owner && cx.classes[*cx.frame->owner].actions.contains(name)) {
    return backticked(name) + (cx.frame->in_do.is_open
                                   ? " is an action: as a step, write " + backticked(name + "()")
                                   : " is an action, which a `do` clause or a plan runs");
  }
  for (const ClassId id : cx.classes.ids()) {
    if (!is_in_default(cx) && cx.classes[id].names.contains(name)) {
      return backticked(name) + " is a member of " + backticked(cx.program.classes[id].name) +
             ": reach it through such a cell";
    }
  }
  if (const std::string_view word = gai_word_for(name); !word.empty()) return "write " + backticked(word);
  return cx.standard_names.contains(name) ? "" : hint_if_standard(name);
}

}  // namespace

std::optional<Symbol> lookup(const Context& cx, const ast::Name& name, Kinds kinds) {
  if (kinds.has(NameKind::Local)) {
    const auto found = cx.frame->locals.find(name.text);
    if (found != cx.frame->locals.end() && !found->second.empty()) {
      const LocalId local = found->second.back();
      return Symbol{NameKind::Local, index_of(local), cx.program.locals[local].span};
    }
  }
  if (const auto [module, inner] = split_name(name.text); !module.empty())
    return find_in(module_named(cx, module), inner, kinds);
  const auto member =
      find_in(cx.frame->owner ? &cx.classes[*cx.frame->owner].names : nullptr, name.text, kinds);
  if (member && !is_added_elsewhere(*member, name.span)) return member;
  for (const Namespace* names : top_level_namespaces(cx, name.span.file)) {
    if (const auto found = find_in(names, name.text, kinds)) return found;
  }
  return member;
}

bool is_added_elsewhere(const Symbol& member, Span use) {
  return member.extension && member.extension != use.file && member.span.file != use.file;
}

std::optional<ast::Name> name_in(const Context& cx, const ast::Expr& expr) {
  if (const auto* identifier = std::get_if<ast::Identifier>(&expr.node)) return identifier->name;
  const auto* field = std::get_if<ast::Field>(&expr.node);
  return field != nullptr ? name_in(cx, *field) : std::nullopt;
}

std::optional<ast::Name> name_in(const Context& cx, const ast::Field& field) {
  const auto* first = std::get_if<ast::Identifier>(&field.object->node);
  const Namespace* module =
      first != nullptr && !field.optional ? module_named(cx, first->name.text) : nullptr;
  if (module == nullptr) return std::nullopt;
  // A value of the module's name hides it, but not its types, as the value has no use for those.
  constexpr Kinds kHaveFields{NameKind::Local, NameKind::Const,  NameKind::Global,
                              NameKind::Lazy,  NameKind::Result, NameKind::Var,
                              NameKind::Enum,  NameKind::Graph,  NameKind::NamedCell};
  constexpr Kinds kTypes{NameKind::Enum, NameKind::Struct, NameKind::Cell, NameKind::Behaviour};
  const bool names_type = first->name.text != "std" && find_in(module, field.name.text, kTypes);
  if (!names_type && lookup(cx, first->name, kHaveFields)) return std::nullopt;
  return ast::Name{first->name.text + "." + field.name.text, join(first->name.span, field.name.span)};
}

const FileScope* scope_of(const Context& cx, source::FileId file) {
  auto found = cx.files.find(file);
  if (found == cx.files.end() && cx.root_file) found = cx.files.find(*cx.root_file);
  return found == cx.files.end() ? nullptr : &found->second;
}

Namespace& namespace_of(Context& cx, source::FileId file, bool is_private) {
  FileScope& scope = cx.files[cx.files.contains(file) ? file : cx.root_file.value_or(file)];
  if (is_private) return scope.private_names;
  if (!scope.module.empty()) return cx.modules[scope.module].names;
  return cx.standard_files.contains(file) ? cx.standard_names : cx.script_names;
}

std::optional<Symbol> named(Context& cx, const ast::Expr& expr, NameKind kind) {
  const std::optional<ast::Name> name = name_in(cx, expr);
  const auto symbol = name ? lookup(cx, *name, Kinds::all()) : std::nullopt;
  if (!symbol || symbol->kind != kind) return std::nullopt;
  note_use(cx, expr.span, symbol->span);
  return symbol;
}

std::optional<Symbol> resolve(Context& cx, const ast::Name& name, const Wanted& wanted) {
  const auto symbol = lookup(cx, name, wanted.kinds);
  if (!symbol) report_unresolved(cx, name, wanted);
  if (!symbol || symbol->kind == NameKind::Broken) return std::nullopt;
  note_use(cx, name.span, symbol->span);
  return symbol;
}

void report_unresolved(Context& cx, const ast::Name& name, const Wanted& wanted) {
  if (const auto other = lookup(cx, name, Kinds::all())) {
    report_wrong_kind(cx, name, *other, wanted);
    return;
  }
  if (cx.is_incomplete || (cx.frame->owner && cx.classes[*cx.frame->owner].is_incomplete)) return;
  if (name.text.ends_with('.')) return;
  if (!split_name(name.text).first.empty()) return report_unknown_in_module(cx, name, wanted);
  Report report =
      cx.report(diag::UnknownName, name.span, wanted.noun == "value" ? "name" : wanted.noun, name.text);
  if (!is_worth_suggesting(cx)) return;
  if (std::string hint = hint_where_declared(cx, name.text); !hint.empty()) {
    report.hint(hint);
    return;
  }
  if (!wanted.advice.empty()) report.hint(wanted.advice);
  if (is_in_default(cx))
    report.hint("a default sees only the top level: no members, parameters or other fields");
  std::vector<std::string> candidates;
  if (wanted.kinds.has(NameKind::Local)) {
    for (const LocalId local : cx.frame->declared) candidates.push_back(cx.program.locals[local].name);
  }
  if (cx.frame->owner) add_names(cx.classes[*cx.frame->owner].names, wanted.kinds, candidates);
  for (const Namespace* names : top_level_namespaces(cx, name.span.file))
    add_names(*names, wanted.kinds, candidates);
  candidates.insert(candidates.end(), wanted.built_in.begin(), wanted.built_in.end());
  report.suggest(name.text, candidates);
}

std::optional<Symbol> resolve_member(Context& cx, ClassId owner, const Namespace& names,
                                     const ast::Name& name, const Wanted& wanted) {
  if (const auto found = names.find(name.text); found != names.end()) {
    const Symbol symbol = found->second;
    if (symbol.kind == NameKind::Broken) return std::nullopt;
    note_use(cx, name.span, symbol.span);
    if (wanted.kinds.has(symbol.kind)) return symbol;
    report_wrong_kind(cx, name, symbol, wanted);
  } else if (!cx.classes[owner].is_incomplete) {
    const Class& type = cx.program.classes[owner];
    Report report = cx.report(diag::UnknownMember, name.span, type.name, wanted.noun, name.text);
    if (cx.classes[owner].actions.contains(name.text)) {
      report.hint(backticked(name.text) + " is an action: a `do` runs it as " + backticked(name.text + "()") +
                  ", or in an offer as " + backticked("worker." + name.text + "()"));
      return std::nullopt;
    }
    std::vector<std::string> candidates;
    if (is_worth_suggesting(cx)) add_names(names, wanted.kinds, candidates);
    report.suggest(name.text, candidates);
  }
  return std::nullopt;
}

bool declare(Context& cx, Namespace& names, const ast::Name& name, Symbol symbol, const std::string& doc) {
  symbol.span = name.span;
  note_declaration(cx, name.span, symbol.kind, doc);
  const auto [existing, is_new] = names.try_emplace(name.text, symbol);
  if (is_new) return true;
  if (existing->second.kind != NameKind::Broken && symbol.kind != NameKind::Broken) {
    cx.report(diag::Duplicate, name.span, name.text).label(existing->second.span, "first declared here");
  }
  return false;
}

void note_declaration(Context& cx, Span name, NameKind kind, const std::string& doc) {
  if (cx.index == nullptr || name.begin == name.end || kind == NameKind::Broken) return;
  cx.index->names.push_back({.span = name, .declaration = name, .kind = kind, .doc = doc});
}

void note_use(Context& cx, Span use, Span declaration) {
  if (cx.index == nullptr || declaration.begin == declaration.end || use == declaration) return;
  const std::string_view text = cx.sources.text(use);
  if (const auto [module, inner] = split_name(text); !module.empty()) {
    if (const auto found = cx.modules.find(module); found != cx.modules.end())
      note_use(cx, {use.file, use.begin, use.begin + static_cast<uint32_t>(module.size())},
               found->second.span);
    use.begin = use.end - (declaration.end - declaration.begin);
  }
  cx.index->names.push_back({.span = use, .declaration = declaration});
}

LocalId temporary(Context& cx, TypeRef type, Span span) {
  return cx.program.locals.add({"it", {span.file, span.begin, span.begin}, type});
}

ExprRef read_local(Context& cx, LocalId local, Span span) {
  return cx.make(Op::Local, cx.program.locals[local].type, span, {}, local);
}

LocalScope::~LocalScope() {
  Frame& frame = *cx_.frame;
  for (; frame.declared.size() > outer_count_; frame.declared.pop_back()) {
    const Local& local = cx_.program.locals[frame.declared.back()];
    frame.locals[local.name].pop_back();
    if (cx_.index == nullptr) continue;
    const Span visible{extent_.file, std::max(extent_.begin, local.span.end), extent_.end};
    cx_.index->scopes.push_back({frame.declared.back(), visible});
  }
}

LocalId declare_local(Context& cx, const ast::Name& name, TypeRef type, bool is_mutable) {
  const LocalId local = cx.program.locals.add({name.text, name.span, type, is_mutable});
  cx.frame->locals[name.text].push_back(local);
  cx.frame->declared.push_back(local);
  note_declaration(cx, name.span, NameKind::Local);
  return local;
}

}  // namespace gai::check
