// How a turn goes through the channels of a brain that has several. It takes three passes: all channels
// decide, an option that `preempts` cuts the others short, and then all advance. So nothing finishes in the
// iteration in which it is preempted, whatever the order of the channels.
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/preemption.h"

namespace gai::runtime {

bool Lifecycle::is_preempted() const {
  const MaybeIndex ruler = preempting_channel(mind_, brain_);
  return ruler && *ruler != at_.channel;
}

// A channel that preempts decides first, so that the others can start as soon as it gives way.
bool Lifecycle::enter_first_channel() {
  const MaybeIndex ruler = preempting_channel(mind_, brain_);
  at_.first_channel = ruler ? *ruler : 0;
  return enter_channel(at_.first_channel, at_.only_claims ? Pass::Reclaim : Pass::Decide) ||
         enter_next_channel();
}

bool Lifecycle::enter_next_channel() {
  const auto count = static_cast<uint32_t>(brain_.channels.size);
  for (;;) {
    const uint32_t next = (at_.channel + 1) % count;
    Pass pass = at_.pass;
    if (next == at_.first_channel) {
      if (pass == Pass::Advance || pass == Pass::Reclaim) return false;
      const bool must_preempt = pass == Pass::Decide && preempting_channel(mind_, brain_);
      pass = must_preempt ? Pass::Preempt : Pass::Advance;
      at_.first_channel = 0;
      if (enter_channel(0, pass)) return true;
    } else if (enter_channel(next, pass)) {
      return true;
    }
  }
}

// Gives whether the channel has a part in the pass.
bool Lifecycle::enter_channel(uint32_t index, Pass pass) {
  at_ = {.stage = pass == Pass::Advance ? Stage::AdvanceOption : Stage::Review,
         .pass = pass,
         .may_decide = at_.may_decide,
         .only_claims = at_.only_claims,
         .channel = index,
         .first_channel = at_.first_channel};
  turn_.select_channel(index);
  channel_ = turn_.channel;
  branch_ = &channel_->root;
  has_decided_ = false;
  channel_start_ = mark_effects();
  if (pass == Pass::Preempt) at_.stage = Stage::Preempt;
  if (pass != Pass::Reclaim) return true;
  bool has_lost_claim = false;
  for_each_branch(channel_->root,
                  [&](const Branch& branch) { has_lost_claim |= branch.request == Request::Refused; });
  return has_lost_claim;
}

Stage Lifecycle::preempt() {
  if (!channel_->option || !is_preempted()) return Stage::Done;
  return end_option(Ending::Cancelled, "it is preempted");
}

// A fault ends only the option of its own channel, and takes back only what that has just written. Gives
// false if the whole turn has to end.
bool Lifecycle::contain_in_channel() {
  if (at_.pass == Pass::Only || !is_recoverable(turn_.fault)) return false;
  drop_effects_since(channel_start_);
  turn_.row = turn_.worker.row;
  ++turn_.worker.turn;  // the memos may be those of a copy of the row
  effects_in_copy_ = 0;
  drop_option(mind_, brain_, *channel_, turn_.blocks());
  report_fault(turn_, "stops at a fault", std::exchange(turn_.fault, 0));
  has_changed_ = true;
  at_.stage = Stage::Done;
  return true;
}

}  // namespace gai::runtime
