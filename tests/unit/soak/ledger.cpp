#include "tests/unit/soak/ledger.h"

#include <algorithm>
#include <span>
#include <utility>

#include <gtest/gtest.h>

#include "runtime/api/world.h"
#include "runtime/brain/brains.h"

namespace gai::test {
namespace {

// The name that a line gives after `verb`, or "".
std::string name_after(std::string_view words, std::string_view verb) {
  if (!words.starts_with(verb)) return "";
  words.remove_prefix(verb.size());
  return std::string(words.substr(0, words.find_first_of("(:")));
}

std::multiset<std::string> running_actions(const gai_brain_status& status) {
  std::multiset<std::string> actions;
  for (const gai_channel_status& channel : std::span(status.channels, status.channel_count))
    actions.insert(channel.actions, channel.actions + channel.action_count);
  return actions;
}

}  // namespace

void ActionLedger::listen_to(World& world) {
  const auto hear_line = [](void* ledger, const gai_log_line* line) {
    static_cast<ActionLedger*>(ledger)->hear(*line);
  };
  world.check(gai_set_log(world.get(), GAI_LOG_BRAIN, hear_line, this));
}

void ActionLedger::hear(const gai_log_line& line) {
  std::string_view words = line.text;
  words.remove_prefix(words.find(' ') + 1);
  Account& account = accounts_[line.cell.id];
  account.may_have_stopped |= words.starts_with("stops at a fault");
  if (std::string action = name_after(words, "starts "); !action.empty()) {
    account.actions.insert(std::move(action));
    ++starts_;
  }
  for (const char* verb : {"finishes ", "cancels "}) {
    const std::string action = name_after(words, verb);
    if (action.empty()) continue;
    ASSERT_TRUE(account.actions.contains(action)) << "an end without a start: " << line.text;
    account.actions.erase(account.actions.find(action));
  }
}

void ActionLedger::hear(const gai_print& print) {
  if (const std::string channel = name_after(print.text, "enter "); !channel.empty())
    ++accounts_[print.cell.id].defers[channel];
  if (const std::string channel = name_after(print.text, "leave "); !channel.empty()) {
    ASSERT_GE(--accounts_[print.cell.id].defers[channel], 0) << "a defer has run twice";
  }
}

void ActionLedger::check(World& world) {
  for (const gai_print& print : world.prints()) hear(print);
  compare_with_brains(world);
}

void ActionLedger::forget_the_idle(World& world) {
  for (auto& entry : accounts_) entry.second.may_have_stopped = true;
  compare_with_brains(world);
}

void ActionLedger::compare_with_brains(World& world) {
  std::erase_if(accounts_, [&](const auto& entry) { return !world.exists({entry.first}); });
  for (auto& [cell, account] : accounts_) {
    const gai_brain_status status = world.brain_status({cell});
    const std::multiset<std::string> running = running_actions(status);
    const bool may_have_stopped = std::exchange(account.may_have_stopped, false);
    if (may_have_stopped && std::ranges::includes(account.actions, running)) account.actions = running;
    ASSERT_EQ(account.actions, running) << "a start without an end in " << world.format(gai_cell{cell});
    for (const gai_channel_status& channel : std::span(status.channels, status.channel_count)) {
      if (*channel.pursuing != '\0') continue;
      const int left = std::exchange(account.defers[channel.name], 0);
      ASSERT_TRUE(left == 0 || may_have_stopped) << "a defer has not run in " << world.format(gai_cell{cell});
    }
  }
}

void TokenLedger::check(World& world) {
  for (const gai_action_event& event : world.action_events()) {
    if (event.kind == GAI_ACTION_CANCEL) {
      ASSERT_EQ(open_.erase(event.token.id), 1U) << "a cancel without a start";
      continue;
    }
    ASSERT_TRUE(open_.emplace(event.token.id, Run{event.cell, event.name}).second)
        << "a token that is in use";
    ++starts_;
  }
  std::map<uint64_t, std::multiset<std::string>> by_cell;
  for (const auto& [token, run] : open_) by_cell[run.cell.id].insert(run.action);
  for (const auto& [cell, actions] : by_cell) {
    ASSERT_TRUE(world.exists({cell})) << "a despawn without a cancel";
    ASSERT_TRUE(std::ranges::includes(running_actions(world.brain_status({cell})), actions))
        << "an end without a cancel in " << world.format(gai_cell{cell});
    most_of_one_cell_ = std::max(most_of_one_cell_, actions.size());
  }
}

void TokenLedger::answer_one(World& world, size_t which, gai_answer answer) {
  if (open_.empty()) return;
  const auto run = std::next(open_.begin(), static_cast<ptrdiff_t>(which % open_.size()));
  if (!world.exists(run->second.cell)) return;  // its cancel is on the way
  world.answer({run->first}, answer);
  open_.erase(run);
}

void check_claims(World& world) {
  runtime::State& state = world.get()->core.state();
  state.settle();
  std::map<std::pair<abi::Ref, uint32_t>, int32_t> holders;
  decltype(holders) amounts;
  brains_of(state).for_each([&](runtime::Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) {
    for_each_channel(mind, brain, [&](const runtime::Channel& channel) {
      for_each_branch(channel.root, [&](const runtime::Branch& branch) {
        EXPECT_TRUE(channel.option || branch.holds.empty()) << "a claim has outlived its option";
        for (const runtime::Hold& hold : branch.holds) {
          ++holders[{hold.key.cell, hold.key.pool}];
          EXPECT_LE((amounts[{hold.key.cell, hold.key.pool}] += hold.amount), hold.slots);
        }
      });
    });
  });
  const runtime::ClaimCounts& claims = brains_of(state).claims();
  EXPECT_EQ(claims.size(), holders.size());
  for (const auto& [key, count] : holders) {
    EXPECT_EQ(claims.holders({key.first, key.second}), count);
    EXPECT_EQ(claims.amount({key.first, key.second}), amounts[key]);
  }
}

}  // namespace gai::test
