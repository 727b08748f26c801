// The rules of std.senses, for a guard who minds only one other body.
#pragma once

#include <algorithm>

#include "bench/workloads/games/steering.h"

namespace gai::bench::games {

struct Contact {
  bool exists = false;
  Vec place{};
  int at = 0;
  float suspicion = 0;
  bool is_recognised = false;
  bool is_in_view = false;

  bool is_tracked() const { return is_in_view && is_recognised; }

  // Takes in news that does not come from the eyes.
  void learn(Vec news_place, int news_at, float level) {
    if (!exists || (news_at >= at && !is_in_view)) {
      place = news_place;
      at = news_at;
    }
    exists = true;
    suspicion = clamped(level, suspicion, 1);
    is_recognised |= suspicion == 1;
  }

  void see(Vec where, int now, float gain) {
    suspicion = std::min(1.0F, suspicion + gain);
    is_recognised |= suspicion > 0.9999F;
    *this = {true, where, now, is_recognised ? 1 : suspicion, is_recognised, true};
  }

  void fade(int now) {
    constexpr int kCalmTime = 10 * kSecond;
    constexpr int kMemoryTime = 30 * kSecond;
    suspicion = std::max(0.0F, suspicion - 1.0F / kCalmTime);
    is_recognised &= suspicion > 0;
    is_in_view = false;
    if (now - at >= kMemoryTime) *this = {};
  }
};

// Angles are compared by their cosines. `facing` has a length of 1.
inline bool is_within_angle(Vec facing, Vec way, float cosine) {
  return dot(facing, way) >= cosine * length(way);
}

// `facing`, after an iteration of turning towards `way` at 540 degrees a second
inline Vec turned_head(Vec facing, Vec way) {
  constexpr float kCosine = 0.58778524F;
  constexpr float kSine = 0.809017F;
  if (way == Vec{}) return facing;
  if (is_within_angle(facing, way, kCosine)) return normalized(way);
  return facing * kCosine + beside(facing) * (cross(facing, way) < 0 ? -kSine : kSine);
}

}  // namespace gai::bench::games
