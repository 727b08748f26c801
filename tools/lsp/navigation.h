// Go to definition, find references and highlights. Offsets are in the analysis's root file.
#pragma once

#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {

// For the path of an `import`, the start of that file.
std::optional<Location> find_definition(Workspace& workspace, const Analysis& analysis, uint32_t offset);

// Finds the uses of a name in every script of the workspace.
std::set<Location> find_references(Workspace& workspace, const Analysis& analysis, uint32_t offset,
                                   bool with_declaration);

// Finds the uses of a name in the root file alone.
std::set<Range> find_highlights(const Analysis& analysis, uint32_t offset);

// Where `script`, which holds the declaring file too, has the declaration of a name from `analysis`.
source::Span declaration_in(const Analysis& script, const Analysis& analysis, const Name& name);

}  // namespace gai::tools::lsp
