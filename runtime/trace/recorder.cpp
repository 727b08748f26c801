#include "runtime/trace/recorder.h"

#include <chrono>

#include "runtime/trace/event_capture.h"
#include "runtime/trace/members.h"

namespace gai::runtime::trace {
namespace {

constexpr int64_t kGuessedFrames = 1000;  // still to come, if the end is not known

}  // namespace

Recorder::StateCapture::StateCapture(Recording& recording, State& state, const Sources& sources)
    : encoder(recording, state, sources), graphs(&recording.memory()), profiles(&recording.memory()) {}

Recorder::Recorder(std::pmr::memory_resource& memory, const Settings& settings)
    : settings_(settings),
      recording_(memory, settings.room),
      selection_(memory),
      cells_(memory, selection_),
      world_subjects_(&memory),
      title_(settings.title, &memory) {
  settings_.title = title_;
}

template <typename Work>
void Recorder::attempt(const Work& work) noexcept {
  if (!is_open_) return;
  try {
    work();
  } catch (...) {  // RecordingFull, std::bad_alloc, or whatever the host's `read_source` throws
    is_cut_short_ = true;
    is_open_ = false;
  }
}

Summary Recorder::summary() const { return {iterations_, recording_.size(), is_thinned_, is_cut_short_}; }

std::array<Word, 3> Recorder::header() const {
  return {iterations_, is_thinned_ ? 1U : 0U, is_cut_short_ ? 1U : 0U};
}

void Recorder::write(Sink& sink) const { recording_.write(sink, header()); }

void Recorder::write_so_far(State& state, Sink& sink) {
  attempt([&] { capture_present(state); });
  if (!is_open_) return write(sink);
  recording_.write_with_open_frame(sink, header());
}

// States

void Recorder::state_replaced() noexcept { capture_.reset(); }

Subject& Recorder::continue_subject(SubjectKind kind, Blob name, Blob layout, size_t tracks) {
  for (Subject* known : world_subjects_) {
    if (known->kind == kind && known->name == name && known->layout == layout &&
        known->last_frame == recording_.frame() - 1)
      return *known;
  }
  return *world_subjects_.emplace_back(&recording_.add_subject(kind, name, layout, tracks));
}

Recorder::StateCapture& Recorder::bind(State& state) {
  if (capture_) return *capture_;
  capture_ = make_owned<StateCapture>(recording_.memory(), recording_, state, settings_.sources);
  StateCapture& bound = *capture_;
  const abi::Module& module = state.module;
  clock_ = &continue_subject(SubjectKind::Clock, recording_.text(settings_.title), 0, 3);

  Words members(&recording_.memory());
  size_t tracks = 0;
  for (const abi::Global& global : module.globals) {
    if (global.is_const == 0)
      tracks += describe_member(members, bound.encoder, global.name, MemberRole::Global, 0, *global.type);
  }
  bound.globals = &continue_subject(SubjectKind::Globals, 0, recording_.tuple(members), tracks);

  for (uint32_t index = 0; index < module.graphs.size; ++index) {
    const Blob name = recording_.text(module.graphs[index].name);
    bound.graphs.emplace_back(continue_subject(SubjectKind::Graph, name, 0, GraphCapture::kTracks), index);
  }
  for (size_t type = 0; type <= module.cell_types.size; ++type) {
    const Blob name = type < module.cell_types.size ? recording_.text(module.cell_types[type].name) : 0;
    bound.profiles.emplace_back().subject =
        &continue_subject(SubjectKind::Profile, name, 0, kProfileAreas + 1);
  }
  cells_.describe_types(bound.encoder);
  return bound;
}

// Frames

void Recorder::capture_state(State& state) {
  StateCapture& bound = bind(state);
  clock_->last_frame = bound.globals->last_frame = recording_.frame();
  recording_.set(clock_->tracks[0], static_cast<Word>(state.view.iteration));
  capture_wide(&clock_->tracks[1], recording_, state.view.time);

  Track* track = bound.globals->tracks.data();
  for (uint32_t index = 0; index < state.module.globals.size; ++index) {
    const abi::Global& global = state.module.globals[index];
    if (global.is_const == 0) track = capture_member(track, bound.encoder, *global.type, state.global(index));
  }
  for (GraphCapture& graph : bound.graphs) graph.capture(bound.encoder);
  for (uint32_t type = 0; type < bound.profiles.size(); ++type) {
    Subject& subject = *bound.profiles[type].subject;
    subject.last_frame = recording_.frame();
    recording_.set(subject.tracks[kProfileAreas],
                   type < state.cells.type_count() ? state.cells.count(type) : state.cells.living());
  }
  cells_.capture_state(bound.encoder);
}

void Recorder::capture_profiles() {
  for (Profile& profile : capture_->profiles) {
    for (size_t area = 0; area < kProfileAreas; ++area) {
      const int64_t time = std::clamp<int64_t>(profile.nanoseconds[area].exchange(0), 0, UINT32_MAX);
      recording_.set(profile.subject->tracks[area], static_cast<Word>(time));
    }
  }
}

bool Recorder::watches(State& state) noexcept {
  if (state.view.iteration < settings_.first_iteration) return false;
  if (state.view.iteration > settings_.last_iteration) finish(state);
  attempt([&] { bind(state); });
  return is_open_;
}

void Recorder::iteration_begins(State& state) noexcept {
  earlier_faults_ = state.output.faults().size();
  has_begun_ = true;
  attempt([&] {
    capture_state(state);
    capture_received(cells_, capture_->encoder, state.view.iteration == next_iteration_);
  });
}

void Recorder::effect_lands(const Effect& effect) noexcept {
  if (!is_captured(effect)) return;
  attempt([&] {
    State& state = capture_->encoder.state;
    const Stopwatch stopwatch = state.stopwatch(state.host, ProfileArea::Probing);
    capture_effect(cells_, capture_->encoder, effect);
  });
}

void Recorder::iteration_ends(State& state) noexcept {
  if (!std::exchange(has_begun_, false)) return;
  attempt([&] {
    capture_faults(cells_, capture_->encoder, state.output.faults().subspan(earlier_faults_));
    cells_.capture_overlays(recording_);
    cells_.capture_outcomes(capture_->encoder);
    capture_profiles();
    recording_.close_frame();
    ++iterations_;
    next_iteration_ = state.view.iteration;
    const int64_t left = int64_t{settings_.last_iteration} - state.view.iteration + 2;
    throttle_.adjust(recording_.size(), recording_.room(),
                     settings_.last_iteration == INT32_MAX ? kGuessedFrames : left);
  });
}

void Recorder::capture_present(State& state) {
  state.settle();
  state.graphs.refresh();
  capture_state(state);
  cells_.capture_outcomes(capture_->encoder);
}

void Recorder::finish(State& state) noexcept {
  attempt([&] {
    capture_present(state);
    recording_.close_frame();
  });
  is_open_ = false;
}

// Brains

void Recorder::decision_begins(Turn& turn) noexcept {
  attempt([&] {
    CellCapture::Entry* entry = cells_.find(turn.self(), recording_.frame());
    if (entry == nullptr || turn.fault != 0) return;
    const Stopwatch stopwatch = turn.state.stopwatch(turn.worker, ProfileArea::Probing);
    CellCapture::ChannelEntry& channel = entry->channels[turn.channel_index];
    const bool is_in_focus = turn.serial() == focus_;
    const bool is_its_turn = is_in_focus || throttle_.is_turn_of(entry->subject->serial, recording_.frame());
    if (is_its_turn || throttle_.keeps_changes()) {
      const bool may_fall_idle = !turn.channel->option && !channel.was_idle;
      const Explanation explanation(
          turn, recording_.memory(),
          is_its_turn || may_fall_idle ? Explanation::Wanted::Always : Explanation::Wanted::IfItChanges);
      if (!explanation.options.empty()) {
        const std::scoped_lock lock(mutex_);
        entry->overlays.forget_candidates(turn.brain, turn.channel_index);
        for (const OptionReport& report : explanation.options) {
          if (is_in_focus || throttle_.keeps_candidates())
            entry->overlays.add_candidates(capture_->encoder, turn.brain, report);
        }
        return cells_.add_decision(*entry, capture_->encoder, turn, explanation);
      }
    }
    channel.decided = Decided::Unexplained;
    is_thinned_ = true;
  });
}

void Recorder::passed(Turn& turn, const BrainEvent& event) noexcept {
  attempt([&] {
    CellCapture::Entry* entry = cells_.find(turn.self(), recording_.frame());
    if (entry == nullptr) return;
    const Stopwatch stopwatch = turn.state.stopwatch(turn.worker, ProfileArea::Probing);
    const std::scoped_lock lock(mutex_);
    BlobEncoder& encoder = capture_->encoder;
    CellCapture::add_event(*entry, static_cast<Word>(event.kind), recording_.text(event.verb),
                           encoder.call(event.name, event.type, event.record),
                           recording_.text(event.why != nullptr ? event.why : ""), encoder.site(event.site));
    CellCapture::ChannelEntry& channel = entry->channels[turn.channel_index];
    // What is cancelled did not run in this iteration, and what begins takes the place of whatever ended.
    const Blob name = event.why == nullptr ? recording_.text(event.name) : 0;
    if (event.kind == BrainEventKind::OptionEnds)
      channel.ended_option = name != 0 || channel.ended_action != 0 ? recording_.text(event.name) : 0;
    if (event.kind == BrainEventKind::ActionBegins) channel.ended_action = 0;
    if (event.kind == BrainEventKind::ActionEnds && channel.ended_action == 0) channel.ended_action = name;
  });
}

void Recorder::drew(abi::Ref cell, const Drawing& drawing) noexcept {
  attempt([&] {
    CellCapture::Entry* entry = cells_.find(cell, recording_.frame());
    if (entry == nullptr) return;
    const std::scoped_lock lock(mutex_);
    entry->overlays.add_shape(capture_->encoder, drawing);
  });
}

// Time

int64_t Recorder::nanoseconds() const noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

void Recorder::spent(ProfileArea area, uint32_t cell_type, int64_t nanoseconds) noexcept {
  if (area == ProfileArea::Probing) return;
  Profile& profile = area < ProfileArea::Handlers ? capture_->profiles.back() : capture_->profiles[cell_type];
  profile.nanoseconds[static_cast<size_t>(area)].fetch_add(nanoseconds, std::memory_order_relaxed);
}

}  // namespace gai::runtime::trace
