// What a script says about its earlier versions: `was` gives a declaration's former names, and `removed`
// names what may be dropped. Loads and reloads use both to match stored state to the script.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

std::vector<std::string> texts_of(const std::vector<ast::Name>& names);

// The former names in one scope. Each may belong to only one declaration, or a load could not tell which of
// them gets the stored value.
class FormerNameScope {
 public:
  explicit FormerNameScope(Context& cx) : cx_(cx) {}

  // `kind` is a noun with its article, such as "a var". Each kind has its own names.
  void add(std::string_view kind, Span declaration, const FormerNames& names);
  FormerNames add(std::string_view kind, const ast::Name& name, const ast::FormerNames& written);

 private:
  Context& cx_;
  std::map<std::string, Span> taken_;
};

// Reports a `removed` whose name is that of `declared`, unless that has taken over another name's values.
void check_removed(Context& cx, const ast::Name& removed, Span declared, const FormerNames& declared_was);

}  // namespace gai::check
