// Edits to a `do` that is at one of its steps. `log` has the number of each `go` that has finished, and 0 for
// each `lift`.
#include "tests/unit/reload/edit.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

// `go(2)` lasts, so after three iterations the cell is in it.
std::string porter(const std::string& steps) {
  return R"(
    signal call(n: int)
    cell Porter {
      var log: [float] = []
      action go(n: float) { duration if n == 2 { 0.5s } else { 0s }; finish { next log += [n] } }
      action lift { finish { next log += [0] } }
      action bark { finish { next log += [-1] } }
      choice job { rest 100s; do { )" +
         steps + R"( } }
    }
    spawn Porter a {})";
}

constexpr const char* kPlain = "go(1); lift(); go(2); go(3)";
constexpr const char* kLog = "step(20); a.log.map(n => int(n))";
constexpr const char* kWholeJob = "[1, 0, 2, 3]";

Edit goes_on(const std::string& name, const std::string& before, const std::string& after,
             const std::string& log = kWholeJob) {
  return {name, porter(before), {{before, after}}, kLog, log, ""};
}

Edit ends(const std::string& name, const std::string& before, const std::string& after) {
  return {name,
          porter(before),
          {{before, after}},
          "pursuing(a) == \"\"",
          "true",
          "ended `Porter.job` in 1 cell, as its step is gone or unclear, or lacks a value"};
}

std::vector<Edit> step_edits() {
  return {
      goes_on("AddedInFront", kPlain, "go(0); bark(); go(1); lift(); go(2); go(3)"),
      goes_on("AddedBehind", kPlain, "go(1); lift(); go(2); bark(); go(3)", "[1, 0, 2, -1, 3]"),
      goes_on("EarlierRemoved", kPlain, "go(2); go(3)"),
      goes_on("ArgumentsChanged", kPlain, "go(4); lift(); go(5); go(6)", "[1, 0, 2, 6]"),
      goes_on("MovedBehindIt", "go(1); lift(); go(2); go(3); go(4); bark()",
              "go(1); lift(); go(2); bark(); go(3); go(4)", "[1, 0, 2, -1, 3, 4]"),
      goes_on("WrappedInALoop", kPlain, "while true { go(1); lift(); go(2); break }; go(3)"),
      goes_on("WrappedInTryAndIf", kPlain, "go(1); lift(); if false { try { go(2) } }; go(3)"),
      goes_on("WrappedInARace", kPlain, "go(1); lift(); race { go(2); wait 0.2s => bark() }; go(3)",
              "[1, 0, -1, 3]"),
      goes_on("WrappedWithALaterStep", kPlain, "go(1); lift(); together { go(2); go(3) }", "[1, 0, 3, 2]"),
      goes_on("DeferAdded", kPlain, "defer { next log += [9] }; go(1); lift(); go(2); go(3)",
              "[1, 0, 2, 3, 9]"),
      goes_on("BetweenTwoSteps", "go(1); lift(); go(4); go(3)", "bark(); go(1); lift(); go(4); go(5); go(3)",
              "[1, 0, 4, 5, 3]"),
      goes_on("BranchAdded", "together { go(1); go(2) }; go(3)", "together { bark(); go(1); go(2) }; go(3)",
              "[1, -1, 2, 3]"),
      goes_on("EndedBranchRemoved", "together { lift(); go(2) }; go(3)", "go(2); go(3)", "[0, 2, 3]"),
      goes_on("WaitKeepsItsEnd", "go(1); wait 1s; go(3)", "bark(); go(1); wait 100s; go(3)", "[1, 3]"),
      goes_on("WaitIsCutShort", "go(1); wait 9s; go(3)", "go(1); wait 0.5s; go(3)", "[1, 3]"),
      goes_on("WaitInABranchIsCutShort", "race { wait 9s => go(3); wait 8s }",
              "race { wait random(0.2s, 0.5s) => go(3); wait 8s }", "[3]"),
      goes_on("WaitForALocalKeepsItsEnd", "let n = 9s; wait n; go(3)", "let n = 9s; wait n * 2; go(3)", "[]"),
      {"WaitFollowsItsConst",
       "const NAP = 9s" + porter("wait NAP; go(3)"),
       {{"9s", "0.5s"}},
       kLog,
       "[3]",
       ""},
      goes_on("WaitsAreTuned", "wait 1s; next log += [7]; wait 0.5s; go(3)",
              "wait 0.4s; next log += [7]; wait 1s; go(3)", "[7, 3]"),
      ends("EditedOrShifted", "go(2); next log += [7]; go(3)", "go(1); next log += [7]; go(2)"),
      {"WaitFollowsADefault",
       "fn nap(length: float = 9s) = length" + porter("wait nap(); go(3)"),
       {{"9s", "0.5s"}},
       kLog,
       "[3]",
       ""},
      ends("LoopSplit", "for i in 2..5 { go(i); lift() }",
           "for i in 2..5 { go(i) }; for i in 2..5 { lift() }"),
      ends("LoopsMerged", "for i in 2..5 { go(i) }; for i in 2..5 { lift() }",
           "for i in 2..5 { go(i); lift() }"),
      ends("MovedOutOfItsLoop", "while log.len() < 5 { lift(); go(2) }",
           "while log.len() < 5 { lift() }; go(2)"),
      goes_on("OtherLoopSplit", "go(2); for i in 3..5 { go(i); lift() }",
              "go(2); for i in 3..5 { go(i) }; for i in 3..5 { lift() }", "[2, 3, 4, 0, 0]"),
      ends("Removed", "go(1); lift(); go(2)", "go(1); lift()"),
      ends("Repeated", kPlain, "go(1); lift(); go(2); go(2); go(3)"),
      ends("MovedAcrossIt", kPlain, "go(1); go(2); go(3); lift()"),
      ends("Reversed", "go(1); lift(); go(2); go(3)", "go(3); lift(); go(2); go(1)"),
      ends("LoopsSwapped", "for i in 1..4 { go(i) }; for i in 5..7 { go(i) }",
           "for i in 5..7 { go(i) }; for i in 1..4 { go(i) }"),
      ends("LaterMovedInFront", "go(1); lift(); go(2); go(3); bark()", "bark(); go(1); lift(); go(2); go(3)"),
      ends("WrappedInACountedLoop", kPlain, "for i in 0..2 { go(1); lift(); go(2) }; go(3)"),
      ends("WrappedWithAnEarlierStep", kPlain, "go(1); together { lift(); go(2) }; go(3)"),
      {"ActionGainsADo",
       porter(kPlain),
       {{"finish { next log += [n] } }", "do lift(); finish { next log += [n] } }"}},
       "pursuing(a) == \"\"",
       "true",
       "ended `Porter.job` in 1 cell, as its step is gone or unclear, or lacks a value"},
      ends("BranchesPutInARow", "race { go(2); wait 5s }", "go(2); wait 5s"),
      ends("EndedBranchPutBehind", "together { go(2); lift() }", "go(2); lift()"),
  };
}

