#include "runtime/brain/schedule.h"

#include "runtime/brain/dry_run.h"
#include "runtime/world/timer.h"

namespace gai::runtime {

// An early decision keeps the cell's place in the interval. Otherwise a signal to all cells would make them
// all decide in the same iterations from then on.
void schedule_by_interval(Turn& turn, bool is_first) {
  const int64_t interval = turn.duration(turn.brain.think_every, turn.trial_activity(nullptr), 0);
  const int64_t now = turn.now;
  int64_t& due = turn.channel->next_decision;
  if (interval == 0) {
    due = 0;
  } else if (is_first) {
    due = now + 1 + place_in_interval(turn.serial(), interval);
  } else if (due == 0 || now - due >= std::max(interval, turn.state.view.dt_microseconds)) {
    due = now + interval;
  } else if (due <= now) {
    due += interval;
  } else if (due - now > interval) {
    due = now + 1 + place_in_interval(turn.serial(), interval);
  }
}

void follow_think_interval(Turn& turn) {
  const DryRun dry_run(turn);
  const int64_t interval = turn.duration(turn.brain.longest_think_interval, turn.trial_activity(nullptr), 0);
  if (turn.fault == 0 && turn.channel->next_decision - turn.now > interval)
    turn.channel->next_decision = turn.now + place_in_interval(turn.serial(), interval);
}

}  // namespace gai::runtime
