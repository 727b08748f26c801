// From a name to its declaration, and back to all its uses. Offsets are in the analysis's root.
#pragma once

#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {

// For the path of an `import`, the start of that file.
std::optional<Location> find_definition(Workspace& workspace, const Analysis& analysis, uint32_t offset);

// In every script of the workspace.
std::set<Location> find_references(Workspace& workspace, const Analysis& analysis, uint32_t offset,
                                   bool with_declaration);

// In the root alone.
std::set<Range> find_highlights(const Analysis& analysis, uint32_t offset);

// Where `script`, which holds the declaring file too, has the declaration of a name from `analysis`.
source::Span declaration_in(const Analysis& script, const Analysis& analysis, const Name& name);

}  // namespace gai::tools::lsp
