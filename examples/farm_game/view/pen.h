// Draws a picture in its own units, at any place and size. The origin is the middle of a tile, and 1 its
// side.
#pragma once

#include <initializer_list>

#include "view/canvas.h"

namespace farm_game {

struct Pen {
  Canvas& canvas;
  Vec origin;   // in pixels
  float scale;  // pixels a unit
  float alpha = 1;
  float facing = 1;  // -1 mirrors the picture

  Vec pixel(Vec point) const { return origin + Vec{point.x * facing, point.y} * scale; }
  Pen at(Vec point, float size = 1) const { return {canvas, pixel(point), scale * size, alpha, facing}; }

  void box(Box box, Colour colour, float corner_radius = 0) const {
    const Vec corner = pixel({facing < 0 ? box.right() : box.x, box.y});
    canvas.box({corner.x, corner.y, box.width * scale, box.height * scale}, corner_radius * scale,
               colour.faded(alpha));
  }
  void ellipse(Vec middle, Vec radii, Colour colour) const {
    canvas.ellipse(pixel(middle), radii * scale, colour.faded(alpha));
  }
  void disc(Vec middle, float radius, Colour colour) const { ellipse(middle, {radius, radius}, colour); }
  void line(Vec from, Vec to, float width, Colour colour) const {
    canvas.line(pixel(from), pixel(to), width * scale, colour.faded(alpha));
  }
  void polygon(std::initializer_list<Vec> corners, Colour colour) const {
    std::vector<Vec> pixels;
    for (const Vec corner : corners) pixels.push_back(pixel(corner));
    canvas.polygon(pixels, colour.faded(alpha));
  }
  void shadow(Vec middle, float radius) const {
    ellipse(middle, {radius, radius * 0.32F}, {0x14281A, 0.24F});
  }
};

}  // namespace farm_game
