// Draws a frame of the game.
#pragma once

#include "play/game.h"
#include "view/canvas.h"

namespace farm_game {

void draw_farm(Canvas& canvas, const Game& game);
void draw_interface(Canvas& canvas, const Game& game);

inline void draw_game(Canvas& canvas, const Game& game) {
  draw_farm(canvas, game);
  draw_interface(canvas, game);
}

}  // namespace farm_game
