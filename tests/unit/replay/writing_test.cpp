// Whatever a game does to a world, its replay plays to the same hashes.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "gai/console.h"
#include "tests/support/temp_folder.h"
#include "tests/unit/reload/counting_allocator.h"
#include "tests/unit/replay/game.h"
#include "tests/unit/replay/tape.h"
#include "tools/replay/scripts.h"

namespace gai::test {
namespace {

using replay::Ending;
using replay::Player;
using testing::HasSubstr;

const Module& patrol() {
  static const Module kModule = compile_patrol();
  return kModule;
}

class Writing : public testing::Test {
 protected:
  void begin() { game.world.begin_replay(nullptr, tape.def()); }
  void begin_and_start() {
    begin();
    game.world.start();
  }

  static void expect_plays_to(const replay::PlayerSettings& settings, uint64_t hash) {
    Player player(settings);
    play_to_end(player);
    EXPECT_EQ(player.ending()->kind, Ending::Kind::Whole);
    EXPECT_EQ(player.ending()->reason, "");
    EXPECT_FALSE(player.mismatch()) << "before iteration " << player.mismatch()->iteration;
    EXPECT_GT(player.hashes_checked(), player.steps());
    EXPECT_EQ(player.world().hash(), hash);
  }

  void expect_faithful(uint64_t saves) {
    game.world.end_replay();
    EXPECT_EQ(game.world.replay_status().saves, saves);
    EXPECT_EQ(game.world.replay_status().bytes, tape.bytes.size());
    expect_plays_to(tape.under(patrol()), game.world.hash());
  }

