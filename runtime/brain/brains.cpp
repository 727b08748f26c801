#include "runtime/brain/brains.h"

#include <bit>

#include "runtime/brain/instant.h"
#include "runtime/brain/own_writes.h"

namespace gai::runtime {
namespace {

bool may_read_own_writes(const abi::Brain& brain) {
  const auto has_reads = [](const auto& declared) {
    const auto has_table = [](const auto& part) { return part.reads.size != 0; };
    return has_table(declared) || std::ranges::any_of(declared.block.nodes, has_table) ||
           std::ranges::any_of(declared.block.defers, has_table);
  };
  return std::ranges::any_of(brain.actions, has_reads) || std::ranges::any_of(brain.options, has_reads);
}

bool makes_claims(const abi::Brain& brain) {
  return std::ranges::any_of(brain.options,
                             [](const abi::Option& option) { return option.claim_count != 0; }) ||
         std::ranges::any_of(brain.actions,
                             [](const abi::Action& action) { return action.claim_count != 0; });
}

}  // namespace

Brains::Brains(State& state)
    : state_(state),
      blocks_(state.pool),
      scratches_(&state.memory),
      types_(&state.memory),
      queue_(&state.memory),
      requesters_(&state.memory),
      suspended_(&state.memory),
      lines_(&state.memory),
      spare_lines_(&state.memory),
      claims_(state.memory),
      sole_holders_(state.memory),
      host_(state),
      searches_(state) {
  add_brain_services(state.services);
  scratches_.push_back(make_owned<BrainScratch>(state.memory, state.memory));
  for (uint32_t type = 0; type < state.module.cell_types.size; ++type) {
    const abi::Brain* brain = state.module.cell_types[type].brain;
    if (brain != nullptr)
      types_.push_back({type, brain, std::pmr::vector<uint8_t>(&state.memory), may_read_own_writes(*brain),
                        is_instant(*brain), std::pmr::vector<uint64_t>(&state.memory)});
  }
}

std::shared_ptr<BrainSystem> make_brains(State& state) {
  return std::allocate_shared<Brains>(std::pmr::polymorphic_allocator<>(&state.memory), state);
}

int32_t Brains::count_of(const BrainType& type) const { return state_.cells.count(type.cell_type); }

Mind& Brains::mind_at(const BrainType& type, int32_t row) const {
  return *static_cast<Mind*>(state_.cells.at(type.brain->column, row));
}

abi::Ref Brains::cell_at(const BrainType& type, int32_t row) const {
  return state_.cells.refs(type.cell_type)[row];
}

Mind* Brains::find(abi::Ref cell) const {
  if (!state_.cells.is_alive(cell)) return nullptr;
  const abi::Slot& slot = state_.cells.slot(cell);
  const abi::Brain* brain = state_.module.cell_types[slot.cell_type].brain;
  return brain == nullptr ? nullptr : static_cast<Mind*>(state_.cells.at(brain->column, slot.row));
}

void Brains::wake_up(abi::Ref cell) const {
  static_cast<Sleep*>(state_.cells.at(brain_of(cell).sleep_column, state_.cells.slot(cell).row))->until = 0;
}

const abi::Brain& Brains::brain_of(abi::Ref cell) const {
  return *state_.module.cell_types[state_.cells.slot(cell).cell_type].brain;
}

void Brains::begin_iteration() {
  host_.open();  // also without brains, as a reload may have ended their actions
  if (types_.empty()) return;
  while (scratches_.size() < state_.workers.size())
    scratches_.push_back(make_owned<BrainScratch>(state_.memory, state_.memory));
  size_t minds = 0;
  for (BrainType& type : types_) {
    type.marks.clear();
    type.marks.resize(count_of(type));
    minds += type.marks.size();
    if (type.brain->shows_all_actions != 0) give_extras_to_new_minds(type);
  }
  requesters_.reserve(std::bit_ceil(minds));
  follows_despawn_ = std::exchange(has_lost_cell_, false);
  for (const QueuedSignal& queued : state_.signals.queued()) notice_signal(queued);
  searches_.run();
  purse_ = searches_.purse_for(searches_.planning_ranges());
  if (budget_ > 0) ration_decisions();
  show_sole_holders();
  reserve_spare_rows();
}

// Other threads read `shown_actions` during a brain's turn, so the turn must not be the one to make them.
void Brains::give_extras_to_new_minds(const BrainType& type) {
  int32_t first = count_of(type);
  while (first > 0 && !mind_at(type, first - 1).has_extras()) --first;
  for (int32_t row = first; row < count_of(type); ++row) mind_at(type, row).make_extras(blocks_);
}

void Brains::notice_signal(const QueuedSignal& queued) {
  Mind* mind = find(queued.receiver);
  if (mind == nullptr) return;
  const abi::Brain& brain = brain_of(queued.receiver);
  require_decision(*mind, brain);
  wake_up(queued.receiver);
  if (brain.waits_for_signals != 0)
    hear_signal(*mind, brain, queued.signal, *state_.module.signals[queued.signal].arguments,
                queued.arguments, blocks_);
}

void Brains::reserve_spare_rows() {
  for (const BrainType& type : types_) {
    if (type.reads_own_writes && count_of(type) != 0)
      state_.cells.reserve_rows(type.cell_type,
                                1 + (kSpareRowSpacing * static_cast<int32_t>(scratches_.size() - 1)));
  }
}

void Brains::show_sole_holders() {
  if (std::ranges::none_of(types_, [](const BrainType& type) { return makes_claims(*type.brain); })) return;
  const bool was_valid = sole_holders_.is_valid();
  sole_holders_.cover(state_.cells.slot_capacity());
  state_.view.sole_holders = sole_holders_.table();
  if (was_valid) return;
  for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref cell) {
    for_each_hold(mind, brain, [&](const Hold& hold) {
      if (state_.cells.is_alive(hold.key.cell)) sole_holders_.note(hold, cell);
    });
  });
}

