// `gai replay`, on files that a game or `gai run` has written.
#include "tests/unit/cli/command.h"

#include <gmock/gmock.h>

#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tests/unit/replay/game.h"

namespace gai::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kWolves = R"(
cell Wolf {
  var hunger = 0.0
  update { next hunger += 1 }
  action eat { effects hunger = 0; duration 0.3s }
  action doze { duration 10s }
  choice feed { when hunger > 20; do eat() }
  choice sleep { weight 0.5; do doze() }
}
spawn Wolf grey { }
setup { print("born") }
)";

std::string with(std::string text, const std::string& part, const std::string& replacement) {
  return text.replace(text.find(part), part.size(), replacement);
}

class ReplayCommand : public Command {
 protected:
  void play_game(const gai_replay_def& def = gai_default_replay_def(),
                 const std::string& text = patrol_script()) {
    const Module module = compile_patrol(text);
    PatrolGame game(module);
    game.world.begin_replay(folder.path("game.replay").c_str(), def);
    game.world.start();
    game.play(70);
    folder.write("patrol.gai", patrol_script());
  }

  // All that it prints, for a run that must fail.
  std::string failure_of(const std::string& arguments) const {
    const ProcessResult result = gai("replay -O0 " + arguments);
    EXPECT_EQ(result.exit_code, 1) << result.output << result.errors;
    return result.output + result.errors;
  }

  std::string under_edit(const std::string& part, const std::string& replacement) const {
    folder.write("edited.gai", patrol_script(part, replacement));
    return failure_of("edited.gai game.replay");
  }
};

TEST_F(ReplayCommand, PlaysARunToItsHash) {
  folder.write("wolves.gai", kWolves);
  const std::string hash = output_of("run wolves.gai -O2 --seed 5 --steps 70 --hash --save-replay a.replay");
  EXPECT_EQ(output_of("replay wolves.gai a.replay --hash"),
            with(hash, "hash", "played 70 steps; 3 hashes are the game's\nhash"));
  EXPECT_THAT(output_of("replay wolves.gai a.replay -O0 --until 30 --save a.sav --log brain"),
              AllOf(HasSubstr("played 30 steps; 1 hash is the game's, the last before iteration 0"),
                    HasSubstr("iteration 21: grey pursues feed")));

  const std::string later = output_of("run wolves.gai --load a.sav --steps 40 --hash --save-replay b.replay");
  EXPECT_EQ("born\n" + later, hash);
  EXPECT_THAT(output_of("replay wolves.gai b.replay --hash"), HasSubstr(later));
}

TEST_F(ReplayCommand, SavesTheGraphsThatTheGameHasBuilt) {
  const std::string script = "extern graph nav\nglobal alarm = 0\n";
  folder.write("nav.gai", script);
  const Module module = compile_patrol(script);
  const auto build = [](World& world) {
    const gai_node nodes[] = {{0}, {1}, {2}, {3}, {4}};
    const gai_edge edges[] = {{0, 1}, {1, 2}, {2, 3}, {0, 4}, {4, 3}};
    world.check(gai_add_nodes(world.get(), "nav", nodes, std::size(nodes)));
    world.check(gai_add_edges(world.get(), "nav", edges, std::size(edges)));
    world.check(gai_block_node(world.get(), "nav", 1));
    world.check(gai_block_node(world.get(), "nav", 4));
  };
  World game(module);
  game.begin_replay(folder.path("a.replay").c_str());
  build(game);
  game.start();
  game.check(gai_unblock_node(game.get(), "nav", 1));
  game.step(0.1F);
  game.end_replay();

  output_of("replay nav.gai a.replay -O0 --save a.sav");
  EXPECT_EQ(output_of("run nav.gai -O0 --load a.sav --steps 0 --eval 'nav.distance(0, 3)'"), "3\n");
  World later(module);
  build(later);
  later.load_file(folder.path("a.sav").c_str());
  EXPECT_EQ(later.hash(), game.hash());
}

