#include "runtime/brain/search_queue.h"

#include "runtime/brain/log.h"
#include "runtime/brain/plan_finder.h"
#include "runtime/brain/search.h"

namespace gai::runtime {
namespace {

// The most work that a search gets in each lane.
constexpr std::array<PlanningWork, kSearchLanes> kLaneWork = {2'000'000, 16'000'000, kEndlessWork};
constexpr PlanningWork kWorkPerVisit = 250;

// A cell that has waited so many iterations takes the best plan so far, once that has had some polish.
constexpr uint32_t kPatience = 30;
constexpr PlanningWork kPolishingWork = 400'000;

// A search starts again when a cell that it has read is gone, but not for ever. From the second time on, its
// problem is narrowed.
constexpr uint32_t kMostRestarts = 8;

bool has_goal(const abi::Brain& brain) {
  return brain.achievements.size != 0 ||
         std::ranges::count(brain.options, abi::OptionKind::Goal, &abi::Option::kind) != 0;
}

// An `achieve` looks for its answer in every turn, and needs no decision.
void announce_answer(const Brains& brains, abi::Ref cell, const GoalSearch& search) {
  const abi::Brain& brain = brains.brain_of(cell);
  if (search.option >= brain.options.size) return;
  brains.find(cell)->channel_of_option(brain, search.option).must_decide = true;
  brains.wake_up(cell);
}

GoalSearch* find_search(const Mind* mind, uint32_t option, SearchStatus status) {
  if (mind == nullptr) return nullptr;
  GoalSearch* found = std::ranges::find_if(mind->extras().searches, [&](const GoalSearch& search) {
    return search.option == option && search.status == status;
  });
  return found == mind->extras().searches.end() ? nullptr : found;
}

}  // namespace

SearchQueue::SearchQueue(State& state)
    : state_(state),
      waiters_{std::pmr::vector<Waiter>(&state.memory), std::pmr::vector<Waiter>(&state.memory),
               std::pmr::vector<Waiter>(&state.memory)} {
  for (Owned<Lane>& lane : lanes_) lane = make_owned<Lane>(state.memory, state.memory);
}

// A large world still gets a little for each range, so that its few small searches need not wait.
PlanningPurse SearchQueue::purse_for(int32_t ranges) const {
  constexpr int32_t kMostShares = 256;
  const PlanningWork left = std::max<PlanningWork>(budget() - spent_.load(std::memory_order_relaxed), 0);
  const PlanningWork share = left / std::clamp(ranges, 1, kMostShares);
  return {share, share};
}

GoalSearch* SearchQueue::search_in(uint32_t lane) const {
  return find_search(brains_of(state_).find(running(lane).cell), running(lane).option, SearchStatus::Running);
}

uint32_t SearchQueue::waited(const GoalSearch& search) const {
  return static_cast<uint32_t>(state_.view.iteration) - search.asked_in;
}

void SearchQueue::count_planners() {
  planner_count_ = 0;
  planning_ranges_ = 0;
  for (uint32_t type = 0; type < state_.module.cell_types.size; ++type) {
    const abi::Brain* brain = state_.module.cell_types[type].brain;
    if (brain == nullptr || !has_goal(*brain)) continue;
    planner_count_ += static_cast<size_t>(state_.cells.count(type));
    planning_ranges_ += (state_.cells.count(type) + kBrainRangeSize - 1) / kBrainRangeSize;
  }
}

void SearchQueue::vacate(uint32_t index) {
  Lane& lane = *lanes_[index];
  const bool was_long = lane.search.granted > kLaneWork.front();
  lane.search.cell = 0;
  lane.search.option = 0;
  lane.search.granted = lane.search.planned_after = 0;
  lane.search.transcript.clear();
  was_long ? lane.planner.forget() : lane.planner.drop_search();
}

void SearchQueue::settle_for_best(uint32_t lane, GoalSearch& search) {
  search.status = SearchStatus::Planned;
  announce_answer(brains_of(state_), running(lane).cell, search);
  vacate(lane);
}

// Frees the lane if its cell has no more use for the search, or if that can no longer be replayed.
void SearchQueue::review_lane(uint32_t lane) {
  if (running(lane).cell == 0) return;
  GoalSearch* search = search_in(lane);
  if (search != nullptr && !running(lane).transcript.mentions_gone_cell(state_.view.slots)) return;
  if (search != nullptr && !search->plan.empty()) return settle_for_best(lane, *search);
  if (search != nullptr) {
    search->status = SearchStatus::Queued;
    ++search->setbacks;
  }
  vacate(lane);
}

void SearchQueue::gather_waiters() {
  for (std::pmr::vector<Waiter>& waiters : waiters_) waiters.clear();
  brains_of(state_).for_each([&](const Mind& mind, const abi::Brain& /*brain*/, abi::Ref cell) {
    for (GoalSearch& search : mind.extras().searches) {
      // Only a damaged save has a search that runs in no lane.
      if (search.status == SearchStatus::Running && search_in(search.lane) != &search)
        search.status = SearchStatus::Queued;
      if (search.status != SearchStatus::Queued) continue;
      waiters_[search.lane].push_back({waited(search), state_.cells.serial_of(cell), search.option, cell});
      ++waiting_count_;
    }
  });
  for (std::pmr::vector<Waiter>& waiters : waiters_) std::make_heap(waiters.begin(), waiters.end());
}

void SearchQueue::answer(Turn& turn, uint32_t lane, GoalSearch& search, const PlanOutcome& outcome) {
  if (outcome.fault != 0) turn.worker.report(turn.self(), outcome.fault);
  if (brains_of(state_).logs(LogChannel::Planner)) write_answer_line(turn, search, outcome);
  record_answer(turn, search, outcome);
  announce_answer(brains_of(state_), turn.self(), search);
  vacate(lane);
}

// It moves on with its progress if the next lane is free. Else it starts again there in its turn.
void SearchQueue::outgrow(uint32_t lane, GoalSearch& search) {
  const uint32_t next = lane + 1;
  if (has_work(next) && !search.plan.empty()) return settle_for_best(lane, search);
  search.lane = next;
  if (!has_work(next)) return std::swap(lanes_[lane], lanes_[next]);
  search.status = SearchStatus::Queued;
  vacate(lane);
}

// Gives the work that it has used.
PlanningWork SearchQueue::grant(Turn& turn, uint32_t index, GoalSearch& search, PlanningWork share) {
  Lane& lane = *lanes_[index];
  RunningSearch& job = lane.search;
  const abi::Option& goal = turn.brain.searched(search.option);
  turn.select_channel(goal.channel);
  GoalRequest request(turn, goal,
                      is_running(*turn.channel, turn.brain, search)
                          ? turn.running_activity()
                          : turn.trial_activity(search.records.at(0)));
  if (search.status == SearchStatus::Queued) {
    search.status = SearchStatus::Running;
    request.terms.narrowing = std::max(search.setbacks, 1U) - 1;
    PlanOutcome outcome{.status = PlanStatus::LimitReached};
    if (search.setbacks <= kMostRestarts && !turn.refers_to_gone(*goal.record, search.records.at(0)))
      outcome = lane.planner.capture(turn.worker, request.terms, job.transcript);
    if (turn.fault != 0) outcome = {.status = PlanStatus::Faulted, .fault = turn.fault};
    if (outcome.status != PlanStatus::Unfinished) {
      answer(turn, index, search, outcome);
      return outcome.work;
    }
  }

  const bool is_impatient = waited(search) >= kPatience;
  const PlanningWork before = job.granted;
  job.granted =
      std::min(before + (is_impatient ? std::min(share, kPolishingWork / 2) : share), kLaneWork[index]);
  request.terms.allowance = job.granted;
  const PlanOutcome& outcome = lane.planner.advance(turn.worker, request.terms, job.transcript);
  const PlanningWork used = std::max<PlanningWork>(outcome.work - before, 0);
  if (outcome.status != PlanStatus::Unfinished) {
    answer(turn, index, search, outcome);
    return used;
  }
  if (search.plan.empty()) job.planned_after = job.granted;
  keep_plan(turn, search, outcome);
  if (is_impatient && job.granted - job.planned_after >= kPolishingWork) {
    settle_for_best(index, search);
  } else if (job.granted == kLaneWork[index] && index + 1 < kSearchLanes) {
    outgrow(index, search);
  }
  return used;
}

PlanningWork SearchQueue::serve(uint32_t lane, PlanningWork share) {
  PlanningWork used = 0;
  while (used < share && has_work(lane)) {
    RunningSearch& job = lanes_[lane]->search;
    GoalSearch* search = search_in(lane);
    if (job.cell == 0) {
      std::pop_heap(waiters_[lane].begin(), waiters_[lane].end());
      job.cell = waiters_[lane].back().cell;
      job.option = waiters_[lane].back().option;
      waiters_[lane].pop_back();
      search = find_search(brains_of(state_).find(job.cell), job.option, SearchStatus::Queued);
    }
    if (search == nullptr) {
      vacate(lane);
      continue;
    }
    const abi::Slot& slot = state_.cells.slot(job.cell);
    Turn turn(state_.workers.borrow_first(Phase::Updates), slot.cell_type, slot.row);
    const Stopwatch stopwatch = state_.stopwatch(turn.worker, ProfileArea::Planning, slot.cell_type);
    used += kWorkPerVisit + grant(turn, lane, *search, share - used);
  }
  return used;
}

void SearchQueue::run() {
  count_planners();
  waiting_count_ = 0;
  spent_.store(0, std::memory_order_relaxed);
  if (!may_have_work_.load(std::memory_order_relaxed)) return;
  for (uint32_t lane = 0; lane < kSearchLanes; ++lane) review_lane(lane);
  gather_waiters();

  // What one lane does not need goes to the others, in the next pass if they came before it.
  PlanningWork left = budget();
  bool is_busy = false;
  for (uint32_t pass = 0; pass < kSearchLanes; ++pass) {
    for (uint32_t lane = 0; lane < kSearchLanes && left > 0; ++lane) {
      PlanningWork sharers = 0;
      for (uint32_t later = lane; later < kSearchLanes; ++later) sharers += has_work(later) ? 1 : 0;
      is_busy |= sharers != 0;
      if (has_work(lane)) left -= serve(lane, std::max<PlanningWork>(left / sharers, 1));
    }
  }
  may_have_work_.store(is_busy, std::memory_order_relaxed);
  // A quarter is always kept for the turns, so that a busy queue delays no small search.
  spent_.store(std::min(budget() - left, budget() - (budget() / 4)), std::memory_order_relaxed);
}

void SearchQueue::replace(std::span<const RunningSearch> searches) {
  notify();
  for (uint32_t index = 0; index < kSearchLanes; ++index) {
    if (index >= searches.size() || searches[index].cell == 0) continue;
    const RunningSearch& wanted = searches[index];
    const auto same = std::ranges::find_if(lanes_, [&](const Owned<Lane>& lane) {
      return lane->search.cell == wanted.cell && lane->search.option == wanted.option &&
             lane->search.transcript == wanted.transcript;
    });
    if (same == lanes_.end()) {
      vacate(index);
    } else {
      std::swap(*same, lanes_[index]);
    }
    lanes_[index]->search = wanted;
  }
  for (uint32_t index = 0; index < kSearchLanes; ++index) {
    if (index >= searches.size() || searches[index].cell == 0) vacate(index);
  }
}

void SearchQueue::add_to(Hasher& hasher) const {
  for (uint32_t lane = 0; lane < kSearchLanes; ++lane) {
    const RunningSearch& search = running(lane);
    if (search.cell == 0) continue;
    hasher.add(lane);
    hasher.add(search.option);
    hasher.add(static_cast<uint64_t>(search.granted));
    hasher.add(static_cast<uint64_t>(search.planned_after));
    search.transcript.add_to(hasher, state_);
  }
}

}  // namespace gai::runtime
