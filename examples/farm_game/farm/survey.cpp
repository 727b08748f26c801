#include "farm/survey.h"

#include <unordered_map>

#include "farm/steward.h"
#include "farm_script.h"

namespace farm_game {
namespace {

Vec read_point(gai::World& world, gai_cell cell, gai_member member) {
  const auto point = world.read<gai_vec2>(cell, member);
  return {point.x, point.y};
}

std::string read_look(gai::World& world, gai_cell cell) {
  return world.text(world.read<gai_string>(cell, farm_Placed_look));
}

// Handles of a behaviour serve every type that includes it, even one from a mod that the game has never seen.
std::vector<Thing> read_things(gai::World& world) {
  std::vector<Thing> things;
  std::unordered_map<uint64_t, size_t> index_of;
  for (const gai_cell cell : world.cells(farm_Placed)) {
    index_of[cell.id] = things.size();
    things.push_back(
        {.cell = cell, .pos = read_point(world, cell, farm_Placed_pos), .look = read_look(world, cell)});
  }
  const auto for_each = [&](gai_cell_type type, const auto& read) {
    for (const gai_cell cell : world.cells(type)) {
      if (const auto found = index_of.find(cell.id); found != index_of.end()) read(things[found->second]);
    }
  };
  for_each(farm_Building, [&](Thing& building) {
    building.progress = world.read<float>(building.cell, farm_Building_progress);
  });
  for_each(farm_House,
           [&](Thing& house) { house.level = world.read<int32_t>(house.cell, farm_House_level); });
  for_each(farm_Crop, [&](Thing& crop) {
    crop.stage = world.read<int32_t>(crop.cell, farm_Crop_stage);
    crop.stages = world.read<int32_t>(crop.cell, farm_Crop_stages);
    crop.is_thirsty = world.read<bool>(crop.cell, farm_Crop_thirsty);
  });
  return things;
}

Vec stance_of(gai_cell worker) {
  const auto place = static_cast<float>(worker.id % 5);
  return {0.19F * (place - 2), 0.44F + 0.04F * static_cast<float>(worker.id % 3)};
}

std::vector<Worker> read_workers(gai::World& world, const Scene& earlier) {
  std::vector<Worker> workers;
  for (const gai_cell cell : world.cells(farm_Worker)) {
    const Vec pos = read_point(world, cell, farm_Worker_pos);
    const Worker* before = earlier.worker(cell);
    const auto workplace = world.read<gai_cell>(cell, farm_Worker_workplace);
    workers.push_back({.cell = cell,
                       .pos = pos,
                       .earlier_pos = before != nullptr ? before->pos : pos,
                       .stance = stance_of(cell),
                       .task = world.text(world.read<gai_string>(cell, farm_Worker_task)),
                       .employer = workplace.id != 0 ? read_look(world, workplace) : ""});
  }
  return workers;
}

}  // namespace

Scene survey(gai::World& world, const Scene& earlier) {
  Steward steward(world);
  return {.size = {world.read<int32_t>(farm_WIDTH), world.read<int32_t>(farm_HEIGHT)},
          .things = read_things(world),
          .workers = read_workers(world, earlier),
          .blueprints = steward.blueprints(),
          .coins = steward.coins(),
          .beds = steward.beds(),
          .seconds = static_cast<double>(world.time()) / 1e6};
}

}  // namespace farm_game