TEST_F(ReplayCommand, FollowsOpenActionsThroughRenamesAndSwappedBranches) {
  const std::string script = R"(global alarm = 0
cell Bot {
  extern action walk(k: int) { }
  choice go { do { together { { walk(1); walk(10) }; { walk(2); walk(20) } } } }
}
spawn Bot bot { })";
  const std::string renamed = with(with(script, "action walk", "action stroll was walk"),
                                   "{ walk(1); walk(10) }; { walk(2); walk(20) }",
                                   "{ stroll(1); stroll(10) }; { stroll(2); stroll(20) }");
  for (const bool reloads : {false, true}) {
    World game(compile_patrol(script));
    game.begin_replay(folder.path(reloads ? "reloaded.replay" : "a.replay").c_str());
    game.bind_action("walk", "(int)");
    game.start();
    game.step(0.1F);
    const gai_token first = game.action_events()[0].token;
    if (reloads) {
      game.check(gai_unbind_action(game.get(), "walk"));
      game.reload(compile_patrol(renamed));
      game.bind_action("stroll", "(int)");
    }
    game.answer(first);
    for (int i = 0; i < 3; ++i) game.step(0.1F);
    game.end_replay();
  }
  folder.write("renamed.gai", renamed);
  EXPECT_THAT(output_of("replay -O0 renamed.gai reloaded.replay"), HasSubstr("played 4 steps"));

  folder.write("swapped.gai", with(with(script, "choice go", "choice run was go"),
                                   "{ walk(1); walk(10) }; { walk(2); walk(20) }",
                                   "{ walk(2); walk(20) }; { walk(1); walk(10) }"));
  const ProcessResult swapped = gai("replay -O0 swapped.gai a.replay --log brain");
  EXPECT_THAT(swapped.output + swapped.errors,
              AllOf(HasSubstr("bot starts walk(k: 10)"), Not(HasSubstr("k: 20"))));
  folder.write("was.gai", with(script, "choice go", "choice run was go"));
  const ProcessResult was = gai("replay -O0 was.gai a.replay");
  EXPECT_THAT(was.output + was.errors, Not(HasSubstr("decide differently")));
}

TEST_F(ReplayCommand, PlaysTheFirstVersionOfTheFormat) {
  const std::string fixtures = source_dir() + "/tests/fixtures/replays/";
  EXPECT_THAT(output_of("replay -O0 " + fixtures + "patrol.gai " + fixtures + "version-1.replay"),
              HasSubstr("played 70 steps; 3 hashes are the game's"));
}

TEST_F(ReplayCommand, OpensARangeInTheInspector) {
  play_game();
  EXPECT_THAT(output_of("replay patrol.gai game.replay --trace a.html --trace-from 20 --trace-to 29"),
              HasSubstr("3 hashes are the game's"));
  output_of("replay patrol.gai game.replay --trace all.html");
  EXPECT_LT(folder.read("a.html").size(), folder.read("all.html").size());
  EXPECT_THAT(gai("replay patrol.gai game.replay --trace b.html --trace-from 70").errors,
              HasSubstr("holds no iteration"));
}

TEST_F(ReplayCommand, ExplainsTheFirstDecisionThatDiffersOnBothSides) {
  folder.write("wolves.gai", kWolves);
  output_of("run wolves.gai -O0 --save-replay a.replay");
  folder.write("wolves.gai", with(with(kWolves, "> 20", "> 12"), "var hunger", "var age = 1\n  var hunger"));
  const std::string report = failure_of("wolves.gai a.replay");
  EXPECT_THAT(report, HasSubstr("iteration 13: grey is the first to decide differently\n"));
  const size_t middle = report.find("Under wolves.gai, it gives up sleep, pursues feed, starts eat:");
  ASSERT_NE(middle, std::string::npos) << report;
  EXPECT_THAT(report.substr(0, middle), AllOf(HasSubstr("In the game, it goes on as before:"),
                                              HasSubstr("> choice sleep"), HasSubstr("`hunger > 20`")));
  EXPECT_THAT(report.substr(middle), HasSubstr("> choice feed"));
}

TEST_F(ReplayCommand, TellsEditsThatChangeNoDecision) {
  play_game();
  folder.write("edited.gai", patrol_script("cell Thief", "// A comment.\ncell Thief"));
  EXPECT_THAT(output_of("replay -O0 edited.gai game.replay"), HasSubstr("3 hashes are the game's"));
  EXPECT_THAT(
      under_edit("-= amount", "-= amount + 1"),
      AllOf(HasSubstr("no decision differs in 70 steps, but the state does from before iteration 6 on"),
            Not(HasSubstr("stops"))));
  // The game's own cells are still found, though their spawn numbers have moved.
  EXPECT_THAT(under_edit("spawn Thief thief", "spawn Thief decoy { pos: point(0, 0) }\nspawn Thief thief"),
              AllOf(HasSubstr("no decision differs in 70 steps"), Not(HasSubstr("stops"))));
}

