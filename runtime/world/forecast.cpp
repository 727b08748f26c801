#include "runtime/world/forecast.h"

#include <algorithm>

#include "runtime/world/guard.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

constexpr int32_t kIterationsOfHabit = 2;
constexpr int64_t kFewestAskers = 1024;
// With fewer hits for each cell, neighbours share no search. With more, the hits cost more than the search.
constexpr float kFewestHits = 1;
constexpr float kMostHits = 64;
// From this many cells on, an index and their columns outgrow a core's own cache.
constexpr size_t kBeyondCache = 32'768;

Neighbourhoods::Request request_for(const Lookahead::Question& question, const Lookahead::Tally& tally) {
  constexpr float kHitsForNearest = 5;  // about so many cells are within the radius of its batches
  const auto mean = static_cast<float>(tally.sum / static_cast<double>(tally.askers));
  if (question.wanted == Wanted::Nearest) return {Wanted::Nearest, mean, kHitsForNearest};
  return {question.wanted, question.radius, mean};
}

// Batches are as fast while the index is one grid that fits the cache, and they need no memory.
bool beats_batches(const SpatialIndex& index, const Neighbourhoods::Request& request) {
  if (request.usual_hits < kFewestHits || request.usual_hits > kMostHits) return false;
  return !index.is_even() || index.buffer_size() >= kBeyondCache;
}

bool is_same_but_for_epoch(Lookahead::Question a, const Lookahead::Question& b) {
  a.epoch = b.epoch;
  return a == b;
}

}  // namespace

Forecast::Forecast(State& state)
    : state_(state), habits_{Habit(&state.memory), Habit(&state.memory), Habit(&state.memory)} {}

void Forecast::prepare() noexcept {
  const Jobs jobs = state_.workers.jobs();
  if (jobs.workers > 1) {
    for (const Owned<CellSet>& set : state_.linkage.cell_sets) set->anticipate_queries(jobs);
  }
  for (Habit& habit : habits_) {
    if (habit.iterations >= kIterationsOfHabit) guarded([&] { find_answers(habit, jobs); });
  }
}

void Forecast::find_answers(Habit& habit, const Jobs& jobs) {
  CellSet& set = *state_.linkage.cell_sets[habit.question.cell_set];
  if (set.count() == 0) return;
  const SpatialIndex& index = set.index();
  if (habit.indexed != set.indexed()) {
    const Neighbourhoods::Request request = request_for(habit.question, habit.tally);
    const uint64_t growth = habit.answers.growth_for(index, request, jobs);
    if (!beats_batches(index, request) || !state_.memory.can_spare(growth)) return;
    habit.answers.find_all(index, request, jobs);
    habit.indexed = set.indexed();
  }
  habit.question.epoch = state_.view.epoch;
}

// Gives null if the question is new, and all habits are in use.
Forecast::Habit* Forecast::habit_for(const Lookahead::Question& question) {
  for (Habit& habit : habits_) {
    if (is_same_but_for_epoch(habit.question, question)) return &habit;
  }
  for (Habit& habit : habits_) {
    if (habit.iterations != 0 || habit.tally.askers != 0) continue;
    habit.question = question;
    habit.question.epoch = 0;
    habit.indexed = -1;
    return &habit;
  }
  return nullptr;
}

void Forecast::learn() noexcept {
  for (Habit& habit : habits_) habit.tally = {};
  for (const Owned<Worker>& worker : state_.workers.active()) {
    worker->lookahead.for_each_tally([&](const Lookahead::Question& question, const Lookahead::Tally& tally) {
      if (question.epoch != state_.view.epoch || tally.askers == 0) return;
      if (Habit* habit = habit_for(question))
        habit->tally = {habit->tally.askers + tally.askers, habit->tally.sum + tally.sum};
    });
  }
  for (Habit& habit : habits_) {
    const int64_t askers = habit.tally.askers;
    const bool is_kept = askers >= kFewestAskers &&
                         askers >= state_.linkage.cell_sets[habit.question.cell_set]->count() * 3 / 4;
    habit.iterations = is_kept ? std::min(habit.iterations + 1, kIterationsOfHabit) : 0;
  }
}

const Neighbourhoods* Forecast::answers_to(const Lookahead::Question& question) const {
  const auto habit = std::ranges::find(habits_, question, &Habit::question);
  return habit != habits_.end() ? &habit->answers : nullptr;
}

}  // namespace gai::runtime
