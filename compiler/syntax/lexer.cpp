#include "compiler/syntax/lexer.h"

#include <optional>
#include <string>

#include "compiler/source/unicode.h"

namespace gai::syntax {
namespace {

std::string hexadecimal(char32_t number, std::size_t width) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  for (; number != 0 || text.size() < width; number /= 16) text.insert(text.begin(), kDigits[number % 16]);
  return text;
}

const char* hint_for_character(char32_t code) {
  switch (code) {
    case '\'':
    case '`': return "strings take double quotes: \"text\"";
    case '#': return "a comment starts with `//`, and a tag is written `#state.stunned`";
    case '&': return "write `&&` for \"and\"";
    case '|':
      return "write `||` for \"or\", `x => x + 1` for a lambda, and `,` between the cases of a `match` arm";
    case '^': return "write `pow(x, y)` for a power";
    case '~': return "write `!` for \"not\", and `!=` for \"differs from\"";
    case '\\': return "a line goes on by itself after an operator or a comma, and inside `( )` and `[ ]`";
    case 0x2013:
    case 0x2014:
    case 0x2212: return "this is a typographic dash; write `-`, or `--` for an edge";
    case 0xB0: return "write degrees as `90deg`";
    default: return code < 0x80 ? "" : "outside strings and comments a script is ASCII, names included";
  }
}

void report_character(const Lexeme& lexeme, const Input& input) {
  const source::Character character = source::decode_utf8(input.spelling(lexeme));
  if (!character.valid || character.code == 0) return;  // `check_encoding` has said why.

  const std::string_view spelling = input.spelling(lexeme).substr(0, character.size);
  const source::Span span{input.file, lexeme.begin,
                          lexeme.begin + static_cast<std::uint32_t>(character.size)};
  const char32_t code = character.code;
  if (const std::string_view name = source::name_of_invisible(code); !name.empty()) {
    input.diagnostics.report(diag::InvisibleCharacter, span, name, hexadecimal(code, 4))
        .hint("delete it, or type a plain space; such characters come along with pasted text");
  } else if ((code >= 0x2018 && code <= 0x201F) || code == 0xAB || code == 0xBB) {
    input.diagnostics.report(diag::TypographicQuote, span, spelling)
        .hint("strings take plain double quotes: \"text\"");
  } else {
    input.diagnostics.report(diag::UnexpectedCharacter, span, spelling).hint(hint_for_character(code));
  }
}

void report_invalid(const Lexeme& lexeme, const Input& input) {
  if (lexeme.type == Tok::OpenComment) {
    input.diagnostics.report(diag::UnclosedComment, {input.file, lexeme.begin, lexeme.begin + 2})
        .hint("comments nest, so each `/*` needs its own `*/`");
  } else if (lexeme.type == Tok::OpenString) {
    input.diagnostics.report(diag::UnclosedString, input.span(lexeme))
        .hint(R"(end it with `"`; a line break in a string is written `\n`)");
  } else {
    report_character(lexeme, input);
  }
}

// The token at `begin`, if the automaton that ANTLR has built so far knows it. ANTLR's own walk takes locks
// for each character and allocates for each token, which makes it twenty times as slow.
std::optional<Lexeme> match_known_token(const antlr4::dfa::DFAState* state, std::string_view text,
                                        std::uint32_t begin) {
  std::optional<Lexeme> longest;
  for (std::uint32_t at = begin; state != nullptr && at < text.size(); ++at) {
    const auto edge = state->edges.find(static_cast<std::size_t>(text[at]));
    if (edge == state->edges.end()) break;
    if (edge->second == antlr4::atn::ATNSimulator::ERROR.get()) return longest;
    state = edge->second;
    if (state->isAcceptState) longest = Lexeme{state->prediction, begin, at + 1};
  }
  return std::nullopt;
}

// Adds the tokens from `at` on that ANTLR need not see, and gives where they end. A comment changes its mode.
std::uint32_t add_known_tokens(const antlr4::dfa::DFA& automaton, std::string_view text, std::uint32_t at,
                               Lexemes& lexemes) {
  while (const std::optional<Lexeme> known = match_known_token(automaton.s0, text, at)) {
    if (known->type == Tok::OpenComment) break;
    if (known->type != Tok::Space) lexemes.push_back(*known);
    at = known->end;
  }
  return at;
}

}  // namespace

bool check_encoding(source::FileId file, std::string_view text, source::Diagnostics& diagnostics) {
  for (std::uint32_t at = 0; at < text.size();) {
    const source::Character character = source::decode_utf8(text.substr(at));
    const source::Span span{file, at, at + 1};
    if (!character.valid) {
      diagnostics.report(diag::InvalidUtf8, span, hexadecimal(character.code, 2))
          .hint("it was probably saved as Latin-1 or Windows-1252; save it as UTF-8");
      return false;
    }
    if (character.code == 0) {
      diagnostics.report(diag::NulByte, span)
          .hint("it is not text, or it is UTF-16 without a byte order mark; save it as UTF-8");
      return false;
    }
    at += static_cast<std::uint32_t>(character.size);
  }
  return true;
}

std::mutex& antlr_mutex() {
  static std::mutex mutex;
  return mutex;
}

Lexemes lex(std::string_view text) {
  // ANTLR decodes its input, counts in characters and is slow outside ASCII. This avoids all three.
  std::string ascii(text);
  for (char& byte : ascii) {
    if (static_cast<unsigned char>(byte) >= 0x80) byte = '\x7F';
  }

  const std::scoped_lock lock(antlr_mutex());
  antlr4::ANTLRInputStream stream(ascii);
  gai_grammar::GaiLexer lexer(&stream);
  lexer.removeErrorListeners();  // Each mode has a rule for any character, so nothing is dropped unseen.

  Lexemes lexemes;
  std::size_t open_comments = 0;
  const antlr4::dfa::DFA& automaton =
      lexer.getInterpreter<antlr4::atn::LexerATNSimulator>()->getDFA(Tok::DEFAULT_MODE);
  for (std::uint32_t end = 0;;) {
    if (open_comments == 0) stream.seek(add_known_tokens(automaton, ascii, end, lexemes));
    const std::unique_ptr<antlr4::Token> token = lexer.nextToken();
    const TokenType type = token->getType();
    if (type == antlr4::Token::EOF) break;
    end = static_cast<std::uint32_t>(token->getStopIndex() + 1);
    if (open_comments == 0)
      lexemes.push_back({type, static_cast<std::uint32_t>(token->getStartIndex()), end});
    if (type == Tok::OpenComment) ++open_comments;
    if (type == Tok::CloseComment && --open_comments == 0) lexemes.back() = {type, lexemes.back().begin, end};
  }
  if (open_comments > 0) lexemes.back().end = static_cast<std::uint32_t>(text.size());
  return lexemes;
}

Lexemes drop_trivia(const Lexemes& lexemes, const Input& input) {
  check_encoding(input.file, input.text, input.diagnostics);
  const bool is_binary = input.text.find('\0') != std::string_view::npos;  // Then that error is enough.
  Lexemes kept;
  kept.reserve(lexemes.size());
  bool starts_line = true;
  bool line_has_error = is_binary;  // One a line is enough: quotes come in pairs, letters in words.
  for (Lexeme lexeme : lexemes) {
    if (is_one_of(lexeme.type, Tok::Newline, Tok::LineComment, Tok::CloseComment)) {
      starts_line = starts_line || input.spelling(lexeme).find('\n') != std::string_view::npos;
      line_has_error = is_binary || (line_has_error && !starts_line);
      continue;
    }
    if (is_one_of(lexeme.type, Tok::Invalid, Tok::OpenString, Tok::OpenComment)) {
      if (!line_has_error) report_invalid(lexeme, input);
      line_has_error = true;
      const source::Character first = source::decode_utf8(input.spelling(lexeme));
      if (!source::name_of_invisible(first.code).empty()) continue;  // Read on as if it were a space.
      lexeme.type = Tok::Invalid;
    }
    lexeme.reported = line_has_error;
    lexeme.starts_line = starts_line;
    starts_line = false;
    kept.push_back(lexeme);
  }
  return kept;
}

}  // namespace gai::syntax
