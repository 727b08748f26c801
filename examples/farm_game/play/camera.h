// Which part of the farm the window shows.
#pragma once

#include <algorithm>

#include "farm/geometry.h"

namespace farm_game {

struct Camera {
  Vec window = {1280, 800};    // its size, in pixels
  Vec focus = {13.9F, 11.7F};  // the point in its middle
  float zoom = 80;             // pixels a tile

  Vec to_window(Vec point) const { return (point - focus) * zoom + window * 0.5F; }
  Vec to_farm(Vec pixel) const { return (pixel - window * 0.5F) * (1 / zoom) + focus; }
  Box view() const { return {to_farm({}).x, to_farm({}).y, window.x / zoom, window.y / zoom}; }

  void drag(Vec pixels) { focus = focus - pixels * (1 / zoom); }

  // What is under `pixel` stays there.
  void zoom_at(Vec pixel, float notches) {
    const Vec anchor = to_farm(pixel);
    zoom = std::clamp(zoom * std::pow(1.15F, notches), 22.0F, 200.0F);
    drag(pixel - to_window(anchor));
  }

  void keep_over(Tile size) {
    focus.x = std::max(0.0F, std::min(focus.x, size.middle().x - 1));
    focus.y = std::max(0.0F, std::min(focus.y, size.middle().y - 1));
  }
};

}  // namespace farm_game
