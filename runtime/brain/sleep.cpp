#include "runtime/brain/sleep.h"

#include <limits>

namespace gai::runtime {
namespace {

constexpr int64_t kNever = std::numeric_limits<int64_t>::max();

// Each function gives the time of the next turn that is needed, which is 0 for the very next.
class Alarm {
 public:
  explicit Alarm(Turn& turn) : turn_(turn), brain_(turn.brain) {}

  int64_t for_channel(Channel& channel) {
    const int64_t decision = for_decision(channel);
    if (!channel.option || decision <= turn_.now) return decision;
    const abi::Option& option = brain_.options[*channel.option];
    if (option.kind != abi::OptionKind::Choice || !channel.has_begun) return 0;
    return std::min(decision, for_branch(channel, channel.root));
  }

  bool refers_to_cells = false;

 private:
  int64_t for_decision(Channel& channel) const {
    if (channel.must_decide || brain_.longest_think_interval != nullptr) return 0;
    if (brain_.think_every != nullptr) return channel.next_decision;
    const abi::Channel& main = brain_.channels[0];
    const bool has_no_options = &channel == &turn_.mind.main && main.first_group == main.end_group;
    return has_no_options || is_unrivalled(channel, brain_) ? kNever : 0;
  }

  // A cell that is gone already would never wake the brain.
  bool is_intact(const RunningBlock& block) {
    const abi::Type* locals = block.code.locals;
    if (!holds_cells(block.record_type) && (locals == nullptr || !holds_cells(*locals))) return true;
    refers_to_cells = true;
    return !turn_.refers_to_gone(block.record_type, block.record) &&
           (locals == nullptr || !turn_.refers_to_gone(*locals, block.locals()));
  }

  bool is_passive(const Task& task) const {
    const abi::Action& action = brain_.actions[task.action];
    return task.has_started() && !task.is_hosted && action.tick == nullptr && action.when == nullptr &&
           action.requirement == nullptr;
  }

  int64_t for_branch(Channel& channel, Branch& branch) {
    if (branch.status == BranchStatus::Ended) return kNever;
    if (!std::ranges::all_of(branch.tasks, [&](const Task& task) { return is_passive(task); })) return 0;
    for (uint32_t level = 0; level <= branch.tasks.size(); ++level) {
      if (!is_intact(block_at(channel, brain_, {&branch, level}))) return 0;
    }
    refers_to_cells |= !branch.holds.empty();
    if (!branch.tasks.empty() && branch.tasks.back().phase == TaskPhase::Reached)
      return branch.tasks.back().finishes;
    const abi::Node* step = awaited_step(channel, brain_, branch);
    if (step == nullptr || abi::has_condition(step->kind)) return 0;
    int64_t soonest = step->kind == abi::NodeKind::Wait ? branch.wakes_at : kNever;
    for (Branch& child : branch.children) {
      if (soonest != 0) soonest = std::min(soonest, for_branch(channel, child));
    }
    return soonest;
  }

  Turn& turn_;
  const abi::Brain& brain_;
};

}  // namespace

void fall_asleep(Turn& turn) {
  Alarm alarm(turn);
  int64_t soonest = kNever;
  for_each_channel(turn.mind, turn.brain, [&](Channel& channel) {
    if (soonest > turn.now) soonest = std::min(soonest, alarm.for_channel(channel));
  });
  turn.mind.sleeps_until = soonest;
  turn.mind.wakes_at_despawn = alarm.refers_to_cells;
}

}  // namespace gai::runtime
