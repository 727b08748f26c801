// Describes what a word stands for: how it is declared, its type, and the comment above it.
#pragma once

#include "tools/lsp/meanings.h"

namespace gai::tools::lsp {

struct Description {
  std::string signature;  // In GAI.
  std::string doc;
};

struct Hover {
  Range range;
  Description description;
};

Description describe(const Analysis& analysis, const Meaning& meaning);

std::optional<Hover> hover(const Analysis& analysis, uint32_t offset);

}  // namespace gai::tools::lsp
