#include "compiler/check/indexing.h"

#include <algorithm>

#include "compiler/check/scope.h"

namespace gai::check {
namespace {

using Start = std::pair<source::FileId, uint32_t>;

Start start_of(Span span) { return {span.file, span.begin}; }

void fill_in_types(const Context& cx, std::map<Start, Index::Name>& declarations) {
  const auto set_type = [&](Span name, TypeRef type) {
    const auto found = name.begin == name.end ? declarations.end() : declarations.find(start_of(name));
    if (found != declarations.end() && found->second.type == nullptr) found->second.type = type;
  };
  const auto set_types = [&](const auto& table) {
    for (const auto& item : table) set_type(item.span, item.type);
  };
  const Program& program = cx.program;
  set_types(program.locals);
  set_types(program.globals);
  set_types(program.members);
  for (const Signal& signal : program.signals) set_types(signal.parameters);
  for (const Function& function : program.functions) set_type(function.span, function.result);
  for (const ClassId id : program.classes.ids()) set_type(program.classes[id].span, cx.types.of(id));
  for (const StructId id : program.structs.ids()) {
    set_type(program.structs[id].span, cx.types.of(id));
    set_types(program.structs[id].fields);
  }
  for (const EnumId id : program.enums.ids()) {
    set_type(program.enums[id].span, cx.types.of(id));
    for (const auto& entry : cx.cases[id]) set_type(entry.second.span, cx.types.of(id));
  }
  for (const NamedCell& cell : program.named_cells) {
    if (!failed(cell.spawn)) set_type(cell.span, cx.types.of(cell.type));
  }
}

void list_namespaces(const Context& cx, Index& index) {
  const auto add = [&](const Namespace& names, const std::string& module, bool is_private) {
    for (const auto& entry : names) index.top_level.push_back({entry.second.span, module, is_private});
  };
  add(cx.script_names, {}, false);
  add(cx.standard_names, "std", false);
  for (const auto& [name, module] : cx.modules) add(module.names, name, false);
  for (const auto& [file, scope] : cx.files) add(scope.private_names, scope.module, true);
  for (const ClassId id : cx.classes.ids()) {
    const ClassInfo& info = cx.classes[id];
    for (const Namespace* names : {&info.names, &info.actions, &info.options}) {
      for (const auto& entry : *names) index.members.push_back({id, entry.second.span});
    }
  }
}

}  // namespace

void note_channel(Context& cx, Span name) {
  if (cx.index == nullptr || cx.sources.text(name) == kMainChannel) return;
  const auto first = std::ranges::find_if(cx.index->names, [&](const Index::Name& known) {
    return known.kind == NameKind::Channel && cx.sources.text(known.span) == cx.sources.text(name);
  });
  if (first == cx.index->names.end()) return note_declaration(cx, name, NameKind::Channel);
  note_use(cx, name, first->span);
}

void complete_index(const Context& cx, Index& index) {
  list_namespaces(cx, index);
  // A parameter is noted as a field first, and then as a local.
  std::map<Start, Index::Name> declarations;
  // One word can be two uses: in `Crop { stages }` it is a field, and then a value.
  std::vector<Index::Name> uses;
  std::set<std::pair<Start, Start>> seen;
  for (const Index::Name& name : index.names) {
    if (name.span == name.declaration) {
      declarations.try_emplace(start_of(name.span), name).first->second.kind = name.kind;
    } else if (seen.emplace(start_of(name.span), start_of(name.declaration)).second) {
      uses.push_back(name);
    }
  }
  fill_in_types(cx, declarations);

  index.names.clear();
  for (const auto& entry : declarations) index.names.push_back(entry.second);
  for (const Index::Name& use : uses) {
    const auto declared = declarations.find(start_of(use.declaration));
    if (declared != declarations.end())
      index.names.push_back({use.span, use.declaration, declared->second.kind, declared->second.type});
  }
}

}  // namespace gai::check
