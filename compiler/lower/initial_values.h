// Globals and named cells get their first values in source order, but may read a cell that comes later.
#pragma once

#include <optional>

#include "compiler/lower/traits.h"

namespace gai::lower {

// A place where an initial value or a default reads another cell, if there is one.
std::optional<source::Span> find_early_read(const check::Program& program, const Analysis& analysis);

}  // namespace gai::lower
