// Edits to defaults, `update every` blocks, claims and the width of a grid.
#include "tests/unit/reload/edit.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

constexpr const char* kSettings = R"(
  const RANGE = 30
  global tax = 5
  behaviour Eyes { var sight = RANGE; var marks = ["a"] }
  cell Owl: Eyes { var sight = 80 }
  cell Mole: Eyes { }
  cell Cat: Eyes { update { if iteration < 0 { next sight = 1 } } }
  spawn Owl owl {}
  spawn Mole mole {}
  spawn Mole blind { sight: 2 }
  spawn Mole third {}
  spawn Cat cat {})";
constexpr const char* kSights = "all(Eyes).map(e => e.sight)";

std::vector<Edit> default_edits() {
  return {
      {"ThroughAConst",
       kSettings,
       {{"30", "50"}},
       kSights,
       "[80, 50, 2, 50, 30]",
       "`Mole.sight` takes its new default in 2 cells"},
      {"Restated",
       kSettings,
       {{"80", "90"}},
       kSights,
       "[90, 30, 2, 30, 30]",
       "`Owl.sight` takes its new default in 1 cell"},
      {"NoLongerRestated",
       kSettings,
       {{"var sight = 80", ""}},
       "owl.sight",
       "30",
       "`Owl.sight` takes its new default in 1 cell"},
      {"Global", kSettings, {{"tax = 5", "tax = 6"}}, "tax", "6", "`tax` takes its new default"},
      {"List",
       "cell A { var xs = [\"a\"] }; spawn A a {}",
       {{"\"a\"", "\"b\", \"c\""}},
       "a.xs",
       R"(["b", "c"])",
       "`A.xs` takes its new default in 1 cell"},
      {"FieldOfAStruct",
       "struct S { n = 1 }; cell A { var s = S {} }; spawn A a {}",
       {{"n = 1", "n = 2"}},
       "a.s.n",
       "2",
       "`A.s` takes its new default in 1 cell"},
      {"RenamedAndWidened",
       "cell A { var n = 1 }; spawn A a {}",
       {{"n = 1", "m was n = 1.5"}},
       "a.m",
       "1.5",
       "`A.m` was `n`; converted `A.m` from `int` to `float`; `A.m` takes its new default in 1 cell"},
      {"ToOneThatIsComputed",
       "cell A { var base: int; var n = 1 }; spawn A a { base: 4 }; spawn A b { base: 5 }",
       {{"n = 1", "n = base * 2"}},
       "[a.n, b.n]",
       "[8, 10]",
       "`A.n` takes its new default in 2 cells"},
      {"FromOneThatWasComputed",
       "cell A { var base = 4; var n = base }; spawn A a {}",
       {{"n = base", "n = 9"}},
       "a.n",
       "4",
       ""},
      {"SeenByANewVar",
       "cell A { var n = 1 }; spawn A a {}",
       {{"n = 1", "n = 3; var twice = n * 2"}},
       "a.twice",
       "6",
       "added `A.twice`; `A.n` takes its new default in 1 cell"},
      {"WrittenBySetup",
       "cell A { var n = 1 }; spawn A a {}; setup { a.n = 1 }",
       {{"var n = 1", "var n = 2"}},
       "a.n",
       "1",
       ""},
      {"WrittenOnlyByTheOldScript",
       "cell A { var n = 1; update { next n = 1 } }; spawn A a {}",
       {{"n = 1; update { next n = 1 }", "n = 2"}},
       "a.n",
       "1",
       ""},
      {"WrittenOnlyByASnippet",
       "cell A { var n = 1 }; spawn A a {}",
       {{"n = 1", "n = 2"}},
       "a.n += 10; a.n",
       "12",
       "`A.n` takes its new default in 1 cell"},
      {"WrittenOnlyByATestsHelper",
       "cell A { var n = 1 }; spawn A a {}; fn poke() { a.n = 9 }",
       {{"n = 1", "n = 2"}},
       "a.n",
       "2",
       "`A.n` takes its new default in 1 cell"},
      {"WrittenByAHelperOfSetup",
       "cell A { var n = 1 }; spawn A a {}; fn poke() { a.n = 1 }; setup { poke() }",
       {{"n = 1", "n = 2"}},
       "a.n",
       "1",
       ""},
      {"WrittenInPart",
       "cell A { var p = point(1, 1); update { next p.x = 1 } }; spawn A a {}",
       {{"1, 1", "2, 2"}},
       "a.p.y",
       "1",
       ""},
      {"ThatFaults",
       "const Z = 0; cell A { var n = 1 / Z }; spawn A a { n: 0 }",
       {{"1 / Z", "7"}},
       "a.n",
       "0",
       ""},
  };
}

