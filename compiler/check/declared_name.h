// The name that a declaration at the top of a file brings in.
#pragma once

#include <type_traits>
#include <variant>

#include "compiler/syntax/ast.h"

namespace gai::check {

// Null for an import, a test, a rule, or a `setup` or `explore` block. `removed x` has the name `x`, so that
// at a prompt it takes the place of that declaration.
inline const syntax::ast::Name* declared_name(const syntax::ast::Decl& declaration) {
  const auto name_of = []<typename Node>(const Node& node) -> const syntax::ast::Name* {
    if constexpr (std::is_same_v<Node, syntax::ast::Error>) {
      return node.name ? &*node.name : nullptr;
    } else if constexpr (requires { node.name; }) {
      return &node.name;
    } else {
      return nullptr;
    }
  };
  return std::visit(name_of, declaration.node);
}

}  // namespace gai::check
