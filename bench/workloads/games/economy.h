// The things in the colony example's peer: stacks of items, the job board for hauling, and the sites that
// offer work.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "bench/workloads/games/steering.h"

namespace gai::bench::games {

enum Item { kBerries, kMeal, kWood, kPlank, kStone, kBlock, kItemCount };
// Items are hauled from a lower rank to a higher one.
enum Rank { kLoose, kStored, kNeeded };
enum Job { kBuild, kDig, kCraft, kGather, kHaul, kJobCount };

struct Stack {
  Vec pos;
  Item item;
  Rank rank;
  int capacity = 0;
  int count = 0;
  int promised = 0;  // to those who are on their way to fetch it
  int incoming = 0;

  int spare() const { return count - promised; }
  int free_room() const { return capacity - count - incoming; }
};

struct Haul {
  int from;
  int to;
};

// A blueprint, a dig mark, a bench or a plant
struct Site {
  Vec pos;
  int duration;
  Item output = kStone;
  int amount = 0;
  int stock_limit = INT32_MAX;  // Nobody starts while the colony has so much of the output.
  int input = -1;               // the stack that it takes from
  int input_amount = 0;
  int open_from = 0;
  bool is_taken = false;
};

class Economy {
 public:
  explicit Economy(TileMap& map) : map_(map) {}

  int add_stack(const Stack& stack);
  const Stack& stack(int index) const { return stacks_[index]; }
  // Every change to a stack goes through this, so that the board knows what to work out again.
  Stack& edit_stack(int index);
  void drop(Item item, int count, Vec place);
  void use_up(Item item, int count) { used_[item] += count; }
  int produced(Item item) const { return produced_[item]; }
  int used(Item item) const { return used_[item]; }

  // The haul that scores best for a colonist at a place, among those that are still open
  std::optional<Haul> best_haul(Vec place);
  int amount_for(Haul haul) const;
  std::optional<int> nearest_source(Item item, Vec place) const;

  std::vector<Site>& sites(Job job) { return sites_[job]; }
  bool is_open(const Site& site, int now) const;
  void finish(Job job, Site& site, Vec worker, int now);
  int finished(Job job) const { return finished_[job]; }

 private:
  bool has_route(Vec a, Vec b) const { return map_.connected(map_.tile_at(a), map_.tile_at(b)); }
  void list_hauls(Item item);
  void note_map_edit();

  TileMap& map_;
  std::vector<Stack> stacks_;
  std::array<std::vector<int>, kItemCount> sources_;
  std::array<std::vector<int>, kItemCount> sinks_;
  std::array<std::vector<Haul>, kItemCount> board_;
  std::array<bool, kItemCount> is_stale_{};
  std::array<int, kItemCount> produced_{};
  std::array<int, kItemCount> used_{};
  std::array<std::vector<Site>, kHaul> sites_;
  std::array<int, kHaul> finished_{};
  std::vector<std::pair<float, int>> ranking_;
};

}  // namespace gai::bench::games
