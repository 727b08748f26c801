// The shortcuts that large worlds take, against what the script works out the plain way, on one thread and on
// several. Each script counts its own mistakes.
#include <string>

#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

World world_on(const Module& module, const Jobs& jobs) {
  gai_world_def def = gai_default_world_def();
  def.jobs = jobs.get();
  return started(module, def);
}

void step_cleanly(World& world, int steps) {
  for (int i = 0; i < steps; ++i) {
    world.step(0.1F);
    ASSERT_TRUE(world.faults().empty()) << world.faults()[0].message;
  }
}

void expect_no_mistakes(const Module& module, World& world) {
  EXPECT_EQ(world.read<int32_t>(module.global("mistakes")), 0);
  EXPECT_GT(world.read<int32_t>(module.global("checks")), 100);
}

void check_on_threads(const std::string& script, int steps) {
  const Module module = module_of(script.c_str());
  const Jobs one(1);
  const Jobs three(3);
  World alone = world_on(module, one);
  World shared = world_on(module, three);
  for (World* world : {&alone, &shared}) {
    step_cleanly(*world, steps);
    expect_no_mistakes(module, *world);
  }
  EXPECT_EQ(alone.hash(), shared.hash());
}

// The sum of floats depends on the order of the hits. A centre that is not `pos` gets no prepared answer, and
// as the cells stand on a lattice, there is one with the same hits.
constexpr const char* kTowns = R"(
  global mistakes = 0
  global checks = 0

  behaviour Folk {
    var pos: point
    var mass: float
    var felt = 0.0
    var friend: Folk? = none

    update {
      let felt_now = within(KIND, pos, 2.1).map(other => other.mass).sum()
      let closest = nearest(KIND, pos)
      next felt = felt_now
      next friend = closest
      if MOVES { next pos += arrow(random(-1, 2) / 4.0, random(-1, 2) / 4.0) }
      if MOVES && random() < 0.001 { despawn self }
      if random() < 0.01 {
        let others = all(KIND).filter(other => other != self)
        let near = others.filter(other => distance(pos, other.pos) <= 2.1)
        let aside = within(KIND, pos + arrow(0.001, 0), 2.1)
        next checks += 1
        if aside.len() != near.len() || aside.any(other => !near.contains(other)) { next mistakes += 1 }
        if aside.map(other => other.mass).sum() != felt_now { next mistakes += 1 }
        if closest != others.min_by(other => distance(pos, other.pos)) { next mistakes += 1 }
      }
    }
  }
  cell Elf: Folk { }
  cell Orc: Folk { }

  fn somewhere(town: int) -> point = point(town * 900 + random(0, 170) / 4.0, town % 2 * 700 + random(0, 170) / 4.0)
  setup {
    for i in 0..9000 {
      spawn Elf { pos: somewhere(i % 5), mass: random() }
      if i % 40 == 0 { spawn Orc { pos: somewhere(i % 3), mass: random() } }
    }
    spawn Elf { pos: point(-5000, 3000), mass: 1 }
  }
)";

std::string towns(const std::string& kind, const std::string& moves) {
  std::string script = kTowns;
  for (size_t at = 0; (at = script.find("KIND", at)) != std::string::npos;) script.replace(at, 4, kind);
  return script + "const MOVES = " + moves;
}

TEST(Neighbours, OfOneTypeAreThoseOfAPlainScan) { check_on_threads(towns("Elf", "true"), 5); }
TEST(Neighbours, OfABehaviourAreThoseOfAPlainScan) { check_on_threads(towns("Folk", "true"), 5); }
TEST(Neighbours, ThatStandStillAreThoseOfAPlainScan) { check_on_threads(towns("Elf", "false"), 5); }

