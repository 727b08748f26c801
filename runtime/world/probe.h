// The hooks through which a recorder or a profiler (runtime/trace) observes a stepping world. A probe changes
// nothing. Without one, each hook costs only a test for a null pointer.
#pragma once

#include <cstdint>

#include "runtime/abi/drawing.h"

namespace gai::runtime {

struct Effect;
struct State;
class Turn;

// What time is spent on. The first two are the world's, and the others a cell type's.
enum class ProfileArea : uint8_t { Tracking, Landing, Handlers, Updates, Brain, Planning, Probing };

enum class BrainEventKind : uint8_t { OptionNote, OptionBegins, OptionEnds, ActionBegins, ActionEnds };

// A change in what a brain does, such as "cancels", "walk", "it has lost".
struct BrainEvent {
  BrainEventKind kind;
  const char* verb;
  const char* name;
  uint32_t site;
  const abi::Type& type;  // of `record`
  const void* record;
  const char* why;  // or null
};

struct Drawing {
  abi::Shape shape;
  const abi::Type& type;  // of `values`
  const void* values;
};

class Probe {
 public:
  // Called when a reload or a load has given the world another State, and perhaps another module.
  virtual void state_replaced() noexcept = 0;
  // Asked before each iteration. The calls below come only in those that it watches.
  virtual bool watches(State& state) noexcept = 0;
  virtual void iteration_begins(State& state) noexcept = 0;      // once the cells are on their graphs
  virtual void effect_lands(const Effect& effect) noexcept = 0;  // just before it does
  virtual void iteration_ends(State& state) noexcept = 0;

  // These come from any thread.
  virtual void decision_begins(Turn& turn) noexcept = 0;
  virtual void passed(Turn& turn, const BrainEvent& event) noexcept = 0;
  virtual void drew(abi::Ref cell, const Drawing& drawing) noexcept = 0;
  virtual int64_t nanoseconds() const noexcept = 0;
  virtual void spent(ProfileArea area, uint32_t cell_type, int64_t nanoseconds) noexcept = 0;

 protected:
  ~Probe() = default;
};

// Tells the probe how long its scope took, less the time of the stopwatches within it.
class Stopwatch {
 public:
  // `timed` is the sum of all that this thread has reported.
  Stopwatch(Probe* probe, int64_t& timed, ProfileArea area, uint32_t cell_type = 0)
      : probe_(probe), timed_(timed), area_(area), cell_type_(cell_type) {
    if (probe_ != nullptr) untimed_before_ = untimed();
  }
  ~Stopwatch() {
    if (probe_ == nullptr) return;
    const int64_t own = untimed() - untimed_before_;
    timed_ += own;
    probe_->spent(area_, cell_type_, own);
  }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;

 private:
  int64_t untimed() const { return probe_->nanoseconds() - timed_; }

  Probe* probe_;
  int64_t& timed_;
  ProfileArea area_;
  uint32_t cell_type_;
  int64_t untimed_before_ = 0;
};

}  // namespace gai::runtime
