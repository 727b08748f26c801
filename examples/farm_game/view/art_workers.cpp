// Workers. The shirt tells the workplace, and the tool tells the action that the brain runs.
#include <array>

#include "view/art.h"

namespace farm_game {
namespace {

constexpr std::array<uint32_t, 4> kSkins = {0xF3C9A0, 0xC98E5E, 0x8D5A3B, 0xE5B184};
constexpr Colour kHandle = 0x7A5434;
constexpr Colour kSteel = 0xC3CCD6;

Colour shirt_for(const std::string& employer) {
  if (employer == "barn") return 0xD8483C;
  if (employer == "orchard") return 0x1F7F5C;
  if (employer == "workshop") return 0x4479C4;
  return employer.empty() ? 0xEDE6D6 : 0xE8A92E;
}

void draw_watering_can(const Pen& hand, float time) {
  hand.box({-0.02F, -0.02F, 0.13F, 0.12F}, kSteel, 0.025F);
  hand.line({0.09F, 0.06F}, {0.2F, 0}, 0.035F, kSteel);
  for (const float drop : {0.0F, 0.33F, 0.67F}) {
    const float fall = std::fmod(time * 2.5F + drop, 1.0F);
    hand.disc({0.22F + 0.09F * fall, 0.2F * fall * fall}, 0.024F, 0x7CCBFA);
  }
}

void draw_tool(const Pen& hand, const std::string& task, float time) {
  const float angle = -0.7F + 0.7F * std::sin(time * 11);
  const Vec along = {std::cos(angle), std::sin(angle)};
  const Vec across = {-along.y, along.x};
  if (task == "water") {
    draw_watering_can(hand, time);
  } else if (task == "build") {
    hand.line({}, along * 0.2F, 0.035F, kHandle);
    hand.line(along * 0.2F - across * 0.05F, along * 0.2F + across * 0.06F, 0.075F, 0x566273);
  } else if (task == "harvest") {
    hand.line({}, along * 0.22F, 0.032F, kHandle);
    hand.polygon(
        {along * 0.17F, along * 0.25F, along * 0.25F + across * 0.1F, along * 0.15F + across * 0.21F},
        kSteel);
  } else {  // Any other job is done with a basket.
    for (const float x : {0.02F, 0.09F})
      hand.disc({x, 0.03F}, 0.04F, task == "pick_fruit" ? 0xE23F3A : 0xF6D365);
    hand.polygon({{-0.05F, 0.03F}, {0.16F, 0.03F}, {0.13F, 0.15F}, {-0.02F, 0.15F}}, 0xD9B071);
  }
}

void draw_snores(const Pen& pen, float time) {
  for (const float snore : {0.0F, 0.5F}) {
    const float age = std::fmod(time * 0.6F + snore, 1.0F);
    const Pen letter = pen.at({0.12F + 0.14F * age, -0.45F - 0.3F * age}, 0.035F + 0.035F * age);
    const std::array<Vec, 4> corners = {{{-1, -1}, {1, -1}, {-1, 1}, {1, 1}}};
    for (size_t i = 1; i < corners.size(); ++i)
      letter.line(corners[i - 1], corners[i], 0.5F, {0x2B3F73, 1 - age * age});
  }
}

}  // namespace

void draw_worker(const Pen& pen, const Worker& worker, float time) {
  const bool is_walking = worker.pos != worker.earlier_pos;
  const bool is_asleep = worker.task == "sleep";
  const bool is_working = !is_walking && !is_asleep && !worker.task.empty() && worker.task != "walk";
  const float own_time = time + static_cast<float>(worker.cell.id % 7);
  const float stride = is_walking ? 0.07F * std::sin(own_time * 16) : 0;
  const Colour skin = kSkins[worker.cell.id % kSkins.size()];

  Pen figure = pen;
  // One who stands faces the middle of the tile, where the work is.
  if (is_walking ? worker.pos.x < worker.earlier_pos.x : worker.stance.x > 0) figure.facing = -1;
  figure.shadow({}, 0.17F);
  for (const float side : {-1.0F, 1.0F}) {
    const Vec foot = is_asleep ? Vec{0.14F + 0.04F * side, -0.02F} : Vec{side * (0.045F + stride), -0.02F};
    figure.line({0.04F * side, is_asleep ? -0.04F : -0.16F}, foot, 0.065F, 0x3A4560);
  }

  const Pen body = figure.at({0, is_asleep ? 0.12F : -std::abs(stride) * 0.3F});
  body.box({-0.1F, -0.37F, 0.2F, 0.24F}, shirt_for(worker.employer), 0.06F);
  body.disc({0, -0.44F}, 0.1F, skin);
  if (!is_asleep) {
    for (const float x : {0.0F, 0.058F}) body.disc({x, -0.43F}, 0.014F, 0x2A2020);
  }
  body.ellipse({0, -0.5F}, {0.17F, 0.04F}, 0xE0B655);
  body.box({-0.085F, -0.6F, 0.17F, 0.1F}, 0xF3D27A, 0.04F);

  const Vec hand = is_working ? Vec{0.14F, -0.27F} : Vec{-stride, -0.19F};
  if (is_working) draw_tool(body.at(hand), worker.task, own_time);
  body.line({0, -0.3F}, hand, 0.055F, skin);
  if (is_asleep) draw_snores(pen, own_time);
}

}  // namespace farm_game
