// The farm, the arena and a crew that uses every kind of step, under random spawns, despawns, reloads, saves,
// loads and faults. GAI_SOAK_ITERATIONS sets the length of a run, and GAI_SOAK_SEED its course.
#include <array>
#include <cstdlib>
#include <iostream>
#include <random>

#include <gtest/gtest.h>

#include "tests/unit/reload/counting_allocator.h"
#include "tests/unit/soak/ledger.h"
#include "tests/unit/soak/scenario.h"

namespace gai::test {
namespace {

int64_t setting(const char* name, int64_t otherwise) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any
  return text != nullptr ? std::stoll(text) : otherwise;
}

struct Tally {
  int64_t faults = 0;
  int64_t spawns = 0;
  int64_t despawns = 0;
  int64_t reloads = 0;
  int64_t saves = 0;
  int64_t loads = 0;
  int64_t rollbacks = 0;
};

class Soak : public testing::TestWithParam<Scenario> {
 protected:
  Soak() {
    world.bind_action(scenario.hosted_action);
    actions.listen_to(world);
    world.start();
    vital_ = world.cell(scenario.vital_cell);
    save();
  }

  void iterate(bool may_replace_state) {
    world.step(0.1F);
    tally.faults += static_cast<int64_t>(world.faults().size());
    actions.check(world);
    tokens.check(world);
    if (one_in(10)) check_claims(world);

    if (one_in(2)) tokens.answer_one(world, random_(), one_in(8) ? GAI_ANSWER_FAILED : GAI_ANSWER_DONE);
    if (one_in(8)) spawn();
    if (one_in(16)) despawn();
    if (one_in(200)) save();
    if (one_in(500)) roll_back();
    if (may_replace_state && one_in(300)) reload();
    if (may_replace_state && one_in(300)) load();
  }

  const Scenario& scenario = GetParam();
  const std::array<Module, 3> modules{compile(scenario, Version::Original, GAI_TIER_OPTIMISED),
                                      compile(scenario, Version::Original, GAI_TIER_UNOPTIMISED),
                                      compile(scenario, Version::Edited, GAI_TIER_UNOPTIMISED)};
  CountingAllocator allocator;
  World world{modules[0], allocator.world_def()};
  ActionLedger actions;
  TokenLedger tokens;
  Tally tally;
  uint32_t highest_slot = 0;
  size_t most_cells = 0;

 private:
  bool one_in(uint32_t count) { return random_() % count == 0; }

  void spawn() {
    world.check(gai_run_snippet(world.get(), random_() % scenario.spawns.size(), nullptr));
    ++tally.spawns;
    const std::vector<gai_cell> cells = world.cells();
    most_cells = std::max(most_cells, cells.size());
    for (const gai_cell cell : cells) highest_slot = std::max(highest_slot, static_cast<uint32_t>(cell.id));
    for (size_t count = cells.size(); count > scenario.most_cells; --count) despawn();
  }

  void despawn() {
    const std::vector<gai_cell> cells = world.cells();
    most_cells = std::max(most_cells, cells.size());
    const gai_cell cell = cells[random_() % cells.size()];
    if (cell.id == vital_.id) return;
    world.despawn(cell);
    ++tally.despawns;
  }

  void save() {
    saved_ = world.save();
    saved_actions_ = actions;
    ++tally.saves;
    World twin(const_cast<gai_module*>(gai_world_module(world.get())));  // NOLINT(*-const-cast)
    twin.bind_action(scenario.hosted_action);
    twin.load(saved_);
    ASSERT_EQ(twin.hash(), world.hash());
  }

  // A load and a reload count the claims anew, which would hide a leak.
  void load() {
    check_claims(world);
    world.load(saved_);
    actions = saved_actions_;
    actions.forget_the_idle(world);
    ++tally.loads;
  }

  void reload() {
    check_claims(world);
    world.reload(modules[random_() % modules.size()]);
    actions.forget_the_idle(world);
    ++tally.reloads;
  }

