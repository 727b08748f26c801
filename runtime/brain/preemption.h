// Which channel keeps the others idle. While an option that `preempts` runs, another channel may start only
// an option that preempts too, and is of a more urgent group.
#pragma once

#include "runtime/brain/mind.h"

namespace gai::runtime {

// The channel whose running option `preempts`, if any. Of two it is the more urgent.
MaybeIndex preempting_channel(Mind& mind, const abi::Brain& brain);

// The rank of the group that an option of this channel has to beat, or else kUnpreempted.
inline constexpr int64_t kUnpreempted = INT64_MAX;
int64_t preempting_rank(Mind& mind, const abi::Brain& brain, uint32_t channel);

// Whether the channel has an option that might beat that rank.
bool may_preempt(const abi::Brain& brain, uint32_t channel, int64_t rank);

}  // namespace gai::runtime
