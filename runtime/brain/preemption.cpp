#include "runtime/brain/preemption.h"

#include "runtime/brain/decision.h"

namespace gai::runtime {
namespace {

int64_t rank_of_running(const Channel& channel, const abi::Brain& brain) {
  const abi::Option& option = brain.options[*channel.option];
  return option.computed_group != nullptr ? channel.group : rank_of(brain.groups[option.group]);
}

}  // namespace

MaybeIndex preempting_channel(Mind& mind, const abi::Brain& brain) {
  MaybeIndex found;
  int64_t least_rank = kUnpreempted;
  for (uint32_t index = 0; index < brain.channels.size; ++index) {
    const Channel& channel = mind.channel(brain, index);
    if (!channel.option || brain.options[*channel.option].preempts == 0) continue;
    if (rank_of_running(channel, brain) >= least_rank) continue;
    least_rank = rank_of_running(channel, brain);
    found = MaybeIndex(index);
  }
  return found;
}

int64_t preempting_rank(Mind& mind, const abi::Brain& brain, uint32_t channel) {
  const MaybeIndex other = preempting_channel(mind, brain);
  return other && *other != channel ? rank_of_running(mind.channel(brain, *other), brain) : kUnpreempted;
}

bool may_preempt(const abi::Brain& brain, uint32_t channel, int64_t rank) {
  return std::ranges::any_of(brain.options, [&](const abi::Option& option) {
    return option.channel == channel && option.preempts != 0 &&
           (option.computed_group != nullptr || rank_of(brain.groups[option.group]) < rank);
  });
}

}  // namespace gai::runtime
