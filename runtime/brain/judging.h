// An option or an action is judged as if it held no claims yet. Otherwise `when claimed(pile) < 3` would be
// false because of the very claim that it has allowed, and the cell would drop and take that for ever.
#pragma once

#include <utility>

#include "runtime/brain/turn.h"

namespace gai::runtime {

// While one exists, the script's `claimed` leaves out the claims in its scope.
class Judging {
 public:
  Judging(Turn& turn, ClaimScope scope)
      : judged_(turn.brain_scratch.judged), outer_(std::exchange(judged_, scope)) {}
  // For the options of the turn's channel.
  explicit Judging(Turn& turn) : Judging(turn, {&turn.channel->root, 0}) {}
  ~Judging() { judged_ = outer_; }
  Judging(const Judging&) = delete;
  Judging& operator=(const Judging&) = delete;

 private:
  ClaimScope& judged_;
  ClaimScope outer_;
};

inline int64_t amount_in(ClaimScope scope, const ClaimKey& key) {
  int64_t sum = 0;
  if (scope.branch == nullptr) return sum;
  for_each_branch(*scope.branch, [&](const Branch& branch) {
    sum += amount_in(branch.holds, key, [&](const Hold& hold) {
      return hold.state != HoldState::Asked && (&branch != scope.branch || hold.depth >= scope.depth);
    });
  });
  return sum;
}

}  // namespace gai::runtime
