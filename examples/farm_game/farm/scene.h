// What there is to see on the farm, copied out of the world after each step.
#pragma once

#include <string>
#include <vector>

#include <gai/gai.h>

#include "farm/geometry.h"

namespace farm_game {

// Anything that takes up a tile.
struct Thing {
  gai_cell cell{};
  Vec pos;
  std::string look;
  float progress = 100;  // of a building, in percent
  int level = 1;         // of a house
  int stage = 0;         // of a crop, from 0
  int stages = 0;        // 0 for what is no crop
  bool is_thirsty = false;

  bool is_field() const { return look == "field"; }
  bool is_ripe() const { return stage == stages - 1; }
};

struct Worker {
  gai_cell cell{};
  Vec pos;
  Vec earlier_pos;       // before the latest step
  Vec stance;            // where on its tile it stands, so that a crowd can be told apart
  std::string task;      // the action that it runs
  std::string employer;  // the look of its workplace

  Vec shown_at(float blend) const { return earlier_pos + (pos - earlier_pos) * blend + stance; }
};

struct Blueprint {
  std::string look;
  int price = 0;
};

struct Scene {
  Tile size;
  std::vector<Thing> things;  // in spawn order
  std::vector<Worker> workers;
  std::vector<Blueprint> blueprints;
  int coins = 0;
  int beds = 0;
  double seconds = 0;

  const Worker* worker(gai_cell cell) const;
  const Thing* thing(gai_cell cell) const;
  // A worker comes before what it stands on, and a crop before its field. Gives 0 for bare grass.
  gai_cell pick(Vec point, float blend) const;
};

}  // namespace farm_game
