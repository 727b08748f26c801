#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/cli/command.h"

namespace gai::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class ExploreCommand : public Command {
 protected:
  std::string explore(const std::string& script, const std::string& flags, int exit_code) {
    folder.write("a.gai", script);
    const ProcessResult result = gai("explore a.gai -O0 " + flags);
    EXPECT_EQ(result.exit_code, exit_code) << result.output;
    return result.output + result.errors;
  }

  // What `gai test` says of the script with the printed test added.
  std::string replayed(const std::string& script, const std::string& report) {
    const size_t begin = report.find("\ntest \"");
    if (begin == std::string::npos) return "there is no test in: " + report;
    folder.write("b.gai", script + report.substr(begin, report.find("\n}\n", begin) + 3 - begin));
    return gai("test b.gai -O0 --seed 99").output;
  }
};

constexpr std::string_view kCourier = R"(global parcels = 50
global delivered = 0
cell Courier {
  var is_laden = false
  action load { finish { next is_laden = true; next parcels -= 1 } }
  action wait_a_bit { duration random(0.1, 0.3) }
  extern action ride { RIDE; finish { next is_laden = false; next delivered += 1 } }
  choice work { do load(), ride() }
}
spawn Courier first { }
spawn Courier second { }
always "no parcel is lost" { parcels + delivered + all(Courier).count(one => one.is_laden) == 50 }
)";

std::string courier(const std::string& ride) {
  std::string script(kCourier);
  return script.replace(script.find("RIDE"), 4, ride);
}

TEST_F(ExploreCommand, FindsABrokenRuleAndAnOptionThatNeverWins) {
  const std::string script = read_file(source_dir() + "/tests/acceptance/explore.gai");
  const std::string report = explore(script, "--runs 20 --steps 200", 1);
  EXPECT_THAT(report, HasSubstr("the broken rule is \"gold is conserved\""));
  EXPECT_THAT(report, HasSubstr("the choice `daydream` of `Porter` never won"));
  EXPECT_THAT(report, HasSubstr("the action `hide` of `Porter` never finished"));
  EXPECT_THAT(report, Not(HasSubstr("`haul`")));
  EXPECT_THAT(replayed(script, report), HasSubstr("1 passed, 1 failed"));
  EXPECT_EQ(explore(script, "--runs 20 --steps 200 --threads 5", 1), report);
}

TEST_F(ExploreCommand, FailsExternActionsOfEveryShape) {
  for (const char* ride : {"until elapsed > 0.5", "duration 0.5s", "do wait_a_bit()", "retry 0.2s"}) {
    const std::string report = explore(courier(ride), "--runs 8 --steps 100 --dt 0.05", 1);
    EXPECT_EQ(report.find("fail_action("), report.rfind("_action(") - 4) << report;
    EXPECT_THAT(report, Not(HasSubstr("run_explore")));
    EXPECT_THAT(replayed(courier(ride), report), HasSubstr("the broken rule is \"no parcel is lost\""))
        << ride;
  }
}

TEST_F(ExploreCommand, DelaysExternActions) {
  const std::string script = R"(cell Runner {
  var left = instant(0)
  extern action dash { start { next left = time }; duration 0.3s }
  choice run { do dash() }
}
spawn Runner runner { }
always "a dash is quick" { doing(runner) != "dash" || time - runner.left < 3s })";
  const std::string report = explore(script, "--runs 8 --steps 300", 1);
  EXPECT_THAT(report, HasSubstr("delay_action(all(Cell)[0], \"dash\", steps: "));
  EXPECT_THAT(replayed(script, report), HasSubstr("the broken rule is \"a dash is quick\""));
}

TEST_F(ExploreCommand, FindsFaultsInCellsInSetupAndInItsOwnBlock) {
  for (const char* script : {"cell A { var x = 0; update { next x = 1 / random(0, 20) } }; spawn A a { }",
                             "setup { print(1 / random(0, 4)) }", "explore { print(1 / random(0, 20)) }"}) {
    const std::string report = explore(script, "--runs 20 --steps 30", 1);
    EXPECT_THAT(report, HasSubstr("division by zero"));
    EXPECT_THAT(replayed(script, report), HasSubstr("division by zero")) << report;
  }
}

