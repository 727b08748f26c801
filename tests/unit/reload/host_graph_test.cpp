// What the host adds to an extern graph after the start is state. What it built before counts in the hash.
#include <gmock/gmock.h>

#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

class HostGraph : public testing::Test {
 protected:
  static Module script(const std::string& more = "") {
    return compiled("extern graph nav\n" + more,
                    {"[nav.distance(0, 2), nav.distance(2, 0), nav.distance(0, 3)].map(d => d ?? -1)"});
  }

  // A line of three nodes.
  World built(float cost = 1) const {
    World world(module_);
    const gai_node nodes[] = {{0}, {1}, {2}};
    world.check(gai_add_nodes(world.get(), "nav", nodes, 3));
    add(world, {0, 1, false, true, cost});
    add(world, {1, 2, false, true, 4});
    return world;
  }

  World started(float cost = 1) const {
    World world = built(cost);
    world.start();
    return world;
  }

  static void add(World& world, gai_edge edge) { world.check(gai_add_edges(world.get(), "nav", &edge, 1)); }

  // A one-way bridge, and a new node.
  static void extend(World& world) {
    const gai_node node{3};
    world.check(gai_add_nodes(world.get(), "nav", &node, 1));
    add(world, {0, 2, true, true, 2});
    add(world, {2, 3});
  }

  static constexpr const char* kBase = "[5, 5, -1]";
  static constexpr const char* kExtended = "[2, 5, 3]";
  Module module_ = script();
};

TEST_F(HostGraph, CountsInTheHash) {
  World world = started();
  const uint64_t base = world.hash();
  EXPECT_EQ(base, started().hash());
  EXPECT_NE(base, started(2).hash());
  add(world, {0, 2});
  EXPECT_NE(world.hash(), base);
}

TEST_F(HostGraph, IsTheSameInWhateverOrderItWasExtended) {
  World world = started();
  World other = started();
  add(world, {0, 2, true});
  add(world, {1, 2, false, true, 3});
  add(other, {2, 1, false, true, 3});
  other.hash();
  add(other, {0, 2, true});
  EXPECT_EQ(world.hash(), other.hash());
  EXPECT_TRUE(world.save() == other.save());
}

TEST_F(HostGraph, AdditionsAreSavedAndALoadTakesBackLaterOnes) {
  World world = started();
  const std::string early = world.save();
  extend(world);
  World loaded = built();
  loaded.load(world.save());
  EXPECT_EQ(changes_of(loaded), "");
  EXPECT_EQ(answer(loaded), kExtended);
  EXPECT_EQ(loaded.hash(), world.hash());
  EXPECT_TRUE(loaded.save() == world.save());
  loaded.load(early);
  EXPECT_EQ(answer(loaded), kBase);
  EXPECT_EQ(loaded.hash(), started().hash());
}

TEST_F(HostGraph, AnEdgeThatWasRemovedAndAddedOneWayIsSaved) {
  World world = started();
  world.check(gai_remove_edge(world.get(), "nav", 1, 2));
  add(world, {1, 2, true, true, 9});
  World loaded = built();
  loaded.load(world.save());
  EXPECT_EQ(answer(loaded), "[10, -1, -1]");
  EXPECT_EQ(loaded.hash(), world.hash());
}

TEST_F(HostGraph, AnEdgeThatIsRemovedBeforeTheStartIsNoPartOfASave) {
  World walled = built();
  walled.check(gai_remove_edge(walled.get(), "nav", 1, 2));
  walled.load(started().save());
  EXPECT_EQ(answer(walled), "[-1, -1, -1]");
  EXPECT_NE(walled.hash(), started().hash());
  World open = built();
  open.load(walled.save());
  EXPECT_EQ(answer(open), kBase);
}

TEST_F(HostGraph, RollsBackAndForthWithItsEdits) {
  World world = started();
  Snapshot before;
  Snapshot after;
  world.snapshot(before);
  extend(world);
  world.check(gai_remove_edge(world.get(), "nav", 2, 3));
  const uint64_t hash = world.hash();
  world.snapshot(after);
  world.restore(before);
  EXPECT_EQ(answer(world), kBase);
  EXPECT_EQ(world.hash(), started().hash());
  world.restore(after);
  EXPECT_EQ(answer(world), "[2, 5, -1]");
  EXPECT_EQ(world.hash(), hash);
}

TEST_F(HostGraph, AdditionsStayAdditionsThroughAReload) {
  World world = started();
  const std::string early = world.save();
  extend(world);
  world.reload(script("// edited"));
  EXPECT_EQ(answer(world), kExtended);
  world.load(early);
  EXPECT_EQ(answer(world), kBase);
}

TEST_F(HostGraph, ARefusedLoadKeepsTheAdditions) {
  const std::string misfit = stepped(script("cell A {}\nspawn A a {}"), 0).save();
  World world = started();
  extend(world);
  EXPECT_EQ(gai_world_load(world.get(), misfit.data(), misfit.size()), GAI_ERROR_MISMATCH);
  EXPECT_EQ(answer(world), kExtended);
}

TEST_F(HostGraph, AdditionsThatDoNotFitTheBaseAreReported) {
  World world = started();
  extend(world);
  World empty(module_);
  empty.load(world.save());
  EXPECT_EQ(changes_of(empty),
            "the graph `nav` has no place for 3 of the nodes and arcs that the host had added");
}

}  // namespace
}  // namespace gai::test
