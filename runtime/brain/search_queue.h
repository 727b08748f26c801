// The world's budget for planning, and the queue of the searches that did not fit in their cell's turn.
//
// Each iteration the queue goes first, on the stepping thread. What it leaves of the budget is split evenly
// over the ranges of cells that think, each of which one thread runs in row order. So who gets how much work
// follows from the world's state, and never from threads.
//
// The queue has a few lanes, which share its work evenly. Each serves its cells first come, first served, and
// runs one search at a time, which bounds the memory. A search that outlasts its lane moves to the next, so
// long searches never hold up short ones.
#pragma once

#include <array>
#include <atomic>
#include <tuple>

#include "runtime/brain/mind.h"
#include "runtime/planner/planner.h"

namespace gai::runtime {

struct State;
class Turn;

inline constexpr PlanningWork kDefaultPlanningBudget = 1'000'000;

// The state of the search in one lane. Its outcome arrives once it has been granted the work that it takes.
struct RunningSearch {
  explicit RunningSearch(std::pmr::memory_resource& memory) : transcript(memory) {}

  abi::Ref cell = 0;  // 0 if the lane is free
  uint32_t option = 0;
  PlanningWork granted = 0;
  PlanningWork planned_after = 0;  // what it had been granted when it had its first plan
  Transcript transcript;
};

// What the cells of one range may still spend on searches within their turns.
struct PlanningPurse {
  PlanningWork share = 0;
  PlanningWork left = 0;

  // Half, so that one hard search cannot starve the easy ones after it.
  PlanningWork allowance() const { return std::min(left / 2, kDefaultPlanningBudget); }
};

class SearchQueue {
 public:
  explicit SearchQueue(State& state);

  void set_budget(PlanningWork work) { budget_ = work; }  // 0 for no limit
  PlanningWork budget() const { return budget_ != 0 ? std::min(budget_, kEndlessWork) : kEndlessWork; }

  // As an iteration begins: goes on with the searches, and leaves the answers in the minds.
  void run();
  // For each of so many ranges that are about to run.
  PlanningPurse purse_for(int32_t ranges) const;
  void settle(const PlanningPurse& purse) {
    if (purse.left != purse.share) spent_.fetch_add(purse.share - purse.left, std::memory_order_relaxed);
  }
  // Any thread may say that a mind has a new search that is Queued.
  void notify() { may_have_work_.store(true, std::memory_order_relaxed); }
  size_t waiting() const { return waiting_count_; }   // as the iteration began
  size_t planners() const { return planner_count_; }  // the cells that have goals
  int32_t planning_ranges() const { return planning_ranges_; }

  const RunningSearch& running(uint32_t lane) const { return lanes_[lane]->search; }
  // After the minds have been replaced from outside. A search that is still the same keeps its progress.
  void replace(std::span<const RunningSearch> searches);
  void add_to(Hasher& hasher) const;

 private:
  struct Lane {
    explicit Lane(Memory& memory) : search(memory), planner(memory) {}

    RunningSearch search;
    Planner planner;
  };

  struct Waiter {
    uint32_t waited;
    uint64_t serial;
    uint32_t option;
    abi::Ref cell;

    // As a heap wants it: whether this one goes later.
    bool operator<(const Waiter& other) const {
      return std::tuple(waited, other.serial, other.option) < std::tuple(other.waited, serial, option);
    }
  };

  GoalSearch* search_in(uint32_t lane) const;
  uint32_t waited(const GoalSearch& search) const;
  void count_planners();
  void review_lane(uint32_t lane);
  void gather_waiters();
  bool has_work(uint32_t lane) const { return running(lane).cell != 0 || !waiters_[lane].empty(); }
  PlanningWork serve(uint32_t lane, PlanningWork share);
  PlanningWork grant(Turn& turn, uint32_t lane, GoalSearch& search, PlanningWork share);
  void outgrow(uint32_t lane, GoalSearch& search);
  void answer(Turn& turn, uint32_t lane, GoalSearch& search, const PlanOutcome& outcome);
  void settle_for_best(uint32_t lane, GoalSearch& search);
  void vacate(uint32_t lane);

  State& state_;
  PlanningWork budget_ = kDefaultPlanningBudget;
  std::array<Owned<Lane>, kSearchLanes> lanes_;
  std::array<std::pmr::vector<Waiter>, kSearchLanes> waiters_;
  std::atomic<bool> may_have_work_ = true;
  std::atomic<PlanningWork> spent_ = 0;  // in this iteration
  size_t waiting_count_ = 0;
  size_t planner_count_ = 0;
  int32_t planning_ranges_ = 0;
};

}  // namespace gai::runtime
