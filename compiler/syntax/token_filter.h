// Settles everything that depends on a token's surroundings, so that the grammar need not:
//
// - which line ends count. Each item comes out between `Item` (or `TopItem`) and `End`; in a list of
//   fields a line end becomes a comma; trailing commas are dropped;
// - which words are keywords (`goal`, `to`) and which are names (`x.next`, `f(in: 2)`);
// - whether a `{` opens a body or the fields of a struct.
#pragma once

#include <optional>

#include "compiler/syntax/lexeme.h"

namespace gai::syntax {

/// A file holds declarations. An entry, typed at a prompt, may also hold statements.
enum class TextKind : std::uint8_t { File, Entry };

/// The brackets of `lexemes` must pair up. Gives nothing if they nest too deep.
std::optional<Lexemes> filter_tokens(const Lexemes& lexemes, TextKind kind, const Input& input);

}  // namespace gai::syntax
