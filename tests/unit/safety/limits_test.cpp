// Both sides of each limit that a host can set, through compiled scripts.
#include <functional>

#include <gmock/gmock.h>

#include "tests/support/patterns.h"
#include "tests/unit/api/scripts.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

using testing::HasSubstr;
using Setting = std::function<void(gai_limits&)>;

constexpr const char* kTooManySteps = "too many loop steps";
constexpr const char* kTooMuchWork =
    "too many loop steps in all cells and host code together, searches for plans included (the limit "
    "`total_steps`)";

// What first goes wrong in the start and one step, or "".
std::string trouble(const Module& module, const Setting& set, const gai_jobs& jobs = {}) {
  gai_world_def def = gai_default_world_def();
  set(def.limits);
  def.jobs = jobs;
  World world(module, def);
  if (gai_world_start(world.get()) != GAI_OK || gai_step(world.get(), 0.1F) != GAI_OK) {
    const gai_fault* fault = gai_world_failure(world.get());
    return fault != nullptr ? fault->message : gai_world_error(world.get());
  }
  return world.faults().empty() ? "" : world.faults()[0].message;
}

// The script needs a limit of `enough`, and one of `too_little` gives the message. That holds on both tiers.
template <typename Number>
void expect_between(Number gai_limits::* limit, int64_t too_little, int64_t enough,
                    const std::string& message, const std::string& script, const gai_jobs& jobs = {}) {
  Program program = program_of(script.c_str());
  for (const gai_tier tier : {GAI_TIER_UNOPTIMISED, GAI_TIER_OPTIMISED}) {
    const Module module = program.jit(tier);
    const auto with = [&](int64_t value) {
      return trouble(module, [&](gai_limits& limits) { limits.*limit = static_cast<Number>(value); }, jobs);
    };
    EXPECT_EQ(with(enough), "") << script;
    EXPECT_EQ(with(too_little), message) << script;
  }
}

void expect_exactly(int32_t gai_limits::* limit, int64_t enough, const std::string& message,
                    const std::string& script) {
  expect_between(limit, enough - 1, enough, message, script);
}

std::string cell_that(const std::string& update, const std::string& members = "") {
  return "cell A {\nvar n = 0\n" + members + "\nupdate { " + update + " }\n}\nspawn A a { }\n";
}

// Takes `count` loop steps, which no optimiser can leave out.
std::string busy(int count) {
  return "{ var x = 0.5; for i in 0.." + std::to_string(count) + " { x = x * 0.5 + 1 }; x }";
}

TEST(Limits, OnLoopSteps) {
  expect_exactly(&gai_limits::cell_steps, 100, kTooManySteps, cell_that("next n = int(" + busy(100) + ")"));
  expect_exactly(&gai_limits::cell_steps, 100, kTooManySteps,
                 cell_that("next n = int(x)", "lazy x = " + busy(100)));
  expect_exactly(&gai_limits::host_steps, 100, kTooManySteps, "setup { let x = " + busy(100) + " }");
  expect_exactly(&gai_limits::host_steps, 100, kTooManySteps, "fn f() = " + busy(100) + "\nconst X = f()");
}

TEST(Limits, OnRecursion) {
  const std::string down = "fn down(n: int) -> int = if n == 1 { 0 } else { down(n - 1) + 1 }\n";
  expect_exactly(&gai_limits::recursion_depth, 50, "recursion is too deep",
                 down + cell_that("next n = down(50)"));
}

TEST(Limits, OnCells) {
  expect_exactly(&gai_limits::cells, 7, "too many cells", cell_that("for i in 0..6 { spawn A { } }"));
  expect_exactly(&gai_limits::cells, 7, "too many cells",
                 "cell A { }; setup { for i in 0..7 { spawn A { } } }");
}

TEST(Limits, OnTheLengthOfLists) {
  const std::string too_long = "the list or map would be longer than its limit";
  for (const char* code : {"var xs: [int] = []; for i in 0..100 { xs += [i] }; next n = xs[n]",
                           "var m: [int: int] = [:]; for i in 0..100 { m[i] = i }; next n = m.len()",
                           "next list = (0..100).map(i => i)", "for i in 0..100 { next list += [i] }",
                           "for i in 0..100 { next table[i] = i }"}) {
    expect_exactly(&gai_limits::list_length, 100, too_long,
                   cell_that(code, "var list: [int] = []; var table: [int: int] = [:]"));
  }
}

TEST(Limits, OnEffectsAndSignals) {
  const std::string too_many = "too many effects or signals in one iteration";
  expect_exactly(&gai_limits::effects, 9, too_many, cell_that("for i in 0..9 { print(i) }"));
  expect_exactly(&gai_limits::signals, 9, too_many,
                 "signal s\n" + cell_that("for i in 0..9 { send s to self }"));
}

