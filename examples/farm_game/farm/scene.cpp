#include "farm/scene.h"

namespace farm_game {
namespace {

constexpr Vec kWorkersChest = {0, -0.25F};
constexpr float kWorkersReach = 0.3F;

template <typename Item>
const Item* find_cell(const std::vector<Item>& items, gai_cell cell) {
  for (const Item& item : items) {
    if (item.cell.id == cell.id) return &item;
  }
  return nullptr;
}

}  // namespace

const Worker* Scene::worker(gai_cell cell) const { return find_cell(workers, cell); }

const Thing* Scene::thing(gai_cell cell) const { return find_cell(things, cell); }

gai_cell Scene::pick(Vec point, float blend) const {
  gai_cell picked{};
  float nearest = kWorkersReach;
  for (const Worker& worker : workers) {
    const float distance = length(worker.shown_at(blend) + kWorkersChest - point);
    if (distance >= nearest) continue;
    nearest = distance;
    picked = worker.cell;
  }
  if (picked.id != 0) return picked;

  for (const Thing& thing : things) {
    if (Tile::at(thing.pos) == Tile::at(point) && (picked.id == 0 || !thing.is_field())) picked = thing.cell;
  }
  return picked;
}

}  // namespace farm_game
