// The host's actions through reloads, loads and rollbacks: each start that it hears of has one end.
#include <gmock/gmock.h>

#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

constexpr const char* kWalker = R"(
  cell A {
    var trips = 0
    extern action walk(to: int) { finish { next trips += 1 } }
    choice go { rest 100s; do walk(7) }
  }
  spawn A a {})";

class HostedWalk : public testing::Test {
 protected:
  HostedWalk() {
    world_.check(gai_bind_action(world_.get(), "walk", "(int)"));
    world_.start();
    EXPECT_EQ(events_of_step(), "start walk(7);");
  }

  static Module walker(const std::string& text) { return compiled(text, {"a.trips"}); }

  std::string events_of_step() {
    advance(world_, 1);
    const gai_action_events events = gai_world_action_events(world_.get());
    std::string text;
    for (const gai_action_event& event : Items(events.items, events.count)) {
      if (event.kind == GAI_ACTION_CANCEL) {
        EXPECT_EQ(event.token.id, token_.id);
        text += "cancel " + std::string(event.name) + ";";
      } else {
        token_ = event.token;
        text += "start " + std::string(event.name) + "(" +
                std::to_string(*static_cast<const int32_t*>(event.arguments.data)) + ");";
      }
    }
    return text;
  }

  std::string trips_after_answering(gai_token token) {
    world_.check(gai_answer_action(world_.get(), token, GAI_ANSWER_DONE));
    advance(world_, 1);
    return answer(world_);
  }

  World world_{walker(kWalker)};
  gai_token token_{};
};

TEST_F(HostedWalk, GoesOnThroughAReloadWithItsToken) {
  world_.reload(walker(replaced(kWalker, "var trips = 0", "var trips = 0; action first {}")));
  EXPECT_EQ(events_of_step(), "");
  EXPECT_EQ(trips_after_answering(token_), "1");
}

TEST_F(HostedWalk, IsCancelledWhenItsOptionIsDroppedAndStaysBound) {
  const std::string renamed = replaced(kWalker, "choice go", "choice leave");
  world_.reload(walker(renamed));
  world_.reload(walker(renamed + " "));
  EXPECT_EQ(events_of_step(), "cancel walk;start walk(7);");
}

TEST_F(HostedWalk, IsCancelledWhenItsTypeIsDropped) {
  world_.check(gai_unbind_action(world_.get(), "walk"));
  world_.reload(compiled("removed A"));
  EXPECT_EQ(events_of_step(), "cancel walk;");
  world_.reload(walker(kWalker));
  world_.bind_action("walk", "(int)");
  EXPECT_EQ(events_of_step(), "start walk(7);");
}

TEST_F(HostedWalk, RefusesAnEditOfItsParameters) {
  const Module edited = walker(replaced(replaced(kWalker, "to: int", "to: bool"), "walk(7)", "walk(true)"));
  EXPECT_EQ(gai_world_reload(world_.get(), edited.get()), GAI_ERROR_MISMATCH);
  EXPECT_EQ(trips_after_answering(token_), "1");
}

TEST_F(HostedWalk, StartsAgainAfterALoad) {
  const gai_token old = token_;
  world_.load(world_.save());
  world_.reload(walker(std::string(kWalker) + " "));
  EXPECT_EQ(events_of_step(), "cancel walk;start walk(7);");
  EXPECT_EQ(trips_after_answering(old), "0");
  EXPECT_EQ(trips_after_answering(token_), "1");
}

TEST_F(HostedWalk, FallsBackOnTheScriptInAHostThatHasNotBoundIt) {
  World other(walker(kWalker));
  other.load(world_.save());
  advance(other, 1);
  EXPECT_EQ(answer(other), "1");
}

TEST_F(HostedWalk, AnAnswerInASaveCountsInAnyHost) {
  const std::string endless = replaced(kWalker, "{ finish", "{ until false; finish");
  world_.reload(walker(endless));
  const std::string unanswered = world_.save();
  for (const gai_answer given : {GAI_ANSWER_DONE, GAI_ANSWER_FAILED}) {
    world_.load(unanswered);
    events_of_step();
    world_.check(gai_answer_action(world_.get(), token_, given));
    World bound(walker(endless));
    bound.check(gai_bind_action(bound.get(), "walk", "(int)"));
    World unbound(walker(endless));
    for (World* other : {&bound, &unbound}) other->load(world_.save());
    for (World* world : {&world_, &bound, &unbound}) advance(*world, 1);
    EXPECT_EQ(answer(world_), given == GAI_ANSWER_DONE ? "1" : "0");
    EXPECT_EQ(bound.hash(), world_.hash());
    EXPECT_EQ(unbound.hash(), world_.hash());
  }
}

TEST_F(HostedWalk, IsCancelledOnceWhenItCannotTakeANewClaim) {
  world_.reload(walker(replaced(kWalker, "do walk", "claims self slots 0; do walk")));
  EXPECT_EQ(events_of_step(), "cancel walk;");
}

TEST_F(HostedWalk, RollsBackWithItsToken) {
  Snapshot snapshot;
  world_.snapshot(snapshot);
  world_.despawn(world_.cell("a"));
  world_.restore(snapshot);
  EXPECT_EQ(events_of_step(), "");
  EXPECT_EQ(trips_after_answering(token_), "1");
}

TEST_F(HostedWalk, StartsInAnotherTier) {
  world_.load(stepped(walker(kWalker), 0).save());
  world_.reload(compiled(kWalker, {"a.trips"}, GAI_TIER_OPTIMISED));
  EXPECT_EQ(events_of_step(), "cancel walk;start walk(7);");
}

}  // namespace
}  // namespace gai::test
