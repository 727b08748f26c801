// A brain that has nothing to decide, and only waits, need not get a turn. It sleeps until
// `Sleep::until`, or until something wakes it. If one of its actions still has clauses to run, as a
// walk has, those are called directly. Neither shortcut may change a result, since a save does not say who
// sleeps.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Whether a decision would leave the channel's option running, whatever the world is like.
inline bool is_unrivalled(const Channel& channel, const abi::Brain& brain) {
  if (!channel.option || !channel.has_begun) return false;
  const abi::Option& option = brain.options[*channel.option];
  return (channel.is_committed ? option.wins_once_committed : option.always_wins) != 0;
}

// Sets the brain's Sleep, as the turn ends.
void fall_asleep(Turn& turn);

// Runs the clauses of the action that the Sleep names. If the action does anything but go on, this leaves no
// trace and gives false, and the brain needs a whole turn.
bool tick_asleep(const Turn::Batch& batch, int32_t row) noexcept;

}  // namespace gai::runtime
