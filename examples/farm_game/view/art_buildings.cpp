// Buildings, seen from the front. Each stands near the lower edge of its tile, and may rise above the upper.
#include <algorithm>

#include "view/art.h"

namespace farm_game {
namespace {

constexpr float kGround = 0.38F;
constexpr Colour kTimber = 0x8A6240;
constexpr Colour kTrim = 0xFFF6E3;

void draw_walls(const Pen& pen, float half_width, float top, Colour colour) {
  pen.shadow({0.04F, kGround}, half_width + 0.2F);
  pen.box({-half_width, top, 2 * half_width, kGround - top}, colour);
  pen.box({-half_width, kGround - 0.06F, 2 * half_width, 0.06F}, {0x000000, 0.16F});
}

// It slopes towards the viewer, and shades the wall below its eaves.
void draw_roof(const Pen& pen, float eaves, float height, Colour colour) {
  pen.box({-0.44F, eaves, 0.88F, 0.07F}, {0x000000, 0.15F});
  pen.polygon({{-0.55F, eaves}, {-0.38F, eaves - height}, {0.38F, eaves - height}, {0.55F, eaves}}, colour);
  for (const float part : {0.04F, 0.36F, 0.68F}) {
    const float half = 0.53F - 0.17F * part;
    pen.line({-half, eaves - height * part}, {half, eaves - height * part}, 0.025F, {0x000000, 0.14F});
  }
  pen.line({-0.38F, eaves - height}, {0.38F, eaves - height}, 0.05F, colour);
}

void draw_window(const Pen& pen, Vec at) {
  pen.box({at.x - 0.095F, at.y - 0.085F, 0.19F, 0.17F}, kTimber, 0.02F);
  for (const float x : {-0.072F, 0.01F}) pen.box({at.x + x, at.y - 0.062F, 0.062F, 0.124F}, 0xA9DCF0);
}

void draw_house(const Pen& pen, int level, float time) {
  const int storeys = std::clamp(level, 1, 4);
  const float eaves = kGround - 0.2F - 0.26F * static_cast<float>(storeys);
  draw_walls(pen, 0.44F, eaves, 0xF7E8C8);
  pen.box({-0.3F, 0.06F, 0.21F, 0.32F}, kTimber, 0.03F);
  pen.disc({-0.13F, 0.23F}, 0.016F, 0xF9CF4A);
  for (int storey = 0; storey < storeys; ++storey) {
    const float y = 0.14F - 0.27F * static_cast<float>(storey);
    draw_window(pen, {0.2F, y});
    if (storey > 0) draw_window(pen, {-0.2F, y});
  }
  draw_roof(pen, eaves, 0.4F, 0xD0694A);
  pen.box({0.17F, eaves - 0.54F, 0.13F, 0.26F}, 0x8F8580, 0.015F);
  for (const float puff : {0.0F, 0.33F, 0.67F}) {
    const float age = std::fmod(time * 0.3F + puff, 1.0F);
    pen.disc({0.235F + 0.14F * age * age, eaves - 0.58F - 0.34F * age}, 0.04F + 0.06F * age,
             {0xFFFFFF, 0.6F * (1 - age)});
  }
}

void draw_barn(const Pen& pen) {
  const std::initializer_list<Vec> gable = {
      {-0.5F, -0.14F}, {-0.35F, -0.5F}, {0, -0.7F}, {0.35F, -0.5F}, {0.5F, -0.14F}};
  pen.polygon(gable, 0xBF4238);
  draw_walls(pen, 0.47F, -0.16F, 0xBF4238);
  for (const Vec* corner = gable.begin() + 1; corner != gable.end(); ++corner) {
    pen.line(corner[-1], corner[0], 0.09F, 0x54444A);
  }
  pen.box({-0.25F, -0.06F, 0.5F, 0.44F}, kTrim);
  pen.box({-0.21F, -0.02F, 0.42F, 0.4F}, 0x9C322C);
  pen.line({-0.2F, -0.01F}, {0.2F, 0.36F}, 0.035F, kTrim);
  pen.line({0.2F, -0.01F}, {-0.2F, 0.36F}, 0.035F, kTrim);
  pen.disc({0, -0.33F}, 0.115F, kTrim);
  pen.disc({0, -0.33F}, 0.08F, 0xE8BC4C);
}

// A market stall with an awning, and `goods` on its counter.
void draw_stall(const Pen& pen, Colour stripes, Colour goods) {
  pen.shadow({0.04F, kGround}, 0.62F);
  pen.box({-0.42F, -0.3F, 0.84F, 0.5F}, 0x5F4632);
  for (const float x : {-0.42F, 0.42F}) pen.line({x, -0.3F}, {x, kGround - 0.03F}, 0.06F, kTimber);
  for (const float x : {-0.3F, -0.18F, -0.06F, 0.06F, 0.18F, 0.3F}) pen.disc({x, 0.08F}, 0.065F, goods);
  pen.box({-0.45F, 0.1F, 0.9F, 0.28F}, 0xC79A5E, 0.02F);
  pen.line({-0.43F, 0.24F}, {0.43F, 0.24F}, 0.02F, kTimber);
  for (int stripe = 0; stripe < 5; ++stripe) {
    const float left = -0.55F + 0.22F * static_cast<float>(stripe);
    const float right = left + 0.22F;
    const Colour colour = stripe % 2 == 0 ? stripes : kTrim;
    pen.polygon({{left, -0.22F}, {left * 0.78F, -0.58F}, {right * 0.78F, -0.58F}, {right, -0.22F}}, colour);
    pen.ellipse({left + 0.11F, -0.22F}, {0.11F, 0.08F}, colour);
  }
}

void draw_workshop(const Pen& pen) {
  draw_walls(pen, 0.44F, -0.16F, 0xB9B4AA);
  pen.box({-0.35F, -0.02F, 0.38F, 0.4F}, 0x4A3A32, 0.04F);
  pen.box({-0.3F, 0.2F, 0.28F, 0.05F}, 0xC79A5E);
  pen.disc({0.235F, 0.1F}, 0.14F, kTrim);
  pen.line({0.17F, 0.18F}, {0.27F, 0.06F}, 0.032F, kTimber);
  pen.line({0.22F, 0.02F}, {0.31F, 0.095F}, 0.06F, 0x566273);
  draw_roof(pen, -0.16F, 0.38F, 0x55749A);
}

void draw_hive(const Pen& pen, float time) {
  pen.shadow({0, 0.3F}, 0.34F);
  pen.box({-0.27F, 0.22F, 0.54F, 0.08F}, kTimber, 0.02F);
  float y = 0.12F;
  for (const float half : {0.25F, 0.23F, 0.18F, 0.1F}) {
    pen.box({-half, y, 2 * half, 0.13F}, 0xC98F2B, 0.06F);
    pen.box({-half, y, 2 * half, 0.1F}, 0xEDBB4F, 0.05F);
    y -= 0.11F;
  }
  pen.disc({0, 0.16F}, 0.05F, 0x4A3A32);
  for (const float bee : {0.0F, 2.1F, 4.2F}) {
    pen.disc({0.36F * std::cos(time * 2 + bee), -0.18F + 0.14F * std::sin(time * 3 + bee)}, 0.025F, 0x3A3020);
  }
}

void draw_crate(const Pen& pen) {
  draw_walls(pen, 0.3F, -0.22F, kTimber);
  pen.box({-0.24F, -0.16F, 0.48F, 0.46F}, 0xC79A5E);
  pen.line({-0.23F, 0.29F}, {0.23F, -0.15F}, 0.06F, kTimber);
}

void draw_site(const Pen& pen, float part) {
  pen.box({-0.48F, -0.1F, 0.96F, 0.56F}, 0xC4AA7C, 0.12F);
  pen.box({-0.4F, 0.3F - 0.6F * part, 0.8F, 0.08F + 0.6F * part}, 0xEBDBB8);
  for (const float x : {-0.43F, 0.0F, 0.43F}) pen.line({x, -0.36F}, {x, kGround}, 0.05F, kTimber);
  for (const float y : {-0.28F, 0.04F}) pen.line({-0.48F, y}, {0.48F, y}, 0.045F, 0xA97E4F);
  pen.line({-0.43F, 0.04F}, {0, -0.28F}, 0.035F, 0xA97E4F);
  pen.box({-0.36F, -0.58F, 0.72F, 0.13F}, {0x1C2622, 0.8F}, 0.065F);
  pen.box({-0.335F, -0.555F, 0.67F * part, 0.08F}, 0xF9CF4A, 0.04F);
}

}  // namespace

void draw_building(const Pen& pen, const Thing& building, float time) {
  if (building.progress < 100) return draw_site(pen, building.progress / 100);
  if (building.look == "house") return draw_house(pen, building.level, time);
  if (building.look == "barn") return draw_barn(pen);
  if (building.look == "orchard") return draw_stall(pen, 0x3E9460, 0xE23F3A);
  if (building.look == "workshop") return draw_workshop(pen);
  if (building.look == "apiary") return draw_stall(pen, 0xE8A92E, 0xF6D365);
  if (building.look == "hive") return draw_hive(pen, time);
  draw_crate(pen);
}

}  // namespace farm_game
