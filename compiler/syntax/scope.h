// The syntactic contexts of a script, such as a cell's body or an argument list. The context decides whether
// a word is a keyword, and what a line end means.
#pragma once

#include <cstdint>

namespace gai::syntax {

/// What a pair of brackets, or the file, holds.
enum class Scope : std::uint8_t {
  // Items, which end at a line end.
  File,
  Members,
  Clauses,
  Graph,
  Code,
  Arms,
  // Lists in which a line end stands for a comma.
  Fields,
  Cases,
  // Lists in which line ends do not count.
  Round,
  Square,
};

constexpr bool holds_items(Scope scope) { return scope <= Scope::Arms; }

}  // namespace gai::syntax
