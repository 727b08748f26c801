// Edits of overrides, consts of types, extensions and modules.
#include "tests/unit/reload/edit.h"

namespace gai::test {
namespace {

// `a` is in the second step of `watch`.
constexpr const char* kTwoSteps = R"(
  behaviour Guard {
    const sight = 10
    action wait { duration 1s; start { next waits += 1 } }
    var waits = 0
  }
  cell Sentry: Guard {
    var rounds = 0
    update { next rounds += 1 }
    action turn { finish { next rounds += 100 } }
    choice watch { do turn(), wait() }
  }
  spawn Sentry a {})";

constexpr const char* kPatient = R"(
  behaviour Guard {
    var waits = 0
    action wait { duration 1s; start { next waits += 1 } }
    choice watch { do wait() }
  }
  cell Sentry: Guard { override action wait { start { next waits += 10 }; do super.wait() } }
  spawn Sentry a {})";

constexpr const char* kBees = R"(module bees
  cell Hive { var honey = 0 }
  private global swarms = 0
  setup { spawn Hive { honey: 5 }; swarms = 2 })";

std::vector<Edit> variant_edits() {
  const char* state = "[a.rounds, a.waits, if doing(a) == \"wait\" { 1 } else { 0 }]";
  return {
      {"ConstReachesEveryCell", kTwoSteps, {{"sight = 10", "sight = 3"}}, "a.sight", "3", ""},
      {"NewOverride",
       kTwoSteps,
       {{"var rounds", "override const sight = 4; var rounds"}},
       "a.sight",
       "4",
       ""},
      {"VarMovesToABehaviour",
       kTwoSteps,
       {{"var rounds = 0", ""}, {"var waits = 0", "var waits = 0; var rounds = 0"}},
       state,
       "[103, 1, 1]",
       ""},
      {"MembersMoveToAnExtension",
       kTwoSteps,
       {{"var waits = 0", ""},
        {"action wait { duration 1s; start { next waits += 1 } }", ""},
        {"spawn Sentry", "extend cell Sentry { var waits = 0; action wait { duration 1s } }; spawn Sentry"}},
       state,
       "[103, 1, 1]",
       ""},
      {"RunningActionGetsAnOverride",
       kTwoSteps,
       {{"var rounds", "override action wait { duration 2s }; var rounds"}},
       state,
       "[103, 1, 1]",
       ""},
      {"ActionThatSuperRunsGoesOn",
       kPatient,
       {{"spawn Sentry", "const UNRELATED = 1; spawn Sentry"}},
       "step(); [a.waits, if doing(a) == \"wait\" { 1 } else { 0 }]",
       "[11, 1]",
       ""},
      {"OutOfAModule",
       kBees,
       {{"module bees", ""},
        {"cell Hive", "cell Hive was bees.Hive"},
        {"private global swarms", "removed bees; global swarms"}},
       "all(Hive)[0].honey",
       "5",
       "the module `bees` is missing; `Hive` was `bees.Hive`; dropped `bees.test.swarms`; added `swarms`"},
      {"IntoAModule",
       "cell Hive { var honey = 0 }; global swarms = 0; setup { spawn Hive { honey: 5 }; swarms = 2 }",
       {{"cell Hive", "module bees; cell Hive was Hive"},
        {"global swarms", "private global swarms was swarms"}},
       "all(Hive)[0].honey + swarms",
       "7",
       "`bees.Hive` was `Hive`; `bees.test.swarms` was `swarms`"},
      {"ModuleWithCellsIsMissing",
       kBees,
       {{kBees, "cell Farmer { }"}},
       "",
       "the module `bees` is missing (import it, or write `removed bees` to go on without it); 1 cell would "
       "be "
       "lost with the type `bees.Hive`: write `cell Farmer was bees.Hive` to keep it, or `removed bees.Hive` "
       "at "
       "the top level to drop it",
       ""},
      {"ModuleIsRemoved",
       kBees,
       {{kBees, "removed bees"}},
       "all(Cell).len()",
       "0",
       "the module `bees` is missing; dropped the type `bees.Hive`, with 1 cell; dropped `bees.test.swarms`"},
  };
}

INSTANTIATE_TEST_SUITE_P(Variants, Edits, testing::ValuesIn(variant_edits()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gai::test