// Each reference is stored in every kind of container, and as a number, which no despawn touches.
constexpr const char* kKeepers = R"(
  global mistakes = 0
  global checks = 0
  global famous: [Cell: int] = [:]
  global famous_ids: [int] = []
  global is_calm = false

  struct Debt { to: Cell?, id: int }
  struct Pair { who: Cell, id: int }
  struct Ledger { debts: [Debt], witnesses: [[Cell]] }
  signal meet(other: Keeper)

  cell Bullet { update { despawn self; spawn Bullet { } } }
  cell Keeper {
    var id: int
    var ids: [int] = []
    var list: [Cell] = []
    var map: [Cell: int] = [:]
    var pairs: [Pair: int] = [:]
    var ledger = Ledger { debts: [], witnesses: [[]] }
    var best: Keeper? = none
    var best_id = -1
    var last: Keeper? = none
    var last_id = -1
    var met: Keeper? = none
    var met_id = -1
    result kept: [Cell] = list

    on meet(other) { if exists(other) { next met = other; next met_id = other.id } }

    update {
      let living = ids.filter(id => alive.contains(id))
      next checks += 1
      let is_right = list.map(id_of) == living && map.values() == living && pairs.values() == living &&
        ledger.witnesses[0].map(id_of) == living && ledger.debts.len() == ids.len() &&
        ledger.debts.filter(debt => debt.to != none).map(debt => debt.id) == living &&
        kept.all(one => exists(one)) && (best != none) == alive.contains(best_id) &&
        (last != none) == alive.contains(last_id) && (met != none) == alive.contains(met_id)
      if !is_right { next mistakes += 1 }
      let other = anyone()
      next last = other
      next last_id = other.id
    }
  }

  lazy alive = all(Keeper).map(keeper => keeper.id)
  fn id_of(one: Cell) -> int = (one as Keeper)!.id
  fn anyone() -> Keeper = all(Keeper)[random(0, alive.len())]

  cell Fate {
    update {
      if famous.values() != famous_ids.filter(id => alive.contains(id)) { next mistakes += 1 }
      let star = anyone()
      if !famous_ids.contains(star.id) { next famous[star] = star.id; next famous_ids += [star.id] }
      for keeper in all(Keeper).filter(keeper => random() < 0.1) {
        let other = anyone()
        if !keeper.ids.contains(other.id) {
          next keeper.ids += [other.id]
          next keeper.list += [other]
          next keeper.map[other] = other.id
          next keeper.pairs[Pair { who: other, id: 0 }] = other.id
          next keeper.ledger.debts += [Debt { to: other, id: other.id }]
          next keeper.ledger.witnesses[0] += [other]
          next keeper.best = other
          next keeper.best_id = other.id
        }
      }
      if random() < 0.1 { send meet(anyone()) to anyone() }
      if !is_calm && random() < 0.7 {
        let other = anyone()
        despawn anyone()
        spawn Keeper { id: 100 + iteration, best: other, best_id: other.id }
      }
    }
  }

  setup {
    for i in 0..40 { spawn Keeper { id: i } }
    spawn Fate { }
    spawn Bullet { }
  }
)";

TEST(Despawns, LeaveEveryKindOfContainer) { check_on_threads(kKeepers, 300); }

TEST(Despawns, LeaveWhatARollbackHasBroughtBack) {
  const Module module = module_of(kKeepers);
  World world = started(module);
  Snapshot snapshot;
  for (int round = 0; round < 6; ++round) {
    step_cleanly(world, 10);
    world.snapshot(snapshot);
    step_cleanly(world, 15);
    const uint64_t hash = world.hash();
    world.restore(snapshot);
    step_cleanly(world, 15);
    EXPECT_EQ(world.hash(), hash);
  }
  expect_no_mistakes(module, world);
}

TEST(Despawns, LeaveWhatTheHostHasWritten) {
  const Module module =
      module_of("cell Pal { var pal: Pal? = none }; setup { for i in 0..30 { spawn Pal { } } }");
  World world = started(module);
  const gai_member pal = module.member("Pal", "pal");
  const std::vector<gai_cell> cells = world.cells();
  for (size_t i = 1; i < cells.size(); ++i) {
    if (i % 10 == 0) {
      world.check(gai_set_many(world.get(), cells.data(), 1, pal, kKindOf<gai_cell>, &cells[i],
                               sizeof(gai_cell), sizeof(gai_cell)));
    } else {
      world.write(cells[0], pal, cells[i]);
    }
    ASSERT_EQ(world.read<gai_cell>(cells[0], pal).id, cells[i].id);
    world.despawn(cells[i]);
    ASSERT_EQ(world.read<gai_cell>(cells[0], pal).id, 0U);
  }
}