TEST_F(ExploreCommand, NotesCellsThatGetNowhere) {
  const std::string report = explore(R"(global is_open = false
cell Waiter { action queue { until is_open }; choice dine { do queue() } }
cell Bungler { action climb { start { fail } }; choice escape { do climb() } }
cell Donkey {
  action chew { duration 1s }
  choice hay { weight iteration % 2; do chew() }
  choice oats { weight 0.5; do chew() }
}
cell Sleeper { action nap { duration 65s }; choice rest { do nap() } }
spawn Waiter w { }; spawn Bungler b { }; spawn Donkey d { }; spawn Sleeper s { })",
                                     "--runs 1 --steps 1280", 0);
  EXPECT_THAT(report, HasSubstr("w is stuck in `queue` (seed 0, from iteration 0)"));
  EXPECT_THAT(report, HasSubstr("b is stuck: it keeps failing at `escape`"));
  EXPECT_THAT(report, HasSubstr("d dithers between `hay` and `oats`"));
  EXPECT_THAT(report, Not(HasSubstr("nap")));
}

TEST_F(ExploreCommand, NotesWaitsAndChannelsThatAreStuck) {
  const std::string report = explore(R"(global is_open = false
signal knock()
behaviour Busy { action look { duration 1s }; action hang { until is_open } }
cell Waiter : Busy { choice go { do { look(); wait until is_open } } }
cell Listener { choice go { do { wait on knock() } } }
cell Arms : Busy { choice glance { do look() }; choice reach { channel arms; do hang() } }
cell Legs : Busy { choice glance { channel head; do look() }; choice go { do hang() } }
cell Seeker { action seek { until false }; choice go { do seek() } }
spawn Waiter waiter { }; spawn Listener listener { }; spawn Arms arms { }; spawn Legs legs { }
spawn Seeker seeker { })",
                                     "--runs 1", 0);
  for (const char* note : {"waiter is stuck in `wait until is_open` (seed 0, from iteration 1",
                           "listener is stuck in `wait on knock", "arms is stuck in `hang`",
                           "legs is stuck in `hang`", "seeker is stuck in `seek`"})
    EXPECT_THAT(report, HasSubstr(note));
}

TEST_F(ExploreCommand, DoesNotNoteWhatIsMeantToLast) {
  EXPECT_THAT(explore(R"(import std.damage
global is_open = false
cell Corpse: Vulnerable { }
cell Sleeper { choice sleep { do { wait 200s } } }
cell Pacer { choice pace { do { race { wait until is_open; while true { wait 1s } } } } }
cell Patient { choice sit { do { let due = time + 80s; wait until time > due } } }
spawn Corpse a { pos: point(0, 0), health: 0 }
spawn Sleeper c { }; spawn Pacer d { }; spawn Patient e { })",
                      "--runs 1 --steps 1550", 0),
              HasSubstr("0 notes"));
}

TEST_F(ExploreCommand, PrintsATestThatFitsTheScript) {
  for (const char* more :
       {"fn fail_action(x: int) = x",
        "private fn run_explore() { }\nexplore { if delivered < 1 { parcels -= 1 } }", "setup { step(3) }",
        "import std.explore\nexplore { delay_action(second, \"ride\", steps: 5) }"}) {
    const std::string script = courier("duration 0.5s") + more;
    EXPECT_THAT(replayed(script, explore(script, "--runs 8 --steps 100", 1)),
                HasSubstr("the broken rule is \"no parcel is lost\""))
        << more;
  }
  EXPECT_THAT(
      explore("cell A { update { spawn A { } } }; spawn A a { }", "--runs 1 --steps 9 --limit cells=100", 1),
      HasSubstr("// Run it with `gai test --limit cells=100`."));
  EXPECT_THAT(explore("fn step() { }", "", 1), HasSubstr("hides the one that steps the world"));
}

TEST_F(ExploreCommand, EndsInTimeAndRefusesWhatIsWrong) {
  EXPECT_THAT(explore("global n = 0", "--seconds 0.05", 0), HasSubstr("0 failures, 0 notes"));
  EXPECT_THAT(explore("always \"a\" { 1 }", "", 1), HasSubstr("expected `bool`"));
  explore("", "--runs 0", 2);
}

TEST_F(ExploreCommand, RulesAreLeftOutOfRuns) {
  folder.write("a.gai", "global n = 0\nalways \"never\" { false }\nexplore { n += 1 }");
  EXPECT_EQ(output_of("run a.gai -O0 --eval n"), "0\n");
}

}  // namespace
}  // namespace gai::test
