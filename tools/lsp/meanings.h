// What a word can mean at a place in the root: the names in scope there, or the members of what precedes its
// dot. The checker's index says so where the code parses; where it does not, the words themselves are read.
#pragma once

#include "tools/lsp/analysis.h"
#include "tools/lsp/vocabulary.h"

namespace gai::tools::lsp {

// Declared by a script, or built in.
struct Meaning {
  std::string name;
  check::NameKind kind = check::NameKind::Local;
  check::TypeRef type = nullptr;
  const Name* declaration = nullptr;
  const Term* term = nullptr;
};
using Meanings = std::vector<Meaning>;

// `at` counts the root's words.
class CursorContext {
 public:
  explicit CursorContext(const Analysis& analysis)
      : analysis_(analysis), words_(analysis.words(Analysis::kRoot)) {}

  // Of two with one name, the one that hides the other comes first.
  Meanings in_scope(size_t at) const;
  // `at` is the word after the dot.
  Meanings members_before(size_t at) const;
  // What the literal or the spawn round the word can be given.
  Meanings fields_round(size_t at) const;
  // What a `do` can run: the cell's own actions or, after `worker.`, the worker's.
  Meanings actions(size_t at) const;
  // What the type round the word includes, and so can override or leave out.
  Meanings included(size_t at) const;
  // "action", "goal" and so on, for a word among clauses.
  std::string_view clause_owner(size_t at) const;

  // Of the operand that ends with the word; or null.
  check::TypeRef type_ending_at(size_t at, int depth = 0) const;

 private:
  void add(Meanings& meanings, source::Span declaration) const;
  void add_members(Meanings& meanings, check::ClassId type) const;
  // What the root sees at the top level or, with a module's name, in that module.
  Meanings top_level(std::optional<std::string_view> module = std::nullopt) const;
  // The top-level declaration of one of these kinds whose name, such as `bees.Hive`, ends with the word.
  check::TypeRef type_named(size_t at, std::initializer_list<check::NameKind> kinds) const;
  std::optional<check::ClassId> class_round(size_t at) const;
  bool makes_graph(size_t at) const;
  Meanings members_of(check::TypeRef type) const;
  Meanings members_before(size_t at, int depth) const;
  std::optional<Meaning> meaning_of(size_t at, int depth) const;
  check::TypeRef indexed_type(size_t at) const;

  const Analysis& analysis_;
  const Words& words_;
};

Meanings built_in_meanings(Family family);

}  // namespace gai::tools::lsp
