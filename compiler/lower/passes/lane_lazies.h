// Decides where a kernel in lanes computes each of its cell's lazy vals that is not flat. A lazy val has the
// same value wherever it is computed, so this is only a matter of speed.
#pragma once

#include <map>

#include "compiler/lower/traits.h"

namespace gai::lower {

enum class LazyPlace : uint8_t {
  AtRead,    // it is read once
  Ahead,     // every cell reads it, so it is computed before all else and stays in registers
  Function,  // which serves the lanes that ask for the first time, and keeps the value in memory
};

std::map<check::MemberId, LazyPlace> place_lane_lazies(const Analysis& analysis, const check::Expr& kernel);

}  // namespace gai::lower
