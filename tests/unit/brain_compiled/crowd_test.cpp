// A crowd that spawns, despawns, interrupts and faults at random, and what must hold of it all the same.
#include <map>
#include <string>
#include <utility>

#include <gtest/gtest.h>

#include "runtime/api/world.h"
#include "runtime/brain/brains.h"
#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

constexpr const char* kCrowd = R"(
  global turnover = 0.01
  signal shout()
  fn somewhere() -> point = point(random(0.0, 60.0), random(0.0, 60.0))

  behaviour Mortal { update { if random() < turnover { despawn self } } }
  cell Tool: Mortal { var pos = somewhere() }
  cell Plot: Mortal {
    var pos = somewhere()
    var ripe = true
    update { if random() < 0.05 { next ripe = !ripe } }
    offer reap(worker: Person) { slots 2; when ripe; do worker.fumble([1, 2]); duration 0.2s }
    offer weed(worker: Person) { duration 0.3s; tick { if random() < 0.1 { fail } } }
  }

  behaviour Person: Mortal {
    var pos = somewhere()
    var open = 0
    var mood = 0.5
    var holding = false
    fact built
    update { if random() < 0.15 { next mood = random() } }
    update { if random() < 0.02 { send shout() to within(Person, pos, 3) } }

    action fumble(rolls: [int]) {
      start { next open += 1 }
      tick { if random() < 0.1 { fail }; if random() < 0.1 { done }; next mood += 0 / random(0, 40) }
      until elapsed > 0.2
      finish { next open -= 1; if random() < 0.1 { fail } }
      cancel { next open -= 1 }
      retry 0.3s
    }
    action wield(tool: Tool) {
      claims tool
      when mood > 0.1
      do fumble([3]), fumble([])
      start { next open += 1 }
      finish { next open -= 1 }
      cancel { next open -= 1 }
    }
    action fetch {
      for tool in within(Tool, pos, 5)
      claims tool
      effects holding = true
      duration 0.2s
      interruptible higher
      start { next open += 1 }
      finish { next open -= 1 }
      cancel { next open -= 1 }
    }
    action build { requires holding; effects holding = false, built = true; do fumble([4]) }

    goal house { priority mood; wants built; rest 0.2s }
    choice play { weight 1 - mood; for tool in within(Tool, pos, 4); penalty 0.2 for 1s; do wield(tool), fumble([5]) }
    choice crowd { group 1; when mood > 0.85; for tool in within(Tool, pos, 6); claims tool for #ring slots 3; do fumble([6]) }
    work farm { weight 0.6; range 8; rest 0.3s; retry 0.4s; tick { next pos = move_towards(pos, site, 20 * dt) }; until near(pos, site) }
  }
  cell Quick: Person { }
  cell Slow: Person { think every 0.4s; pick top 2 }

  fn populate(rate: float) {
    for i in 0..700 { if random() < rate { spawn Quick { }; spawn Slow { } } }
    for i in 0..250 { if random() < rate { spawn Tool { }; spawn Plot { } } }
  }
  cell Nature { update { populate(turnover) } }
  setup { spawn Nature { }; populate(1) }
)";

const Module& crowd_module() {
  static const Module module = module_of(kCrowd);
  return module;
}

World crowd_world(const Module& module, uint64_t seed, const gai_jobs& jobs = {}) {
  gai_world_def def = gai_default_world_def();
  def.seed = seed;
  def.jobs = jobs;
  return started(module, def);
}

// Each hold belongs to what runs, and the counts are those of the holds. Gives how many holds there are.
int check_claims(World& world) {
  runtime::Brains& brains = brains_of(world.get()->core.state());
  std::map<std::pair<abi::Ref, uint32_t>, int32_t> counts;
  int total = 0;
  brains.for_each([&](const runtime::Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) {
    uint32_t owed = 0;
    if (mind.main.option) owed += brain.options[*mind.main.option].claim_count + (mind.main.offer ? 1 : 0);
    for (const runtime::Task& task : mind.main.root.tasks) owed += brain.actions[task.action].claim_count;
    EXPECT_EQ(mind.main.root.holds.size() + (mind.main.root.request == runtime::Request::Refused ? 1 : 0),
              owed);
    for (const runtime::Hold& hold : mind.main.root.holds) {
      EXPECT_EQ(hold.state, runtime::HoldState::Held);
      EXPECT_LE((++counts[{hold.key.cell, hold.key.pool}]), hold.slots);
      ++total;
    }
  });
  EXPECT_EQ(brains.claims().size(), counts.size());
  for (const auto& [key, count] : counts) EXPECT_EQ(brains.claims().holders({key.first, key.second}), count);
  return total;
}

