// Puts the verdicts of a decision into words.
#pragma once

#include "runtime/brain/explanation.h"

namespace gai::runtime {

// What a dry run has found out about a channel's decision as a whole.
struct DecisionOutline {
  // Whether a commitment keeps the option from being scored. `group` is its rank.
  bool is_behind_commitment(const Channel& channel, const abi::Option& option, int64_t group) const {
    return channel.is_committed && last_group == committed_group &&
           (option.group_varies != 0 || group >= last_group);
  }

  const abi::Option* preempting = nullptr;  // the option of another channel that keeps this one idle
  const char* flaw = nullptr;               // why the running option is about to end
  int64_t last_group = kNoGroup;            // the rank of the last group that was scored
  int64_t committed_group = kNoGroup;
  bool has_faulted = false;
};

struct JudgedCombination {
  const abi::Option& option;
  int64_t group;  // the option's rank
  const Ruling& ruling;
  uint32_t failed;  // as in abi::ScoreSink
  bool is_running;
};

// Gives the place in the script that the reason refers to, if there is one.
MaybeIndex append_reason(std::pmr::string& out, const JudgedCombination& combination,
                         const DecisionOutline& decision, const Turn& turn);

}  // namespace gai::runtime
