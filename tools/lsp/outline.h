// The declarations of a file as a tree. It needs only the syntax, so a half-typed file has one too.
#pragma once

#include "tools/lsp/analysis.h"

namespace gai::tools::lsp {

// The protocol's numbers.
enum class SymbolKind : uint8_t {
  Class = 5,
  Method = 6,
  Property = 7,
  Field = 8,
  Enum = 10,
  Interface = 11,
  Function = 12,
  Variable = 13,
  Constant = 14,
  Boolean = 17,
  Object = 19,
  EnumMember = 22,
  Struct = 23,
  Event = 24,
};

struct Symbol {
  std::string name;
  std::string detail;
  SymbolKind kind{};
  Range range;
  Range name_range;
  std::vector<Symbol> children;
};

std::vector<Symbol> outline(const Analysis& analysis);

}  // namespace gai::tools::lsp
