// The part of a decision that comes first where `group` is computed: it sorts the options into the groups
// that they have now. An option whose group may differ between combinations is scored at once, and each of
// its candidates waits for its own group's turn.
#include <memory>
#include <utility>

#include "runtime/brain/decision.h"
#include "runtime/brain/dry_run.h"

namespace gai::runtime {
namespace {

// The rank of an option whose group has faulted, which is in none.
constexpr int64_t kRuledOut = kNoGroup + 1;
// Stands for a candidate that was scored early, and so needs a group but no place in its list of options.
constexpr uint32_t kEarlyCandidate = UINT32_MAX;

struct Placing {
  int64_t rank;
  uint32_t option;

  friend auto operator<=>(const Placing&, const Placing&) = default;
};

}  // namespace

void Decision::score_early(std::span<const abi::Group> declared) {
  candidates_.clear();
  const bool checked_fully = std::exchange(checks_fully_, true);
  for (const abi::Group& group : declared) {
    for (const uint32_t option : group.options) {
      const bool has_committed = channel_.is_committed && *channel_.option == option;
      if (turn_.brain.options[option].group_varies != 0 && !has_committed) score(option, false);
    }
  }
  checks_fully_ = checked_fully;
  auto* kept = turn_.worker.scratch.take_array<Candidate>(candidates_.size());
  std::uninitialized_copy(candidates_.begin(), candidates_.end(), kept);
  std::ranges::sort(kept, kept + candidates_.size(), {},
                    [](const Candidate& one) { return std::pair(one.group, one.order); });
  early_ = {kept, candidates_.size()};
  for (const Candidate& candidate : early_) rule(candidate, {Verdict::ShutOut});
}

void Decision::admit_early(const abi::Group& group) {
  const auto rank_of_candidate = [](const Candidate& one) { return int64_t{one.group}; };
  for (const Candidate& candidate : std::ranges::equal_range(early_, rank_of(group), {}, rank_of_candidate)) {
    candidates_.push_back(candidate);
    rule(candidate, {Verdict::Outscored});
  }
}

// For an option whose group varies, this is the rank of its running combination.
int64_t Decision::read_group(uint32_t index) {
  const abi::Option& option = turn_.brain.options[index];
  if (option.group_varies != 0) {
    const DryRun dry_run(turn_);
    const int32_t number = turn_.evaluate(option.computed_group, turn_.running_activity(), int32_t{0});
    if (turn_.fault == 0) return number;
    // After a commit the group may rest on a `when` that no longer holds, or on a cell that is gone.
    return channel_.is_committed ? channel_.group : kRuledOut;
  }
  const int32_t number = turn_.evaluate(option.computed_group, turn_.trial_activity(nullptr), int32_t{0});
  if (turn_.fault == 0) {
    if (observer_ != nullptr) observer_->grouped(index, number);
    return number;
  }
  const abi::Fault fault = turn_.contain_fault();
  if (fault != 0 && observer_ != nullptr)
    observer_->faulted({.option = index, .order = scored_++, .record = turn_.new_record(*option.record)}, 0,
                       fault);
  return kRuledOut;
}

abi::Group Decision::empty_group(int64_t rank) const {
  const abi::Array<abi::Group>& picks = turn_.brain.picks;
  abi::Group group = *std::find_if(picks.begin(), picks.end() - 1,
                                   [&](const abi::Group& one) { return one.number == rank; });
  group.has_number = rank != kNoGroup ? 1 : 0;
  group.number = rank != kNoGroup ? static_cast<int32_t>(rank) : 0;
  return group;
}

std::span<const abi::Group> Decision::arrange_groups(std::span<const abi::Group> declared) {
  score_early(declared);
  Arena& scratch = turn_.worker.scratch;
  auto* placings = scratch.take_array<Placing>(turn_.brain.options.size + early_.size());
  size_t count = 0;
  int64_t running_rank = kRuledOut;
  for (const Candidate& candidate : early_) placings[count++] = {candidate.group, kEarlyCandidate};
  for (const abi::Group& group : declared) {
    for (const uint32_t index : group.options) {
      const abi::Option& option = turn_.brain.options[index];
      const bool is_running = channel_.option == MaybeIndex(index);
      if (option.group_varies != 0 && !is_running) continue;
      const int64_t rank = option.computed_group != nullptr ? read_group(index) : rank_of(group);
      if (is_running) running_rank = rank;
      if ((option.group_varies == 0 || channel_.is_committed) && rank != kRuledOut)
        placings[count++] = {rank, index};
    }
  }
  std::sort(placings, placings + count);

  auto* groups = scratch.take_array<abi::Group>(count);
  auto* options = scratch.take_array<uint32_t>(count);
  size_t group_count = 0;
  running_group_ = 0;
  for (size_t at = 0; at < count; ++at) {
    if (at == 0 || placings[at].rank != placings[at - 1].rank) {
      groups[group_count] = empty_group(placings[at].rank);
      groups[group_count++].options = {options + at, 0};
      running_group_ += placings[at].rank < running_rank ? 1 : 0;
    }
    options[at] = placings[at].option;
    groups[group_count - 1].options.size += options[at] != kEarlyCandidate ? 1 : 0;
  }
  return {groups, group_count};
}

}  // namespace gai::runtime
