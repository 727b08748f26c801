// The planner finds a cheapest series of actions that meets a goal. One Planner works on one problem at a
// time, either within a turn or over several iterations. What it keeps between problems only saves time: no
// outcome depends on it.
#pragma once

#include <memory_resource>

#include "runtime/planner/request.h"
#include "runtime/planner/transcript.h"
#include "runtime/values/memory.h"

namespace gai::runtime {

// Each call is made within a turn of the planning cell, with the context's Frame set. Its outcome lasts until
// the next. None throws: a search that runs out of memory has reached its limit.
class Planner {
 public:
  explicit Planner(Memory& memory);
  ~Planner();

  // Searches from the world as it is, for no more than the request's allowance.
  const PlanOutcome& search(abi::Context& context, const PlanRequest& request);

  // Follows a plan from the world as it is. The outcome has the steps that can be taken, and is Found if they
  // reach the goal. The request's filter may leave out all variants but the plan's.
  const PlanOutcome& check(abi::Context& context, const PlanRequest& request, std::span<const PlanStep> plan,
                           const StepMatcher& matcher);

  // Grounds a problem into an empty transcript, for `advance`. The outcome is Unfinished if all went well.
  const PlanOutcome& capture(abi::Context& context, const PlanRequest& request, Transcript& transcript);
  // The outcome of a captured problem after the request's allowance, counted from its start. The planner goes
  // on from where it was if it has worked on the same transcript, and else replays. It appends what it reads.
  const PlanOutcome& advance(abi::Context& context, const PlanRequest& request, Transcript& transcript);
  // Must be called when that transcript has been changed by anything but `advance`.
  void drop_search();

  // Gives back all memory. Must be called before the module whose goals it has searched is unloaded.
  void forget();

 private:
  class Engine;

  // It is exempt from the world's limit, so that no outcome depends on what other threads hold.
  class SearchMemory final : public std::pmr::memory_resource {
   public:
    explicit SearchMemory(Memory& memory) : memory_(memory) {}
    size_t bytes_in_use() const { return in_use_; }
    size_t world_limit() const { return memory_.limit(); }

   private:
    void* do_allocate(size_t size, size_t alignment) override;
    void do_deallocate(void* block, size_t size, size_t alignment) override;
    bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

    Memory& memory_;
    size_t in_use_ = 0;
  };

  template <typename Work>
  const PlanOutcome& run(const PlanRequest& request, const Work& work);

  SearchMemory memory_;
  Owned<Engine> engine_;  // made by the first search
  PlanOutcome outcome_;
};

}  // namespace gai::runtime
