// Renames a declaration and its uses in every script of the workspace. The renamed scripts are checked before
// the answer, and one in which any name would come to mean something else refuses it.
#pragma once

#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {

// Both throw a `Refusal` that gives the reason.
const Name& renamable_name(const Workspace& workspace, const Analysis& analysis, uint32_t offset);
std::map<std::string, std::vector<TextEdit>> rename(Workspace& workspace, const Analysis& analysis,
                                                    uint32_t offset, const std::string& new_name);

}  // namespace gai::tools::lsp
