#include "compiler/check/declare/modules.h"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "compiler/check/scope.h"

namespace gai::check {
namespace {

// Where the program keeps a declaration's names. `was` is null for a kind that has none.
struct StoredNames {
  std::string* name = nullptr;
  FormerNames* was = nullptr;
};

StoredNames stored_names(Program& program, const Symbol& symbol) {
  const auto of = [](auto& declared) { return StoredNames{&declared.name, &declared.was}; };
  switch (symbol.kind) {
    case NameKind::Const:
    case NameKind::Global:
    case NameKind::Lazy: return of(program.globals[symbol.as<GlobalId>()]);
    case NameKind::Function: return {&program.functions[symbol.as<FunctionId>()].name};
    case NameKind::Signal: return of(program.signals[symbol.as<SignalId>()]);
    case NameKind::Enum: return of(program.enums[symbol.as<EnumId>()]);
    case NameKind::Struct: return of(program.structs[symbol.as<StructId>()]);
    case NameKind::Cell:
    case NameKind::Behaviour: return of(program.classes[symbol.as<ClassId>()]);
    case NameKind::NamedCell: return of(program.named_cells[symbol.as<NamedCellId>()]);
    case NameKind::Graph: return {&program.graphs[symbol.as<GraphId>()].name};
    default: return {};
  }
}

// A part of a path as a name that `was` can spell.
std::string as_name(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter > 'z' || std::isalnum(letter) == 0; }, '_');
  return text.empty() || std::isdigit(text[0]) != 0 ? "_" + text : text;
}

// The folders that lead from the root script's to the file, each with a dot after it. Steps up are left out,
// so that a test or a mod in a subfolder calls the game's names as the game does.
std::string folder_prefix(const Context& cx, source::FileId file) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const auto folder_of = [&](source::FileId id) {
    return fs::absolute(cx.sources.path(id), ignored).lexically_normal().parent_path();
  };
  const auto prefix_from = [&](const fs::path& root) {
    std::string prefix;
    for (const fs::path& part : folder_of(file).lexically_relative(root)) {
      if (part != "." && part != ".." && !part.empty()) prefix += as_name(part.string()) + ".";
    }
    return prefix;
  };
  // An import's `..` leaves a linked folder from its target, so the way may start there.
  const fs::path root = folder_of(cx.root_file.value_or(file));
  const std::string as_written = prefix_from(root);
  if (as_written.empty()) return {};
  const std::string from_target = prefix_from(fs::weakly_canonical(root, ignored));
  return !ignored && from_target.size() < as_written.size() ? from_target : as_written;
}

// Whether neither a save nor a binding of the host's can hold the declaration's name.
bool is_only_code(const Program& program, const Symbol& symbol) {
  if (symbol.kind == NameKind::Function) return !program.functions[symbol.as<FunctionId>()].is_extern;
  return symbol.kind == NameKind::Const || symbol.kind == NameKind::Lazy;
}

class Qualifier {
 public:
  explicit Qualifier(Context& cx) : cx_(cx) {}

  void name(const TopLevelName& declared) {
    const StoredNames stored = stored_names(cx_.program, declared.symbol);
    if (stored.name == nullptr) return;
    const source::FileId file = declared.name->span.file;
    const std::string& plain = declared.name->text;
    const bool is_hidden = cx_.standard_files.contains(file) && cx_.script_names.contains(plain);
    *stored.name = (declared.is_private ? private_prefix(file)
                    : is_hidden         ? "std."
                                        : module_prefix(file)) +
                   plain;
    while (declared.is_private && is_only_code(cx_.program, declared.symbol) && taken_.contains(*stored.name))
      *stored.name += "_";
    const auto [first, is_new] = taken_.try_emplace(*stored.name, declared.name->span);
    // Any way out of this clash would make a name depend on what else is imported.
    if (is_new || !declared.is_private || first->second.file == file) return;
    cx_.report(diag::StoredNameClash, declared.name->span, *stored.name)
        .label(first->second, "the other is here")
        .hint("rename one of the two, or one of their files");
  }

  void spell_out_history(const TopLevelName& declared) {
    if (declared.is_removed) return add_spellings(declared, declared.name->text, {}, cx_.program.removed);
    const StoredNames stored = stored_names(cx_.program, declared.symbol);
    if (stored.was == nullptr) return;
    for (const std::string& former : std::exchange(*stored.was, {}))
      add_spellings(declared, former, *stored.name, *stored.was);
  }

 private:
  std::string module_prefix(source::FileId file) const {
    const FileScope* scope = scope_of(cx_, file);
    return scope == nullptr || scope->module.empty() ? "" : scope->module + ".";
  }

  std::string private_prefix(source::FileId file) const {
    if (cx_.standard_files.contains(file)) return std::string(cx_.sources.path(file)) + ".";
    if (!cx_.files.contains(file)) file = cx_.root_file.value_or(file);
    const std::string stem = as_name(std::filesystem::path(cx_.sources.path(file)).stem().string()) + ".";
    const std::string module = module_prefix(file);
    if (module.empty()) return folder_prefix(cx_, file) + stem;
    return module == stem ? module : module + stem;
  }

  // A plain former name is one of the declaration's own namespace. It may also be one that the declaration
  // had before it moved into a module or became private, or the reverse, unless something else has that name
  // now.
  void add_spellings(const TopLevelName& declared, const std::string& former, const std::string& present,
                     std::vector<std::string>& spellings) const {
    const source::FileId file = declared.name->span.file;
    const std::string module = module_prefix(file);
    const std::string own = declared.is_private ? private_prefix(file) : module;
    if (own.empty() || former.find('.') != std::string::npos) return spellings.push_back(former);
    if (own + former != present) spellings.push_back(own + former);
    if (module != own && !module.empty() && !taken_.contains(module + former))
      spellings.push_back(module + former);
    if (!taken_.contains(former)) spellings.push_back(former);
  }

  Context& cx_;
  std::map<std::string, Span> taken_;
};

}  // namespace

void declare_file(Context& cx, const ast::File& file) {
  FileScope& scope = cx.files[file.id];
  const auto* module =
      file.declarations.empty() ? nullptr : std::get_if<ast::Module>(&file.declarations[0].node);
  if (module == nullptr) return;
  const ast::Name& name = module->title;
  if (name.text == "std") {
    cx.report(diag::ReservedModule, name.span).hint("choose another name");
    return;
  }
  scope.module = name.text;
  const auto [known, is_new] = cx.modules.try_emplace(name.text, ModuleInfo{name.span});
  if (!is_new) return note_use(cx, name.span, known->second.span);
  note_declaration(cx, name.span, NameKind::Module, file.declarations[0].doc);
  cx.program.modules.push_back(name.text);
}

void qualify_names(Context& cx, const std::vector<TopLevelName>& declarations) {
  Qualifier qualifier(cx);
  // Private code comes last, since it gives way in a clash.
  const auto rank_of = [&](const TopLevelName& declared) {
    return !declared.is_private ? 0 : is_only_code(cx.program, declared.symbol) ? 2 : 1;
  };
  for (const int rank : {0, 1, 2}) {
    for (const TopLevelName& declared : declarations) {
      if (rank_of(declared) == rank) qualifier.name(declared);
    }
  }
  for (const TopLevelName& declared : declarations) qualifier.spell_out_history(declared);
}

}  // namespace gai::check
