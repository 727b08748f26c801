// Edits and saves in the middle of an `achieve`, and of an offer that is a step of a plan.
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/reload/edit.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

// `a` has its axe, and is in its first `chop`.
constexpr const char* kWoodcutter = R"(
  cell Woodcutter {
    var has_axe = false
    var wood = 0
    var swings = 0
    var huts = 0
    action fetch { effects has_axe = true }
    action chop { requires has_axe; duration 0.3s; start { next swings += 1 }; effects wood += 1 }
    choice build { rest 100s; do { let need = 2; achieve wood >= need; next huts += 1 } }
  }
  spawn Woodcutter a {})";

// `a` has the only slot of `bake`.
constexpr const char* kBakery = R"(
  cell Oven { var pos = point(0, 0); offer bake(worker: Guest) { duration 0.5s; effects worker.is_fed = true } }
  cell Guest { var pos = point(0, 0); var is_fed = false; goal dine { range 5; wants is_fed } }
  spawn Oven oven {}
  spawn Guest a {}
  spawn Guest b {})";

std::vector<Edit> plan_step_edits() {
  const char* tally = "step(16); [a.swings, a.wood, a.huts]";
  const char* guests = "step(2); [doing(a), doing(b)]";
  return {
      {"ActionAdded", kWoodcutter, {{"action fetch", "action nap {}\naction fetch"}}, tally, "[2, 2, 1]", ""},
      {"ConditionChanged", kWoodcutter, {{">= need", "> need"}}, tally, "[3, 3, 1]", ""},
      {"WrappedInARace",
       kWoodcutter,
       {{"achieve wood >= need", "race { wait 9s; achieve wood >= need }"}},
       tally,
       "[2, 2, 1]",
       ""},
      {"AnotherInFront", kWoodcutter, {{"let need", "achieve has_axe; let need"}}, tally, "[2, 2, 1]", ""},
      {"RunningActionRemoved",
       kWoodcutter,
       {{"action chop", "action hew"}},
       tally,
       "[3, 2, 1]",
       "ended `Woodcutter.build` in 1 cell, as its step is gone or unclear, or lacks a value"},
      {"OfferKeepsItsSlot",
       kBakery,
       {{"offer bake", "offer clean(worker: Guest) {}\noffer bake"}},
       guests,
       R"(["bake", ""])",
       ""},
      {"OfferRemoved",
       kBakery,
       {{"offer bake", "offer roast"}},
       "step(2); doing(a)",
       "roast",
       "ended `Guest.dine` in 1 cell, as its step is gone or unclear, or lacks a value"},
  };
}

INSTANTIATE_TEST_SUITE_P(PlanSteps, Edits, testing::ValuesIn(plan_step_edits()),
                         testing::PrintToStringParamName());

// The budget is so small that many searches go through the queue.
TEST(PlanSteps, GoOnToTheSameHashFromASaveAtAnyIteration) {
  constexpr int64_t kBudget = 6000;
  const Module module = compiled(read_file(source_dir() + "/tests/fixtures/settlers.gai"));
  World world = stepped(module, 0);
  World loaded = stepped(module, 0);
  world.set_planning_budget(kBudget);
  loaded.set_planning_budget(kBudget);
  int thoughts = 0;
  for (int iteration = 0; iteration < 60; ++iteration) {
    loaded.load(world.save());
    advance(world, 1);
    advance(loaded, 1);
    ASSERT_EQ(loaded.hash(), world.hash()) << "in iteration " << iteration;
    for (const gai_cell cell : world.cells(module.cell_type("Settler")))
      thoughts += world.explain(cell).find("is_proud: thinking") != std::string::npos ? 1 : 0;
  }
  EXPECT_GT(thoughts, 0);
}

}  // namespace
}  // namespace gai::test
