// The game's dealings with the script's steward, who holds the purse and all rules for building. The game
// knows none of them, so an edit to a script changes what the preview shows.
#pragma once

#include <string>
#include <vector>

#include <gai/gai.hpp>

#include "farm/scene.h"

namespace farm_game {

struct Refusal {
  Tile tile;
  std::string reason;
};

class Steward {
 public:
  explicit Steward(gai::World& world);

  int coins();
  int beds();
  std::vector<Blueprint> blueprints();
  // Why a blueprint cannot go on a tile, or nothing if it can.
  std::string objection(int blueprint, Tile tile);

  // The next step carries these out, or refuses them.
  void place(int blueprint, Tile tile);
  void upgrade(Tile tile);
  void demolish(Tile tile);
  // Those of the latest step.
  std::vector<Refusal> refusals() const;

 private:
  template <typename Answer>
  Answer ask(gai_member question, int blueprint, Tile tile);

  gai::World& world_;
  gai_cell cell_{};
};

}  // namespace farm_game
