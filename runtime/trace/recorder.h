// The Recorder watches a world through the Probe interface. It records a frame for each iteration: the state
// as the iteration began, and what happened in it.
//
// A decision is explained by a dry run just before the real one, in the same turn, so both see the same
// state. When space or memory runs out, the recording ends with its last whole frame, and the world is not
// affected.
#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "runtime/trace/cell_capture.h"
#include "runtime/trace/graph_capture.h"
#include "runtime/trace/throttle.h"

namespace gai::runtime::trace {

struct Settings {
  std::string_view title;
  int32_t first_iteration;
  int32_t last_iteration;
  size_t room;
  Sources sources;
};

struct Summary {
  Word iterations = 0;
  size_t bytes = 0;
  bool is_thinned = false;
  bool is_cut_short = false;
};

class Recorder final : public Probe {
 public:
  Recorder(std::pmr::memory_resource& memory, const Settings& settings);

  Selection& selection() { return selection_; }  // before the first iteration
  bool is_open() const { return is_open_; }
  Summary summary() const;

  // Ends the recording, between iterations. The world as it stands becomes the last frame.
  void finish(State& state) noexcept;
  void write(Sink& sink) const;
  // Writes what `finish` and `write` would, but the recording goes on.
  void write_so_far(State& state, Sink& sink);
  // The cell with this serial has all its decisions explained, however short of room the recording is.
  void focus_on(uint64_t serial) { focus_ = serial; }

  void state_replaced() noexcept override;
  bool watches(State& state) noexcept override;
  void iteration_begins(State& state) noexcept override;
  void effect_lands(const Effect& effect) noexcept override;
  void iteration_ends(State& state) noexcept override;
  void decision_begins(Turn& turn) noexcept override;
  void passed(Turn& turn, const BrainEvent& event) noexcept override;
  void drew(abi::Ref cell, const Drawing& drawing) noexcept override;
  int64_t nanoseconds() const noexcept override;
  void spent(ProfileArea area, uint32_t cell_type, int64_t nanoseconds) noexcept override;

 private:
  static constexpr size_t kProfileAreas = static_cast<size_t>(ProfileArea::Probing);

  // The time spent on a cell type or on the world. Its tracks are the nanoseconds of each ProfileArea, and
  // then the number of cells.
  struct Profile {
    Subject* subject = nullptr;
    std::array<std::atomic<int64_t>, kProfileAreas> nanoseconds{};
  };

  // The parts of the Recorder that refer to one State, and are made anew after a load or a reload.
  struct StateCapture {
    StateCapture(Recording& recording, State& state, const Sources& sources);

    BlobEncoder encoder;
    Subject* globals = nullptr;
    std::pmr::vector<GraphCapture> graphs;
    std::pmr::deque<Profile> profiles;  // each cell type's, then the world's
  };

  template <typename Work>
  void attempt(const Work& work) noexcept;
  StateCapture& bind(State& state);
  Subject& continue_subject(SubjectKind kind, Blob name, Blob layout, size_t tracks);
  void capture_state(State& state);
  void capture_present(State& state);
  std::array<Word, 3> header() const;
  void capture_profiles();

  Settings settings_;
  Recording recording_;
  Selection selection_;
  CellCapture cells_;
  Throttle throttle_;
  std::pmr::vector<Subject*> world_subjects_;  // the subjects other than cells
  Owned<StateCapture> capture_;
  Subject* clock_ = nullptr;  // the iteration, and the time
  std::pmr::string title_;

  std::mutex mutex_;  // of `recording_`, while brains run
  std::atomic<bool> is_open_ = true;
  std::atomic<bool> is_thinned_ = false;
  std::atomic<bool> is_cut_short_ = false;
  bool has_begun_ = false;  // the open frame
  Word iterations_ = 0;
  uint64_t focus_ = 0;
  int32_t next_iteration_ = 0;  // unless a load or a restore comes between
  size_t earlier_faults_ = 0;   // in the world's output, as the iteration began
};

}  // namespace gai::runtime::trace
