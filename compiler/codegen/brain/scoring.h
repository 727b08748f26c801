// The operations of a scoring function, and the state that they share: see abi::ScoreSink. Lowering builds
// the loops and the arithmetic. scoring.cpp has the operations for one combination at a time, and
// scoring_lanes.cpp those that differ when a block of targets is scored at once. In scoring_ahead.cpp the
// lanes are cells.
#pragma once

#include <vector>

#include "compiler/codegen/body.h"

namespace gai::codegen {

// In lanes, each variable has a value for each lane.
struct Scores {
  Val sink{};
  Val penalty{};
  Variable bar{};
  Variable running_score{};  // a NaN until the running combination is found
  // The best of the others: its score, then its bindings. Lanes have the target's place in the query and its
  // row in place of the bindings up to the target.
  std::vector<Variable> best{};

  // Only in lanes
  size_t target_level = 0;
  Val place{};
  std::vector<Value>
      running{};  // the running combination's bindings from the target on, and that as a row or -1
};

void write_scoring(Body& body, Val sink);
Value emit_scoring(Body& body, const Expr& expr);

Val emit_score_in_lanes(Body& body, const Expr& expr);
Val match_running_in_lanes(Body& body, size_t level, Val running, const Value& binding, source::Span span);
void keep_if_best_in_lanes(Body& body, Val score, Val running, std::span<const Value> bindings);

void write_scoring_ahead(Body& body);
void keep_if_best_of_cell(Body& body, std::span<const Value> candidate);  // the score, then the bindings
Function scoring_ahead_loop(Generator& generator, check::InstanceId id);

Value no_score(Body& body);
Value running_binding(Body& body, size_t level);

}  // namespace gai::codegen
