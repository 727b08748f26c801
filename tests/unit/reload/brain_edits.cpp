// Edits to a brain that is in the middle of something. `log` shows which hooks have run.
#include "tests/unit/reload/edit.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

// `a` is in `wait`, and holds the post that `b` would like.
constexpr const char* kSentry = R"(
  cell Post {}
  cell Sentry {
    var log: [string] = []
    action wait(beats: int) { duration 0.5s; start { next log += ["start"] }; cancel { next log += ["cancel"] } }
    action leave { finish { next log += ["left"] } }
    choice watch { for post in all(Post); claims post; rest 100s; do wait(1), leave() }
  }
  spawn Post gate {}
  spawn Sentry a {}
  spawn Sentry b {})";

// `a` has done `fetch`, and is in `cook`.
constexpr const char* kCook = R"(
  cell Cook {
    var meals = 0
    fact fetched
    fact cooked
    fact served
    action fetch { effects fetched = true }
    action cook { requires fetched; effects cooked = true; duration 0.5s }
    action serve { requires cooked; effects served = true; finish { next meals += 1 } }
    goal dinner { wants served; rest 100s }
  }
  spawn Cook a {})";

// `a` has the only slot of `dig`.
constexpr const char* kMine = R"(
  cell Seam { var pos = point(0, 0); offer dig(worker: Miner) { duration 1s; finish { next worker.ore += 1 } } }
  cell Miner { var pos = point(0, 0); var ore = 0; work job { retry 0.1s; rest 100s } }
  spawn Seam seam {}
  spawn Miner a {}
  spawn Miner b {})";

constexpr const char* kEnded =
    "ended `Sentry.watch` in 1 cell, as its step is gone or unclear, or lacks a value";
constexpr const char* kLogs = "step(8); [a.log, b.log.take(1)]";
constexpr const char* kGoesOn = R"([["start", "left"], ["start"]])";

std::vector<Edit> choice_edits() {
  return {
      {"ActionCode",
       kSentry,
       {{"duration", "finish { next log += [\"new\"] }; duration"}},
       "step(6); a.log",
       R"(["start", "new", "left"])",
       ""},
      {"ClaimKept",
       kSentry,
       {{"action wait", "action other {}\naction wait"}},
       "step(2); [doing(a), pursuing(b)]",
       R"(["wait", ""])",
       ""},
      {"NewOption",
       kSentry,
       {{"choice watch", "choice nap { when false; do leave() }\nchoice watch"}},
       kLogs,
       kGoesOn,
       ""},
      {"StepPutBefore",
       kSentry,
       {{"do wait", "do leave(), wait"}},
       "step(8); a.log",
       R"(["start", "left"])",
       ""},
      {"RunningStepUnlisted", kSentry, {{"do wait(1), leave()", "do leave()"}}, "pursuing(a)", "", kEnded},
      {"RunningStepOfAnActionUnlisted",
       replaced(kSentry, "do wait(1), leave() }",
                "do round() }\naction round { do wait(1), leave(), leave() }"),
       {{"do wait(1), ", "do "}},
       "pursuing(a)",
       "",
       kEnded},
      {"ParameterRenamedAndAnotherRemoved",
       replaced(replaced(kSentry, "beats: int", "delay: int, beats: int"), "wait(1)", "wait(0, 1)"),
       {{"delay: int, beats: int", "count: int"}, {"wait(0, 1)", "wait(1)"}},
       "doing(a) == \"\"",
       "true",
       kEnded},
      {"DoTakenFromAnAction",
       replaced(kSentry, "do wait(1), leave() }", "do round(), leave() }\naction round { do wait(1) }"),
       {{"{ do wait(1) }", "{ duration 1s }"}},
       "pursuing(a)",
       "",
       kEnded},
      {"BindingRenamed",
       kSentry,
       {{"for post", "for spot"}, {"claims post", "claims spot"}},
       kLogs,
       kGoesOn,
       ""},
      {"ParameterWidened", kSentry, {{"beats: int", "beats: float"}}, kLogs, kGoesOn, ""},
      {"ParameterOfAnotherType",
       kSentry,
       {{"beats: int", "beats: bool"}, {"wait(1)", "wait(true)"}},
       "step(2); a.log",
       R"(["start", "start"])",
       kEnded},
      {"NewBinding", kSentry, {{"all(Post)", "all(Post), n in 0..2"}}, "pursuing(a)", "", kEnded},
      {"DroppedAction",
       kSentry,
       {{"action wait", "action stand"}, {"do wait", "do stand"}},
       "step(2); a.log",
       R"(["start", "start"])",
       kEnded},
      {"DroppedOptionFreesItsClaim",
       kSentry,
       {{"choice watch { for", "choice guard { when self == b; for"}},
       "step(2); [a.log, b.log]",
       R"([["start"], ["start"]])",
       kEnded},
      {"DroppedTypeOfBinding",
       kSentry,
       {{"cell Post", "cell Pole"}, {"all(Post)", "all(Pole)"}, {"spawn Post gate {}", "removed Post"}},
       "step(2); a.log",
       R"(["start"])",
       std::string("dropped the type `Post`, with 1 cell; dropped the name `gate`; ") + kEnded},
      {"DroppedBrain",
       kSentry,
       {{"choice watch", "// "}},
       "step(8); a.log",
       R"(["start"])",
       "dropped the brain of `Sentry`"},
      {"NewBrain",
       "cell A {}\nspawn A a {}",
       {{"A {}", "A { action go { until false }; choice c { do go() } }"}},
       "step(); doing(a)",
       "go",
       ""},
      {"RestKept",
       "cell A { var n = 0; action go { finish { next n += 1 } }; choice c { rest 1s; do go() } }\nspawn A a "
       "{}",
       {{"choice c", "choice never { when false; do go() }; choice c"}},
       "step(5); a.n",
       "1",
       ""},
  };
}

