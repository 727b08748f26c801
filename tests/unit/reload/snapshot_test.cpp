// Rolling back.
#include <gtest/gtest.h>

#include "tests/support/paths.h"
#include "tests/unit/reload/counting_allocator.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

TEST(Snapshots, ARunThatRollsBackAtEveryIterationStaysTheSame) {
  const Module module = compiled(village(), {"for v in all(Villager).take(2) { despawn v }\n"
                                             "for i in 0..40 { spawn Villager { pos: point(random(), 1) } }\n"
                                             "lanes.remove_edge(5, 6); step(3, dt: 0.25)"});
  World unbroken = stepped(module, 0);
  World world = stepped(module, 0);
  Snapshot snapshot;
  for (int iteration = 0; iteration < 80; ++iteration) {
    world.snapshot(snapshot);
    if (iteration % 3 == 0) answer(world);
    advance(world, iteration % 7);
    world.restore(snapshot);
    advance(world, 1);
    advance(unbroken, 1);
    ASSERT_TRUE(world.save() == unbroken.save()) << iteration;
  }
}

TEST(Snapshots, GoForwardsTooAndInAnyOrder) {
  World world = stepped(compiled(village()), 0);
  std::vector<Snapshot> snapshots(6);
  std::vector<uint64_t> hashes;
  for (Snapshot& snapshot : snapshots) {
    world.snapshot(snapshot);
    advance(world, 9);
    hashes.push_back(world.hash());
  }
  for (const size_t index : {0, 5, 2, 2, 4, 1}) {
    world.restore(snapshots[index]);
    advance(world, 9);
    EXPECT_EQ(world.hash(), hashes[index]);
  }
}

TEST(Snapshots, AllocateNothingWhenReusedAndMayOutliveTheirWorld) {
  CountingAllocator allocator;
  {
    Snapshot snapshot;
    World world = stepped(compiled(village()), 23, allocator.world_def());
    int64_t allocations = 0;
    for (int round = 0; round < 3; ++round) {
      allocations = allocator.allocations;
      world.snapshot(snapshot);
      advance(world, 10);
      world.restore(snapshot);
    }
    EXPECT_EQ(allocator.allocations, allocations);
  }
  EXPECT_EQ(allocator.bytes, 0);
}

TEST(Snapshots, FitOnlyTheStateThatTheyWereTakenOf) {
  const Module module = compiled("global n = 1");
  World world = stepped(module, 1);
  World other = stepped(module, 1);
  gai_snapshot* empty = nullptr;
  ASSERT_EQ(gai_snapshot_create(world.get(), &empty), GAI_OK);
  Snapshot snapshot(empty);
  EXPECT_EQ(gai_world_restore(world.get(), snapshot.get()), GAI_ERROR_STATE);
  world.snapshot(snapshot);
  EXPECT_EQ(gai_world_restore(other.get(), snapshot.get()), GAI_ERROR_STATE);
  world.reload(compiled("global n = 2"));
  EXPECT_EQ(gai_world_restore(world.get(), snapshot.get()), GAI_ERROR_STATE);
  world.snapshot(snapshot);
  EXPECT_EQ(gai_world_restore(world.get(), snapshot.get()), GAI_OK);
}

TEST(Snapshots, SurviveAChangeOfTier) {
  World world = stepped(compiled(village()), 10);
  Snapshot snapshot;
  world.snapshot(snapshot);
  advance(world, 30);
  const uint64_t hash = world.hash();
  world.reload(compiled(village(), {}, GAI_TIER_OPTIMISED));
  world.restore(snapshot);
  advance(world, 30);
  EXPECT_EQ(world.hash(), hash);
}

TEST(Snapshots, SurviveAChangeOfTierInEveryKindOfScript) {
  for (const char* name : {"soldiers", "arena", "town", "life", "farm/farm"}) {
    const std::string path = source_dir() + "/examples/" + name + ".gai";
    gai_program_def def = gai_default_program_def();
    def.path = path.c_str();
    World world = stepped(Program(def).jit(GAI_TIER_UNOPTIMISED), 2);
    Snapshot snapshot;
    world.snapshot(snapshot);
    world.reload(Program(def).jit(GAI_TIER_OPTIMISED));
    EXPECT_NO_THROW(world.restore(snapshot)) << name;
  }
}

}  // namespace
}  // namespace gai::test
