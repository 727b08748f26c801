// `g.closest(h.nodes().filter(f), from)` need not ask `f` about every node: it can try them from the closest
// outwards and stop at the first that passes, provided that asking less often cannot be noticed.
#pragma once

#include <optional>
#include <vector>

#include "compiler/lower/traits.h"

namespace gai::lower {

struct ClosestSearch {
  const check::Expr* filter = nullptr;  // the outermost
  check::GraphId source{};
  std::vector<const check::Expr*> tests{};  // Lambdas, in the order in which they are asked
  // The parts of the tests that do not depend on the node and may fault. Once these have values, no test can.
  std::vector<const check::Expr*> premises{};
};

std::optional<ClosestSearch> find_closest_search(const Analysis& analysis, const check::Expr& expr);

}  // namespace gai::lower
