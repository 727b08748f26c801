#include "runtime/planner/cache.h"

namespace gai::runtime::planning {

namespace {

constexpr size_t kCachedOutcomes = 4096;
constexpr size_t kCachedKeyWords = size_t{1} << 17;
constexpr size_t kCachedResultWords = size_t{1} << 16;

}  // namespace

OutcomeCache::OutcomeCache(std::pmr::memory_resource& memory)
    : keys_(memory), entries_(&memory), words_(&memory) {
  entries_.reserve(kCachedOutcomes);
  words_.reserve(kCachedResultWords);
  clear();
}

void OutcomeCache::clear() {
  keys_.clear_with_room(kCachedOutcomes, kCachedKeyWords);
  entries_.clear();
  words_.clear();
}

std::optional<OutcomeCache::Hit> OutcomeCache::recall(Problem& problem, Vector<Step>& steps) const {
  const uint32_t number = entries_.empty() ? kNone : keys_.find(problem.key());
  if (number == kNone) return std::nullopt;
  const Entry& entry = entries_[number];
  const WordSpan kept = WordSpan(words_).subspan(entry.first, entry.steps + entry.observations);
  if (!problem.still_holds(kept.subspan(entry.steps))) return std::nullopt;
  for (const uint64_t step : kept.first(entry.steps)) steps.push_back(std::bit_cast<Step>(step));
  return Hit{{.status = entry.status,
              .is_cheapest = entry.is_cheapest,
              .expanded = entry.expanded,
              .work = entry.work},
             entry.observations != 0};
}

void OutcomeCache::keep(const Problem& problem, const PlanOutcome& outcome, std::span<const Step> steps) {
  const WordSpan key = problem.key();
  const WordSpan observations = problem.observations();
  const size_t result_words = steps.size() + observations.size();
  if (key.size() > kCachedKeyWords / 2 || result_words > kCachedResultWords / 2) return;
  if (entries_.size() + 1 == kCachedOutcomes || keys_.words() + key.size() > kCachedKeyWords ||
      words_.size() + result_words > kCachedResultWords) {
    clear();
  }
  const uint32_t number = keys_.add(key);
  entries_.resize(keys_.size());
  entries_[number] = {outcome.status, outcome.is_cheapest, outcome.expanded,   outcome.work,
                      words_.size(),  steps.size(),        observations.size()};
  for (const Step step : steps) words_.push_back(std::bit_cast<uint64_t>(step));
  words_.insert(words_.end(), observations.begin(), observations.end());
}

}  // namespace gai::runtime::planning
