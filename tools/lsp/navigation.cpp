#include "tools/lsp/navigation.h"

namespace gai::tools::lsp {

std::optional<Location> find_definition(Workspace& workspace, const Analysis& analysis, uint32_t offset) {
  if (const Name* name = analysis.name_at(offset)) return workspace.locate(analysis, name->declaration);
  for (const syntax::ast::Decl& declaration : analysis.tree().declarations) {
    const auto* import = std::get_if<syntax::ast::Import>(&declaration.node);
    if (import == nullptr || offset < declaration.span.begin || offset > declaration.span.end) continue;
    if (const auto file = analysis.imported_by(*import)) return workspace.locate(analysis, {*file, 0, 0});
  }
  return std::nullopt;
}

std::set<Location> find_references(Workspace& workspace, const Analysis& analysis, uint32_t offset,
                                   bool with_declaration) {
  std::set<Location> locations;
  const Name* name = analysis.name_at(offset);
  if (name == nullptr) return locations;
  for (const AnalysisPtr& script : workspace.scripts_that_see(analysis, *name)) {
    const source::Span declaration = declaration_in(*script, analysis, *name);
    for (const Name& use : script->names()) {
      if (use.declaration == declaration && (with_declaration || use.span != declaration)) {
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
  for (const Name& use : analysis.names()) {
    if (use.declaration == name->declaration && use.span.file == Analysis::kRoot) {
      ranges.insert(analysis.location(use.span).range);
    }
  }
  return ranges;
}

source::Span declaration_in(const Analysis& script, const Analysis& analysis, const Name& name) {
  const auto file = script.file(analysis.path(name.declaration.file));
  return file ? source::Span{*file, name.declaration.begin, name.declaration.end} : source::Span{};
}

}  // namespace gai::tools::lsp
