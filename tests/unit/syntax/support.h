// Parses a snippet, and shows its tree in a form that is short enough to compare with a string.
#pragma once

#include <string>
#include <string_view>

#include "compiler/syntax/parse.h"

namespace gai::syntax::testing {

struct Parsed {
  source::Sources sources;
  source::Diagnostics diagnostics;
  ast::Entry entry;

  /// Each diagnostic as `Name@line:column`, between spaces.
  [[nodiscard]] std::string errors() const;
  [[nodiscard]] std::string_view text(source::Span span) const { return sources.text(span); }

  template <typename Node>
  [[nodiscard]] const Node& declaration(std::size_t index = 0) const {
    return std::get<Node>(entry.file.declarations.at(index).node);
  }
  /// A member of the first declaration.
  template <typename Node>
  [[nodiscard]] const Node& member(std::size_t index = 0) const {
    return std::get<Node>(declaration<ast::Cell>().members.at(index).node);
  }
};

Parsed read_file_text(std::string_view text);
Parsed read_entry_text(std::string_view text);

/// In prefix form: `(+ a (* b c))`.
std::string show(const ast::Expr& expression);
std::string show(const ast::Block& block);

/// The statements of an entry between `; `, or else its errors.
std::string tree_of(std::string_view text);

}  // namespace gai::syntax::testing
