// What tools ask about a text without parsing it: its tokens, and whether it has ended.
#include "compiler/syntax/brackets.h"
#include "compiler/syntax/keywords.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parse.h"
#include "compiler/syntax/token_filter.h"

namespace gai::syntax {
namespace {

TokenKind kind_of_token(TokenType type) {
  switch (type) {
    case Tok::Name: return TokenKind::Name;
    case Tok::Number: return TokenKind::Number;
    case Tok::String: return TokenKind::String;
    case Tok::Tag: return TokenKind::Tag;
    case Tok::LineComment: return TokenKind::LineComment;
    case Tok::CloseComment: return TokenKind::BlockComment;
    case Tok::Newline: return TokenKind::LineWrap;
    case Tok::OpenComment:
    case Tok::OpenString:
    case Tok::Invalid: return TokenKind::Invalid;
    default: return is_reserved(type) ? TokenKind::Keyword : TokenKind::Symbol;
  }
}

bool precedes_item(const Lexeme& previous, Scope scope) {
  if (holds_items(scope)) return is_one_of(previous.type, Tok::Item, Tok::TopItem);
  return is_one_of(previous.type, Tok::Comma, Tok::OpenFields, Tok::OpenParen, Tok::OpenSquare);
}

}  // namespace

std::vector<Token> tokenize(const source::Sources& sources, source::FileId file) {
  source::Diagnostics ignored;
  const Input input{file, sources.text(file), ignored};
  if (input.text.size() > source::kMaxSourceBytes) {
    return {{TokenKind::Invalid, {file, 0, static_cast<std::uint32_t>(input.text.size())}}};
  }
  const Lexemes written = lex(input.text);
  const Lexemes filtered =
      filter_tokens(balance_brackets(drop_trivia(written, input), input), TextKind::File, input)
          .value_or(Lexemes{});

  // Walks both lists together, to learn what the filter made of each word and line end.
  std::vector<Token> tokens;
  tokens.reserve(written.size());
  auto next = filtered.begin();
  bool item_has_ended = false;
  for (const Lexeme& lexeme : written) {
    Token token{kind_of_token(lexeme.type), input.span(lexeme)};
    for (; next != filtered.end() && next->begin <= lexeme.begin; ++next) {
      item_has_ended = next->type == Tok::End || (next->type == Tok::Comma && next->begin == next->end);
      if (next->begin == next->end || next->begin != lexeme.begin) continue;
      if (next->type == Tok::Name) token.kind = TokenKind::Name;
      token.scope = next->scope;
      token.begins_item = next != filtered.begin() && precedes_item(next[-1], next->scope);
      token.is_directive = next->type == Tok::Label || (lexeme.type == Tok::Name && next->type != Tok::Name);
    }
    if (lexeme.type == Tok::Newline && std::exchange(item_has_ended, false)) token.kind = TokenKind::LineEnd;
    tokens.push_back(token);
  }
  return tokens;
}

// FNV-1a, over the tokens with a space after each.
std::uint32_t digest_of(std::string_view code) {
  constexpr std::uint32_t kOffsetBasis = 2'166'136'261;
  constexpr std::uint32_t kPrime = 16'777'619;
  std::uint32_t digest = kOffsetBasis;
  for (const Lexeme& lexeme : lex(code)) {
    if (is_one_of(lexeme.type, Tok::Newline, Tok::LineComment, Tok::CloseComment, Tok::Semicolon, Tok::Comma))
      continue;
    for (const char byte : code.substr(lexeme.begin, lexeme.end - lexeme.begin))
      digest = (digest ^ static_cast<unsigned char>(byte)) * kPrime;
    digest = (digest ^ std::uint32_t{' '}) * kPrime;
  }
  return digest;
}

std::vector<std::string_view> leading_words(Scope scope) {
  std::vector<std::string_view> words;
  for (const Keyword& keyword : leading_keywords(scope)) words.push_back(keyword.spelling);
  return words;
}

bool is_incomplete(std::string_view text) {
  if (text.size() > source::kMaxSourceBytes) return false;
  std::string closers;
  TokenType last = kNoToken;
  const std::string normalized = source::normalize_text(text);
  for (const Lexeme& lexeme : lex(normalized)) {
    if (is_one_of(lexeme.type, Tok::Newline, Tok::LineComment, Tok::CloseComment)) continue;
    const char symbol = normalized[lexeme.begin];
    if (is_opener(lexeme.type)) closers += std::string_view(")]}")[std::string_view("([{").find(symbol)];
    // No further line can mend these.
    if (lexeme.type == Tok::OpenString || (is_closer(lexeme.type) && !closers.ends_with(symbol)))
      return false;
    if (is_closer(lexeme.type)) closers.pop_back();
    last = is_word(lexeme.type) && is_one_of(last, Tok::Dot, Tok::QuestionDot) ? TokenType{Tok::Name}
                                                                               : lexeme.type;
  }
  return !closers.empty() || last == Tok::OpenComment || awaits_next_line(last);
}

}  // namespace gai::syntax
