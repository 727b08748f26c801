// Go to definition, find references and highlights. Offsets are in the analysis's root file.
#pragma once

#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {

// For the path of an `import`, the start of that file; for the name of an override, what it replaces.
std::optional<Location> find_definition(Workspace& workspace, const Analysis& analysis, uint32_t offset);

// Finds the overrides of a member in every script of the workspace.
std::set<Location> find_overrides(Workspace& workspace, const Analysis& analysis, uint32_t offset);

// The same for the uses of a name. A member and its overrides count as one name.
std::set<Location> find_references(Workspace& workspace, const Analysis& analysis, uint32_t offset,
                                   bool with_declaration);

// Finds the uses of a name in the root file alone.
std::set<Range> find_highlights(const Analysis& analysis, uint32_t offset);

// The declaration of the name, or of the member that it overrides.
const Name& first_declaration(const Analysis& analysis, const Name& name);

// Where `script`, which holds the declaring file too, has the declaration of a name from `analysis`.
source::Span declaration_in(const Analysis& script, const Analysis& analysis, const Name& name);

}  // namespace gai::tools::lsp
