#include "farm/steward.h"

#include <span>

#include "farm_script.h"

namespace farm_game {

Steward::Steward(gai::World& world) : world_(world) { world.check(farm_get_steward(world.get(), &cell_)); }

int Steward::coins() { return world_.read<int32_t>(cell_, farm_Steward_coins); }

int Steward::beds() { return world_.read<int32_t>(cell_, farm_Steward_beds); }

// A lazy val is computed as it is read, so writing its inputs first makes it a function that the game can
// call.
template <typename Answer>
Answer Steward::ask(gai_member question, int blueprint, Tile tile) {
  const auto set_cursor = [&](int tool, Tile at) {
    world_.check(farm_Steward_set_tool(world_.get(), cell_, tool));
    world_.write(cell_, farm_Steward_cursor_x, at.x);
    world_.write(cell_, farm_Steward_cursor_y, at.y);
  };
  set_cursor(blueprint, tile);
  const auto answer = world_.read<Answer>(cell_, question);
  set_cursor(0, {});  // Where the mouse is has no place in a save or a hash.
  return answer;
}

std::vector<Blueprint> Steward::blueprints() {
  std::vector<Blueprint> blueprints;
  const gai_cell_type_info& type = *gai_cell_type_of(world_.get(), cell_);
  for (const gai_member_info& member : std::span(type.members, type.member_count)) {
    if (member.handle.id != farm_Steward_tool.id) continue;
    for (const char* name : std::span(member.type->cases, member.type->case_count)) {
      const int number = static_cast<int>(blueprints.size());
      blueprints.push_back({name, ask<int32_t>(farm_Steward_tool_price, number, {})});
    }
  }
  return blueprints;
}

std::string Steward::objection(int blueprint, Tile tile) {
  return world_.text(ask<gai_string>(farm_Steward_tool_objection, blueprint, tile));
}

void Steward::place(int blueprint, Tile tile) {
  world_.check(farm_send_place(world_.get(), cell_, blueprint, tile.x, tile.y));
}

void Steward::upgrade(Tile tile) { world_.check(farm_send_upgrade(world_.get(), cell_, tile.x, tile.y)); }

void Steward::demolish(Tile tile) { world_.check(farm_send_demolish(world_.get(), cell_, tile.x, tile.y)); }

std::vector<Refusal> Steward::refusals() const {
  std::vector<Refusal> refusals;
  for (const gai_event& event : world_.events()) {
    if (event.signal.id != farm_refused.id) continue;
    const auto& refused = *static_cast<const farm_refused_arguments*>(event.arguments.data);
    refusals.push_back({{refused.x, refused.y}, world_.text(refused.reason)});
  }
  return refusals;
}

}  // namespace farm_game
