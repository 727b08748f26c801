// Places, in tiles or in pixels. Tile (x, y) has its middle at the point (x, y).
#pragma once

#include <cmath>

namespace farm_game {

struct Vec {
  float x = 0, y = 0;

  friend Vec operator+(Vec a, Vec b) { return {a.x + b.x, a.y + b.y}; }
  friend Vec operator-(Vec a, Vec b) { return {a.x - b.x, a.y - b.y}; }
  friend Vec operator*(Vec a, float factor) { return {a.x * factor, a.y * factor}; }
  friend bool operator==(Vec a, Vec b) = default;
};

inline float length(Vec arrow) { return std::hypot(arrow.x, arrow.y); }

struct Box {
  float x = 0, y = 0, width = 0, height = 0;

  float right() const { return x + width; }
  float bottom() const { return y + height; }
  Vec middle() const { return {x + width / 2, y + height / 2}; }
  Box grown(float margin) const { return {x - margin, y - margin, width + 2 * margin, height + 2 * margin}; }
  bool contains(Vec point) const {
    return point.x >= x && point.x < right() && point.y >= y && point.y < bottom();
  }
};

struct Tile {
  int x = 0, y = 0;

  static Tile at(Vec point) {
    return {static_cast<int>(std::lround(point.x)), static_cast<int>(std::lround(point.y))};
  }
  Vec middle() const { return {static_cast<float>(x), static_cast<float>(y)}; }
  friend bool operator==(Tile a, Tile b) = default;
};

}  // namespace farm_game
