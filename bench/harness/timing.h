// Clocks and order statistics. CPU time leaves out what other programs take, so it serves for one thread.
#pragma once

#include <algorithm>
#include <ctime>
#include <vector>

namespace gai::bench {

enum class Clock { Cpu, Wall };

inline double now(Clock clock) {
  timespec time{};
  clock_gettime(clock == Clock::Cpu ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) * 1e-9;
}

double seconds_of(Clock clock, auto work) {
  const double start = now(clock);
  work();
  return now(clock) - start;
}

double seconds_per_step(Clock clock, auto& side, int steps) {
  const auto take_steps = [&] {
    for (int i = 0; i < steps; ++i) side.step();
  };
  return seconds_of(clock, take_steps) / steps;
}

using Samples = std::vector<double>;

inline double percentile(Samples samples, size_t percent) {
  std::ranges::sort(samples);
  return samples[(samples.size() - 1) * percent / 100];
}

inline double median(const Samples& samples) { return percentile(samples, 50); }
inline double least(const Samples& samples) { return percentile(samples, 0); }

// Rounds differ in their work, so each is compared with its own counterpart.
inline double median_ratio(Samples times, const Samples& others) {
  for (size_t round = 0; round < times.size(); ++round) times[round] /= others[round];
  return median(times);
}

}  // namespace gai::bench
