#include "tests/unit/soak/ledger.h"

#include <algorithm>

#include <gtest/gtest.h>

#include "runtime/api/world.h"
#include "runtime/brain/brains.h"

namespace gai::test {
namespace {

// The action that a line names after `verb`, or "".
std::string action_after(std::string_view words, std::string_view verb) {
  if (!words.starts_with(verb)) return "";
  words.remove_prefix(verb.size());
  return std::string(words.substr(0, words.find_first_of("(:")));
}

}  // namespace

void ActionLedger::hear(const gai_log_line& line) {
  std::string_view words = line.text;
  words.remove_prefix(words.find(' ') + 1);
  std::vector<std::string>& open = open_[line.cell.id];
  if (words.starts_with("stops at a fault")) open.clear();
  if (std::string action = action_after(words, "starts "); !action.empty()) {
    open.push_back(std::move(action));
    ++starts_;
  }
  for (const char* verb : {"finishes ", "cancels "}) {
    const std::string action = action_after(words, verb);
    if (action.empty()) continue;
    ASSERT_TRUE(!open.empty() && open.back() == action) << "an end without a start: " << line.text;
    open.pop_back();
  }
}

void ActionLedger::check(World& world) {
  std::erase_if(open_, [&](const auto& entry) { return !world.exists({entry.first}); });
  for (const auto& [cell, open] : open_) {
    ASSERT_EQ(world.brain_status({cell}).doing, open.empty() ? "" : open.back())
        << world.format(gai_cell{cell});
    ASSERT_LE(open.size(), 1U) << "a start without an end in " << world.format(gai_cell{cell});
  }
}

void ActionLedger::forget_the_idle(World& world) {
  std::erase_if(open_, [&](const auto& entry) {
    return !world.exists({entry.first}) || *world.brain_status({entry.first}).pursuing == '\0';
  });
}

void TokenLedger::check(World& world) {
  for (const gai_action_event& event : world.action_events()) {
    if (event.kind == GAI_ACTION_CANCEL) {
      ASSERT_EQ(open_.erase(event.token.id), 1U) << "a cancel without a start";
      continue;
    }
    const auto is_same_cell = [&](const auto& entry) { return entry.second.id == event.cell.id; };
    ASSERT_TRUE(std::ranges::none_of(open_, is_same_cell)) << "a second start before the first has ended";
    ASSERT_TRUE(open_.emplace(event.token.id, event.cell).second) << "a token that is in use";
    ++starts_;
  }
  for (const auto& [token, cell] : open_) {
    ASSERT_TRUE(world.exists(cell)) << "a despawn without a cancel";
    ASSERT_EQ(world.brain_status(cell).doing, action_) << "an end without a cancel";
  }
}

void TokenLedger::answer_one(World& world, size_t which, gai_answer answer) {
  if (open_.empty()) return;
  const auto run = std::next(open_.begin(), static_cast<ptrdiff_t>(which % open_.size()));
  if (!world.exists(run->second)) return;  // its cancel is on the way
  world.answer({run->first}, answer);
  open_.erase(run);
}

void check_claims(World& world) {
  runtime::State& state = world.get()->core.state();
  state.settle();
  std::map<std::pair<abi::Ref, uint32_t>, int32_t> holders;
  brains_of(state).for_each([&](runtime::Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) {
    for_each_channel(mind, brain, [&](const runtime::Channel& channel) {
      for_each_branch(channel.root, [&](const runtime::Branch& branch) {
        EXPECT_TRUE(channel.option || branch.holds.empty()) << "a claim has outlived its option";
        for (const runtime::Hold& hold : branch.holds)
          EXPECT_LE((++holders[{hold.key.cell, hold.key.pool}]), hold.slots);
      });
    });
  });
  const runtime::ClaimCounts& claims = brains_of(state).claims();
  EXPECT_EQ(claims.size(), holders.size());
  for (const auto& [key, count] : holders) EXPECT_EQ(claims.holders({key.first, key.second}), count);
}

}  // namespace gai::test