TEST_F(ReplayCommand, StopsWhereTheAnswersNoLongerApply) {
  play_game();
  EXPECT_THAT(under_edit("health < 50", "health < 70"),
              AllOf(HasSubstr("iteration 15: gate is the first to decide differently"),
                    HasSubstr("stops applying in iteration 15: gate starts `walk(to: point(-9, -9))`")));
  EXPECT_THAT(
      under_edit("can_see(pos, thief.pos)", "can_see(thief.pos, pos)"),
      AllOf(HasSubstr("in iteration 0: the script makes calls that the game never got, such as `can_see("),
            Not(HasSubstr("decide differently"))));
  EXPECT_THAT(
      under_edit("weight 0.4", "when iteration < 2"),
      HasSubstr("before iteration 4: the game answers `walk` for gate, which is not running it here"));
  EXPECT_THAT(under_edit("global alarm = 0", "global alarm = 0.0"),
              HasSubstr("before iteration 3: the game uses `alarm`, but"));
  EXPECT_THAT(under_edit("luck() -> float = 0.0", "luck(n: int = 0) -> float = 0.0"),
              HasSubstr("before the start: the game binds `luck`, but"));
  EXPECT_THAT(under_edit("    next foe = by", "    despawn self"), HasSubstr("which is gone here"));
}

TEST_F(ReplayCommand, TakesTheOldSideFromALibraryIfTheGameHadNoScript) {
  gai_replay_def def = gai_default_replay_def();
  def.omit_script = true;
  def.label = "build \033[2J41";
  play_game(def);
  output_of("build patrol.gai -O0 -o patrol.so");
  EXPECT_THAT(gai("replay ./patrol.so game.replay").errors, HasSubstr("label is `build ?[2J41`"));
  EXPECT_THAT(under_edit("health < 50", "health < 70"),
              AllOf(HasSubstr("--old"), Not(HasSubstr("decide diff"))));
  EXPECT_THAT(failure_of("edited.gai game.replay --old ./patrol.so"),
              AllOf(HasSubstr("iteration 15: gate is the first"), HasSubstr("`health < 50`")));
  EXPECT_THAT(failure_of("patrol.gai game.replay --old edited.gai"),
              HasSubstr("edited.gai does not play as the game did"));
}

TEST_F(ReplayCommand, ReadsNoFileThatTheReplayNames) {
  folder.write("kin.gai", kWolves);
  folder.write("main.gai", "import \"kin.gai\"\n");
  output_of("run main.gai -O0 --save-replay a.replay");
  // The copy is used, although the file of that name has changed.
  folder.write("kin.gai", with(kWolves, "> 20", "> 12"));
  EXPECT_THAT(failure_of("main.gai a.replay"), HasSubstr("`hunger > 20`"));
}

TEST_F(ReplayCommand, KeepsToItsOwnLimits) {
  folder.write("wolves.gai", with(kWolves, "print(\"born\")", "for i in 0..9 { spawn Wolf { } }"));
  output_of("run wolves.gai -O0 --save-replay a.replay");
  EXPECT_THAT(failure_of("wolves.gai a.replay --limit cells=5"), HasSubstr("a higher `cells`"));
}

TEST_F(ReplayCommand, NamesWhatIsWrongWithAFile) {
  play_game();
  const std::string bytes = folder.read("game.replay");
  const auto failure_for = [&](const std::string& contents) {
    folder.write("bad.replay", contents);
    return failure_of("patrol.gai bad.replay");
  };
  EXPECT_THAT(failure_for(""), HasSubstr("cannot play `bad.replay`: the file is empty"));
  EXPECT_THAT(failure_for("GAISAVE"), HasSubstr("not a GAI replay"));
  EXPECT_THAT(failure_for(bytes.substr(0, 30)), HasSubstr("cut short before its first frame"));
  EXPECT_THAT(failure_for(std::string(bytes).replace(8, 1, "\x09")), HasSubstr("its format is version 9"));
  EXPECT_THAT(failure_for(std::string(bytes).replace(bytes.size() - 200, 4, "oops")),
              HasSubstr("bad.replay is damaged before iteration 6"));
  EXPECT_THAT(failure_of("patrol.gai ."), HasSubstr("not a plain file"));
  EXPECT_THAT(failure_of("patrol.gai none.replay"), HasSubstr("No such file"));
  EXPECT_EQ(gai("replay patrol.gai game.replay --trace game.replay").exit_code, 2);

  folder.write("crashed.replay", bytes.substr(0, bytes.size() - 200));
  const ProcessResult crashed = gai("replay -O0 patrol.gai crashed.replay");
  EXPECT_EQ(crashed.exit_code, 0);
  EXPECT_THAT(crashed.errors, HasSubstr("breaks off before iteration 6"));
}

}  // namespace
}  // namespace gai::test
