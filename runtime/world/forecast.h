// Prepares, before an iteration's updates, for the spatial queries that the last two iterations have made:
//
// - With threads, it builds the spatial indexes as tasks. A query would build its index on one thread, while
// the
//   others wait.
// - Where most cells of a set ask `nearest`, or `within` with one radius, round their own `pos`, it finds all
// their answers at
//   once, in the order of space rather than of rows (see space/neighbourhoods.h).
//
// A `within` that wants the coordinates too is left to batches, since storing those would cost more than it
// saves. A wrong forecast costs time and memory, and changes no answer.
#pragma once

#include <array>
#include <memory_resource>

#include "runtime/space/neighbourhoods.h"
#include "runtime/world/lookahead.h"

namespace gai::runtime {

struct State;

class Forecast {
 public:
  explicit Forecast(State& state);

  void prepare() noexcept;  // before the updates
  void learn() noexcept;    // after them, in the same epoch

  // The answers to the question for the items of its set, or null.
  const Neighbourhoods* answers_to(const Lookahead::Question& question) const;

 private:
  struct Habit {
    explicit Habit(std::pmr::memory_resource* memory) : answers(memory) {}

    Lookahead::Question question;  // its epoch is the last in which `answers` were shown
    Lookahead::Tally tally;        // of the last iteration
    int32_t iterations = 0;        // in a row, in which most cells have asked
    int64_t indexed = -1;          // `CellSet::indexed` when the answers were found
    Neighbourhoods answers;
  };

  Habit* habit_for(const Lookahead::Question& question);
  void find_answers(Habit& habit, const Jobs& jobs);

  State& state_;
  std::array<Habit, Lookahead::kMostSeries> habits_;
};

}  // namespace gai::runtime
