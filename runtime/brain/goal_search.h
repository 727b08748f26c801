// What a cell remembers of its searches for plans: those that wait in the queue or have just been answered,
// and those that found nothing. It is part of the Mind. Most cells remember none.
#pragma once

#include <cstdint>

#include "runtime/brain/pool_vector.h"

namespace gai::runtime {

struct PlannedStep {
  uint32_t action;
  uint32_t record;
  float cost;
};

inline constexpr uint32_t kSearchLanes = 3;  // see search_queue.h

enum class SearchStatus : uint8_t { Queued, Running, Planned, NoPlan, LimitReached, Faulted };

// For one combination of a goal.
struct GoalSearch {
  uint32_t option = 0;
  SearchStatus status = SearchStatus::Queued;
  bool is_cheapest = false;  // of `plan`
  uint32_t lane = 0;         // of the SearchQueue
  uint32_t asked_in = 0;     // the iteration in which it joined the queue
  uint32_t failures = 0;     // in a row, each after the problem had changed
  uint32_t setbacks = 0;     // how often the world has changed under the search or its plan
  int64_t looks_at = 0;      // before then the cell does not even look whether the problem has changed
  int64_t queues_at = 0;     // before then it tries only what fits in its turn
  uint64_t fingerprint = 0;  // of the problem that has no plan, or 0

  Records records{};               // the goal's, then the plan's
  PoolVector<PlannedStep> plan{};  // while it is Running, the best so far

  bool is_pending() const { return status == SearchStatus::Queued || status == SearchStatus::Running; }
  bool has_failed() const { return !is_pending() && status != SearchStatus::Planned; }
};

}  // namespace gai::runtime
