#include "tools/lsp/navigation.h"

namespace gai::tools::lsp {

std::optional<Location> find_definition(Workspace& workspace, const Analysis& analysis, uint32_t offset) {
  if (const Name* name = analysis.name_at(offset)) {
    const source::Span* replaced = analysis.replaced_by(name->span);
    return workspace.locate(analysis, replaced != nullptr ? *replaced : name->declaration);
  }
  for (const syntax::ast::Decl& declaration : analysis.tree().declarations) {
    const auto* import = std::get_if<syntax::ast::Import>(&declaration.node);
    if (import == nullptr || offset < declaration.span.begin || offset > declaration.span.end) continue;
    if (const auto file = analysis.imported_by(*import)) return workspace.locate(analysis, {*file, 0, 0});
  }
  return std::nullopt;
}

std::set<Location> find_overrides(Workspace& workspace, const Analysis& analysis, uint32_t offset) {
  std::set<Location> locations;
  const Name* name = analysis.name_at(offset);
  if (name == nullptr) return locations;
  const Name& first = first_declaration(analysis, *name);
  for (const AnalysisPtr& script : workspace.scripts_that_see(analysis, first)) {
    for (const check::Index::Override& version : script->index().overrides) {
      if (script->first_version(version.declaration) == declaration_in(*script, analysis, first))
        locations.insert(workspace.locate(*script, version.declaration));
    }
  }
  return locations;
}

std::set<Location> find_references(Workspace& workspace, const Analysis& analysis, uint32_t offset,
                                   bool with_declaration) {
  std::set<Location> locations;
  const Name* name = analysis.name_at(offset);
  if (name == nullptr) return locations;
  const Name& first = first_declaration(analysis, *name);
  for (const AnalysisPtr& script : workspace.scripts_that_see(analysis, first)) {
    const source::Span declaration = declaration_in(*script, analysis, first);
    for (const Name& use : script->names()) {
      if (script->first_version(use.declaration) == declaration &&
          (with_declaration || use.span != use.declaration)) {
        locations.insert(workspace.locate(*script, use.span));
      }
    }
  }
  return locations;
}

std::set<Range> find_highlights(const Analysis& analysis, uint32_t offset) {
  std::set<Range> ranges;
  const Name* name = analysis.name_at(offset);
  if (name == nullptr) return ranges;
  const source::Span first = analysis.first_version(name->declaration);
  for (const Name& use : analysis.names()) {
    if (use.span.file == Analysis::kRoot && analysis.first_version(use.declaration) == first) {
      ranges.insert(analysis.location(use.span).range);
    }
  }
  return ranges;
}

const Name& first_declaration(const Analysis& analysis, const Name& name) {
  const Name* first = analysis.declaration_at(analysis.first_version(name.declaration));
  return first != nullptr ? *first : name;
}

source::Span declaration_in(const Analysis& script, const Analysis& analysis, const Name& name) {
  if (name.kind == check::NameKind::Channel) {
    const std::vector<const Name*> uses = script.uses_of_channel(analysis.sources().text(name.span));
    return uses.empty() ? source::Span{} : uses.front()->declaration;
  }
  const auto file = script.file(analysis.path(name.declaration.file));
  return file ? source::Span{*file, name.declaration.begin, name.declaration.end} : source::Span{};
}

}  // namespace gai::tools::lsp
