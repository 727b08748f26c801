// Searches that span iterations: when their plans arrive follows from the world's state alone.
#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

constexpr float kDt = 0.1F;
constexpr int64_t kSmallBudget = 40'000;

// Its searches read strings, maps, other cells and, through `toll`, a world that keeps changing under them.
constexpr const char* kFetchers = R"(
cell Stack { var pos: point; var wood = 2; var fee = 0.0; update { next fee = random() } }
cell Fetcher {
  var pos = point(random(0.0, 100.0), random(0.0, 100.0))
  var bag: [string: int] = [:]
  var kind: int
  fn toll(stack: Stack) -> float = if kind == 1 { within(Stack, pos, 20).len() * 0.1 + stack.fee } else { 0 }
  goal stock { when kind < 2; wants (bag["wood"] ?? 0) >= 6 }
  action fetch {
    for stack in all(Stack); requires stack.wood > 0; cost 1 + distance(pos, stack.pos) + toll(stack)
    effects stack.wood -= 1, bag["wood"] += 1, pos = stack.pos; duration 0.3s
  }
}
cell Storm { update { if iteration % 13 == 12 { despawn all(Stack)[0] } } }
setup {
  for i in 0..30 { spawn Stack { pos: point(random(0.0, 100.0), random(0.0, 100.0)) } }
  for i in 0..600 { spawn Fetcher { kind: if i % 100 == 0 { i / 100 % 2 } else { 2 } } }
  spawn Storm { }
}
)";

World fetchers(const Module& module, const gai_jobs& jobs = {}) {
  gai_world_def def = gai_default_world_def();
  def.jobs = jobs;
  World world = started(module, def);
  world.set_planning_budget(kSmallBudget);
  return world;
}

constexpr int kSteps = 45;

std::vector<uint64_t> hashes_of(World world) {
  std::vector<uint64_t> hashes;
  for (int i = 0; i < kSteps; ++i) {
    world.step(kDt);
    hashes.push_back(world.hash());
  }
  return hashes;
}

const Module& fetchers_module() {
  static const Module module = module_of(kFetchers);
  return module;
}

TEST(PlanningBudget, ThreadsAndTiersDoNotChangeWhenAPlanArrives) {
  const std::vector<uint64_t> expected = hashes_of(fetchers(fetchers_module()));
  const Jobs jobs(3);
  EXPECT_EQ(hashes_of(fetchers(fetchers_module(), jobs.get())), expected);
  EXPECT_EQ(hashes_of(fetchers(program_of(kFetchers).jit(GAI_TIER_OPTIMISED))), expected);
}

TEST(PlanningBudget, ASaveInTheMiddleOfASearchChangesNothing) {
  const std::vector<uint64_t> expected = hashes_of(fetchers(fetchers_module()));
  World world = fetchers(fetchers_module());
  for (int i = 0; i < kSteps; ++i) {
    world.step(kDt);
    ASSERT_EQ(world.hash(), expected[i]) << i;
    if (i % 3 != 0) continue;
    World loaded = fetchers(fetchers_module());
    loaded.intern("a string that shifts the numbers of the others");
    loaded.load(world.save());
    ASSERT_EQ(loaded.hash(), expected[i]) << i;
    world = std::move(loaded);
  }
}

TEST(PlanningBudget, ARollbackInTheMiddleOfASearchChangesNothing) {
  const std::vector<uint64_t> expected = hashes_of(fetchers(fetchers_module()));
  World world = fetchers(fetchers_module());
  Snapshot snapshot;
  for (int i = 0; i < kSteps; ++i) {
    world.snapshot(snapshot);
    for (int ahead = 0; ahead < i % 3; ++ahead) world.step(kDt);
    world.restore(snapshot);
    world.step(kDt);
    ASSERT_EQ(world.hash(), expected[i]) << i;
  }
}

// The planner cannot tell that a square is never 7 more than a multiple of 10.
constexpr const char* kThinkers = R"(
cell Thinker {
  var x = 0; var y = 0; var is_easy = false; var is_solved = false; var naps = 0
  goal solve { wants is_solved }
  action right { effects x += 1 }
  action up { effects y += 1 }
  action prove { requires is_easy || (x * x + 10 * y) % 10 == 7; effects is_solved = true }
  action nap { finish { next naps += 1 } }
  choice rest_up { weight 0.1; do nap() }
}
cell Counter {
  var count = 0
  goal finish_up { wants count >= 300 }
  action add { effects count += 1; duration 100s }
}
spawn Thinker thinker { }
spawn Counter counter { }
)";