// A fault ends actions without their hooks, so it starts the count anew.
void check_pairs(World& world) {
  const gai_member open = crowd_module().member("Person", "open");
  for (const gai_fault& fault : world.faults()) {
    EXPECT_EQ(fault.kind, GAI_FAULT_DIVISION_BY_ZERO);
    if (world.exists(fault.cell)) world.write(fault.cell, open, 0);
  }
  brains_of(world.get()->core.state())
      .for_each([&](const runtime::Mind& mind, const abi::Brain& brain, abi::Ref cell) {
        const auto counts_itself = [&](const runtime::Task& task) {
          const abi::Action& action = brain.actions[task.action];
          return task.has_started() && action.start != nullptr;
        };
        EXPECT_EQ(world.read<int32_t>({cell}, open),
                  std::ranges::count_if(mind.main.root.tasks, counts_itself));
      });
}

TEST(Crowd, StartsAndEndsPairUpAndClaimsMatchTheirHolders) {
  for (uint64_t seed = 1; seed <= 3; ++seed) {
    World world = crowd_world(crowd_module(), seed);
    world.set_decision_budget(seed == 3 ? 300 : 0);
    int holds = 0;
    size_t faults = 0;
    for (int iteration = 0; iteration < 80 && !HasFailure(); ++iteration) {
      world.step(0.1F);
      faults += world.faults().size();
      check_pairs(world);
      holds += check_claims(world);
    }
    EXPECT_GT(holds, 10'000);
    EXPECT_GT(faults, 100U);
    for (const gai_cell cell : world.cells()) world.despawn(cell);
    EXPECT_EQ(brains_of(world.get()->core.state()).claims().size(), 0U);
  }
}

TEST(Claims, TheHostSeesTheirAmounts) {
  World world = started(module_of(R"(
    cell Pile { }
    cell Carrier {
      action haul { until false }
      choice fetch { claims pile for #wood.oak amount 3 of 7, pile slots 2; do haul() }
    }
    spawn Pile pile { }
    setup { for i in 0..3 { spawn Carrier { } } })"));
  world.step(0.1F);
  const gai_cell pile = world.cell("pile");
  EXPECT_EQ(world.claimed(pile), 2);
  EXPECT_EQ(world.claimed(pile, "wood.oak"), 6);
  EXPECT_EQ(world.claimed(pile, "stone"), 0);
  world.despawn(pile);
  int32_t amount = 0;
  EXPECT_NE(gai_get_claimed(world.get(), pile, nullptr, &amount), GAI_OK);
}

uint64_t crowd_hash(World world, int32_t budget) {
  world.set_decision_budget(budget);
  for (int iteration = 0; iteration < 40; ++iteration) world.step(0.1F);
  return world.hash();
}

TEST(Crowd, HasOneOutcomeOnAnyThreadsAndTier) {
  const Module optimised = program_of(kCrowd).jit(GAI_TIER_OPTIMISED);
  for (const int32_t budget : {0, 200}) {
    const uint64_t expected = crowd_hash(crowd_world(crowd_module(), 5), budget);
    for (const uint32_t threads : {1, 2, 8}) {
      const Jobs jobs(threads);
      EXPECT_EQ(crowd_hash(crowd_world(optimised, 5, jobs.get()), budget), expected) << threads;
    }
  }
}

TEST(Crowd, ABudgetThatSufficesChangesNothing) {
  EXPECT_EQ(crowd_hash(crowd_world(crowd_module(), 6), 5000), crowd_hash(crowd_world(crowd_module(), 6), 0));
}

TEST(Crowd, ExplainingAndLoggingChangeNothing) {
  World watched = crowd_world(crowd_module(), 7);
  World left_alone = crowd_world(crowd_module(), 7);
  size_t lines = 0;
  const auto count_line = [](void* count, const gai_log_line* /*line*/) { ++*static_cast<size_t*>(count); };
  watched.check(gai_set_log(watched.get(), GAI_LOG_BRAIN | GAI_LOG_PLANNER, count_line, &lines));
  for (int iteration = 0; iteration < 12; ++iteration) {
    watched.step(0.1F);
    left_alone.step(0.1F);
    const std::vector<gai_cell> cells = watched.cells();
    for (size_t index = 0; index < cells.size(); index += 7) EXPECT_NE(watched.explain(cells[index]), "");
  }
  EXPECT_GT(lines, 1000U);
  EXPECT_EQ(watched.hash(), left_alone.hash());
}

TEST(Crowd, ASteadyOneAllocatesNothing) {
  World world = started(module_of(R"(
    cell Plot { var pos: point; offer reap(worker: Person) { duration 0.2s } }
    cell Person {
      var pos: point
      fact rested
      action nap { effects rested = true; duration 0.3s }
      action trip(over: [Plot]) { start { fail }; retry 0.7s }
      goal sleep { priority 0.5; wants rested }
      choice stumble { for plot in within(Plot, pos, 1); claims plot; do trip([plot]) }
      work farm { weight 2; rest 0.5s }
    }
    setup { for i in 0..200 { spawn Plot { pos: point(i * 10, 0) }; spawn Person { pos: point(i * 10, 0) } } })"));
  for (int iteration = 0; iteration < 100; ++iteration) world.step(0.1F);
  const uint64_t allocations = world.get()->memory.allocations();
  for (int iteration = 0; iteration < 200; ++iteration) world.step(0.1F);
  EXPECT_EQ(world.get()->memory.allocations(), allocations);
}

}  // namespace
}  // namespace gai::test
