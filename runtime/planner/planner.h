// Finds a cheapest plan for a goal. A Planner serves one thread, and all the cells that run on it. What it
// keeps between searches only saves time: no outcome depends on it.
#pragma once

#include <memory_resource>
#include <span>

#include "runtime/abi/planning.h"
#include "runtime/values/memory.h"

namespace gai::runtime {

struct PlanStep {
  uint32_t action;       // among all the actions of the cell's type, in source order
  const void* bindings;  // a struct of the action's bindings; its lists last for the turn
  float cost;
};

// Leaves out variants of actions, such as those that wait to retry or whose claims are taken.
class VariantFilter {
 public:
  // Is asked once a search about each variant that passes `when` and could matter.
  virtual bool allows(uint32_t action, const void* bindings) = 0;

 protected:
  ~VariantFilter() = default;
};

class SearchLog {
 public:
  // The search expands a state. `step` led there from the `parent`-th state that it expanded, counting from
  // 0; it is null for the first. `estimate` is a lower bound of the cost that is left.
  virtual void expanded(uint32_t parent, const PlanStep* step, float cost, float estimate) = 0;

 protected:
  ~SearchLog() = default;
};

struct PlanRequest {
  const abi::Domain* domain = nullptr;
  int32_t row = 0;
  const void* bindings = nullptr;   // a struct of the goal's
  const uint64_t* facts = nullptr;  // null if all are false
  bool running = false;             // what `running` says in `wants`
  VariantFilter* filter = nullptr;  // null is faster, if nothing is left out
  SearchLog* log = nullptr;
};

enum class PlanStatus : uint8_t { Found, AlreadyMet, NoPlan, LimitReached, Faulted };

// A part of `wants`, or of a `requires` on the way to it, that is false and that no action can make true.
struct Obstacle {
  const char* text = nullptr;  // as in the source; null if no single condition is to blame
  uint32_t site = 0;
};

struct PlanOutcome {
  PlanStatus status = PlanStatus::NoPlan;
  std::span<const PlanStep> steps{};
  float cost = 0;
  uint32_t expanded = 0;
  Obstacle obstacle{};  // for NoPlan
  abi::Fault fault = 0;
};

class Planner {
 public:
  explicit Planner(std::pmr::memory_resource& memory);
  ~Planner();

  // Searches from the world as `context` sees it, within a turn; its Frame must be set. The outcome lasts
  // until the next search. It does not throw: a lack of memory is a fault.
  const PlanOutcome& search(abi::Context& context, const PlanRequest& request);
  // Must be called before the module whose goals it has searched is unloaded.
  void forget();

 private:
  class Engine;

  std::pmr::memory_resource* memory_;
  Owned<Engine> engine_;  // made by the first search
  PlanOutcome outcome_;
};

}  // namespace gai::runtime
