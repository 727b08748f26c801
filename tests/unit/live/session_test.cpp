// What a viewer can do to a world. What the page makes of it is tested in tests/inspector.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/live/viewer.h"

namespace gai::test {
namespace {

using testing::HasSubstr;

constexpr const char* kYard = R"(
enum Mood { calm, wary }
struct Pack { food: int, spot: point? = none }
global alarm = false
signal hit(damage: int, by: Guard? = none)
extern fn table(index: int) -> float = 0
cell Post { var pos: point }
cell Guard {
  var pos: point
  var health = 40
  var mood = Mood.calm
  var pack = Pack { food: 1 }
  var notes: [string: [tag]] = [:]
  var since = instant(0)
  var slot = 0
  var luck = 0.0
  var vigour: percent = 80
  lazy is_hurt = health < 35
  lazy broken = 1 / slot
  on hit(damage, by) { next health -= damage }
  update {
    next health -= 1
    draw_circle(pos, random() + 1 / slot, #red)
    draw_label(pos, all(Guard).map(g => g.health + random(1, 9)))
    next luck = random()
    if health == 20 { next slot = 1 / slot }
  }
  action idle { duration 100s }
  action run { duration 100s }
  choice stand { weight 0.5; consider "lookup" 1 + table(slot); do idle }
  choice flee { consider "wounds" health from 61 to 0; do run }
  choice search { when mood == Mood.wary; do idle }
  choice rest { when vigour <= 25; do idle }
  choice pray { when health == 50; do idle }
  choice eat { when pack.food > 3 && pack.food < 7; do idle }
  choice visit { for post in all(Post); consider "way" distance(pos, post.pos) from 10 to 0; do idle }
}
spawn Guard gate { pos: point(0, 0) }
spawn Post well { pos: point(8, 0) }
setup { spawn Guard { pos: point(0, 1), health: 45 } }
)";

const Module& yard() {
  static const Module module = program_of(kYard).jit(GAI_TIER_OPTIMISED);
  return module;
}

class LiveSession : public testing::Test {
 protected:
  std::string set(const std::string& name, const std::string& value, const std::string& cell = "gate") {
    return viewer.command({{"do", "set"}, {"cell", cell}, {"name", name}, {"value", value}});
  }
  std::string add_breakpoint(const std::string& cell, const std::string& kind,
                             const std::string& value = "") {
    return viewer.command({{"do", "break"}, {"cell", cell}, {"kind", kind}, {"value", value}});
  }
  std::string text_of(const std::string& name, const std::string& cell = "gate") {
    const nlohmann::json view = viewer.view(cell);
    for (const nlohmann::json& variable : view["variables"]) {
      if (variable["name"] == name) return variable["text"];
    }
    return "missing";
  }
  std::string run_to_hit() {
    viewer.command({{"do", "resume"}});
    viewer.play(100);
    const nlohmann::json hit = viewer.view()["hit"];
    return hit.is_null() ? "none" : hit["text"];
  }
  std::string nearest_change(const std::string& option) {
    const nlohmann::json view = viewer.view("gate");
    for (const nlohmann::json& loser : view["losers"]) {
      if (loser["option"] != option || loser["changes"].empty()) continue;
      const nlohmann::json& change = loser["changes"][0];
      return change.value("input", "") + " " + change.value("relation", "") + " " + change.value("value", "");
    }
    return "none";
  }