// Scanning the maps for each despawn would take ten times the steps that the world has.
TEST(Despawns, CostNothingForMapsThatDoNotHoldThem) {
  const Module module = module_of(R"(
    global bullets = 0
    cell Villager { var opinions: [Cell: float] = [:] }
    cell Bullet { }
    setup {
      for i in 0..200 { spawn Villager { } }
      for a in all(Villager) { for b in all(Villager) { a.opinions[b] = 1 } }
      for i in 0..5000 {
        let bullet = spawn Bullet { }
        bullets += all(Bullet).len()
        despawn bullet
      }
    }
  )");
  gai_world_def def = gai_default_world_def();
  def.limits.total_steps = 10'000'000;
  World world = started(module, def);
  EXPECT_EQ(world.read<int32_t>(module.global("bullets")), 5000);
}

// Each refused allocation would fail a step.
TEST(Shortcuts, AreLeftOutInAWorldWithoutMemoryToSpare) {
  const Module module = module_of(R"(
    cell Bullet { update { despawn self; spawn Bullet { } } }
    cell Villager {
      var pos: point
      var known: [Cell]
      var seen = 0
      update { next seen = within(Villager, pos, 4).count(other => other.seen >= 0) }
    }
    setup {
      for i in 0..4000 { spawn Villager { pos: point(i % 60 + i % 2 * 9000, i / 60), known: all(Cell).take(20) } }
      spawn Bullet { }
    }
  )");
  World roomy = started(module);
  const size_t at_start = gai_world_memory(roomy.get());
  step_cleanly(roomy, 5);
  gai_world_def def = gai_default_world_def();
  def.limits.memory_bytes = at_start + 600'000;
  EXPECT_GT(gai_world_memory(roomy.get()), def.limits.memory_bytes + 600'000);
  World tight = started(module, def);
  step_cleanly(tight, 5);
  EXPECT_EQ(tight.hash(), roomy.hash());
}

// Enough rows move for the slots to be renumbered in their own order, among those of another type.
TEST(Churn, KeepsEachReferenceOnItsRow) {
  check_on_threads(R"(
    global mistakes = 0
    global checks = 0
    cell Stone { var id: int }
    cell Fly {
      var id: int
      var me: Fly? = none
      var perch: Stone
      update {
        next me = self
        if me != none && me!.id != id || perch.id != id % 100 { next mistakes += 1 }
        if random() < 0.02 { next checks += 1; despawn self; spawn Fly { id: id + 100_000, perch: perch } }
      }
    }
    setup {
      for i in 0..100 { spawn Stone { id: i } }
      for i in 0..40_000 { spawn Fly { id: i, perch: all(Stone)[i % 100] } }
    }
  )",
                   6);
}

// The second list is written again in each iteration, at another length, and at times with a cell that is
// gone.
TEST(Landing, KeepsTheWritesOfManyHandlersAndOfRewrittenLists) {
  check_on_threads(R"(
    global mistakes = 0
    global checks = 0
    signal step_aside()
    cell Ghost { update { despawn self } }
    cell Ant {
      var pos: point
      var moods: [percent] = []
      var pals: [Cell] = []
      var ghost: Ghost
      on step_aside() { next pos.y += 10 }
      update {
        send step_aside() to self
        next moods = (0..iteration % 3 + 1).map(i => 60.0 * i)
        let pal: Cell = if iteration % 2 == 0 { self } else { ghost }
        next pals = [self, pal]
        if iteration > 0 {
          next checks += 1
          let is_right = within(Ant, point(pos.x + 0.9, 10 * iteration), 0.2).len() == (if pos.x < 2999 { 1 } else { 0 }) &&
            moods.sum() == [0.0, 60.0, 160.0][(iteration - 1) % 3] && pals.len() == 1 + iteration % 2
          if !is_right { next mistakes += 1 }
        }
      }
    }
    setup { let ghost = spawn Ghost { }; for i in 0..3000 { spawn Ant { pos: point(i, 0), ghost } } }
  )",
                   8);
}

TEST(Tracking, PlacesEachCellOnItsNode) {
  check_on_threads(R"(
    global mistakes = 0
    global checks = 0
    graph board = grid(20, 20)
    cell Pawn {
      var at: int tracks board
      update {
        if random() < 0.05 { next checks += 1; next at = random(0, 400) }
        if board.node_of(self) != at { next mistakes += 1 }
      }
    }
    setup { for i in 0..5000 { spawn Pawn { at: random(0, 400) } } }
  )",
                   4);
}

}  // namespace
}  // namespace gai::test
