// A file's tokens without its comments and line ends. They tell where the cursor stands even in text that
// does not parse.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "compiler/syntax/parse.h"

namespace gai::tools::lsp {

struct Word : syntax::Token {
  std::string_view text;

  // Whether it is one of these symbols or keywords.
  template <typename... Texts>
  bool is(Texts... texts) const {
    return (kind != syntax::TokenKind::Name || is_directive) && ((text == texts) || ...);
  }
  bool is_name() const { return kind == syntax::TokenKind::Name && !is_directive; }
  bool ends_operand() const;
};

class Words {
 public:
  Words(const source::Sources& sources, source::FileId file);

  size_t size() const { return words_.size(); }
  // Before the first and after the last there is an empty word, so `at - 1` is always safe.
  const Word& operator[](size_t at) const { return at < words_.size() ? words_[at] : outside_; }

  // The word that holds the offset or, failing that, ends there.
  std::optional<size_t> at(uint32_t offset) const;
  // The first word of the declaration, member, clause or statement that holds the word.
  size_t item_start(size_t at) const;
  // The same, for the latest item that began in `scope`.
  size_t item_start(size_t at, syntax::Scope scope) const;
  // The keyword of the item that begins at `start`, which follows any `private`, `override` or `abstract`.
  size_t keyword_of(size_t start) const {
    return (*this)[start].is("private", "override", "abstract") ? start + 1 : start;
  }
  // The first and the last word of a name such as `bees.Hive`.
  size_t path_start(size_t at) const;
  size_t path_end(size_t at) const;
  // The bracket that encloses the word or, for a closing bracket, its partner.
  size_t opener(size_t at) const;
  // Whether a step could begin with the word: it begins a statement of a `do`, outside any `defer`.
  bool may_begin_step(size_t at) const;
  // The word before this one, leaving out any `was old_name`.
  size_t name_before(size_t at) const;

 private:
  std::vector<Word> words_;
  Word outside_{{syntax::TokenKind::Invalid, {}}, {}};
};

}  // namespace gai::tools::lsp
