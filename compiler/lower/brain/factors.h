// The arithmetic of a score, which options and the ratings of jobs share.
#pragma once

#include <functional>

#include "compiler/ir/builder.h"

namespace gai::lower {

// The code of a float clause, or the given number where the script leaves the clause out.
using NumberClause = std::function<const check::Expr*(const check::Expr* clause, float otherwise)>;

// The stages of a consideration, as in abi::Reading.
struct Factor {
  const check::Expr* input;
  check::LocalId normalised;
  const check::Expr* output;
};

// Appends the Lets that the result reads to `statements`.
Factor factor_of(const ir::Builder& build, ir::Nodes& statements, const check::Consideration& declared,
                 const NumberClause& number);

// The first factor is the weight, and the others are outputs; nulls are skipped. `mean_of` is as in
// check::Option.
const check::Expr* combine_factors(const ir::Builder& build, const ir::Nodes& factors, uint32_t mean_of);

}  // namespace gai::lower