TEST(Limits, OnMemory) {
  expect_between(&gai_limits::memory_bytes, 4'000'000, 40'000'000, "out of memory",
                 cell_that("next list = (0..1_000_000).map(i => i)", "var list: [int] = []"));
  expect_between(&gai_limits::memory_bytes, 100'000, 40'000'000, "out of memory", "graph g = grid(300, 300)");
}

TEST(Limits, OnTheStepsOfAllCellsTogether) {
  const std::string crowd = "setup { for i in 0..1600 { send s to spawn A { } } }\nsignal s\n";
  const std::string work = "int({ var x = 0.5 + n; for i in 0..1000 { x = x * 0.5 + 1 }; x })";
  const Jobs threads(2);
  for (const std::string& member :
       {"update { next n = " + work + " }", "on s { next n = " + work + " }", "result r = n + " + work,
        "action go { start { next n = " + work + " } }; choice c { do go() }"}) {
    // Lanes pay once for up to 32 cells.
    for (const gai_jobs& jobs : {gai_jobs{}, threads.get()}) {
      expect_between(&gai_limits::total_steps, 45'000, 2'000'000, kTooMuchWork,
                     crowd + "cell A { var n = 0; " + member + " }", jobs);
    }
  }
}

TEST(Limits, OnTheStepsOfAllQueriesAndTheHostsSearchesTogether) {
  expect_between(&gai_limits::total_steps, 100'000, 100'000'000, kTooMuchWork, R"(
    cell A { var x: int; goal far { wants x * x == -1; limit 1000 }; action on { effects x += 1 } }
    setup { for i in 0..50 { let plan = plan_for(spawn A { x: i }, "far") } })");
  expect_between(&gai_limits::total_steps, 100'000, 1'000'000, kTooMuchWork, R"(
    cell A { var pos = point(0, 0); var n = 0; update { if within(A, pos, 1).any(a => a.n >= 0) { next n = 1 } } }
    setup { for i in 0..1000 { spawn A { } } })");
}

TEST(Limits, OnWorkThatNoLoopOfTheScriptShows) {
  for (const char* script : {
           R"(cell A { var pos = point(0, 1e9) tracks g }
              graph g = grid(40, 40)
              setup { for i in 0..2000 { spawn A { } } })",
           R"(cell A { var pos: point; var far: A? = none; update { next far = nearest(A, point(0, 1e9)) } }
              setup { for i in 0..1500 { spawn A { pos: point(i % 40, i / 40) } } })",
           R"(cell A { action w { until false }; pick weighted; choice c { for i in 0..3000; do w() } }
              setup { for i in 0..20 { spawn A { } } })",
           R"(cell A { action w { until false }; choice c { for i in 0..3000; weight i; do w() } }
              setup { let a = spawn A { }; for i in 0..20 { explain(a) } })",
           R"(cell A { }
              global all_a: [A] = []
              setup {
                let a = spawn A { }; all_a = (0..10000).map(i => a)
                for i in 0..400 { let b = spawn A { }; all_a += [b]; despawn b; step() } })"}) {
    expect_between(&gai_limits::total_steps, 400'000, 40'000'000, kTooMuchWork, script);
  }
}

