// Where the parts of the interface are, for drawing them and for clicking them.
#pragma once

#include "play/game.h"

namespace farm_game {

class Layout {
 public:
  static constexpr float kMargin = 14;

  explicit Layout(const Game& game) : game_(game), window_(game.camera.window) {}

  Box top_bar() const { return {0, 0, window_.x, 46}; }
  Box save_button(int slot) const {
    return {window_.x - 122 * static_cast<float>(kSlotCount - slot) + 18, 10, 44, 26};
  }
  Box load_button(int slot) const { return {save_button(slot).right() + 2, 10, 44, 26}; }

  int tool_count() const { return std::min(9, static_cast<int>(game_.scene().blueprints.size())); }
  Box toolbar() const {
    const float width = kToolPitch * static_cast<float>(tool_count()) + 10;
    return {(window_.x - width) / 2, window_.y - 136, width, 102};
  }
  Box tool_button(int tool) const {
    return {toolbar().x + 8 + kToolPitch * static_cast<float>(tool), toolbar().y + 8, kToolPitch - 6, 86};
  }

  static constexpr float kCardLine = 20;
  static constexpr float kCardHeading = 32;
  static constexpr size_t kOffersShown = 6;
  // The card of what is selected. It is as tall as what it has to say, or as the window allows.
  Box card() const {
    if (!game_.inspection()) return {};
    const Inspection& cell = *game_.inspection();
    float height = 62 + kCardLine * static_cast<float>(cell.properties.size());
    const size_t doing = cell.options.empty() ? 0 : std::max<size_t>(1, cell.doing.size());
    for (const size_t lines : {doing, 2 * cell.options.size(), std::min(cell.offers.size(), kOffersShown)}) {
      if (lines > 0) height += kCardHeading + kCardLine * static_cast<float>(lines);
    }
    const float top = top_bar().bottom() + kMargin;
    return {window_.x - 330 - kMargin, top, 330, std::min(height, toolbar().y - 6 - top)};
  }

  bool covers(Vec pixel) const {
    return top_bar().contains(pixel) || toolbar().contains(pixel) || card().contains(pixel);
  }

 private:
  static constexpr float kToolPitch = 76;

  const Game& game_;
  Vec window_;
};

}  // namespace farm_game
