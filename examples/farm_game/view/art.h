// The pictures, all made of shapes. `time` is in seconds, and makes them move.
#pragma once

#include "farm/scene.h"
#include "view/pen.h"

namespace farm_game {

// The grass, the fence and the woods around, as far as `view` reaches. The pen is at tile (0, 0).
void draw_land(const Pen& pen, Tile size, Box view);
void draw_field(const Pen& pen, bool is_dry);
void draw_crop(const Pen& pen, const Thing& crop, float time);
// Whatever is neither a field nor a crop. One that the game has no picture of is a crate.
void draw_building(const Pen& pen, const Thing& building, float time);
// The pen is at its feet.
void draw_worker(const Pen& pen, const Worker& worker, float time);

// What a blueprint will be once it is finished.
void draw_blueprint(const Pen& pen, const std::string& look);
bool has_crop_picture(const std::string& look);

void draw_coin(const Pen& pen);
void draw_drop(const Pen& pen);

}  // namespace farm_game
