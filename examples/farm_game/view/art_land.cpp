// The ground, and the small pictures that several others use.
#include <algorithm>

#include "view/art.h"

namespace farm_game {
namespace {

// A number from 0 to 1 that is the same for a tile in every frame.
float scatter(Tile tile, uint32_t salt) {
  uint32_t bits = static_cast<uint32_t>(tile.x) * 73856093U ^ static_cast<uint32_t>(tile.y) * 19349663U ^
                  salt * 83492791U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 15)) * 0x2C1B3C6DU;
  return static_cast<float>(bits >> 8) / (1 << 24);
}

Vec scattered_spot(Tile tile) { return Vec{scatter(tile, 1) - 0.5F, scatter(tile, 2) - 0.5F} * 0.7F; }

void draw_grass(const Pen& pen, Tile tile) {
  if ((tile.x + tile.y) % 2 == 0) pen.box({-0.5F, -0.5F, 1, 1}, 0x8CC063);
  const Pen spot = pen.at(scattered_spot(tile));
  const float kind = scatter(tile, 3);
  if (kind < 0.35F) {
    for (const float lean : {-0.06F, 0.0F, 0.06F}) {
      spot.polygon(
          {{lean * 0.6F - 0.02F, 0}, {lean * 1.4F, std::abs(lean) * 0.6F - 0.13F}, {lean * 0.6F + 0.02F, 0}},
          0x6DA54C);
    }
  } else if (kind < 0.45F) {
    for (const Vec at : {Vec{0, 0}, Vec{0.13F, 0.07F}, Vec{-0.04F, 0.14F}}) {
      spot.disc(at, 0.038F, kind < 0.41F ? 0xFFFBEA : 0xF7B7CF);
      spot.disc(at, 0.015F, 0xF2B632);
    }
  } else if (kind < 0.475F) {
    spot.ellipse({}, {0.09F, 0.055F}, 0x8E9A8C);
    spot.ellipse({-0.01F, -0.018F}, {0.07F, 0.04F}, 0xB7C0B2);
  }
}

void draw_fir(const Pen& pen, bool is_dark) {
  pen.shadow({0, 0.4F}, 0.42F);
  pen.box({-0.06F, 0.1F, 0.12F, 0.3F}, 0x5B4030);
  for (const float tier : {0.0F, 1.0F, 2.0F}) {
    const float base = 0.25F - 0.28F * tier;
    const float half = 0.46F - 0.1F * tier;
    pen.polygon({{-half, base}, {0, base - 0.55F}, {half, base}}, is_dark ? 0x27593C : 0x316B43);
    pen.polygon({{-half, base}, {0, base - 0.55F}, {-half * 0.2F, base}}, is_dark ? 0x326C47 : 0x3F8150);
  }
}

void draw_rail(const Pen& pen, Vec from, Vec to) {
  for (const float height : {0.1F, 0.22F})
    pen.line(from - Vec{0, height}, to - Vec{0, height}, 0.05F, 0xC9A46E);
  for (const Vec post : {from, to}) pen.box({post.x - 0.045F, post.y - 0.32F, 0.09F, 0.34F}, 0xA37C4B, 0.03F);
}

// Rails run along the tile's upper and left edges, where the farm begins or ends.
void draw_fence(const Pen& pen, Tile tile, Tile size) {
  const bool is_gateway = tile.x == 0 && (tile.y == size.y / 2 || tile.y == size.y / 2 + 1);
  if ((tile.y == 0 || tile.y == size.y) && tile.x >= 0 && tile.x < size.x)
    draw_rail(pen, {-0.5F, -0.5F}, {0.5F, -0.5F});
  if ((tile.x == 0 || tile.x == size.x) && tile.y >= 0 && tile.y < size.y && !is_gateway) {
    draw_rail(pen, {-0.5F, -0.5F}, {-0.5F, 0.5F});
  }
}

template <typename Draw>
void for_each_tile(Box area, const Draw& draw) {
  const Tile first = Tile::at({area.x, area.y});
  const Tile last = Tile::at({area.right(), area.bottom()});
  for (int y = first.y; y <= last.y; ++y) {
    for (int x = first.x; x <= last.x; ++x) draw(Tile{x, y});
  }
}

}  // namespace

void draw_land(const Pen& pen, Tile size, Box view) {
  const Box farm = {-0.5F, -0.5F, size.middle().x, size.middle().y};
  const Box shown = view.grown(1.5F);
  const Box road = {shown.x, Tile{0, size.y / 2}.middle().y - 0.15F, 0.3F - shown.x, 1.15F};
  pen.box(shown, 0x4F8749);
  const Vec corner = {std::max(farm.x, shown.x), std::max(farm.y, shown.y)};
  pen.box({corner.x, corner.y, std::min(farm.right(), shown.right()) - corner.x,
           std::min(farm.bottom(), shown.bottom()) - corner.y},
          0x86BB5E);
  for_each_tile(shown, [&](Tile tile) {
    if (farm.contains(tile.middle())) draw_grass(pen.at(tile.middle()), tile);
  });
  pen.box(road, 0xCDB583, 0.4F);
  for_each_tile(shown, [&](Tile tile) {
    draw_fence(pen.at(tile.middle()), tile, size);
    const bool is_clearing =
        farm.grown(1).contains(tile.middle()) || road.grown(0.9F).contains(tile.middle());
    if (is_clearing || scatter(tile, 4) < 0.55F) return;
    draw_fir(pen.at(tile.middle() + scattered_spot(tile), 1 + scatter(tile, 5) * 0.6F),
             scatter(tile, 6) < 0.5F);
  });
}

void draw_field(const Pen& pen, bool is_dry) {
  pen.box({-0.48F, -0.46F, 0.96F, 0.95F}, is_dry ? 0x94714A : 0x5E4029, 0.1F);
  pen.box({-0.48F, -0.48F, 0.96F, 0.92F}, is_dry ? 0xBC9767 : 0x825A39, 0.1F);
  for (const float y : {-0.27F, -0.01F, 0.25F})
    pen.line({-0.37F, y}, {0.37F, y}, 0.08F, is_dry ? 0xAA8557 : 0x704B2F);
}

void draw_blueprint(const Pen& pen, const std::string& look) {
  const Thing finished = {.look = look, .stage = 1, .stages = 2};
  if (!finished.is_field() && !has_crop_picture(look)) return draw_building(pen, finished, 0);
  draw_field(pen, false);
  if (!finished.is_field()) draw_crop(pen, finished, 0);
}

void draw_coin(const Pen& pen) {
  pen.disc({}, 0.5F, 0xC98F1B);
  pen.disc({0, -0.03F}, 0.42F, 0xF9CF4A);
  pen.line({0, -0.2F}, {0, 0.14F}, 0.14F, 0xC98F1B);
}

void draw_drop(const Pen& pen) {
  pen.polygon({{0, -0.55F}, {0.29F, 0}, {-0.29F, 0}}, 0x3F9FE0);
  pen.disc({0, 0.16F}, 0.33F, 0x3F9FE0);
  pen.disc({-0.11F, 0.16F}, 0.08F, 0xCDEBFF);
}

}  // namespace farm_game
