// The kinds of place in a script, which decide what a word or a line end means there.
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