TEST(Limits, OnWorkThatTheRuntimeDoesForAScript) {
  const auto expect_bounded = [](const std::string& script) {
    expect_between(&gai_limits::total_steps, 100'000, 10'000'000, kTooMuchWork, script);
  };
  expect_bounded("graph g = grid(50, 50)" + repeated(20, ".invert()"));
  expect_bounded(repeated(8, "graph g@ = grid(10, 10)\n"));
  expect_bounded("graph g = grid(60, 60)\n" + cell_that("for i in 1..3600 { g.add_edge(0, i) }"));
  expect_bounded("const TEXT = \"" + std::string(1000, 'x') + "\"\n" +
                 cell_that("for i in 0..200 { print(TEXT) }"));
  expect_bounded(R"(
    cell X { }
    cell A { var dead: X; var list: [X]; update { for i in 0..100 { next list += [dead] } } }
    setup { let x = spawn X { }; let y = spawn X { }; spawn A { dead: x, list: (0..1000).map(i => y) }; despawn x })");
  expect_bounded(R"(
    cell O { var pos = point(0, 0); offer o(worker: A) { when worker.n > 0 } }
    cell A { var pos = point(0, 0); var n = 0; work w { } }
    setup { for i in 0..200 { spawn A { }; spawn O { } } })");
  expect_between(
      &gai_limits::cell_steps, 10'000, 200'000, kTooManySteps,
      cell_that("for i in 0..100 { if tags.has(#b) { next n = i } }", "var tags = (0..1000).map(i => #a)"));
}

TEST(Limits, OnTheStepsOfAllThatHostCodeCauses) {
  const auto expect_bounded = [](const std::string& message, const std::string& script) {
    expect_between(&gai_limits::total_steps, 10'000, 30'000, message, script);
  };
  expect_bounded(kTooManySteps, "fn f() = " + busy(1000) + "\n" + repeated(20, "const C@ = f()\n"));
  expect_bounded(kTooManySteps, repeated(20, "setup { let x = " + busy(1000) + " }\n"));
  expect_bounded(kTooMuchWork,
                 cell_that("", "lazy x = n + " + busy(1000)) + "setup { for i in 0..20 { a.n = int(a.x) } }");

  const Module stepping = module_of(cell_that("next n = int(" + busy(1000) + ")").c_str(),
                                    {{"a", "step(20)"}, {"b", "step(40)"}});
  gai_world_def def = gai_default_world_def();
  def.limits.total_steps = 30'000;
  World world = started(stepping, def);
  for (int call = 0; call < 3; ++call) EXPECT_EQ(gai_run_snippet(world.get(), 0, nullptr), GAI_OK);
  ASSERT_EQ(gai_run_snippet(world.get(), 1, nullptr), GAI_ERROR_FAULT);
  EXPECT_EQ(gai_world_failure(world.get())->kind, GAI_FAULT_TOO_MUCH_WORK);
  EXPECT_EQ(gai_step(world.get(), 0.1F), GAI_OK);
}

TEST(Limits, OnHostCodeThatMakesTablesCloseTheirGaps) {
  expect_between(&gai_limits::host_steps, 100'000, 150'000, kTooManySteps, R"(
    cell Ant {}
    setup {
      for i in 0..1000 { spawn Ant {} }
      var left = 100
      while left > 0 { despawn all(Ant).first()!; left -= 1 }
    }
  )");
}

TEST(Limits, OnTheSizeOfAValue) {
  // `rows` times a row of 999,991, which counts as 1,000,000.
  const auto comparing = [](int rows) {
    const std::string script = "setup { let row = (0..999_991).map(i => i); let all_rows = (0.." +
                               std::to_string(rows) + ").map(i => row); let same = all_rows == all_rows }";
    return trouble(module_of(script.c_str()), [](gai_limits&) {});
  };
  EXPECT_EQ(comparing(64), "");
  EXPECT_EQ(comparing(65), "the value has too many elements in all, or is nested too deeply");
}

// Each copy is 1,000 operations, and quick to compile.
std::string error_with_copies(size_t copies, const std::string& more = "") {
  const std::string script = "struct Big { " + repeated(1000, "f@: int = 0, ") +
                             "}\nsetup { let big = Big { }\n" + repeated(copies, "let copy@ = big\n") +
                             "}\n" + more;
  gai_module* module = nullptr;
  gai_error_info error;
  gai_program_jit(program_of(script.c_str()).get(), GAI_TIER_UNOPTIMISED, &module, &error);
  gai_module_destroy(module);
  return error.message;
}

TEST(Limits, OnTheSizeOfCode) {
  EXPECT_EQ(error_with_copies(990), "");
  EXPECT_THAT(error_with_copies(1001), HasSubstr("the script is too large"));
}

TEST(Limits, OnTheNumberOfFunctions) {
  const auto with_types = [](size_t types) {
    return error_with_copies(980, "behaviour B { var x = 0; lazy l0: int = x\n" +
                                      repeated(100, "lazy l$: int = l@\n") +
                                      "goal g { wants l100 > 0 }; action a { effects x += 1 } }\n" +
                                      repeated(types, "cell C@: B { }\n"));
  };
  EXPECT_EQ(with_types(1), "");
  EXPECT_THAT(with_types(12), HasSubstr("the script is too large"));
}

TEST(Limits, OnTheSizeOfPlanningTables) {
  // Each goal depends on all the actions, which are masks and need no code.
  const auto with_goals = [](size_t goals) {
    return error_with_copies(
        980, "cell A { var v0 = true\n" +
                 repeated(50, "var v$ = false; action a@ { requires v@; effects v$ = true }\n") +
                 repeated(goals, "goal g@ { wants v50 }\n") + "}");
  };
  EXPECT_EQ(with_goals(5), "");
  EXPECT_THAT(with_goals(50), HasSubstr("the script is too large"));
}

TEST_F(Command, CountsFaultsThatAreTooManyToList) {
  folder.write(
      "a.gai",
      "cell A { var n = 0; update { next n = 1 / n } }; setup { for i in 0..70_000 { spawn A { } } }");
  EXPECT_TRUE(contains(gai("run -O0 --steps 1 a.gai").errors, "70000 in all"));
}

TEST_F(Command, TakesLimits) {
  folder.write("a.gai", "cell A { }; setup { for i in 0..7 { spawn A { } } }; test \"t\" { }");
  for (const std::string command : {"run", "test", "repl"}) {
    EXPECT_EQ(gai(command + " -O0 --limit cells=7 --limit effects=1 a.gai").exit_code, 0) << command;
    const ProcessResult refused = gai(command + " -O0 --limit cells=6 a.gai");
    EXPECT_TRUE(contains(refused.output + refused.errors, "too many cells")) << command;
  }
  for (const std::string wrong :
       {"cells", "cells=0", "cells=1x", "cells=3000000000", "cell=1", "memory_bytes=-1"})
    EXPECT_EQ(gai("run --limit " + wrong + " a.gai").exit_code, 2) << wrong;
}

}  // namespace
}  // namespace gai::test
