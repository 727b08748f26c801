#include "tests/unit/replay/game.h"

#include <stdexcept>

#include "tests/support/files.h"
#include "tests/support/paths.h"

namespace gai::test {
namespace {

// It differs from one iteration to the next, as a game's world does.
void can_see(gai_world* world, void* /*user*/, const void* arguments, void* result) {
  const auto* points = static_cast<const gai_vec2*>(arguments);
  *static_cast<bool*>(result) = (static_cast<int32_t>(points[0].x) + gai_world_iteration(world)) % 3 != 0;
}

void gossip(gai_world* world, void* /*user*/, const void* /*arguments*/, void* result) {
  if (gai_world_iteration(world) == 21) throw std::runtime_error("no news");
  thread_local gai_string words[2];
  gai_intern(world, "day", &words[0]);
  gai_intern(world, std::to_string(gai_world_iteration(world)).c_str(), &words[1]);
  *static_cast<gai_list*>(result) = {words, 2, 0};
}

void give_luck(gai_world* /*world*/, void* user, const void* /*arguments*/, void* result) {
  PatrolGame& game = *static_cast<PatrolGame*>(user);
  *static_cast<float*>(result) = game.luck_varies ? ++game.luck : game.luck;
}

}  // namespace

std::string patrol_script(const std::string& part, const std::string& replacement) {
  std::string text = read_file(source_dir() + "/tests/fixtures/replays/patrol.gai");
  return part.empty() ? text : text.replace(text.find(part), part.size(), replacement);
}

Module compile_patrol(const std::string& text, gai_tier tier) {
  const gai_snippet snippets[] = {{"look", "alarm"}, {"touch", "alarm += 1; step(2)"}};
  gai_program_def def = gai_default_program_def();
  def.path = "patrol.gai";
  def.text = text.c_str();
  def.snippets = snippets;
  def.snippet_count = std::size(snippets);
  return Program(def).jit(tier);
}

PatrolGame::PatrolGame(const Module& script, const gai_world_def& def) : module(script), world(script, def) {
  bind();
  const gai_node nodes[] = {{0, true, {0, 0, 0}}, {1, true, {1, 1, 0}}, {2, true, {3, 0, 0}}, {3, false, {}}};
  const gai_edge edges[] = {
      {0, 1, false, false, 0}, {1, 2, true, false, 0}, {2, 3, false, true, 0.1F}, {0, 2, false, true, 20}};
  world.check(gai_add_nodes(world.get(), "roads", nodes, std::size(nodes)));
  world.check(gai_add_edges(world.get(), "roads", edges, std::size(edges)));
  world.check(gai_set_node_cost(world.get(), "roads", 1, 1.5F));
}

void PatrolGame::bind() {
  world.bind({"can_see", "(point, point) -> bool", can_see, nullptr, false});
  world.bind({"gossip", "(Cell, tag) -> [string]", gossip, nullptr, false});
  world.bind({"luck", "() -> float", give_luck, this, false});
  world.bind_action("walk");
}

gai_cell PatrolGame::spawn_guard(float x) {
  const gai_vec2 pos{x, 2};
  return world.spawn(module.cell_type("Guard"), {init(module.member("Guard", "pos"), pos)});
}

void PatrolGame::give_order() {
  struct Word {
    gai_string key;
    int32_t value;
  };
  struct Order {
    int32_t stance;
    gai_list posts;
    gai_list words;
    gai_cell escort;
  };
  struct MaybeOrder {
    Order value;
    bool is_present;
  };
  const gai_vec2 posts[] = {{1, 2}, {3, 4}};
  const Word words[] = {{world.intern("halt"), 1}};
  const MaybeOrder order{{1, {posts, 2, 0}, {words, 1, 0}, world.cell("gate")}, true};
  for (const gai_global_info& global : Items(world.schema().globals, world.schema().global_count)) {
    if (std::string_view(global.name) == "order")
      world.check(gai_set_global(world.get(), global.handle, GAI_OPTIONAL, &order, sizeof order));
  }
}

// Some of these fail when they are made a second time.
void PatrolGame::edit_roads(int32_t frame) {
  const gai_node nodes[] = {{4, true, {2, -1, 0}}, {4, false, {}}};
  const gai_edge edges[] = {{0, 4, false, true, 0.5F}, {4, 3, true, false, 0}};
  if (frame == 6) gai_block_node(world.get(), "roads", 1);
  if (frame == 8) gai_unblock_node(world.get(), "roads", 1);
  if (frame == 10) gai_set_node_cost(world.get(), "roads", 2, 3);
  if (frame == 12) gai_remove_edge(world.get(), "roads", 1, 2);
  if (frame == 14) gai_add_nodes(world.get(), "roads", nodes, 2);
  if (frame == 15) gai_add_edges(world.get(), "roads", edges, 2);
}

void PatrolGame::give_inputs(int32_t frame) {
  struct Hit {
    float amount;
    gai_cell by;
  };
  luck = static_cast<float>(frame);
  const std::vector<gai_cell> guards = world.cells(module.cell_type("Guard"));
  std::vector<gai_vec2> places;
  for (size_t index = 0; index < guards.size(); ++index)
    places.push_back({static_cast<float>(index + frame), 1});
  world.check(gai_set_many(world.get(), guards.data(), guards.size(), module.member("Guard", "pos"), GAI_VEC2,
                           places.data(), sizeof(gai_vec2), sizeof(gai_vec2)));
  world.read<bool>(guards.back(), module.member("Guard", "sees_thief"));
  if (frame % 9 == 2) spawn_guard(luck);
  if (frame % 13 == 12) world.despawn(guards.back());
  if (frame % 10 == 5)
    world.send(guards.front(), module.signal("hit", "(float, Cell?)"), Hit{20, world.cell("thief")});
  if (frame == 3) world.write(module.global("alarm"), 2);
  if (frame == 4) give_order();
  if (frame == 16 || frame == 19) world.pause_brain(guards.back(), frame == 16);
  if (frame == 17 || frame == 22) world.set_decision_budget(frame == 17 ? 1 : 0);
  edit_roads(frame);
}

void PatrolGame::play(int frames) {
  for (int done = 0; done < frames; ++done) {
    const int32_t frame = world.iteration();
    for (; !walks_.empty() && walks_.front().ends <= frame; walks_.pop_front())
      world.answer(walks_.front().token, frame % 5 == 0 ? GAI_ANSWER_FAILED : GAI_ANSWER_DONE);
    give_inputs(frame);
    world.step(frame % 2 == 0 ? 0.1F : 0.05F);
    for (const gai_action_event& event : world.action_events()) {
      if (event.kind == GAI_ACTION_START) walks_.push_back({event.token, frame + 4});
    }
  }
}

}  // namespace gai::test