// Each block adds up its `dt`. A block that keeps its timer has counted from 0.1 s before the start; one that
// starts anew, from 0.1 s before the edit.
constexpr const char* kSlow = "update every 5s { next slow += dt; next ran_slow = time }";
constexpr const char* kQuick = "update every 1s { next quick += dt; next ran_quick = time }";
constexpr const char* kMissed =
    "step(60); [ran_slow - instant(0) - slow, ran_quick - instant(0) - quick].map(t => int(round(t * 10)) + "
    "1)";

Edit timer_edit(const char* name, const std::string& blocks, const char* missed, const char* changes = "") {
  const std::string before = std::string(kSlow) + "\n" + kQuick;
  const std::string script =
      "global slow = 0.0; global ran_slow = instant(0); global quick = 0.0; global ran_quick = instant(0)\n"
      "behaviour B {}\ncell A: B {\n" +
      before + "\n}\nspawn A a {}";
  return {name, script, {{before, blocks}}, kMissed, missed, changes};
}

std::vector<Edit> timer_edits() {
  const std::string slow = kSlow;
  const std::string quick = kQuick;
  const char* dropped = "dropped the timer of an `update every` in `A`";
  Edit moved = timer_edit("MovedToABehaviour", slow, "[0, 0]");
  moved.replaces.emplace_back("behaviour B {}", "behaviour C was B { " + quick + " }");
  moved.replaces.emplace_back("A: B", "A: C");
  Edit duplicated = timer_edit("Duplicated", slow + "\n" + quick + "\n" + quick, "2",
                               "started a timer for an `update every` in `A`");
  duplicated.question = "step(100); int(round(quick / 10))";
  return {
      timer_edit("FirstDeleted", quick, "[1, 0]", dropped),
      timer_edit("Swapped", quick + "\n" + slow, "[0, 0]"),
      timer_edit("Reformatted", replaced(slow, "5s", "5000ms") + "\n" + replaced(quick, "; ", " // so\n"),
                 "[0, 0]"),
      timer_edit("IntervalsEditedAndSwapped", replaced(quick, "1s", "2s") + "\n" + replaced(slow, "5s", "4s"),
                 "[0, 0]"),
      timer_edit("BodiesEditedAndSwapped",
                 replaced(quick, "+= dt", "+= 1 * dt") + "\n" + replaced(slow, "+= dt", "+= 1 * dt"),
                 "[0, 0]"),
      timer_edit(
          "AllOfOneEdited", replaced(replaced(slow, "5s", "4s"), "+= dt", "+= 1 * dt") + "\n" + quick,
          "[3, 0]",
          "dropped the timer of an `update every` in `A`; started a timer for an `update every` in `A`"),
      timer_edit("AnotherPutFirst", "update every 1s { print(1) }\n" + slow + "\n" + quick, "[0, 0]",
                 "started a timer for an `update every` in `A`"),
      moved,
      duplicated,
  };
}

// All three sleep in the one bed.
constexpr const char* kLodgers = R"(
  const ROOM = 3
  cell Bed {}
  cell Lodger {
    action sleep(place: Bed) { duration 2s }
    choice nap { for bed in all(Bed).take(1); do sleep(bed) }
  }
  spawn Bed cot {}
  spawn Bed spare {}
  spawn Lodger a {}
  spawn Lodger b {}
  spawn Lodger c {})";
constexpr const char* kSleepers = "step(3); all(Lodger).map(l => doing(l) == \"sleep\")";