std::vector<Edit> plan_and_work_edits() {
  return {
      {"PlanKept",
       kCook,
       {{"action fetch", "action nap { effects meals = 0 }\naction fetch"}},
       "plan(a)",
       R"(["cook", "serve"])",
       ""},
      {"FactsMoved",
       kCook,
       {{"fact fetched", "fact washed"}, {"fact served", "fact served; fact fetched"}},
       "step(5); a.meals",
       "1",
       ""},
      {"FactDropped",
       kCook,
       {{"fact fetched", "fact got"},
        {"effects fetched", "effects got"},
        {"requires fetched", "requires got"}},
       "1",
       "1",
       "dropped the fact `Cook.fetched`"},
      {"FinishedStepDropped", kCook, {{"action fetch", "action buy"}}, "plan(a)", R"(["cook", "serve"])", ""},
      {"LaterStepDropped",
       kCook,
       {{"action serve", "action plate"}},
       "let steps = plan(a); step(6); [steps.len(), a.meals]",
       "[1, 1]",
       ""},
      {"RunningStepDropped",
       kCook,
       {{"action cook", "action boil"}},
       "step(); last_action(a)",
       "fetch",
       "ended `Cook.dinner` in 1 cell, as its step is gone or unclear, or lacks a value"},
      {"SlotKept",
       kMine,
       {{"offer dig", "offer pan(worker: Miner) { when false }; offer dig"}},
       "step(4); [doing(a), doing(b)]",
       R"(["dig", ""])",
       ""},
      {"DroppedOffer",
       kMine,
       {{"offer dig", "offer blast"}},
       "step(13); a.ore + b.ore",
       "1",
       "ended `Miner.job` in 1 cell, as its step is gone or unclear, or lacks a value"},
  };
}

INSTANTIATE_TEST_SUITE_P(Choices, Edits, testing::ValuesIn(choice_edits()),
                         testing::PrintToStringParamName());
INSTANTIATE_TEST_SUITE_P(PlansAndWork, Edits, testing::ValuesIn(plan_and_work_edits()),
                         testing::PrintToStringParamName());

}  // namespace
}  // namespace gai::test