bool says(World& world, const char* cell, const char* words) {
  return world.explain(world.cell(cell)).find(words) != std::string::npos;
}

World thinkers(const Module& module) {
  World world = started(module);
  world.set_planning_budget(kSmallBudget);
  return world;
}

TEST(PlanningBudget, ACellThatThinksTakesItsNextBestOptionAndHoldsUpNoOther) {
  const Module module = module_of(kThinkers);
  World world = thinkers(module);
  world.step(kDt);
  EXPECT_TRUE(says(world, "counter", "thinking"));
  for (int i = 0; i < 70; ++i) world.step(kDt);
  EXPECT_TRUE(says(world, "counter", "pursues finish_up"));
  EXPECT_TRUE(says(world, "thinker", "goal solve: score 1, thinking"));
  EXPECT_EQ(world.read<int32_t>(world.cell("thinker"), module.member("Thinker", "naps")), 71);
}

TEST(PlanningBudget, ALongSearchDoesNotHideAPlanThatHasBecomeEasy) {
  const Module module = module_of(kThinkers);
  World world = thinkers(module);
  for (int i = 0; i < 100; ++i) world.step(kDt);
  world.write(world.cell("thinker"), module.member("Thinker", "is_easy"), true);
  for (int i = 0; i < 15; ++i) world.step(kDt);
  EXPECT_TRUE(world.read<bool>(world.cell("thinker"), module.member("Thinker", "is_solved")));
}

TEST(PlanningBudget, AReloadInTheMiddleOfASearchPlansByTheNewScript) {
  std::string edited = kThinkers;
  edited.replace(edited.find("== 7"), 4, "== 9");
  World world = thinkers(module_of(kThinkers));
  for (int i = 0; i < 5; ++i) world.step(kDt);
  world.reload(module_of(edited.c_str()));
  for (int i = 0; i < 6; ++i) world.step(kDt);
  EXPECT_TRUE(says(world, "thinker", "already met"));
}

TEST(PlanningBudget, ASearchThatFindsNoMemoryDoesNotFailTheStep) {
  gai_world_def def = gai_default_world_def();
  def.limits.memory_bytes = size_t{4} << 20;
  World world = started(module_of(kThinkers), def);
  for (int i = 0; i < 5; ++i) world.step(kDt);
  EXPECT_TRUE(says(world, "thinker", "search limit reached"));
  EXPECT_EQ(gai_set_planning_budget(world.get(), -1), GAI_ERROR_ARGUMENT);
}

TEST(PlanningBudget, ATightMemoryLimitGivesTheSameRunOnAnyThreads) {
  const Module module = module_of(R"(
cell Tree { var pos = point(random(0.0, 100.0), random(0.0, 100.0)); var wood = 1 }
cell Cutter {
  var pos = point(random(0.0, 100.0), random(0.0, 100.0))
  var wood = 0
  var is_hired: bool
  goal stock { when is_hired; wants wood >= 5 }
  action fell {
    for tree in all(Tree); requires tree.wood > 0; cost 1 + distance(pos, tree.pos)
    effects tree.wood -= 1, wood += 1, pos = tree.pos
  }
}
setup {
  for i in 0..400 { spawn Tree { } }
  for i in 0..600 { spawn Cutter { is_hired: i % 100 == 0 } }
}
)");
  const auto run = [&](const gai_jobs& jobs) {
    gai_world_def def = gai_default_world_def();
    def.limits.memory_bytes = 5'000'000;
    def.jobs = jobs;
    World world = started(module, def);
    for (int i = 0; i < 15; ++i) world.step(kDt);
    int32_t wood = 0;
    for (size_t hired = 400; hired < 1000; hired += 100)
      wood += world.read<int32_t>(world.cells()[hired], module.member("Cutter", "wood"));
    EXPECT_GE(wood, 5);
    return world.hash();
  };
  EXPECT_EQ(run(Jobs(4).get()), run({}));
}

TEST(TotalSteps, AnOrdinaryWorldNeverMeetsIt) {
  gai_world_def def = gai_default_world_def();
  def.limits.total_steps = 2'000'000;  // which allows each cell 20 steps besides
  const Module module = module_of(R"(
cell Grain { var n = 0; update { var left = 15; while left > 0 { left -= 1 }; next n += left + 1 } }
setup { for i in 0..20_000 { spawn Grain { } }; step(10) }
)");
  World world = started(module, def);
  EXPECT_EQ(world.read<int32_t>(world.cells().back(), module.member("Grain", "n")), 10);
}

}  // namespace
}  // namespace gai::test
