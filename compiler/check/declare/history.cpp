#include "compiler/check/declare/history.h"

#include "compiler/check/wording.h"

namespace gai::check {

std::vector<std::string> texts_of(const std::vector<ast::Name>& names) {
  std::vector<std::string> texts;
  texts.reserve(names.size());
  for (const ast::Name& name : names) texts.push_back(name.text);
  return texts;
}

void FormerNameScope::add(std::string_view kind, Span declaration, const FormerNames& names) {
  for (const std::string& name : names) {
    const auto [first, is_new] =
        taken_.try_emplace(std::string(kind) + " that " + backticked("was " + name), declaration);
    if (is_new || first->second == declaration) continue;
    cx_.report(diag::Repeated, declaration, first->first).label(first->second, "it is here");
  }
}

FormerNames FormerNameScope::add(std::string_view kind, const ast::Name& name,
                                 const ast::FormerNames& written) {
  FormerNames names = texts_of(written);
  add(kind, name.span, names);
  return names;
}

void check_removed(Context& cx, const ast::Name& removed, Span declared, const FormerNames& declared_was) {
  if (!declared_was.empty()) return;
  cx.report(diag::RemovedButDeclared, removed.span, removed.text)
      .label(declared, "declared here")
      .hint("delete one of the two; what is stored under a name goes to the declaration that has it");
}

}  // namespace gai::check
