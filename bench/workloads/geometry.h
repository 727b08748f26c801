// The peers' vectors. They round as GAI's built-in functions do, and have no branch that stops a vectoriser.
#pragma once

#include <cmath>

namespace gai::bench {

struct Vec {
  float x;
  float y;

  bool operator==(const Vec&) const = default;
};

inline Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
inline Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
inline Vec operator*(Vec a, float factor) { return {a.x * factor, a.y * factor}; }
inline Vec operator/(Vec a, float divisor) { return {a.x / divisor, a.y / divisor}; }
inline float dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
inline float cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
inline float length(Vec a) { return std::sqrt(dot(a, a)); }
inline float distance(Vec a, Vec b) { return length(a - b); }
inline bool is_within(Vec a, Vec b, float range) { return dot(a - b, a - b) <= range * range; }
inline Vec beside(Vec a) { return {-a.y, a.x}; }
inline Vec either(bool first, Vec a, Vec b) { return {first ? a.x : b.x, first ? a.y : b.y}; }

inline float clamped(float value, float low, float high) {
  const float raised = value < low ? low : value;
  return raised > high ? high : raised;
}

inline Vec normalized(Vec a) {
  const float size = length(a);
  return either(size > 0, a / size, a);
}

[[gnu::always_inline]] inline Vec move_towards(Vec from, Vec to, float step) {
  const Vec way = to - from;
  const float size = length(way);
  return either(size <= step, to, from + way / size * step);
}

}  // namespace gai::bench
