// Brains through the public API: the host's actions, pausing, explanations and logs.
#include <string>
#include <vector>

#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

const Module& walking() {
  static const Module module = module_of(R"(
    cell Guard {
      var scared = false
      var divisor = 1
      var stride = 1
      var ticks = 0
      var arrivals = 0
      var cancels = 0
      extern action walk(to: point) {
        when 1 / stride > 0
        tick { next ticks += 1 }
        duration 100s
        finish { next arrivals += 1 }
        cancel { next cancels += 1 }
      }
      choice flee { group 1; when scared; do walk(point(9, 9)) }
      choice patrol { consider "luck" random(1, 3) / divisor; do walk(point(1, 2)) }
    }
    spawn Guard guard { })");
  return module;
}

class HostedWalk : public testing::Test {
 protected:
  HostedWalk() {
    world.bind_action("walk", "(point)");
    world.step(0.1F);
    token = world.action_events()[0].token;
  }

  int32_t count(const char* name) { return world.read<int32_t>(guard, walking().member("Guard", name)); }
  template <typename T>
  void set(const char* name, T value) {
    world.write(guard, walking().member("Guard", name), value);
  }
  // The events of one more step.
  std::string step() {
    world.step(0.1F);
    std::string text;
    for (const gai_action_event& event : world.action_events()) {
      if (event.kind == GAI_ACTION_START)
        text += "start " + world.format(event.arguments, GAI_FORMAT_JSON) + ";";
      if (event.kind == GAI_ACTION_CANCEL) text += event.token.id == token.id ? "cancel;" : "cancel another;";
    }
    return text;
  }

  World world = started(walking());
  gai_cell guard = world.cell("guard");
  gai_token token{};
};

TEST_F(HostedWalk, RunsUntilTheHostIsDone) {
  EXPECT_EQ(step(), "");
  world.answer(token);
  world.answer(token, GAI_ANSWER_FAILED);
  EXPECT_EQ(step(), "");
  EXPECT_EQ(count("arrivals"), 1);
  EXPECT_EQ(count("ticks"), 0);
  EXPECT_EQ(step(), R"(start {"to":[1,2]};)");
}

TEST_F(HostedWalk, FailsWhenTheHostSaysSo) {
  world.answer(token, GAI_ANSWER_FAILED);
  EXPECT_EQ(step(), "");
  EXPECT_EQ(count("cancels"), 1);
  EXPECT_EQ(step(), "");
}

TEST_F(HostedWalk, IsCancelledBeforeTheNextStartsAndIgnoresALateAnswer) {
  set("scared", true);
  EXPECT_EQ(step(), R"(cancel;start {"to":[9,9]};)");
  world.answer(token);
  world.answer({0});
  world.answer({UINT64_MAX});
  step();
  EXPECT_EQ(count("arrivals"), 0);
}

TEST_F(HostedWalk, IsCancelledByAFault) {
  set("stride", 0);
  EXPECT_EQ(step(), "cancel;");
  EXPECT_EQ(count("cancels"), 0);
}

TEST_F(HostedWalk, IsCancelledByADespawn) {
  world.despawn(guard);
  world.answer(token);
  EXPECT_EQ(step(), "cancel;");
  EXPECT_EQ(step(), "");
}

TEST_F(HostedWalk, GoesBackToItsClausesWhenUnbound) {
  world.check(gai_unbind_action(world.get(), "walk"));
  set("scared", true);
  EXPECT_EQ(step(), "cancel;");
  EXPECT_EQ(count("ticks"), 1);
}

TEST_F(HostedWalk, StandsStillWhilePaused) {
  world.pause_brain(guard);
  set("scared", true);
  EXPECT_EQ(step(), "");
  EXPECT_TRUE(world.brain_status(guard).paused);
  EXPECT_STREQ(world.brain_status(guard).pursuing, "patrol");
  world.pause_brain(guard, false);
  step();
  EXPECT_STREQ(world.brain_status(guard).pursuing, "flee");
  EXPECT_STREQ(world.brain_status(guard).doing, "walk");
}

TEST_F(HostedWalk, IsExplainedAsJson) {
  const std::string json = world.explain(guard, GAI_FORMAT_JSON);
  EXPECT_TRUE(json.starts_with(R"({"cell":"guard","iteration":1,)")) << json;
  for (const char* part :
       {R"("phase":"waiting for the host")", R"("verdict":"when_false")", R"("label":"luck")"}) {
    EXPECT_NE(json.find(part), std::string::npos) << json;
  }
}

TEST_F(HostedWalk, IsExplainedThoughItsScoreFaults) {
  set("divisor", 0);
  EXPECT_NE(world.explain(guard).find("ruled out by a fault: division by zero"), std::string::npos);
}

