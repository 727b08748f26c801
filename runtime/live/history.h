// The world's recent past, while a viewer is there. History is the world's first Probe: it passes each call
// on to its own recorders and to the game's trace, and tells the breakpoints what happens.
//
// A recording cannot forget its beginning. So a successor starts when the recorder is three quarters full,
// and takes its place when it is full.
#pragma once

#include <array>
#include <memory>

#include "runtime/live/breakpoints.h"
#include "runtime/trace/recorder.h"

namespace gai::live {

struct HistorySettings {
  std::string title;
  std::vector<std::string> names;  // of the cells to record
  size_t room;
  runtime::trace::Sources sources;
};

class History final : public runtime::Probe {
 public:
  // It watches the world for as long as it lives. `generation` counts the recorders that have been shown.
  History(gai_world& world, const HistorySettings& settings, Breakpoints& breakpoints, uint64_t& generation);
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  ~History();

  uint64_t iterations() const { return iterations_; }
  uint64_t states() const { return states_; }
  // This cell's decisions are explained, however short of room the recording is.
  void focus_on(uint64_t serial) { focus_ = serial; }
  // Appends the recording, with the world as it stands as its last frame.
  void write(std::string& out);

  void state_replaced() noexcept override;
  bool watches(runtime::State& state) noexcept override;
  void iteration_begins(runtime::State& state) noexcept override;
  void effect_lands(const runtime::Effect& effect) noexcept override;
  void iteration_ends(runtime::State& state) noexcept override;
  void decision_begins(runtime::Turn& turn) noexcept override;
  void passed(runtime::Turn& turn, const runtime::BrainEvent& event) noexcept override;
  void drew(abi::Ref cell, const runtime::Drawing& drawing) noexcept override;
  int64_t nanoseconds() const noexcept override;
  void spent(runtime::ProfileArea area, uint32_t cell_type, int64_t nanoseconds) noexcept override;

 private:
  struct Segment {
    Segment(const HistorySettings& settings, const abi::Module& module);

    runtime::Memory memory;
    runtime::trace::Recorder recorder;
  };

  void rotate();
  std::array<runtime::Probe*, 3> probes() const;

  gai_world& world_;
  const HistorySettings& settings_;
  Breakpoints& breakpoints_;
  uint64_t& generation_;
  std::unique_ptr<Segment> current_;
  std::unique_ptr<Segment> successor_;
  std::vector<runtime::Probe*> watching_;  // in this iteration
  uint64_t focus_ = 0;
  uint64_t iterations_ = 0;
  uint64_t states_ = 0;
  size_t earlier_faults_ = 0;  // in the world's output, as the iteration began
};

}  // namespace gai::live
