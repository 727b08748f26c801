#include "runtime/brain/mind.h"

#include <limits>

namespace gai::runtime {
namespace {

void release_from(Mind& mind, uint32_t depth) {
  if (mind.holds.empty()) return;
  mind.holds.erase_if(
      [&](const Hold& hold) { return hold.depth >= depth && hold.state == HoldState::Asked; });
  for (Hold& hold : mind.holds) {
    if (hold.depth >= depth) hold.state = HoldState::Released;
  }
}

}  // namespace

void pop_task(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  const Task& task = mind.tasks.back();
  if (task.phase == TaskPhase::Claiming) mind.request = Request::None;
  if (task.is_hosted) {
    mind.owes_cancel |= mind.call == HostedCall::Open;
    mind.call = HostedCall::None;
  }
  release_from(mind, mind.tasks.size());
  mind.records.pop(*brain.actions[task.action].record, task.record, blocks);
  mind.tasks.resize(mind.tasks.size() - 1);
}

void drop_plan(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  GAI_ASSERT(mind.tasks.empty());
  for (; !mind.plan.empty(); mind.plan.resize(mind.plan.size() - 1)) {
    mind.records.pop(*brain.actions[mind.plan.back().action].record, mind.plan.back().record, blocks);
  }
  mind.step = 0;
  mind.may_be_cheaper = false;
  mind.must_decide = true;
}

void drop_option(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  if (!mind.option) return;
  while (!mind.tasks.empty()) pop_task(mind, brain, blocks);
  drop_plan(mind, brain, blocks);
  release_from(mind, 0);
  mind.records.pop(*brain.options[*mind.option].record, 0, blocks);
  std::fill_n(mind.facts(brain), brain.fact_words(), 0);
  static_cast<OptionProgress&>(mind) = {};
}

void drop_cooldowns(Mind& mind, const abi::Brain& brain, int64_t expired_by,
                    std::pmr::memory_resource& blocks) {
  uint32_t freed = 0;
  for (Cooldown& cooldown : mind.cooldowns) {
    cooldown.record -= freed;
    if (cooldown.until > expired_by) continue;
    mind.cooldown_records.erase(record_type(brain, cooldown), cooldown.record, blocks);
    freed += Records::words_in(record_type(brain, cooldown));
  }
  mind.cooldowns.erase_if([&](const Cooldown& cooldown) { return cooldown.until <= expired_by; });
}

void clear_plan(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  for (; !search.plan.empty(); search.plan.resize(search.plan.size() - 1))
    search.records.pop(*brain.actions[search.plan.back().action].record, search.plan.back().record, blocks);
  search.is_cheapest = false;
}

void free_search(GoalSearch& search, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  clear_plan(search, brain, blocks);
  search.records.pop(*brain.options[search.option].record, 0, blocks);
  search.records.free(blocks);
  search.plan.free(blocks);
}

void postpone(Mind& mind, const abi::Brain& brain, int64_t now, int64_t time) {
  const auto postpone_deadline = [&](int64_t& deadline) {
    if (deadline > now) deadline += time;
  };
  postpone_deadline(mind.next_decision);
  if (mind.option) mind.held_since += time;
  if (mind.has_begun) mind.began += time;
  for (Task& task : mind.tasks) {
    if (task.has_started()) task.began += time;
    postpone_deadline(task.finishes);
  }
  for (Cooldown& cooldown : mind.cooldowns) postpone_deadline(cooldown.until);
  for (FailedJob& job : mind.failed_jobs) {
    job.retry_at += time;
    postpone_deadline(job.forgotten_at);
  }
  for (GoalSearch& search : mind.searches) {
    postpone_deadline(search.looks_at);
    postpone_deadline(search.queues_at);
  }
  for (OptionState& option : std::span(mind.option_states(), brain.options.size)) {
    postpone_deadline(option.waits_until);
    if (option.penalty != 0) option.penalty_began += time;
  }
}

void free_mind(Mind& mind, const abi::Brain& brain, std::pmr::memory_resource& blocks) {
  drop_option(mind, brain, blocks);
  drop_cooldowns(mind, brain, std::numeric_limits<int64_t>::max(), blocks);
  mind.records.free(blocks);
  mind.tasks.free(blocks);
  mind.plan.free(blocks);
  mind.holds.free(blocks);
  mind.cooldowns.free(blocks);
  mind.cooldown_records.free(blocks);
  mind.failed_jobs.free(blocks);
  for (GoalSearch& search : mind.searches) free_search(search, brain, blocks);
  mind.searches.free(blocks);
}

}  // namespace gai::runtime
