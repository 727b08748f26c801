// The card of the selected cell: its state, and the reasons of its brain.
#pragma once

#include "farm/inspection.h"
#include "view/canvas.h"

namespace farm_game {

void draw_card(Canvas& canvas, Box box, const Inspection& cell);

}  // namespace farm_game
