// Crops. Each picture takes how far the crop has come, from 0 to 1, so a script may give it any number of
// stages.
#include <algorithm>
#include <array>
#include <string_view>

#include "view/art.h"

namespace farm_game {
namespace {

struct Growth {
  float part;
  bool is_ripe;
  float sway;  // how far the wind bends a plant that is one tile tall
};

constexpr std::array<Vec, 6> kRows = {
    {{-0.26F, -0.1F}, {0.0F, -0.1F}, {0.26F, -0.1F}, {-0.26F, 0.3F}, {0.0F, 0.3F}, {0.26F, 0.3F}}};

void draw_tuft(const Pen& pen, float height, float sway, Colour colour) {
  for (const float lean : {-0.42F, 0.0F, 0.42F}) {
    pen.line({}, {(lean + sway) * height, (std::abs(lean) * 0.4F - 1) * height}, 0.045F, colour);
  }
}

void draw_wheat(const Pen& pen, Growth growth) {
  const float height = 0.09F + 0.25F * growth.part;
  const bool has_ears = growth.part > 0.5F;
  for (const Vec root : kRows) {
    for (const float lean : {-0.22F, 0.22F, 0.0F}) {
      const Vec stalk = {(lean + growth.sway) * height, (std::abs(lean) * 0.6F - 1) * height};
      const Vec foot = root + Vec{lean * 0.15F, 0};
      pen.line(foot, foot + stalk, has_ears ? 0.022F : 0.034F, growth.is_ripe ? 0xD5A637 : 0x7CC04E);
      if (has_ears)
        pen.line(foot + stalk * 0.78F, foot + stalk * 1.1F, 0.058F, growth.is_ripe ? 0xF6D365 : 0xB9D266);
    }
  }
}

void draw_carrots(const Pen& pen, Growth growth) {
  for (const Vec root : kRows) {
    if (growth.part > 0) pen.ellipse(root, Vec{0.075F, 0.065F} * growth.part, 0xF28A2B);
    draw_tuft(pen.at(root - Vec{0, 0.04F * growth.part}), 0.06F + 0.14F * growth.part, growth.sway,
              growth.is_ripe ? 0x4AA845 : 0x78C455);
  }
}

void draw_pumpkin(const Pen& pen, Growth growth) {
  const Pen vine = pen.at({0, 0.06F}, 0.3F + 0.7F * std::min(1.0F, growth.part * 2));
  for (const Vec leaf : {Vec{-0.27F, -0.16F}, Vec{0.24F, -0.22F}, Vec{0.29F, 0.16F}, Vec{-0.25F, 0.2F}}) {
    vine.line({}, leaf, 0.035F, 0x3F8A3A);
    vine.ellipse(leaf, {0.13F, 0.1F}, 0x55A646);
  }
  if (growth.part < 0.4F) return;
  const Pen fruit = pen.at({0, 0.04F}, growth.part);
  const bool is_green = growth.part < 0.7F;
  fruit.ellipse({}, {0.3F, 0.22F}, growth.is_ripe ? 0xD96A16 : is_green ? 0x7FAE3F : 0xCFA630);
  for (const float x : {-0.13F, 0.13F}) {
    fruit.ellipse({x, 0}, {0.12F, 0.205F}, growth.is_ripe ? 0xEE8220 : is_green ? 0x93C04C : 0xE0BA3E);
  }
  fruit.ellipse({}, {0.09F, 0.215F}, growth.is_ripe ? 0xFA9B35 : is_green ? 0xA6CF5B : 0xEDCB55);
  fruit.line({0, -0.18F}, {0.04F, -0.28F}, 0.06F, 0x4C6B2A);
}

void draw_apple_tree(const Pen& pen, Growth growth) {
  const Pen tree = pen.at({0, 0.25F}, 0.35F + 0.65F * std::min(1.0F, growth.part * 1.6F));
  tree.shadow({}, 0.34F);
  tree.polygon({{-0.075F, 0.02F}, {-0.04F, -0.5F}, {0.04F, -0.5F}, {0.075F, 0.02F}}, 0xA57A4E);
  const Pen crown = tree.at({growth.sway * 0.2F, -0.62F});
  for (const Vec bough : {Vec{-0.19F, 0.09F}, Vec{0.19F, 0.09F}, Vec{0, -0.1F}})
    crown.disc(bough, 0.27F, 0x37813F);
  for (const Vec bough : {Vec{-0.19F, 0.03F}, Vec{0.12F, 0}, Vec{-0.04F, -0.14F}})
    crown.disc(bough, 0.2F, 0x4C9E4A);
  if (growth.part < 0.5F) return;
  for (const Vec at :
       {Vec{-0.26F, 0.12F}, Vec{-0.1F, -0.16F}, Vec{0.16F, -0.1F}, Vec{0, 0.12F}, Vec{0.27F, 0.15F}}) {
    crown.disc(at, growth.is_ripe ? 0.062F : 0.038F, growth.is_ripe ? 0xE23F3A : 0xFCE3EC);
  }
}

// For a kind that a script has added.
void draw_herbs(const Pen& pen, Growth growth) {
  for (const Vec root : kRows) {
    draw_tuft(pen.at(root), 0.07F + 0.17F * growth.part, growth.sway, 0x5CB06A);
    if (growth.is_ripe) pen.disc(root - Vec{0, 0.24F}, 0.055F, 0xB58AE0);
  }
}

using CropPicture = void (*)(const Pen&, Growth);

CropPicture crop_picture(std::string_view look) {
  if (look == "wheat") return draw_wheat;
  if (look == "carrot") return draw_carrots;
  if (look == "pumpkin") return draw_pumpkin;
  if (look == "apple") return draw_apple_tree;
  return draw_herbs;
}

}  // namespace

bool has_crop_picture(const std::string& look) { return crop_picture(look) != draw_herbs; }

void draw_crop(const Pen& pen, const Thing& crop, float time) {
  const float part =
      crop.stages > 1 ? static_cast<float>(crop.stage) / static_cast<float>(crop.stages - 1) : 1;
  const float sway = 0.08F * std::sin(time * 1.8F + crop.pos.x * 0.9F + crop.pos.y * 0.4F);
  crop_picture(crop.look)(pen, {std::clamp(part, 0.0F, 1.0F), crop.is_ripe(), sway});
  if (!crop.is_thirsty) return;
  const Pen badge = pen.at({0.3F, -0.3F + 0.025F * std::sin(time * 5)}, 0.19F);
  badge.disc({}, 0.75F, {0xFFFFFF, 0.92F});
  draw_drop(badge);
}

}  // namespace farm_game