std::vector<Edit> local_edits() {
  constexpr const char* kCounting = "var n = 3; go(1); lift(); go(2); go(n)";
  return {
      goes_on("KeepsItsValue", kCounting, "let m = 1; var n = 7; go(m); lift(); go(2); go(n)"),
      goes_on("Widened", kCounting, "var n = 7.5; go(1); lift(); go(2); go(n)"),
      goes_on("AddedBehind", kCounting, "var n = 3; go(1); lift(); go(2); let m = n + 1; wait 0s; go(m)",
              "[1, 0, 2, 4]"),
      goes_on("LoopKeepsItsPlace", "for n in [1, 4, 2, 3] { go(n) }",
              "bark(); for n in [8] { go(n); lift() }", "[1, 4, 2, 0, 3, 0]"),
      goes_on("NamesakeAdded", "for i in 1..4 { go(i) }", "for i in 0..2 { bark() }; for i in 1..4 { go(i) }",
              "[1, 2, 3]"),
      goes_on("WrappedWithItsLocal", "let n = 3; go(2); go(n)", "if true { let n = 4; go(2); go(n) }",
              "[2, 3]"),
      goes_on("HiddenKeepsItsValue", "let n = 3; if true { let n = 4; go(2); go(n) }; go(n)",
              "bark(); let n = 5; if true { let n = 6; go(2); go(n) }; go(n)", "[2, 4, 3]"),
      ends("NewlyHidden", "let n = 3; go(2); go(n)", "let n = 3; if true { let n = 4; go(2); go(n) }"),
      ends("NoLongerHidden", "let n = 3; if true { let n = 4; go(2); go(n) }; print(n)",
           "let n = 4; go(2); go(n)"),
      ends("NamesakeInABranchDropped",
           "together { { let n = 3; go(2); print(n) }; { let n = 4; wait 1s; go(n) } }",
           "together { { go(2) }; { let n = 4; wait 1s; go(n) } }"),
      ends("NamesakeInAnotherBranch", "together { { let n = 3; go(2); print(n) }; { let n = 4; wait 1s } }",
           "together { { let n = 3; go(2) }; { let n = 4; wait 1s; go(n) } }"),
      ends("New", kPlain, "let n = 3; go(1); lift(); go(2); go(n)"),
      ends("Retyped", kCounting, "var n = [3]; go(1); lift(); go(2); go(n[0])"),
      ends("NoLongerKept", "let n = 1; go(n); lift(); go(2); go(3)",
           "let n = 1; go(n); lift(); go(2); go(n)"),
      {"OptionMovedToAChannel",
       porter(kCounting),
       {{"rest 100s", "channel arms; rest 100s"}},
       kLog,
       kWholeJob,
       ""},
  };
}

const auto kNameOf = [](const testing::TestParamInfo<Edit>& row) { return row.param.name; };
INSTANTIATE_TEST_SUITE_P(Steps, Edits, testing::ValuesIn(step_edits()), kNameOf);
INSTANTIATE_TEST_SUITE_P(Locals, Edits, testing::ValuesIn(local_edits()), kNameOf);

}  // namespace
}  // namespace gai::test