  void roll_back() {
    const uint64_t hash = world.hash();
    const ActionLedger before = actions;
    world.snapshot(snapshot_);
    for (int i = 0; i < 3; ++i) world.step(0.1F);
    world.restore(snapshot_);
    actions = before;
    ++tally.rollbacks;
    ASSERT_EQ(world.hash(), hash);
  }

  std::mt19937 random_{static_cast<uint32_t>(setting("GAI_SOAK_SEED", 1))};
  gai_cell vital_{};
  std::string saved_;
  ActionLedger saved_actions_;
  Snapshot snapshot_;
};

TEST_P(Soak, StaysFlatAndInOrder) {
  // A load or a reload frees the old state with all that it may have leaked, so the second half has none.
  const int64_t quarter = setting("GAI_SOAK_ITERATIONS", 12'000) / 4;
  std::array<int64_t, 4> peaks{};
  for (size_t part = 0; part < peaks.size(); ++part) {
    if (part == 2) {
      world.reload(modules[0]);
      actions.forget_the_idle(world);
    }
    allocator.most_bytes = allocator.bytes;
    for (int64_t done = 0; done < quarter; ++done) {
      iterate(part < 2);
      ASSERT_FALSE(HasFailure()) << "after " << (static_cast<int64_t>(part) * quarter) + done
                                 << " iterations";
    }
    peaks[part] = allocator.most_bytes;
  }
  std::cout << scenario.name << ": peak bytes by quarter " << testing::PrintToString(peaks) << "; "
            << tally.spawns << " spawns, " << tally.despawns << " despawns, " << tally.reloads << " reloads, "
            << tally.saves << " saves, " << tally.loads << " loads, " << tally.rollbacks << " rollbacks, "
            << tally.faults << " faults, " << actions.starts() << " starts of actions\n";

  EXPECT_LE(peaks[1], peaks[0] * 5 / 4);
  EXPECT_LE(peaks[3], peaks[2] * 5 / 4);
  EXPECT_LE(highest_slot, most_cells) << "a slot was not used again";
  EXPECT_GT(std::min({tally.faults, tally.reloads, tally.loads, tally.rollbacks, actions.starts(),
                      tokens.starts()}),
            0);

  for (const gai_cell cell : world.cells()) world.despawn(cell);
  world.step(0.1F);
  tokens.check(world);
  check_claims(world);
}

const Scenario kFarm{
    .name = "farm",
    .script = "examples/farm/farm.gai",
    .hosted_action = "walk",
    .renamed_option = "chores",
    .vital_cell = "steward",
    .most_cells = 48,
    .spawns = {"spawn Worker { pos: point(random(0, 20), 11) }",
               "spawn House { pos: point(random(0, 20), 3), progress: random(0, 5) * 25 }",
               "spawn Barn { pos: point(random(0, 20), 5), progress: 75 }",
               "spawn Orchard { pos: point(random(0, 20), 7), progress: 100 }",
               "spawn Crop { pos: point(random(0, 20), 9), kind: CropKind.carrot, growth: 90 }",
               "spawn Crop { pos: point(random(0, 20), 14), kind: CropKind.apple, moisture: 20 }"}};

const Scenario kArena{
    .name = "arena",
    .script = "examples/arena.gai",
    .hosted_action = "advance",
    .renamed_option = "attack",
    .vital_cell = "player",
    .most_cells = 12,
    .spawns = {
        R"(spawn Fighter { name: "Red", team: Team.red, pos: point(random(-6, 1), 0), weapons: [DAGGER, SLING] })",
        R"(spawn Fighter { name: "Blue", team: Team.blue, pos: point(random(0, 6), 1), weapons: [SPEAR] })"}};

const Scenario kCrew{.name = "crew",
                     .script = "tests/fixtures/blocks/crew.gai",
                     .hosted_action = "gesture",
                     .renamed_option = "haul",
                     .vital_cell = "foreman",
                     .most_cells = 30,
                     .spawns = {"spawn Porter { }", "spawn Crate { }", "spawn Winch { }"}};

INSTANTIATE_TEST_SUITE_P(Examples, Soak, testing::Values(kFarm, kArena, kCrew),
                         [](const auto& scenario) { return scenario.param.name; });

}  // namespace
}  // namespace gai::test