// Between its decisions such a brain gets no turn, so each of these has to wake it.
class SleepingWalk : public testing::Test {
 protected:
  static const Module& module() {
    static const Module module = module_of(R"(
      cell Guard {
        think every 100s
        var is_able = true
        var walks = 0
        extern action walk { finish { next walks += 1 } }
        extern action limp { requires is_able }
        choice patrol { do walk(), limp() }
      }
      spawn Guard guard { })");
    return module;
  }

  SleepingWalk() {
    world.bind_action("walk", "()");
    world.bind_action("limp", "()");
    world.step(0.1F);
    token = world.action_events()[0].token;
    step(3);
  }

  void step(int count) {
    for (int done = 0; done < count; ++done) world.step(0.1F);
  }
  int32_t walks() { return world.read<int32_t>(guard, module().member("Guard", "walks")); }

  World world = started(module());
  gai_cell guard = world.cell("guard");
  gai_token token{};
};

TEST_F(SleepingWalk, EndsInTheStepAfterTheAnswer) {
  EXPECT_EQ(walks(), 0);
  world.answer(token);
  step(1);
  EXPECT_EQ(walks(), 1);
}

TEST_F(SleepingWalk, KeepsAnAnswerThroughAPause) {
  world.pause_brain(guard);
  world.answer(token);
  step(2);
  EXPECT_EQ(walks(), 0);
  world.pause_brain(guard, false);
  step(1);
  EXPECT_EQ(walks(), 1);
}

TEST_F(SleepingWalk, StillHasItsRequirementRead) {
  world.answer(token);
  step(5);
  EXPECT_STREQ(world.brain_status(guard).doing, "limp");
  world.write(guard, module().member("Guard", "is_able"), false);
  step(1);
  ASSERT_FALSE(world.action_events().empty());
  EXPECT_EQ(world.action_events()[0].kind, GAI_ACTION_CANCEL);
}

// Wherever the pause falls, in a duration, a rest, a retry or a penalty, the brain's life is only put off by
// it.
TEST(PausedBrain, KeepsItsTimesFrozen) {
  const Module module = module_of(R"(
    cell Smith {
      think every 0.2s
      action forge { duration 0.5s; finish { print("forged", elapsed) } }
      action fumble { start { print("fumbled"); fail }; retry 0.7s }
      action hum { start { print("hummed") }; duration 0.1s }
      choice work_metal { group 1; rest 1s; do forge() }
      choice try_luck { group 2; do fumble() }
      choice idle { penalty 2 for 0.8s; do hum() }
    }
    spawn Smith smith { })");
  const auto life = [&](int pause_at, int pause_for) {
    World world = started(module);
    const gai_cell smith = world.cell("smith");
    std::string prints;
    for (int iteration = 0; iteration < 40; ++iteration) {
      if (iteration == pause_at) {
        world.pause_brain(smith);
        for (int paused = 0; paused < pause_for; ++paused) world.step(0.1F);
        world.pause_brain(smith, false);
      }
      world.step(0.1F);
      for (const gai_print& print : world.prints()) prints += std::to_string(iteration) + print.text + "\n";
    }
    return prints;
  };
  EXPECT_NE(life(0, 0).find("forged 0.5"), std::string::npos);
  for (int pause_at = 1; pause_at < 25; ++pause_at)
    EXPECT_EQ(life(pause_at, 30), life(pause_at, 0)) << pause_at;
}

TEST(BrainCalls, RefuseBadInput) {
  World world = started(walking());
  const char* text = nullptr;
  EXPECT_EQ(gai_bind_action(world.get(), "run", nullptr), GAI_ERROR_NOT_FOUND);
  EXPECT_EQ(gai_bind_action(world.get(), "walk", "(point3)"), GAI_ERROR_WRONG_TYPE);
  EXPECT_EQ(gai_bind_action(world.get(), nullptr, nullptr), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_set_decision_budget(world.get(), -1), GAI_ERROR_ARGUMENT);
  EXPECT_EQ(gai_set_log(world.get(), GAI_LOG_BRAIN, nullptr, nullptr), GAI_ERROR_ARGUMENT);
  const gai_cell guard = world.cell("guard");
  world.despawn(guard);
  EXPECT_EQ(gai_pause_brain(world.get(), guard, true), GAI_ERROR_STALE_CELL);
  EXPECT_EQ(gai_explain(world.get(), guard, GAI_FORMAT_TEXT, &text), GAI_ERROR_STALE_CELL);
}

}  // namespace
}  // namespace gai::test
