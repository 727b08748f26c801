// A brain that only waits, and has nothing to decide, need not get a turn. Skipping one must change nothing,
// since a save does not say who sleeps.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// Whether a decision would leave the channel's option running, whatever the world is like.
inline bool is_unrivalled(const Channel& channel, const abi::Brain& brain) {
  if (!channel.option || !channel.has_begun) return false;
  const abi::Option& option = brain.options[*channel.option];
  return (channel.is_committed ? option.wins_once_committed : option.always_wins) != 0;
}

// Sets `Mind::sleeps_until`, as the turn ends.
void fall_asleep(Turn& turn);

}  // namespace gai::runtime
