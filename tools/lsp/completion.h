// What may be typed at the cursor. The word there is swapped for a plain name and the script is checked
// again, so that it makes no difference how much of the word has been typed, or whether that much is a
// keyword.
#pragma once

#include "tools/lsp/hover.h"
#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {

// The protocol's numbers.
enum class CompletionKind : uint8_t {
  Method = 2,
  Function = 3,
  Field = 5,
  Variable = 6,
  Class = 7,
  Interface = 8,
  Module = 9,
  Property = 10,
  Enum = 13,
  Keyword = 14,
  EnumMember = 20,
  Constant = 21,
  Struct = 22,
  Event = 23,
};

struct Completion {
  std::string label;
  CompletionKind kind = CompletionKind::Keyword;
  Description description;
};

// The nearest scopes come first. Narrowing the list down to what has been typed is left to the editor.
// The cursor is in the first file of `sources`.
std::vector<Completion> complete(const Workspace& workspace, const source::Sources& sources, uint32_t offset);

}  // namespace gai::tools::lsp
