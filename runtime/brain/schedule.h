// When a channel's next decision is due, under `think every`.
#pragma once

#include <utility>

#include "runtime/brain/turn.h"

namespace gai::runtime {

void schedule_by_interval(Turn& turn, bool is_first);

// Notes that the turn's channel decides now.
inline void schedule_decision(Turn& turn) {
  const bool is_first = !std::exchange(turn.channel->has_decided, true);
  turn.channel->must_decide = false;
  if (turn.brain.think_every != nullptr) schedule_by_interval(turn, is_first);
}

// An interval that shrinks takes effect within the new interval. A fault in it is left to the next decision.
void follow_think_interval(Turn& turn);

}  // namespace gai::runtime
