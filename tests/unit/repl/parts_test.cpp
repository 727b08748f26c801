// The console, the timeline, completion and folding, each by itself.
#include <span>

#include <gmock/gmock.h>

#include "gai/jit.hpp"
#include "tests/unit/repl/prompt.h"
#include "tools/repl/completion.h"
#include "tools/repl/display.h"
#include "tools/repl/timeline.h"

namespace gai::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using tools::repl::Timeline;

class Console : public Prompt {
 protected:
  Console() {
    world.start();
    gai_console_def def = gai_default_console_def();
    def.program = program.get();
    def.world = world.get();
    EXPECT_EQ(gai_console_create(&def, &console, nullptr), GAI_OK);
  }
  ~Console() override { gai_console_destroy(console); }

  gai_program_def program_def() const {
    gai_program_def def = gai_default_program_def();
    def.path = path.c_str();
    return def;
  }

  std::string run(const char* text) {
    const std::string name = "<" + std::to_string(++lines) + ">";
    gai_value value{};
    if (gai_console_run(console, {name.c_str(), text}, &value) != GAI_OK) return gai_world_error(world.get());
    return value.type != nullptr ? world.format(value) : "";
  }

  std::string changes() const {
    std::string text;
    const gai_changes all = gai_console_changes(console);
    for (const gai_change& change : std::span(all.items, all.count))
      text += std::string(change.message) + "\n";
    return text;
  }

  std::string path = folder.path("yard.gai");
  Program program{program_def()};
  Module module = program.jit(GAI_TIER_UNOPTIMISED);
  World world{module};
  gai_console* console = nullptr;
  int lines = 0;
};

TEST_F(Console, SeesFilesOnlyAtAReload) {
  run("let g = spawn Guard { health: 3 }; let c = Crop { stages: 1 }");
  run("fn rate() = 50; fn mine() = 1");
  run("fn sown() = Crop { stages: 2 }");
  folder.write("yard.gai", "fn rate() = 7\ncell Guard { var health = 0 }");
  EXPECT_EQ(run("wood + rate()"), "50");

  ASSERT_EQ(gai_console_reload(console), GAI_OK);
  for (const char* part :
       {"`rate` of", "dropped `sown` of <3>", "dropped the variable `c`", "dropped `wood`"})
    EXPECT_TRUE(contains(changes(), part));
  EXPECT_EQ(run("rate() + mine() + g.health"), "11");
}

TEST_F(Console, AFailedReloadChangesNothing) {
  run("fn rate() = 50");
  for (const char* script : {"fn rate() = 7 +", "fn rate() = 7; cell Guard { var health = \"full\" }"}) {
    folder.write("yard.gai", script);
    EXPECT_NE(gai_console_reload(console), GAI_OK);
    EXPECT_EQ(changes(), "");
    EXPECT_EQ(run("rate() + gate.health"), "60");
  }
}

TEST_F(Console, AFunctionThatCellsDoNotCallNeedsNoReload) {
  EXPECT_EQ(run("fn double(x: int) = 2 * x; double(rate())"), "2");
  EXPECT_EQ(gai_console_module(console), module.get());
}

TEST_F(Console, TheTimelineForgetsTheOldestToStayInItsBytes) {
  constexpr size_t kBytes = 20'000;
  Timeline timeline(gai_default_world_def(), kBytes);
  std::vector<uint64_t> hashes;
  for (int iteration = 0; iteration < 1000; ++iteration) {
    timeline.record(world, module.get(), {.dt = 0.1F, .is_seamless = iteration % 5 != 0});
    hashes.push_back(world.hash());
    world.step(0.1F);
  }
  EXPECT_LE(timeline.bytes(), kBytes);
  const auto reach = static_cast<int32_t>(timeline.reach(1000));
  ASSERT_GT(reach, 10);
  ASSERT_LT(reach, 1000);
  for (const int32_t iteration : {999, 992, 1000 - reach}) {
    World past(module);
    past.load(timeline.save_before(iteration));
    EXPECT_EQ(past.hash(), hashes[iteration]);
  }
}

TEST_F(Prompt, CompletesNamesMembersAndCommands) {
  const tools::repl::Scope scope{.file = folder.path("yard.gai"),
                                 .declarations = "struct Crop { stalks: int }\n",
                                 .variables = "let guards: [Guard] = 0\nlet crop: Crop = 0\n",
                                 .cell_types = {"Guard"}};
  const auto words = [&](const std::string& typed) { return complete(scope, typed).words; };
  EXPECT_THAT(words("ga"), ElementsAre("gate"));
  EXPECT_THAT(words("stru"), ElementsAre("struct"));
  EXPECT_THAT(words("ste"), ElementsAre("step"));
  EXPECT_THAT(words("1 + guards[0].he"), ElementsAre("health"));
  EXPECT_THAT(words("crop."), ElementsAre("stalks"));
  EXPECT_THAT(words("for g in guards {\n  print(g.lu"), ElementsAre("luck"));
  EXPECT_THAT(words("fn f(mood: Mo"), ElementsAre("Mood"));
  EXPECT_THAT(words("cell A {\n  upd"), ElementsAre("update"));
  EXPECT_THAT(words("\"ga"), IsEmpty());
  EXPECT_THAT(words(":w"), ElementsAre(":watch ", ":why "));
  EXPECT_THAT(words(":why ga"), ElementsAre("gate"));
  EXPECT_THAT(words(":cells "), ElementsAre("Guard"));
  EXPECT_THAT(words(":load " + folder.path("ya")), Contains("yard.gai"));
}

TEST(Folding, BreaksAtTheOutermostCommas) {
  using tools::repl::folded;
  EXPECT_EQ(folded("[1, 2]", 20, 9), "[1, 2]");
  EXPECT_EQ(folded("[100, 200, 300, 400, 500]", 20, 9), "[\n  100, 200, 300,\n  400, 500,\n]");
  EXPECT_EQ(folded("[100, 200, 300, 400, 500]", 20, 2), "[\n  100, 200, 300,\n  ... and 2 more\n]");
  EXPECT_EQ(folded(R"(A { p: point(1, 2), s: "],\"" })", 20, 9),
            "A {\n  p: point(1, 2),\n  s: \"],\\\"\",\n}");
}

}  // namespace
}  // namespace gai::test