  World world = started(yard());
  Viewer viewer{world};
};

TEST_F(LiveSession, PausesAndSteps) {
  EXPECT_EQ(viewer.play(2), 2);
  viewer.command({{"do", "pause"}});
  EXPECT_EQ(viewer.play(5), 0);
  viewer.command({{"do", "step"}});
  viewer.command({{"do", "step"}});
  EXPECT_EQ(viewer.play(5), 2);
  EXPECT_EQ(viewer.view()["iteration"], 4);
  viewer.command({{"do", "resume"}});
  EXPECT_EQ(viewer.play(5), 5);
}

TEST_F(LiveSession, ChangesValuesAndSendsSignals) {
  const auto after_setting = [&](const std::string& name, const std::string& value) {
    const std::string problem = set(name, value);
    return problem.empty() ? text_of(name) : problem;
  };
  EXPECT_EQ(after_setting("health", " 12 "), "12");
  EXPECT_EQ(text_of("is_hurt"), "true");
  EXPECT_EQ(text_of("broken"), "division by zero");
  EXPECT_EQ(after_setting("luck", "250ms"), "0.25");
  EXPECT_EQ(after_setting("mood", "wary"), "Mood.wary");
  EXPECT_EQ(after_setting("pos", "(1, -2.5)"), "point(1, -2.5)");
  EXPECT_EQ(after_setting("since", "1500ms"), "instant(1.5)");
  EXPECT_EQ(after_setting("pack", "{ food: 3 }"), "Pack { food: 3, spot: none }");
  for (const auto& [name, text] : Viewer::Fields{{"pack", "Pack { food: -3, spot: point(1, 2) }"},
                                                 {"notes", R"(["a\"b": [#x, #y.z], "": []])"}})
    EXPECT_EQ(after_setting(name, text), text);
  EXPECT_EQ(set("alarm", "true", ""), "");
  EXPECT_EQ(text_of("alarm", ""), "true");

  EXPECT_EQ(set("health", "1.5"), "expected a whole number that fits an `int` at `1.5`");
  EXPECT_EQ(set("health", "1 2"), "expected the end at `2`");
  EXPECT_EQ(set("mood", "angry"), "expected one of `calm`, `wary` at `angry`");
  EXPECT_EQ(set("pos", "(1)"), "`y` needs a value of the type `float`");
  EXPECT_THAT(set("notes", R"(["\u{41}": []])"), HasSubstr("expected one of the escapes"));
  EXPECT_EQ(set("is_hurt", "true"), "`is_hurt` is a lazy val, which cannot be written");
  EXPECT_EQ(set("health", "1", "Guard#99"), "there is no cell `Guard#99`");
  EXPECT_EQ(text_of("health"), "12");

  const auto send = [&](const std::string& arguments) {
    return viewer.command({{"do", "send"}, {"cell", "gate"}, {"name", "hit"}, {"value", arguments}});
  };
  EXPECT_EQ(send("3, by: Guard#3"), "");
  EXPECT_EQ(send(""), "`damage` needs a value of the type `int`");
  EXPECT_THAT(send("1, well"), HasSubstr("Guard"));
  viewer.play(1);
  EXPECT_EQ(text_of("health"), "8");
}

TEST_F(LiveSession, BreaksAtStartsConditionsAndFaults) {
  EXPECT_EQ(add_breakpoint("", "starts", "fly"), "the script has no option or action `fly`");
  EXPECT_EQ(add_breakpoint("", "meets", "wealth < 3"), "there is no member or global `wealth`");
  EXPECT_EQ(add_breakpoint("", "meets", "pack < { 1 }"), "only numbers can be compared with `<`");
  EXPECT_THAT(add_breakpoint("Wolf", "faults"), HasSubstr("no cell, cell type or behaviour `Wolf`"));

  EXPECT_EQ(add_breakpoint("", "meets", "alarm || is_hurt && pack.food >= 1 && notes.len() == 0"), "");
  EXPECT_EQ(add_breakpoint("Guard#3", "starts", "run"), "");
  EXPECT_EQ(add_breakpoint("gate", "faults"), "");
  EXPECT_THAT(run_to_hit(), HasSubstr("In iteration 5, gate met alarm"));
  EXPECT_EQ(world.iteration(), 6);
  EXPECT_THAT(run_to_hit(), HasSubstr("In iteration 10, Guard#3 met alarm"));
  world.check(
      gai_world_reload(world.get(), module_of((std::string(kYard) + "global more = 1").c_str()).get()));
  EXPECT_EQ(run_to_hit(), "In iteration 15, Guard#3 started run");
  EXPECT_EQ(run_to_hit(), "In iteration 20, gate had a fault: division by zero");
  viewer.command({{"do", "unbreak"}, {"id", "3"}});
  EXPECT_EQ(run_to_hit(), "none");
}

TEST_F(LiveSession, TellsOfABreakpointWhoseNameIsGone) {
  add_breakpoint("", "starts", "flee");
  add_breakpoint("well", "faults");
  std::string edited = kYard;
  edited.replace(edited.find("flee"), 4, "bolt");
  edited.replace(edited.find("well"), 4, "pump was well");
  world.check(gai_world_reload(world.get(), module_of(edited.c_str()).get()));
  const nlohmann::json breakpoints = viewer.view()["breakpoints"];
  EXPECT_EQ(breakpoints[0]["problem"], "the script has no option or action `flee`");
  EXPECT_EQ(breakpoints[1]["problem"], "the script has no cell, cell type or behaviour `well`");
}

TEST_F(LiveSession, FindsTheNearestChangeThatWins) {
  int largest_index = 0;
  world.bind({.name = "table",
              .signature = "(int) -> float",
              .function =
                  [](gai_world* /*world*/, void* user, const void* arguments, void* /*result*/) {
                    int& largest = *static_cast<int*>(user);
                    largest = std::max(largest, std::abs(*static_cast<const int32_t*>(arguments)));
                  },
              .user = &largest_index});
  EXPECT_FALSE(viewer.view("gate").contains("losers"));
  viewer.command({{"do", "pause"}});
  const uint64_t hash = world.hash();
  EXPECT_EQ(nearest_change("flee"), "health below 31");
  EXPECT_EQ(nearest_change("search"), "mood  wary");
  EXPECT_EQ(nearest_change("visit"), "way below 5");
  EXPECT_EQ(nearest_change("rest"), "vigour at most 25");
  EXPECT_EQ(nearest_change("pray"), "health  50");
  EXPECT_EQ(nearest_change("eat"), "pack.food from 4 to 6");
  EXPECT_EQ(world.hash(), hash);
  EXPECT_EQ(largest_index, 0);
  set("health", "10");
  EXPECT_EQ(nearest_change("stand"), "health above 30");
}

// The script draws with random numbers and a fault, and the run is long enough for a second recorder.
TEST_F(LiveSession, LookingChangesNoResultAndNoTrace) {
  World alone = started(yard());
  world.start_trace(gai_default_trace_def());
  const int first_generation = viewer.view()["generation"];
  for (int round = 0; round < 13; ++round) {
    EXPECT_EQ(viewer.play(100), 100);
    for (int step = 0; step < 100; ++step) alone.step(0.1F);
    viewer.view("gate");
    EXPECT_GT(viewer.recording().size(), 1000U);
    ASSERT_EQ(world.hash(), alone.hash());
  }
  EXPECT_EQ(viewer.view()["generation"], first_generation + 1);
  EXPECT_EQ(gai_trace_status(world.get()).iterations, 1300);
}

}  // namespace
}  // namespace gai::test
