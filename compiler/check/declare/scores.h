// Checks the clauses that make a score, in options and in offers.
#pragma once

#include "compiler/check/context.h"

namespace gai::check {

// An option's `when`, weight and considerations. In work, those that use `site` or `job` go to its rating.
void check_fresh_score(Context& cx, Option& option, const ast::Clauses& clauses);
// An offer's. `bindings` are its own, which a score may not use.
Rating check_offer_score(Context& cx, const std::vector<Binding>& bindings, const ast::Clauses& clauses);

}  // namespace gai::check
