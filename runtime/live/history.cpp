#include "runtime/live/history.h"

#include <chrono>

#include "runtime/brain/turn.h"

namespace gai::live {
namespace {

constexpr size_t kMostIterations = 1200;
constexpr size_t kMemoryPerByte = 3;
constexpr size_t kSpareMemory = 128'000'000;  // for the tracks of many cells, most of which stay short

class StringSink final : public runtime::trace::Sink {
 public:
  explicit StringSink(std::string& out) : out_(out) {}

  void write(std::span<const uint8_t> bytes) override {
    out_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  }

 private:
  std::string& out_;
};

}  // namespace

History::Segment::Segment(const HistorySettings& settings, const abi::Module& module)
    : memory({}, (kMemoryPerByte * settings.room) + kSpareMemory),
      recorder(memory, {settings.title, 0, INT32_MAX, settings.room, settings.sources}) {
  for (const std::string& name : settings.names) recorder.selection().add_name(name, module);
}

History::History(gai_world& world, const HistorySettings& settings, Breakpoints& breakpoints,
                 uint64_t& generation)
    : world_(world), settings_(settings), breakpoints_(breakpoints), generation_(generation) {
  watching_.reserve(probes().size());
  rotate();
  world.core.persistent().viewer = this;
}

History::~History() { world_.core.persistent().viewer = nullptr; }

void History::rotate() {
  const auto is_past = [&](size_t quarters) {
    const runtime::trace::Summary summary = current_->recorder.summary();
    return 4 * size_t{summary.iterations} >= quarters * kMostIterations ||
           4 * summary.bytes >= quarters * settings_.room;
  };
  const bool is_full = current_ == nullptr || !current_->recorder.is_open() || is_past(4);
  if (successor_ == nullptr && (is_full || is_past(3)))
    successor_ = std::make_unique<Segment>(settings_, world_.core.module());
  if (!is_full) return;
  current_ = std::move(successor_);
  ++generation_;
}

void History::write(std::string& out) {
  rotate();
  StringSink sink(out);
  out.reserve(out.size() + current_->recorder.summary().bytes);
  current_->recorder.write_so_far(world_.core.state(), sink);
}

std::array<runtime::Probe*, 3> History::probes() const {
  return {world_.core.persistent().probe, current_ != nullptr ? &current_->recorder : nullptr,
          successor_ != nullptr ? &successor_->recorder : nullptr};
}

void History::state_replaced() noexcept {
  ++states_;
  for (runtime::Probe* probe : probes()) {
    if (probe != nullptr) probe->state_replaced();
  }
}

bool History::watches(runtime::State& state) noexcept {
  runtime::guarded([&] { rotate(); });
  current_->recorder.focus_on(focus_);
  if (successor_ != nullptr) successor_->recorder.focus_on(focus_);
  watching_.clear();
  for (runtime::Probe* probe : probes()) {
    if (probe != nullptr && probe->watches(state)) watching_.push_back(probe);
  }
  earlier_faults_ = state.output.faults().size();
  return true;
}

void History::iteration_begins(runtime::State& state) noexcept {
  for (runtime::Probe* probe : watching_) probe->iteration_begins(state);
}

void History::effect_lands(const runtime::Effect& effect) noexcept {
  for (runtime::Probe* probe : watching_) probe->effect_lands(effect);
}

void History::iteration_ends(runtime::State& state) noexcept {
  ++iterations_;
  for (runtime::Probe* probe : watching_) probe->iteration_ends(state);
  for (const runtime::FaultReport& fault : state.output.faults().subspan(earlier_faults_))
    runtime::guarded([&] { breakpoints_.note_fault(state, fault); });
}

void History::decision_begins(runtime::Turn& turn) noexcept {
  for (runtime::Probe* probe : watching_) probe->decision_begins(turn);
}

void History::passed(runtime::Turn& turn, const runtime::BrainEvent& event) noexcept {
  for (runtime::Probe* probe : watching_) probe->passed(turn, event);
  if (event.kind == runtime::BrainEventKind::OptionBegins ||
      event.kind == runtime::BrainEventKind::ActionBegins)
    runtime::guarded([&] { breakpoints_.note_start(turn.state, turn.self(), event.name); });
}

void History::drew(abi::Ref cell, const runtime::Drawing& drawing) noexcept {
  for (runtime::Probe* probe : watching_) probe->drew(cell, drawing);
}

int64_t History::nanoseconds() const noexcept { return current_->recorder.nanoseconds(); }

void History::spent(runtime::ProfileArea area, uint32_t cell_type, int64_t nanoseconds) noexcept {
  for (runtime::Probe* probe : watching_) probe->spent(area, cell_type, nanoseconds);
}

}  // namespace gai::live