  Tape tape;
  PatrolGame game{patrol()};
};

TEST_F(Writing, HoldsEveryKindOfInputAndChangesNoResult) {
  begin_and_start();
  game.play(60);
  expect_faithful(0);
  EXPECT_EQ(game.world.replay_status().steps, 60U);

  PatrolGame plain(patrol());
  plain.world.start();
  plain.play(60);
  EXPECT_EQ(plain.world.hash(), game.world.hash());
}

TEST_F(Writing, BeginsBetweenAnyTwoSteps) {
  for (int before = 0; before < 24; ++before) {
    Tape later;
    PatrolGame other(patrol());
    other.world.start();
    other.play(before);
    other.world.begin_replay(nullptr, later.def());
    other.play(12);
    other.world.end_replay();
    expect_plays_to(later.under(patrol()), other.world.hash());
  }
}

TEST_F(Writing, KeepsAnActionThatRunsOnAfterItIsUnbound) {
  game.world.start();
  game.play(2);
  game.world.check(gai_unbind_action(game.world.get(), "walk"));
  begin();
  game.play(20);
  game.world.bind({"can_see", nullptr, nullptr, nullptr, false});
  game.world.bind_action("walk");
  game.play(20);
  expect_faithful(1);
}

TEST_F(Writing, DoesNotDependOnThreadsOrTiers) {
  const Module optimised = compile_patrol(patrol_script(), GAI_TIER_OPTIMISED);
  const Jobs jobs(4);
  for (const bool game_is_fast : {false, true}) {
    Tape crowded;
    gai_world_def def = gai_default_world_def();
    if (game_is_fast) def.jobs = jobs.get();
    PatrolGame other(game_is_fast ? optimised : patrol(), def);
    other.world.begin_replay(nullptr, crowded.def());
    other.world.start();
    for (int index = 0; index < 1500; ++index) other.spawn_guard(static_cast<float>(index));
    other.play(10);
    other.world.end_replay();
    replay::PlayerSettings settings = crowded.under(game_is_fast ? patrol() : optimised);
    if (!game_is_fast) settings.def.jobs = jobs.get();
    expect_plays_to(settings, other.world.hash());
  }
}

TEST_F(Writing, GoesOnThroughALoad) {
  PatrolGame earlier(patrol());
  earlier.world.start();
  earlier.play(18);
  begin();
  game.world.load(earlier.world.save());
  game.play(10);
  game.world.load(earlier.world.save());
  EXPECT_EQ(gai_world_load(game.world.get(), "no save", 7), GAI_ERROR_FILE);
  game.play(10);
  expect_faithful(2);
}

TEST_F(Writing, TakesRollbacksAsInputs) {
  game.world.start();
  Snapshot older;
  Snapshot confirmed;
  game.world.snapshot(older);
  begin();
  for (int round = 0; round < 10; ++round) {
    game.world.snapshot(confirmed);
    game.play(5);
    game.world.restore(confirmed);
    game.play(3);
  }
  EXPECT_EQ(game.world.replay_status().saves, 1U);
  game.world.restore(older);
  game.play(5);
  expect_faithful(2);
}

TEST_F(Writing, SavesOnlyAfterHostCodeThatChangesTheWorld) {
  begin_and_start();
  for (const uint32_t snippet : {0, 1, 0}) {
    game.play(5);
    game.world.check(gai_run_snippet(game.world.get(), snippet, nullptr));
  }
  game.play(5);
  expect_faithful(1);
}

TEST_F(Writing, FollowsAConsole) {
  const std::string text = patrol_script();
  gai_program_def program_def = gai_default_program_def();
  program_def.text = text.c_str();
  Program program(program_def);
  const Module module = program.jit(GAI_TIER_UNOPTIMISED);
  PatrolGame other(module);
  other.world.start();
  other.world.begin_replay(nullptr, tape.def());
  gai_console_def def = gai_default_console_def();
  def.program = program.get();
  def.world = other.world.get();
  def.optimise = false;
  def.before_step = [](void* world, const gai_console_step*) { static_cast<World*>(world)->save(); };
  def.user = &other.world;
  gai_console* console = nullptr;
  ASSERT_EQ(gai_console_create(&def, &console, nullptr), GAI_OK);
  EXPECT_EQ(gai_console_peek(console, {"a", "alarm"}, nullptr), GAI_OK);
  EXPECT_EQ(gai_console_run(console, {"b", "alarm = 7; step(3)"}, nullptr), GAI_OK);
  other.play(5);
  EXPECT_EQ(other.world.replay_status().saves, 2U);
  const uint64_t hash = other.world.hash();

  EXPECT_EQ(gai_console_run(console, {"c", "global extra = 1"}, nullptr), GAI_OK);
  gai_console_destroy(console);
  EXPECT_THAT(other.world.replay_status().problem, HasSubstr("reloaded"));
  Player player(tape.under(module));
  play_to_end(player);
  EXPECT_FALSE(player.mismatch());
  EXPECT_EQ(player.world().hash(), hash);
}

TEST_F(Writing, SavesAfterCallsThatCannotBeRepeated) {
  begin_and_start();
  game.play(3);
  gai_world_interrupt(game.world.get());
  EXPECT_EQ(gai_step(game.world.get(), 0.7F), GAI_ERROR_INTERRUPTED);
  EXPECT_EQ(gai_step(game.world.get(), -1), GAI_ERROR_ARGUMENT);
  game.play(3);
  expect_faithful(1);
}

TEST_F(Writing, SavesWhereAnExternFnGivesTwoResults) {
  const Module module =
      compile_patrol(patrol_script("next road_cost = ", "next nerve = luck() - luck(); next road_cost = "));
  PatrolGame other(module);
  other.world.begin_replay(nullptr, tape.def());
  other.world.start();
  other.play(3);
  other.luck_varies = true;
  other.play(1);
  other.luck_varies = false;
  other.play(3);
  other.world.end_replay();
  replay::PlayerSettings settings = tape.under(module);
  std::vector<std::string> causes;
  settings.on_save = [&](std::string_view cause) { causes.emplace_back(cause); };
  expect_plays_to(settings, other.world.hash());
  EXPECT_THAT(causes, testing::ElementsAre(HasSubstr("`luck` has given two results")));
}

TEST_F(Writing, FollowsASpawnThatIsRefusedAfterItsDefaults) {
  gai_world_def def = gai_default_world_def();
  def.limits.cells = 3;
  PatrolGame other(patrol(), def);
  other.world.begin_replay(nullptr, tape.def());
  other.world.start();
  other.spawn_guard(1);
  EXPECT_THROW(other.spawn_guard(2), Error);
  other.play(2);
  other.world.end_replay();
  expect_plays_to(tape.under(patrol()), other.world.hash());
}

TEST_F(Writing, HoldsTheScriptOfEachReload) {
  const Module edited = compile_patrol(patrol_script("var road_cost", "var extra = luck()\n  var road_cost"));
  begin_and_start();
  game.play(10);
  game.world.reload(compile_patrol(patrol_script(), GAI_TIER_OPTIMISED));
  game.play(10);
  game.world.reload(edited);
  game.play(10);
  game.world.end_replay();
  EXPECT_EQ(game.world.replay_status().saves, 1U);
  for (const Module* named : {&patrol(), &edited}) {
    replay::PlayerSettings settings = tape.under(*named);
    const replay::Outline outline = replay::outline_of(settings.source, SIZE_MAX, named->get()->script.get());
    EXPECT_EQ(outline.scripts, 2U);
    settings.module_for = choose_modules(outline, named->get());
    expect_plays_to(settings, game.world.hash());
  }
}

TEST_F(Writing, EndsAtAReloadIfItHoldsNoScript) {
  gai_replay_def def = tape.def();
  def.omit_script = true;
  game.world.begin_replay(nullptr, def);
  game.world.start();
  game.play(5);
  game.world.reload(compile_patrol(patrol_script("0.4", "0.5")));
  game.play(5);
  EXPECT_FALSE(game.world.replay_status().is_writing);
  EXPECT_EQ(gai_replay_end(game.world.get()), GAI_ERROR_STATE);
  EXPECT_EQ(tape.bytes.find("choice patrol"), std::string::npos);
  Player player(tape.under(patrol()));
  play_to_end(player);
  EXPECT_EQ(player.steps(), 5);
  EXPECT_THAT(player.ending()->reason, HasSubstr("the game has reloaded"));
}

TEST_F(Writing, EndsAtItsLimitWhileTheGameGoesOn) {
  gai_replay_def def = tape.def();
  def.max_bytes = 5000;
  game.world.begin_replay(nullptr, def);
  game.world.start();
  game.play(100);
  EXPECT_LE(tape.bytes.size(), 5000U);
  EXPECT_EQ(gai_replay_end(game.world.get()), GAI_ERROR_LIMIT);
  Player player(tape.under(patrol()));
  play_to_end(player);
  EXPECT_EQ(player.steps(), game.world.replay_status().steps);
  EXPECT_GT(player.steps(), 0);
  EXPECT_FALSE(player.mismatch());
  EXPECT_EQ(player.ending()->reason, "it would pass its limit of 5000 bytes");
}

TEST_F(Writing, RefusesWhatItCannotDo) {
  const TempFolder folder;
  gai_world* world = game.world.get();
  gai_replay_def def = tape.def();
  EXPECT_EQ(gai_replay_begin(world, nullptr, nullptr), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_replay_begin(world, folder.path("a").c_str(), &def), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_replay_begin(world, folder.path("no/a").c_str(), nullptr), GAI_ERROR_FILE);
  EXPECT_THAT(gai_world_error(world), HasSubstr("no/a"));
  def.write = [](void*, const void*, size_t) { return false; };
  EXPECT_EQ(gai_replay_begin(world, nullptr, &def), GAI_ERROR_FILE);
  EXPECT_FALSE(game.world.replay_status().is_writing);
  EXPECT_EQ(gai_replay_end(world), GAI_OK);
}

TEST_F(Writing, AllocatesNothingInASteadyGameAndEndsWithItsWorld) {
  CountingAllocator memory;
  {
    PatrolGame other(patrol(), memory.world_def());
    other.world.begin_replay(nullptr, tape.def());
    other.world.start();
    const gai_cell gate = other.world.cell("gate");
    const auto frames = [&] {
      for (int frame = 0; frame < 200; ++frame) {
        other.world.write(gate, patrol().member("Guard", "pos"), gai_vec2{static_cast<float>(frame), 0});
        other.world.step(0.1F);
      }
    };
    other.world.bind({"gossip", nullptr, nullptr, nullptr, false});
    frames();
    const int64_t before = memory.allocations;
    frames();
    EXPECT_EQ(memory.allocations, before);
  }
  EXPECT_EQ(memory.bytes, 0);
  Player player(tape.under(patrol()));
  play_to_end(player);
  EXPECT_EQ(player.ending()->kind, Ending::Kind::Whole);
}

// The file

TEST_F(Writing, PlaysUpToTheLastWholeFrameWhereverItIsCut) {
  begin_and_start();
  std::vector<size_t> frame_ends;
  for (int frame = 0; frame < 6; ++frame) {
    game.play(1);
    frame_ends.push_back(tape.bytes.size());
  }
  for (size_t size = frame_ends.front(); size <= frame_ends.back(); size += 3) {
    Player player(Tape{tape.bytes.substr(0, size)}.under(patrol()));
    play_to_end(player);
    EXPECT_EQ(player.ending()->kind, Ending::Kind::CutShort);
    EXPECT_EQ(player.steps(), std::ranges::upper_bound(frame_ends, size) - frame_ends.begin());
    EXPECT_FALSE(player.mismatch());
  }
}

TEST_F(Writing, NoticesDamageToAnyByteOfAFrame) {
  begin_and_start();
  game.play(3);
  const size_t first = tape.bytes.size();
  game.play(1);
  for (size_t place = first; place < tape.bytes.size(); ++place) {
    Tape damaged = tape;
    damaged.bytes[place] ^= 0x10;
    Player player(damaged.under(patrol()));
    play_to_end(player);
    EXPECT_EQ(player.ending()->kind, Ending::Kind::Damaged) << place;
    EXPECT_EQ(player.steps(), 3);
  }
}

}  // namespace
}  // namespace gai::test
