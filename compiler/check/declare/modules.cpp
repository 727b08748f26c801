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
    // Two files of one name may have the same private name.
    std::filesystem::path folder = std::filesystem::path(cx_.sources.path(file)).parent_path();
    for (; !taken_.insert(*stored.name).second && declared.is_private; folder = folder.parent_path())
      *stored.name = as_name(folder.filename().string()) + "." + *stored.name;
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
  std::set<std::string> taken_;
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
  // Private names come last, since they give way in a clash.
  for (const bool is_private : {false, true}) {
    for (const TopLevelName& declared : declarations) {
      if (declared.is_private == is_private) qualifier.name(declared);
    }
  }
  for (const TopLevelName& declared : declarations) qualifier.spell_out_history(declared);
}

}  // namespace gai::check
