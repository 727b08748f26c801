// A cell that has several of the host's actions open at once, in branches and in channels.
#include <map>

#include <gmock/gmock.h>

#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

constexpr const char* kScout = R"(
  cell Scout {
    extern action walk(to: int) { }
    extern action wave(to: int) { for hand in [7] }
    extern action aim(to: int) { }
    action advance { do { race { walk(1); wave(2) }; walk(3) } }
    choice go { rest 100s; do advance() }
    choice cover { channel arms; rest 100s; do aim(4) }
  }
  spawn Scout scout {})";

class OpenActions : public testing::Test {
 protected:
  OpenActions() {
    for (const char* name : {"walk", "wave", "aim"})
      world_.check(gai_bind_action(world_.get(), name, "(int)"));
    world_.start();
    EXPECT_EQ(step(), "start walk;start wave 7;start aim;");
  }

  std::string step() {
    advance(world_, 1);
    const gai_action_events events = gai_world_action_events(world_.get());
    std::string text;
    for (const gai_action_event& event : Items(events.items, events.count)) {
      const bool starts = event.kind == GAI_ACTION_START;
      if (starts) tokens_[event.name] = event.token;
      EXPECT_EQ(event.token.id, tokens_.at(event.name).id);
      text += (starts ? "start " : "cancel ") + std::string(event.name);
      if (event.bindings.type != nullptr)
        text += " " + std::to_string(*static_cast<const int32_t*>(event.bindings.data));
      text += ";";
    }
    return text;
  }

  void reply(const std::string& name, gai_answer answer) {
    world_.check(gai_answer_action(world_.get(), tokens_.at(name), answer));
  }

  std::string status() {
    gai_brain_status brain{};
    world_.check(gai_get_brain_status(world_.get(), world_.cell("scout"), &brain));
    std::string text;
    for (const gai_channel_status& channel : Items(brain.channels, brain.channel_count)) {
      text += std::string(channel.name) + ":" + channel.pursuing + ":" + channel.doing;
      for (const char* action : Items(channel.actions, channel.action_count))
        text += " " + std::string(action);
      text += ";";
    }
    return text;
  }

  World world_{compiled(kScout)};
  std::map<std::string, gai_token> tokens_;
};

TEST_F(OpenActions, AreAnsweredEachByItsToken) {
  EXPECT_EQ(status(), "main:go:walk advance walk wave;arms:cover:aim aim;");
  reply("wave", GAI_ANSWER_DONE);
  EXPECT_EQ(step(), "cancel walk;");
  EXPECT_EQ(step(), "start walk;");
  reply("aim", GAI_ANSWER_FAILED);
  EXPECT_EQ(step(), "");
  EXPECT_EQ(status(), "main:go:walk advance walk;arms::;");
}

TEST_F(OpenActions, AreAllCancelledByADespawn) {
  world_.despawn(world_.cell("scout"));
  EXPECT_EQ(step(), "cancel walk;cancel wave;cancel aim;");
}

TEST_F(OpenActions, KeepTheirTokensThroughAReload) {
  world_.reload(compiled(replaced(kScout, "choice cover", "choice guard")));
  EXPECT_EQ(step(), "cancel aim;start aim;");
  reply("walk", GAI_ANSWER_DONE);
  EXPECT_EQ(step(), "cancel wave;");
}

TEST_F(OpenActions, StartAgainAfterALoad) {
  const std::string save = world_.save();
  const std::map<std::string, gai_token> before = tokens_;
  world_.load(save);
  EXPECT_EQ(step(), "cancel walk;cancel wave;cancel aim;start walk;start wave 7;start aim;");
  EXPECT_NE(tokens_.at("wave").id, before.at("wave").id);
}

TEST_F(OpenActions, AreExplainedAsATree) {
  const char* text = nullptr;
  world_.check(gai_explain(world_.get(), world_.cell("scout"), GAI_FORMAT_JSON, &text));
  EXPECT_THAT(text, testing::HasSubstr(R"({"kind":"race","title":"race")"));
  EXPECT_THAT(text, testing::HasSubstr(R"("depth":2,"branch":2,"phase":"waiting for the host")"));
  EXPECT_THAT(text, testing::HasSubstr(R"({"name":"arms","pursuing":{"name":"cover")"));
}

}  // namespace
}  // namespace gai::test
