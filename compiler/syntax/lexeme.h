// A Lexeme is a token as the passes between the lexer and the parser see it. This header also has the
// predicates on token types that several of those passes share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/source/span.h"
#include "compiler/syntax/diagnostics.h"
#include "compiler/syntax/scope.h"
#include "grammar/GaiLexer.h"

namespace gai::syntax {

/// `Tok::Comma` and its kin are the token types of grammar/GaiLexer.g4.
using Tok = gai_grammar::GaiLexer;
using TokenType = std::size_t;
/// What lies before the first token and after the last.
inline constexpr TokenType kNoToken = 0;

struct Lexeme {
  TokenType type = kNoToken;
  std::uint32_t begin = 0;
  std::uint32_t end = 0;  // Equal to `begin` in a token that is implied, not written.
  bool starts_line = false;
  bool reported = false;      // An error here has been reported, so its item raises no other.
  Scope scope = Scope::File;  // What holds it; set by the token filter.
};
using Lexemes = std::vector<Lexeme>;

/// The file being read, and where its errors go.
struct Input {
  source::FileId file;
  std::string_view text;
  source::Diagnostics& diagnostics;

  [[nodiscard]] source::Span span(const Lexeme& lexeme) const { return {file, lexeme.begin, lexeme.end}; }
  [[nodiscard]] std::string_view spelling(const Lexeme& lexeme) const {
    return text.substr(lexeme.begin, lexeme.end - lexeme.begin);
  }
};

template <typename... Types>
constexpr bool is_one_of(TokenType type, Types... types) {
  return ((type == static_cast<TokenType>(types)) || ...);
}

constexpr bool is_reserved(TokenType type) { return type >= Tok::As && type <= Tok::While; }
constexpr bool is_word(TokenType type) { return type == Tok::Name || is_reserved(type); }
constexpr bool is_modifier(TokenType type) {
  return is_one_of(type, Tok::Private, Tok::Override, Tok::Abstract);
}
constexpr bool is_value(TokenType type) {
  return is_one_of(type, Tok::Name, Tok::Number, Tok::String, Tok::Tag, Tok::True, Tok::False, Tok::None,
                   Tok::Self);
}
constexpr bool is_opener(TokenType type) {
  return is_one_of(type, Tok::OpenParen, Tok::OpenSquare, Tok::OpenBrace);
}
constexpr bool is_closer(TokenType type) {
  return is_one_of(type, Tok::CloseParen, Tok::CloseSquare, Tok::CloseBrace);
}
constexpr bool is_binary_operator(TokenType type) {
  return (type >= Tok::Or && type <= Tok::Percent) || is_one_of(type, Tok::Is, Tok::As);
}
constexpr bool is_assignment(TokenType type) { return type >= Tok::Assign && type <= Tok::SlashAssign; }

/// Whether a line that ends with this token goes on.
constexpr bool awaits_next_line(TokenType type) {
  return is_binary_operator(type) || is_assignment(type) ||
         is_one_of(type, Tok::Comma, Tok::Colon, Tok::FatArrow, Tok::Arrow, Tok::In, Tok::Else,
                   Tok::LastElse);
}
/// Whether a line that starts with this token goes on from the one before.
constexpr bool resumes_previous_line(TokenType type) {
  return is_one_of(type, Tok::Dot, Tok::QuestionDot, Tok::Coalesce, Tok::And, Tok::Or, Tok::Else);
}

}  // namespace gai::syntax
