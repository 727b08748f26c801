#include "runtime/brain/mind.h"

#include <limits>
#include <utility>

namespace gai::runtime {

MindExtras& Mind::make_extras(std::pmr::memory_resource& blocks) {
  if (!has_extras()) own_extras = std::pmr::polymorphic_allocator<>(&blocks).new_object<MindExtras>();
  return *own_extras;
}

OptionTimers& Mind::make_timers(const abi::Brain& brain, uint32_t option, std::pmr::memory_resource& blocks) {
  ThinVector<OptionTimers>& all = make_extras(blocks).timers;
  if (all.empty()) all.reserve(static_cast<uint32_t>(brain.options.size), blocks);
  while (all.size() < brain.options.size) all.push({});
  return all[option];
}

void show_channels(Mind& mind, const abi::Brain& brain) {
  for_each_channel(mind, brain, [](Channel& channel) {
    channel.shown_option = channel.option;
    channel.shown_action = channel.root.action();
  });
}

void show_progress(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  show_channels(mind, brain);
  if (brain.shows_all_actions == 0) return;
  ThinVector<uint32_t>& shown = mind.make_extras(blocks).shown_actions;
  shown.resize(0);
  for_each_branch(mind, brain, [&](const Branch& branch) {
    shown.reserve(branch.tasks.size(), blocks);
    for (const Task& task : branch.tasks) {
      if (task.has_started()) shown.push(task.action);
    }
  });
}

void require_decision(Mind& mind, const abi::Brain& brain) {
  for_each_channel(mind, brain, [](Channel& channel) { channel.must_decide = true; });
}

void drop_option(Mind& mind, const abi::Brain& brain, Channel& channel, std::pmr::memory_resource& blocks) {
  if (!channel.option) return;
  const abi::Option& option = brain.options[*channel.option];
  drop_steps(channel.root, brain, blocks);
  pop_record(channel.root.records, option, 0, blocks);
  std::fill_n(mind.facts(brain, option.channel), brain.fact_words(), 0);
  static_cast<OptionProgress&>(channel) = {};
  channel.must_decide = true;
}

void drop_options(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  for_each_channel(mind, brain, [&](Channel& channel) { drop_option(mind, brain, channel, blocks); });
}

void forget_option(Mind& mind, const abi::Brain& brain, Channel& channel, std::pmr::memory_resource& blocks) {
  drop_option(mind, brain, channel, blocks);
  for_each_branch(channel.root, [](Branch& branch) {
    branch.holds.resize(0);
    branch.owes_cancel = false;
  });
}

void drop_cooldowns(Mind& mind, const abi::Brain& brain, int64_t expired_by,
                    std::pmr::memory_resource& blocks) {
  uint32_t freed = 0;
  for (Cooldown& cooldown : mind.extras().cooldowns) {
    cooldown.record -= freed;
    if (cooldown.until > expired_by) continue;
    mind.own_extras->cooldown_records.erase(record_type(brain, cooldown), cooldown.record, blocks);
    freed += Records::words_in(record_type(brain, cooldown));
  }
  mind.extras().cooldowns.erase_if([&](const Cooldown& cooldown) { return cooldown.until <= expired_by; });
}

void clear_plan(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  for (; !search.plan.empty(); search.plan.resize(search.plan.size() - 1))
    search.records.pop(*brain.actions[search.plan.back().action].record, search.plan.back().record, blocks);
  search.is_cheapest = false;
}

void free_search(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  clear_plan(search, brain, blocks);
  search.records.pop(*brain.searched(search.option).record, 0, blocks);
  search.records.free(blocks);
  search.plan.free(blocks);
}

void postpone(Mind& mind, const abi::Brain& brain, int64_t now, int64_t time) {
  const auto postpone_deadline = [&](int64_t& deadline) {
    if (deadline > now) deadline += time;
  };
  for_each_channel(mind, brain, [&](Channel& channel) {
    postpone_deadline(channel.next_decision);
    if (channel.option && brain.options[*channel.option].has_hold != 0) channel.held_since += time;
    if (channel.has_begun) channel.began += time;
  });
  for_each_branch(mind, brain, [&](Branch& branch) {
    postpone_deadline(branch.wakes_at);
    for (Task& task : branch.tasks) {
      if (task.has_started()) task.began += time;
      postpone_deadline(task.finishes);
    }
  });
  for (Cooldown& cooldown : mind.extras().cooldowns) postpone_deadline(cooldown.until);
  for (FailedJob& job : mind.extras().failed_jobs) {
    job.retry_at += time;
    postpone_deadline(job.forgotten_at);
  }
  for (GoalSearch& search : mind.extras().searches) {
    postpone_deadline(search.looks_at);
    postpone_deadline(search.queues_at);
  }
  for (OptionTimers& option : mind.extras().timers) {
    postpone_deadline(option.waits_until);
    if (option.penalty != 0) option.penalty_began += time;
  }
}

void free_mind(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  drop_options(mind, brain, blocks);
  drop_cooldowns(mind, brain, std::numeric_limits<int64_t>::max(), blocks);
  for_each_channel(mind, brain, [&](Channel& channel) { free_branch(channel.root, blocks); });
  if (!mind.has_extras()) return;
  MindExtras& extras = *std::exchange(mind.own_extras, nullptr);
  extras.timers.free(blocks);
  extras.shown_actions.free(blocks);
  extras.cooldowns.free(blocks);
  extras.cooldown_records.free(blocks);
  extras.failed_jobs.free(blocks);
  for (GoalSearch& search : extras.searches) free_search(search, brain, blocks);
  extras.searches.free(blocks);
  std::pmr::polymorphic_allocator<>(&blocks).delete_object(&extras);
}

}  // namespace gai::runtime
