// Blocked nodes, factors and edges with options are state. The host edits and asks as a script does.
#include <gmock/gmock.h>

#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

using testing::ElementsAre;

class Terrain : public testing::Test {
 protected:
  static Module script(const std::string& grid) {
    return compiled(
        "graph g = " + grid + "\nextern graph nav",
        {"g.block(1); g.unblock(42); g.set_cost(40, 5); g.add_edge(2, 3, cost: 9, one_way: true)"});
  }

  static float cost(World& world, int32_t from, int32_t to, const char* graph = "g") {
    float cost = 0;
    world.check(gai_route_cost(world.get(), graph, from, to, &cost));
    return cost;
  }

  static World edited(const Module& module) {
    World world = stepped(module, 0);
    answer(world);
    return world;
  }

  Module module_ = script("grid(40, 40).without_node(42)");
};

TEST_F(Terrain, TheHostEditsAsAScriptDoes) {
  World world = stepped(module_, 0);
  const gai_edge edge{2, 3, true, true, 9};
  world.check(gai_add_edges(world.get(), "g", &edge, 1));
  world.check(gai_set_node_cost(world.get(), "g", 40, 5));
  world.check(gai_unblock_node(world.get(), "g", 42));
  EXPECT_NE(world.hash(), edited(module_).hash());
  world.check(gai_block_node(world.get(), "g", 1));
  EXPECT_EQ(world.hash(), edited(module_).hash());
  EXPECT_EQ(gai_block_node(world.get(), "g", 1600), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_set_node_cost(world.get(), "g", 0, NAN), GAI_ERROR_ARGUMENT);
}

TEST_F(Terrain, TheHostAsks) {
  World world = edited(module_);
  std::array<int32_t, 3> nodes{};
  size_t count = 0;
  world.check(gai_find_path(world.get(), "g", 0, 2, nodes.data(), nodes.size(), &count));
  EXPECT_THAT(nodes, ElementsAre(0, 40, 41));
  EXPECT_EQ(count, 5);
  world.check(gai_in_reach(world.get(), "g", 0, 5, nullptr, 0, &count));
  EXPECT_EQ(count, 2);
  bool is_open = true;
  bool connected = false;
  bool sees = true;
  world.check(gai_is_open(world.get(), "g", 1, &is_open));
  world.check(gai_connected(world.get(), "g", 0, 1599, &connected));
  world.check(gai_sees(world.get(), "g", {0, 0}, {2, 0}, &sees));
  world.check(gai_node_at(world.get(), "g", {1.2F, 0}, nodes.data()));
  EXPECT_TRUE(!is_open && connected && !sees && nodes[0] == 1);
  EXPECT_EQ(cost(world, 0, 1), -1);
  EXPECT_EQ(gai_sees(world.get(), "nav", {}, {}, &sees), GAI_ERROR_ARGUMENT);
}

TEST_F(Terrain, IsSavedAndRolledBack) {
  World world = stepped(module_, 0);
  const uint64_t plain = world.hash();
  Snapshot before;
  world.snapshot(before);
  answer(world);
  World loaded(module_);
  loaded.load(world.save());
  EXPECT_EQ(loaded.hash(), world.hash());
  EXPECT_EQ(cost(loaded, 0, 3), 9);
  world.restore(before);
  EXPECT_EQ(world.hash(), plain);
  EXPECT_EQ(cost(world, 0, 3), 3);
}

TEST_F(Terrain, KeepsItsTilesInAReloadAndTakesTheRestFromTheScript) {
  World world = edited(module_);
  world.reload(script("grid(50, 40, cost: n => if n == 52 { none } else { 2.0 })"));
  EXPECT_EQ(changes_of(world), "");
  EXPECT_EQ(cost(world, 0, 52), 8);
  world.check(gai_unblock_node(world.get(), "g", 1));
  EXPECT_EQ(cost(world, 0, 1), 2);
  world.reload(script("grid(2, 1)"));
  EXPECT_EQ(changes_of(world), "the graph `g` no longer has the nodes of 3 edits and 0 refs");
}

TEST_F(Terrain, AHostsDoorComesBackAsDeclaredAndLeavesNoTrace) {
  World world(module_);
  const gai_node nodes[] = {{0}, {1}};
  const gai_edge declared{0, 1, true, true, 3};
  world.check(gai_add_nodes(world.get(), "nav", nodes, 2));
  world.check(gai_add_edges(world.get(), "nav", &declared, 1));
  world.check(gai_set_node_cost(world.get(), "nav", 1, 2));
  world.start();
  const std::string save = world.save();
  const uint64_t hash = world.hash();
  for (const gai_edge again : {gai_edge{0, 1}, declared}) {
    world.check(gai_remove_edge(world.get(), "nav", 0, 1));
    world.check(gai_add_edges(world.get(), "nav", &again, 1));
    EXPECT_EQ(cost(world, 0, 1, "nav"), 6);
    EXPECT_EQ(world.hash(), hash);
    EXPECT_TRUE(world.save() == save);
  }
}

}  // namespace
}  // namespace gai::test