// Shares out the decision budget. The cells that have waited longest go first, and ties go by the order in
// which they were last served, which makes it round-robin. What is left of the budget is kept for cells whose
// decision may still fall due in this iteration.
void Brains::ration_decisions() {
  constexpr int kWaitShift = 31;
  constexpr uint64_t kDue = uint64_t{1} << 63;
  const int64_t now = state_.view.time;
  queue_.clear();
  size_t due = 0;
  for (BrainType& type : types_) {
    for (int32_t row = 0; row < count_of(type); ++row) {
      Mind& mind = mind_at(type, row);
      bool is_due = false;
      bool is_busy = false;
      for_each_channel(mind, *type.brain, [&](const Channel& channel) {
        is_due |= channel.is_due(now);
        is_busy |= static_cast<bool>(channel.option);
      });
      if (mind.is_paused || !(is_busy || is_due)) continue;
      Queued& entry = queue_.emplace_back(Queued{state_.cells.serials(type.cell_type)[row], &type, row, 0});
      if (!is_due) continue;
      ++due;
      entry.urgency = kDue | uint64_t{mind.iterations_waited} << kWaitShift | (INT32_MAX - mind.queue_place);
    }
  }
  const auto goes_first = [](const Queued& a, const Queued& b) {
    return a.urgency != b.urgency ? a.urgency > b.urgency : a.serial < b.serial;
  };
  const size_t served = std::min<size_t>(budget_, queue_.size());
  const auto cut = queue_.begin() + static_cast<ptrdiff_t>(served);
  std::nth_element(queue_.begin(), cut, queue_.end(), goes_first);
  const bool has_queue = due > served;
  if (has_queue) std::sort(queue_.begin(), cut, goes_first);

  for (size_t place = 0; place < queue_.size(); ++place) {
    const Queued& entry = queue_[place];
    Mind& mind = mind_at(*entry.type, entry.row);
    if (place < served) {
      mind.iterations_waited = 0;
      mind.queue_place = has_queue ? static_cast<uint32_t>(place) : 0;
    } else {
      entry.type->marks[entry.row] = kOverBudget;
      mind.iterations_waited += entry.urgency != 0 ? 1 : 0;
    }
  }
}

void Brains::postpone_paused() noexcept {
  if (!has_paused_) return;
  for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) {
    if (mind.is_paused) postpone(mind, brain, state_.view.time, state_.view.dt_microseconds);
  });
}

void Brains::remove_cell(abi::Ref cell) noexcept {
  sole_holders_.set(cell, 0);
  has_lost_cell_ = true;
  Mind* mind = find(cell);
  if (mind == nullptr) return;
  const abi::Brain& brain = brain_of(cell);
  drop_options(*mind, brain, blocks_);
  for_each_branch(*mind, brain, [&](Branch& branch) { release_claims(*mind, brain, branch); });
  host_.settle(*mind, brain, cell);
  free_mind(*mind, brain, blocks_);
}

void Brains::change_tier() {
  for (BrainType& type : types_) type.brain = state_.module.cell_types[type.cell_type].brain;
}

void Brains::recount_claims() {
  claims_.clear();
  sole_holders_.invalidate();
  for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref /*cell*/) {
    for_each_hold(mind, brain, [&](Hold& hold) {
      // A reload may have ended what this Hold has shared its claim with.
      if (hold.is_shared && held_amount(mind, brain, hold.key) == 0)
        hold = {hold.key, hold.slots, hold.depth, hold.state, 1, false, hold.is_early};
      claims_.reserve(1);
      claims_.add(hold);
    });
  });
}

}  // namespace gai::runtime