std::vector<Edit> claim_edits() {
  const char* two_ended = "ended `Lodger.nap` in 2 cells, as what it now claims is not free";
  const std::string claiming = replaced(kLodgers, "do sleep", "claims bed; do sleep");
  return {
      {"OptionGainsOne",
       kLodgers,
       {{"do sleep", "claims bed; do sleep"}},
       kSleepers,
       "[true, false, false]",
       two_ended},
      {"ActionGainsOne",
       kLodgers,
       {{"duration", "claims place; duration"}},
       kSleepers,
       "[true, false, false]",
       two_ended},
      {"BothGainTheSame",
       kLodgers,
       {{"duration", "claims place slots 3; duration"}, {"do sleep", "claims bed slots 3; do sleep"}},
       kSleepers,
       "[true, true, true]",
       ""},
      {"FewerSlots",
       replaced(kLodgers, "do sleep", "claims bed slots ROOM; do sleep"),
       {{"3", "2"}},
       kSleepers,
       "[true, true, false]",
       "ended `Lodger.nap` in 1 cell, as what it now claims is not free"},
      {"LargerAmount",
       replaced(kLodgers, "do sleep", "claims bed amount 2 of 7; do sleep"),
       {{"amount 2", "amount 3"}},
       kSleepers,
       "[true, true, false]",
       "ended `Lodger.nap` in 1 cell, as what it now claims is not free"},
      {"OfAnotherCell", claiming, {{"claims bed", "claims spare"}}, kSleepers, "[true, false, false]", ""},
      {"ThroughAFunction",
       replaced(kLodgers, "do sleep", "claims own(); do sleep(bed) }\nfn own() -> Cell = self // "),
       {{"Cell = self", "Cell = cot"}},
       kSleepers,
       "[true, false, false]",
       two_ended},
      {"FewerSlotsOfAnOffer",
       "cell W { var pos = point(0, 0); work job { } }\n"
       "cell O { var pos = point(0, 0); offer dig(worker: W) { slots 3; duration 9s } }\n"
       "spawn O o {}; setup { for i in 0..3 { spawn W {} } }",
       {{"slots 3", "slots 1"}},
       "step(3); all(W).map(w => doing(w))",
       R"(["dig", "", ""])",
       "ended `W.job` in 2 cells, as what it now claims is not free"},
      {"GivenUp",
       claiming,
       {{"claims bed; do sleep(bed) }",
         "when self == a; do sleep(bed) }\nchoice doze { when self != a; claims cot; do sleep(cot) }"}},
       kSleepers,
       "[true, true, false]",
       ""},
  };
}

// The wall is between (1, 1) and (1, 2), `a` is at (2, 1), and `b` at (1, 2).
constexpr const char* kYard = R"(
  graph yard = grid(3, 3)
  cell A { update { if iteration == 0 { yard.add_ref(5); yard.remove_edge(4, 7) } } }
  cell C { var tile: int tracks yard }
  cell D { var pos: point tracks yard }
  spawn A a {}
  spawn C b { tile: 7 }
  spawn D d { pos: point(1, 1) })";

std::vector<Edit> grid_edits() {
  const std::string yard = kYard;
  return {
      {"Wider",
       yard,
       {{"3, 3", "5, 3"}},
       "step(); [yard.node_of(a), yard.node_of(b), yard.node_of(d)] == [7, 11, 6] && !yard.has_edge(6, 11)",
       "true",
       "renumbered `C.tile` in 1 cell, as `yard` has another width"},
      {"Narrower",
       yard + "\nspawn C e { tile: 8 }",
       {{"3, 3", "2, 3"}},
       "step(); !yard.contains(a) && b.tile == 5 && e.tile == -1 && !yard.has_edge(3, 5)",
       "true",
       "renumbered `C.tile` in 2 cells, as `yard` has another width; the graph `yard` no longer has the "
       "nodes of 0 edits and 2 refs"},
      {"Taller",
       yard,
       {{"3, 3", "3, 4"}},
       "yard.node_of(a) == 5 && b.tile == 7 && !yard.has_edge(4, 7)",
       "true",
       ""},
  };
}

INSTANTIATE_TEST_SUITE_P(Defaults, Edits, testing::ValuesIn(default_edits()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Timers, Edits, testing::ValuesIn(timer_edits()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Claims, Edits, testing::ValuesIn(claim_edits()), testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(Grids, Edits, testing::ValuesIn(grid_edits()), testing::PrintToStringParamName());

}  // namespace
}  // namespace gai::test
