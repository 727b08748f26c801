// The look that all parts of the interface share.
#pragma once

#include <algorithm>

#include "view/canvas.h"

namespace farm_game {

inline constexpr Colour kPanel = {0x1B2521, 0.94F};
inline constexpr Colour kWell = {0xFFFFFF, 0.08F};
inline constexpr Colour kInk = 0xF4F1E6;
inline constexpr Colour kFaintInk = 0x9FB0A5;
inline constexpr Colour kGold = 0xF9CF4A;
inline constexpr Colour kGood = 0x8FE08A;
inline constexpr Colour kBad = 0xFF8A7A;

// Text on a pill of its own, which can be read over the farm.
inline void draw_tag(Canvas& canvas, Vec at, const std::string& text, const TextStyle& style) {
  const float width = std::min(canvas.width_of(text, style), style.max_width);
  const float left = style.align == Align::Centre ? at.x - width / 2 : at.x;
  canvas.box({left - 9, at.y - 11, width + 18, 22}, 11, kPanel.faded(0.88F * style.colour.alpha));
  canvas.text(at, text, style);
}

}  // namespace farm_game
