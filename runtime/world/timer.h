// The timers of `update every` blocks. A cell's runs are due at fixed points of the clock, so they never
// drift. The golden ratio spreads the points of consecutive cells evenly over the interval, so that they do
// not all run in the same iteration.
#pragma once

#include <cstdint>

#include "runtime/abi/module.h"

namespace gai::runtime {

// Gives the cell's offset in the interval, which is at least 0 and less than `interval`.
inline int64_t place_in_interval(uint64_t serial, int64_t interval) {
  const uint64_t fraction = (serial * 0x9e3779b97f4a7c15) >> 32;
  const auto whole = static_cast<uint64_t>(interval > 0 ? interval : 0);
  return static_cast<int64_t>(((whole >> 32) * fraction) + (((whole & 0xffffffff) * fraction) >> 32));
}

// Whether the timer fires in the iteration from `time` to `time + dt`; if so, `since` is the time since it
// last did. All are microseconds. It fires at most once in an iteration, and in each if `interval` is not
// above 0.
inline bool advance_timer(abi::Timer& timer, uint64_t serial, int64_t interval, int64_t time, int64_t dt,
                          int64_t& since) {
  if (timer.started == 0) {
    timer = {.due = time + place_in_interval(serial, interval),
             .last_run = time - dt,
             .started = 1,
             .is_first_wait = 1};
  }
  const int64_t end = time + dt;
  if (interval <= 0) {
    timer.due = end - 1;
  } else if (timer.due < end) {
    timer.due += (end - timer.due + interval - 1) / interval * interval;
  } else {
    return false;
  }
  since = time - timer.last_run;
  timer.last_run = time;
  timer.is_first_wait = 0;
  return true;
}

// Cuts a wait that is longer than the interval now is. The next run is one interval after the last. If that
// moment has passed, or there was no last run, the cell takes its place in the interval as a new one does.
inline void shorten_timer(abi::Timer& timer, uint64_t serial, int64_t interval, int64_t time) {
  if (timer.started == 0 || timer.due <= time || timer.due - time < interval) return;
  const bool keeps_rhythm = timer.is_first_wait == 0 && timer.last_run + interval >= time;
  timer.due = keeps_rhythm ? timer.last_run + interval : time + place_in_interval(serial, interval);
}

}  // namespace gai::runtime
