#include "tools/lsp/words.h"

#include <algorithm>

namespace gai::tools::lsp {

using syntax::TokenKind;

bool Word::ends_operand() const {
  if (kind == TokenKind::Keyword || kind == TokenKind::Symbol)
    return is(")", "]", "}", "true", "false", "none", "self");
  return kind != TokenKind::Invalid && !is_directive;
}

Words::Words(const source::Sources& sources, source::FileId file) {
  for (const syntax::Token& token : syntax::tokenize(sources, file)) {
    const bool is_layout = token.kind == TokenKind::LineComment || token.kind == TokenKind::BlockComment ||
                           token.kind == TokenKind::LineEnd || token.kind == TokenKind::LineWrap;
    if (!is_layout) words_.push_back({token, sources.text(token.span)});
  }
}

std::optional<size_t> Words::at(uint32_t offset) const {
  const auto after =
      std::ranges::upper_bound(words_, offset, {}, [](const Word& word) { return word.span.begin; });
  if (after == words_.begin() || after[-1].span.end < offset) return std::nullopt;
  return static_cast<size_t>(after - words_.begin()) - 1;
}

size_t Words::item_start(size_t at) const {
  while (at < size() && !(words_[at].begins_item && holds_items(words_[at].scope))) {
    at = words_[at].is(")", "]", "}") ? opener(at) : at - 1;
  }
  return at;
}

size_t Words::item_start(size_t at, syntax::Scope scope) const {
  while (at < size() && !(words_[at].begins_item && words_[at].scope == scope)) --at;
  return at;
}

bool Words::may_begin_step(size_t at) const {
  const Word& word = (*this)[at];
  const bool begins_statement = word.begins_item && word.scope == syntax::Scope::Code;
  if (!begins_statement && !(holds_items(word.scope) && (*this)[at - 1].is("=>"))) return false;
  do {
    at = opener(at);
  } while ((*this)[at].is("{") && !(*this)[at - 1].is("do", "defer"));
  return (*this)[at].is("{") && (*this)[at - 1].is("do");
}

size_t Words::name_before(size_t at) const {
  while ((*this)[path_start(at - 1) - 1].is("was")) at = path_start(at - 1) - 1;
  return at - 1;
}

size_t Words::path_start(size_t at) const {
  while ((*this)[at - 1].is(".")) at -= 2;
  return at;
}

size_t Words::path_end(size_t at) const {
  while ((*this)[at + 1].is(".")) at += 2;
  return at;
}

size_t Words::opener(size_t at) const {
  for (size_t depth = 1; --at < size();) {
    if (words_[at].is(")", "]", "}")) ++depth;
    if (words_[at].is("(", "[", "{") && --depth == 0) break;
  }
  return at;
}

}  // namespace gai::tools::lsp
