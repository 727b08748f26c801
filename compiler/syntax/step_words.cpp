#include "compiler/syntax/step_words.h"

#include "compiler/syntax/keywords.h"

namespace gai::syntax {
namespace {

Lexeme lexeme_at(const Lexemes& lexemes, std::size_t at) {
  return at < lexemes.size() ? lexemes[at] : Lexeme{};
}

/// The type of the token at `at`, unless it starts a new line.
TokenType on_same_line(const Lexemes& lexemes, std::size_t at) {
  const Lexeme lexeme = lexeme_at(lexemes, at);
  return lexeme.starts_line ? kNoToken : lexeme.type;
}

/// Whether the token begins an operand, and could not continue the operand before it.
bool begins_new_operand(TokenType type) { return is_value(type) || is_one_of(type, Tok::If, Tok::Match); }

/// `wait (a + b) * 2`. The checker deals with `wait(2s)`, which may be the call of an action.
bool begins_longer_expression(const Lexemes& lexemes, std::size_t open) {
  std::size_t at = open;
  for (int depth = 0; at < lexemes.size() && (at == open || depth > 0); ++at) {
    if (is_opener(lexemes[at].type)) ++depth;
    if (is_closer(lexemes[at].type)) --depth;
  }
  return is_binary_operator(on_same_line(lexemes, at));
}

/// `achieve !x`, `wait -x` or `achieve [a, b].all(f)`. The spaces tell these from `achieve - x`.
bool begins_with_prefix(const Lexemes& lexemes, std::size_t at) {
  const Lexeme prefix = lexeme_at(lexemes, at);
  const TokenType next = on_same_line(lexemes, at + 1);
  if (prefix.starts_line || prefix.begin == lexemes[at - 1].end) return false;
  if (!begins_new_operand(next) && next != Tok::OpenParen) return false;
  return prefix.type == Tok::Bang ||
         (is_one_of(prefix.type, Tok::Minus, Tok::OpenSquare) && prefix.end == lexemes[at + 1].begin);
}

/// Whether the braces at `open` could hold the fields of a struct. In a `do`, `race { a; b }` is no struct.
bool may_hold_fields(const Lexemes& lexemes, std::size_t open, bool in_do) {
  const Lexeme first = lexeme_at(lexemes, open + 1);
  const Lexeme second = lexeme_at(lexemes, open + 2);
  if (is_word(first.type) && second.type == Tok::Colon) return true;
  const bool is_lone_name =
      first.type == Tok::Name &&
      (second.starts_line || is_one_of(second.type, Tok::Comma, Tok::Semicolon, Tok::CloseBrace));
  return !in_do && (first.type == Tok::CloseBrace || is_lone_name);
}

}  // namespace

TokenType step_keyword_at(const Lexemes& lexemes, std::size_t at, const Input& input, bool in_do) {
  const TokenType keyword = find_keyword(step_keywords(), input.spelling(lexemes[at]));
  if (keyword == Tok::Name) return keyword;
  const TokenType next = on_same_line(lexemes, at + 1);
  if (keyword == Tok::Wait || keyword == Tok::Achieve) {
    if (in_do && begins_with_prefix(lexemes, at + 1)) return keyword;
    const bool has_operand = begins_new_operand(next) ||
                             (in_do && next == Tok::OpenParen && begins_longer_expression(lexemes, at + 1));
    return has_operand ? keyword : TokenType{Tok::Name};
  }
  // In a `do`, the brace may stand on a line of its own.
  const bool has_brace = (in_do ? lexeme_at(lexemes, at + 1).type : next) == Tok::OpenBrace;
  return has_brace && !may_hold_fields(lexemes, at + 1, in_do) ? keyword : TokenType{Tok::Name};
}

TokenType word_after_wait(const Lexemes& lexemes, std::size_t at, const Input& input) {
  const std::string_view word = input.spelling(lexemes[at]);
  const TokenType next = on_same_line(lexemes, at + 1);
  if (word == "on" && next == Tok::Name) return Tok::On;
  const bool has_condition =
      begins_new_operand(next) || is_opener(next) || is_one_of(next, Tok::Bang, Tok::Minus);
  return word == "until" && has_condition ? Tok::Until : Tok::Name;
}

}  // namespace gai::syntax
