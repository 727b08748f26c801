// Text to syntax tree. These functions accept any bytes, and may be called from any thread.
// After an error the tree still holds all that could be read.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"
#include "compiler/syntax/ast.h"
#include "compiler/syntax/scope.h"

namespace gai::syntax {

/// How many tokens a script may have; `source::kMaxSourceBytes` limits its bytes.
inline constexpr std::size_t kMaxTokens = 1'000'000;
/// How deep brackets may nest.
inline constexpr std::size_t kMaxNesting = 256;
/// How deep a tree may be. Each operator of `a + b + ...` and each `else if` adds a level.
inline constexpr std::size_t kMaxDepth = 2000;

ast::File parse_file(const source::Sources& sources, source::FileId file, source::Diagnostics& diagnostics);

/// Any mix of declarations and statements, for `--eval` and the REPL.
ast::Entry parse_entry(const source::Sources& sources, source::FileId file, source::Diagnostics& diagnostics);

/// Whether an entry stops inside a bracket or comment, or after an operator, so that a prompt
/// should read another line.
bool is_incomplete(std::string_view text);

enum class TokenKind : std::uint8_t {
  Name,     // Also words such as `goal` that are keywords only in their place.
  Keyword,  // A reserved word.
  Number,
  String,
  Tag,
  Symbol,  // An operator, bracket or separator.
  LineComment,
  BlockComment,
  LineEnd,   // Ends a statement, member or clause.
  LineWrap,  // A line end that does not: the line goes on, or is blank.
  Invalid,
};

struct Token {
  TokenKind kind{};
  source::Span span;
  Scope scope = Scope::File;  // What holds it. A bracket lies outside what it encloses.
  bool begins_item = false;   // Or an element of a list in brackets.
  bool is_directive = false;  // A name that is a keyword here, or the label of a `consider`.
};

/// Everything in the file but spaces and tabs, in order.
std::vector<Token> tokenize(const source::Sources& sources, source::FileId file);

/// A hash of the tokens of some code, in which layout and comments do not count. Saves hold such
/// hashes, so the same code must give the same one in every release.
std::uint32_t digest_of(std::string_view code);

/// The words, reserved or not, that can begin an item in the scope.
std::vector<std::string_view> leading_words(Scope scope);

}  // namespace gai::syntax
