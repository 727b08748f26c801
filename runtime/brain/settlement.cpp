// Finishes the brains' work after phase 3. It goes in rounds, and the writes land between them:
//
// 1. Turns that were about to read their own writes go on, in parallel.
// 2. Once there are none, contended actions finish one at a time, the oldest cell's first.
// 3. Once there are none, claims are granted, the oldest cell's first, and a loser chooses again at once.
//
// Most iterations need only the last.
#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "runtime/brain/brains.h"
#include "runtime/brain/own_writes.h"
#include "runtime/brain/run_turn.h"
#include "runtime/values/sort.h"

namespace gai::runtime {
namespace {

// Where the random stream of a loser's second choice begins, far from what its first one drew.
constexpr uint32_t kFirstDrawOfLoser = uint32_t{1} << 31;

bool awaits_serial_finish(const SuspendedTurn& turn) { return turn.at.awaiting == Awaiting::SerialFinish; }

// A claim that faults now keeps the total with which it was asked for.
void lower_totals(Turn& turn, Branch& branch) {
  if (branch.request != Request::Pending) return;
  const std::span claims = branch.tasks.empty()
                               ? turn.claims_of(turn.running_option(), turn.running_activity())
                               : turn.claims_of(turn.brain.actions[branch.tasks.back().action],
                                                turn.task_activity(branch, branch.tasks.back()));
  turn.fault = 0;
  for (const abi::Claim& claim : claims) {
    for (Hold& hold : branch.holds) {
      if (hold.state == HoldState::Asked && hold.key == request_for(claim).key)
        hold.slots = std::min(hold.slots, claim.slots);
    }
  }
}

}  // namespace

void Brains::land() {
  publish_marked();
  try {
    do {
      state_.landing.land_writes();
    } while (run_round());
  } catch (const std::bad_alloc&) {
    conclude();
    throw;
  }
  conclude();
}

// Shows others what the mind does now, and frees the claims that it has given up. Claims are given up before
// any is granted, so a slot that is freed in an iteration serves those who ask in it. Gives whether the mind
// has a request.
bool Brains::publish(Mind& mind, const abi::Brain& brain) noexcept {
  guarded([&] { show_progress(mind, brain, blocks_); });
  bool has_request = false;
  for_each_branch(mind, brain, [&](Branch& branch) {
    if (!branch.holds.empty()) release_claims(mind, brain, branch);
    has_request |= branch.has_request();
  });
  return has_request;
}

void Brains::publish_marked() noexcept {
  requesters_.clear();
  has_paused_ = false;
  for (const BrainType& type : types_) {
    const uint64_t* serials = state_.cells.serials(type.cell_type);
    for (int32_t row = 0; row < std::ssize(type.marks); ++row) {
      const uint8_t marks = type.marks[row];
      if (marks < kHasChanged) continue;
      has_paused_ |= (marks & kIsPaused) != 0;
      if ((marks & kHasChanged) != 0 && publish(mind_at(type, row), *type.brain))
        requesters_.push_back({serials[row], cell_at(type, row), (marks & kOverBudget) == 0});
    }
  }
}

// This cannot throw, since `run_round` has reserved room in `requesters_`.
void Brains::publish_resumed(const SuspendedTurn& turn) noexcept {
  Mind* mind = find(turn.cell);
  GAI_ASSERT(requesters_.size() < requesters_.capacity());
  if (mind != nullptr && publish(*mind, brain_of(turn.cell)))
    requesters_.push_back({turn.serial, turn.cell, turn.at.may_decide});
}

// Gives whether any turn has run.
bool Brains::run_round() {
  gather_log();
  gather_suspended();
  if (suspended_.empty()) return settle_claims();
  requesters_.reserve(std::bit_ceil(requesters_.size() + suspended_.size()));
  if (std::ranges::all_of(suspended_, awaits_serial_finish)) {
    finish_contended();
  } else {
    resume_after_writes();
  }
  return true;
}

void Brains::gather_suspended() {
  for (const Owned<BrainScratch>& scratch : scratches_) {
    std::pmr::vector<SuspendedTurn>& turns = scratch->suspended;
    suspended_.insert(suspended_.end(), turns.begin(), turns.end());
    turns.clear();
  }
  std::ranges::sort(suspended_, {}, &SuspendedTurn::serial);
}

void Brains::show_landed_world() {
  state_.hide_placement();
  state_.graphs.refresh();
  state_.begin_epoch();
  show_sole_holders();
}

// Lands the spawns and despawns of the cells whose turns wait for them.
void Brains::land_population_changes() {
  const auto awaits_population = [](const SuspendedTurn& turn) {
    return turn.at.awaiting == Awaiting::Population;
  };
  if (std::ranges::none_of(suspended_, awaits_population)) return;
  state_.landing.land_population_changes([&](const Effect& effect) {
    const auto turn =
        std::ranges::lower_bound(suspended_, effect.writer_serial(), {}, &SuspendedTurn::serial);
    if (turn == suspended_.end() || turn->cell != effect.writer || !awaits_population(*turn)) return false;
    Mind* mind = find(turn->cell);
    return effect.kind == Effect::Kind::Spawn ||
           (mind != nullptr && may_despawn_early(*mind, brain_of(turn->cell), turn->cell, effect.target));
  });
  state_.settle();
  reserve_spare_rows();
}

void Brains::resume_after_writes() {
  land_population_changes();
  show_landed_world();
  const auto count = static_cast<int32_t>(suspended_.size());
  const int32_t ranges = (count + kBrainRangeSize - 1) / kBrainRangeSize;
  const PlanningPurse purse = searches_.purse_for(ranges);
  state_.workers.run(Phase::Updates, ranges, int64_t{count} * (kRangeSize / kBrainRangeSize),
                     [&](Worker& worker, int32_t range) {
                       const int32_t end = std::min(count, (range + 1) * kBrainRangeSize);
                       scratch_of(worker).purse = purse;
                       for (int32_t index = range * kBrainRangeSize; index < end; ++index) {
                         if (!awaits_serial_finish(suspended_[index])) resume_turn(worker, suspended_[index]);
                       }
                       searches_.settle(scratch_of(worker).purse);
                     });
  for (const SuspendedTurn& turn : suspended_) {
    if (!awaits_serial_finish(turn)) publish_resumed(turn);
  }
  std::erase_if(suspended_, std::not_fn(awaits_serial_finish));
}

void Brains::resume_alone(const SuspendedTurn& turn) {
  Worker& worker = state_.workers.borrow_first(Phase::Updates);
  scratch_of(worker).purse = searches_.purse_for(1);
  resume_turn(worker, turn);
  searches_.settle(scratch_of(worker).purse);
  state_.workers.release_first();
}

// Each cell's effects land before the next reads `requires`, also if they had to wait for its `finish` hook.
void Brains::finish_contended() {
  std::pmr::vector<SuspendedTurn>& suspended_again = scratches_.front()->suspended;
  std::ranges::reverse(suspended_);
  while (!suspended_.empty()) {
    show_landed_world();
    const SuspendedTurn turn = suspended_.back();
    suspended_.pop_back();
    resume_alone(turn);
    if (!suspended_again.empty() && suspended_again.back().cell == turn.cell &&
        suspended_again.back().at.stage == Stage::Effects) {
      suspended_.push_back(suspended_again.back());
      suspended_again.pop_back();
    } else {
      publish_resumed(turn);
    }
    state_.landing.land_writes();
  }
}

void Brains::sort_requesters() noexcept {
  if (!std::ranges::is_sorted(requesters_, {}, &Requester::serial))
    std::ranges::sort(requesters_, {}, &Requester::serial);
  requesters_.erase(std::ranges::unique(requesters_, {}, &Requester::serial).begin(), requesters_.end());
}

// Who gives an amount up in this iteration may well have taken it out of the total. A request that went by
// the old total would then claim what is no longer there.
void Brains::reread_totals(abi::Ref cell) {
  Worker& worker = state_.workers.borrow_first(Phase::Updates);
  const abi::Problem problem = guarded([&] {
    Turn turn(worker, state_.cells.slot(cell).cell_type, state_.cells.slot(cell).row);
    for (uint32_t channel = 0; channel < turn.brain.channels.size; ++channel) {
      turn.select_channel(channel);
      for_each_branch(turn.channel->root, [&](Branch& branch) { lower_totals(turn, branch); });
    }
  });
  state_.workers.release_first();
  if (problem != abi::Problem::None) throw std::bad_alloc();
}

// A loser sees the claims that the older cells have got, so its second request is all but sure to succeed.
// Gives whether there was a loser.
bool Brains::settle_claims() {
  BrainScratch& scratch = *scratches_.front();
  bool is_shown = false;
  sort_requesters();
  for (const Requester& requester : requesters_) {
    Mind* mind = find(requester.cell);
    if (mind == nullptr) continue;
    if (brain_of(requester.cell).claims_amounts != 0) {
      if (!std::exchange(is_shown, true)) show_landed_world();
      reread_totals(requester.cell);
    }
    if (grant_claims(*mind, requester.cell)) continue;
    if (!std::exchange(is_shown, true)) show_landed_world();
    scratch.settles_claims = true;
    resume_alone({requester.serial,
                  requester.cell,
                  {.may_decide = requester.may_decide, .only_claims = true},
                  kFirstDrawOfLoser});
    publish(*mind, brain_of(requester.cell));
    grant_claims(*mind, requester.cell);
  }
  scratch.exhausted_areas.clear();
  return std::exchange(scratch.settles_claims, false);
}

void Brains::release_claims(Mind& mind, const abi::Brain& brain, Branch& branch) noexcept {
  for (const Hold& hold : branch.holds) {
    if (hold.state != HoldState::Released) continue;
    claims_.remove(hold);
    const bool may_be_shared =
        hold.amount != 0 && (brain.channels.size > 1 || mind.main.root.children.has_block());
    if (may_be_shared && pass_on_claim(mind, brain, hold)) continue;
    if (state_.cells.is_alive(hold.key.cell)) sole_holders_.note(hold, 0);
  }
  branch.holds.erase_if([](const Hold& hold) { return hold.state == HoldState::Released; });
}

// Makes a Hold that has shared the claim count in place of the one that is released, if there is one.
bool Brains::pass_on_claim(Mind& mind, const abi::Brain& brain, const Hold& released) noexcept {
  Hold* heir = nullptr;
  for_each_hold(mind, brain, [&](Hold& hold) {
    if (heir == nullptr && hold.is_shared && hold.state == HoldState::Held && hold.key == released.key)
      heir = &hold;
  });
  if (heir == nullptr || held_amount(mind, brain, released.key) != 0) return false;
  claims_.remove(*heir);
  heir->is_shared = false;
  heir->amount = 1;
  claims_.add(*heir);
  return true;
}

// Answers the request of each Branch that has one. Gives false if another cell holds what one of them asks
// for.
bool Brains::grant_claims(Mind& mind, abi::Ref cell) noexcept {
  bool has_all = true;
  for_each_branch(mind, brain_of(cell), [&](Branch& branch) {
    if (branch.request == Request::Pending) has_all &= grant_request(mind, branch, cell);
  });
  return has_all;
}

// Grants all the claims that the Branch asks for, or none.
bool Brains::grant_request(Mind& mind, Branch& branch, abi::Ref cell) noexcept {
  const auto is_asked = [](const Hold& hold) { return hold.state == HoldState::Asked; };
  const abi::Brain& brain = brain_of(cell);
  for (Hold& hold : branch.holds) {
    if (is_asked(hold)) share_if_held(mind, brain, hold);
  }
  const bool is_taken = std::ranges::any_of(branch.holds, [&](const Hold& hold) {
    return is_asked(hold) && !hold.is_shared &&
           claims_.amount(hold.key) + amount_in(branch.holds, hold.key, is_asked) > hold.slots;
  });
  if (is_taken || guarded([&] { claims_.reserve(branch.holds.size()); }) != abi::Problem::None) {
    branch.holds.erase_if(is_asked);
    branch.request = Request::Refused;
    return !is_taken;
  }
  for (Hold& hold : branch.holds) {
    if (!is_asked(hold)) continue;
    claims_.add(hold);
    if (state_.cells.is_alive(hold.key.cell)) sole_holders_.note(hold, cell);
    hold.state = HoldState::Held;
  }
  branch.request = Request::None;
  return true;
}

// Sends the host its action events and log lines. If the rounds were cut short for lack of memory, it also
// ends the options of the turns that are still suspended, so that every mind is one that a save can hold.
void Brains::conclude() noexcept {
  const auto abandon = [&](std::pmr::vector<SuspendedTurn>& turns) {
    for (const SuspendedTurn& turn : turns) {
      Mind* mind = find(turn.cell);
      if (mind == nullptr) continue;
      drop_options(*mind, brain_of(turn.cell), blocks_);
      publish(*mind, brain_of(turn.cell));
      host_.settle(*mind, brain_of(turn.cell), turn.cell);
    }
    turns.clear();
  };
  abandon(suspended_);
  for (const Owned<BrainScratch>& scratch : scratches_) {
    abandon(scratch->suspended);
    scratch->settles_claims = false;
    scratch->exhausted_areas.clear();
  }

  sort_requesters();
  for (const Requester& requester : requesters_) {
    Mind* mind = find(requester.cell);
    if (mind == nullptr) continue;
    grant_claims(*mind, requester.cell);
    host_.settle(*mind, brain_of(requester.cell), requester.cell);
  }

  if (log_.channels == 0) return;
  guarded([&] {
    gather_log();
    merge_sort(lines_, spare_lines_,
               [](const PendingLine& a, const PendingLine& b) { return a.serial < b.serial; });
    for (const PendingLine& pending : lines_) log_.log(log_.user, pending.line);
  });
  lines_.clear();
  for (const Owned<BrainScratch>& scratch : scratches_) {
    scratch->lines.clear();
    scratch->line_texts.reset();
  }
}

// Collects the log lines after each round. That keeps a cell's lines in order, since its next ones may come
// from another worker.
void Brains::gather_log() {
  for (const Owned<BrainScratch>& scratch : scratches_) {
    std::pmr::vector<PendingLine>& lines = scratch->lines;
    lines_.insert(lines_.end(), lines.begin(), lines.end());
    lines.clear();
  }
}

}  // namespace gai::runtime
