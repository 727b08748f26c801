// Gives the brains of a range of rows their turns. Most are asleep, and the rest lie far apart in memory. So
// the rows are sorted out first, and each one's state is fetched while those before it run.
#include <array>

#include "runtime/brain/brains.h"
#include "runtime/brain/instant.h"
#include "runtime/brain/run_turn.h"
#include "runtime/brain/score_ahead.h"
#include "runtime/brain/sleep.h"
#include "runtime/world/prefetch.h"

namespace gai::runtime {
namespace {

class RowList {
 public:
  // It takes no branch, as which rows pass cannot be foreseen.
  template <typename Test>
  RowList(int32_t begin, int32_t end, const Test& test) {  // NOLINT(*-member-init): it fills what is read
    for (int32_t row = begin; row < end; ++row) {
      rows_[size_] = row;
      size_ += test(row) ? 1 : 0;
    }
  }

  // Calls `visit(rest)` for each row, with the rows from that one on. Before that it calls `fetch(row)` for
  // the one that comes `lead` places later.
  template <typename Fetch, typename Visit>
  void walk(int32_t lead, const Fetch& fetch, const Visit& visit) const {
    for (int32_t index = 0; index < std::min(lead, size_); ++index) fetch(rows_[index]);
    for (int32_t index = 0; index < size_; ++index) {
      if (index + lead < size_) fetch(rows_[index + lead]);
      visit(std::span(rows_.data() + index, rows_.data() + size_));
    }
  }

 private:
  std::array<int32_t, kBrainRangeSize> rows_;
  int32_t size_ = 0;
};

// How many rows ahead each thing is prefetched.
constexpr int32_t kTicksAhead = 8;
constexpr int32_t kMindsAhead = 6;
constexpr size_t kBlocksAhead = 4;
constexpr size_t kReferentsAhead = 2;

void prefetch_mind(const Turn::Batch& batch, int32_t row) {
  constexpr size_t kMostBytes = 256;
  for (size_t byte = 0; byte < std::min(batch.mind_size, kMostBytes); byte += Buffer::kAlignment)
    prefetch(offset_by(&batch.mind_at(row), byte));
  prefetch(offset_by(&batch.mind_at(row), std::min(batch.mind_size, kMostBytes) - 1));
}

// Each of these steps needs what the one before has fetched: the Mind, its blocks, and what those refer to.
void prefetch_blocks(const Cells& cells, const Mind& mind) {
  const Channel& channel = mind.main;
  prefetch(&mind.extras());
  if (!channel.option) return;
  prefetch(channel.option_record());
  prefetch(channel.root.tasks.begin());
  prefetch(channel.root.plan.begin());
  prefetch(channel.root.holds.begin());
  prefetch(&cells.slot(channel.object));
  if (!channel.root.children.has_block()) return;
  for (size_t byte = 0; byte < 2 * sizeof(Branch); byte += Buffer::kAlignment)
    prefetch(offset_by(channel.root.children.begin(), byte));
}

void prefetch_referents(const Cells& cells, const Mind& mind) {
  const Channel& channel = mind.main;
  if (mind.has_extras()) {
    prefetch(mind.extras().timers.begin());
    prefetch(mind.extras().cooldowns.begin());
  }
  if (channel.object != 0 && cells.is_alive(channel.object))
    prefetch_row(cells, cells.slot(channel.object).cell_type, cells.slot(channel.object).row);
}

// Leaves those awake whose actions do more than go on.
void tick_sleepers(const Turn::Batch& batch, int32_t begin, int32_t end) {
  const int64_t now = batch.worker.view->time;
  Sleep* sleeps = batch.sleeps;
  const RowList ticking(begin, end, [&](int32_t row) {
    return (int{now < sleeps[row].until} & int{sleeps[row].phase != TickPhase::None}) != 0;
  });
  ticking.walk(
      kTicksAhead, [&](int32_t row) { prefetch(sleeps[row].record); },
      [&](std::span<const int32_t> rest) {
        if (!tick_asleep(batch, rest.front())) sleeps[rest.front()].until = 0;
      });
}

// Whether the end of its turn has left the brain something for the settlement.
bool needs_settling(Mind& mind, const abi::Brain& brain) {
  return any_branch(mind, brain,
                    [](const Branch& branch) { return !branch.holds.empty() || branch.has_request(); });
}

// Gives the row's new marks.
uint8_t give_turn(const Turn::Batch& batch, int32_t row, bool may_decide, bool may_be_instant) {
  Mind& mind = batch.mind_at(row);
  const abi::Brain& brain = batch.brain;
  if (mind.is_paused) return Brains::kIsPaused;
  if (!mind.main.option && brain.channels.size == 1) {
    const bool is_due = mind.main.is_due(batch.worker.view->time);
    if (!is_due && brain.longest_think_interval == nullptr) {
      batch.sleeps[row] = {.until = mind.main.next_decision};
      return 0;
    }
    if (is_due && (!may_decide || (may_be_instant && !mind.has_extras() && take_instant_turn(batch, row))))
      return 0;
  }
  if (!begin_turn(batch, row, may_decide)) return 0;
  if (brain.is_asked_about != 0 || needs_settling(mind, brain)) return Brains::kHasChanged;
  show_channels(mind, brain);  // no other cell looks, so this need not wait for the landing
  return 0;
}

}  // namespace

// Under a budget only some cells decide.
void Brains::prepare_turns() noexcept {
  for (BrainType& type : types_) {
    if (budget_ != 0 || !takes_instant_turns(type) || !score_ahead(state_, type.cell_type, type.scored_ahead))
      type.scored_ahead.clear();
  }
}

void Brains::think(Worker& worker, uint32_t cell_type, int32_t begin, int32_t end) noexcept {
  GAI_ASSERT(end - begin <= kBrainRangeSize);
  const Stopwatch stopwatch = state_.stopwatch(worker, ProfileArea::Brain, cell_type);
  BrainType& type = *std::ranges::find(types_, cell_type, &BrainType::cell_type);
  Turn::Batch batch(worker, cell_type);
  batch.scored_ahead = type.scored_ahead;
  batch.brain_scratch.purse = purse_;
  state_.cells.carry_over(cell_type, begin, end);
  if (state_.probe != nullptr || follows_despawn_) {
    for (Sleep& sleep : std::span(batch.sleeps + begin, batch.sleeps + end)) {
      if (state_.probe != nullptr || sleep.wakes_at_despawn) sleep.until = 0;
    }
  }
  worker.undo.keep_operands(false);
  tick_sleepers(batch, begin, end);

  const int64_t now = state_.view.time;
  const RowList awake(begin, end, [&](int32_t row) { return batch.sleeps[row].until <= now; });
  worker.undo.keep_operands(type.reads_own_writes);
  const bool may_be_instant = takes_instant_turns(type);
  awake.walk(
      kMindsAhead, [&](int32_t row) { prefetch_mind(batch, row); },
      [&](std::span<const int32_t> rest) {
        if (!may_be_instant && rest.size() > kBlocksAhead) {
          prefetch_blocks(state_.cells, batch.mind_at(rest[kBlocksAhead]));
          prefetch_referents(state_.cells, batch.mind_at(rest[kReferentsAhead]));
        }
        const int32_t row = rest.front();
        type.marks[row] |= give_turn(batch, row, type.marks[row] != kOverBudget, may_be_instant);
      });
  searches_.settle(batch.brain_scratch.purse);
}

}  // namespace gai::runtime
