#include <deque>
#include <filesystem>

#include <unistd.h>

#include "bench/harness/figures.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

// The game's side of hosted.gai. Its rays cost next to nothing, which is the worst case for a replay.
class HostedGame {
 public:
  explicit HostedGame(const Module& module) : simulation_(module), pos_(module.member("Guard", "pos")) {
    const auto can_see = [](gai_world*, void*, const void* arguments, void* result) {
      *static_cast<bool*>(result) = static_cast<const gai_vec2*>(arguments)->x < 10;
    };
    world().bind({"can_see", "(point, point) -> bool", can_see, nullptr, false});
    world().bind_action("walk");
    guards_ = world().cells();
    for (const gai_cell guard : guards_) places_.push_back(world().read<gai_vec2>(guard, pos_));
  }

  World& world() { return simulation_.world(); }

  void step() {
    constexpr int32_t kFramesOfWalk = 30;
    for (; !walks_.empty() && walks_.front().second <= world().iteration(); walks_.pop_front())
      world().answer(walks_.front().first);
    for (gai_vec2& place : places_) place.y += 0.01F;
    world().check(gai_set_many(world().get(), guards_.data(), guards_.size(), pos_, GAI_VEC2, places_.data(),
                               sizeof(gai_vec2), sizeof(gai_vec2)));
    simulation_.step();
    for (const gai_action_event& event : world().action_events()) {
      if (event.kind == GAI_ACTION_START) walks_.emplace_back(event.token, event.iteration + kFramesOfWalk);
    }
  }

 private:
  Simulation simulation_;
  gai_member pos_;
  std::vector<gai_cell> guards_;
  std::vector<gai_vec2> places_;
  std::deque<std::pair<gai_token, int32_t>> walks_;
};

// A round has one of the replay's hashes.
template <typename Game>
void time_replay(const std::string& stem, int cells, int rounds) {
  constexpr int kSteps = GAI_REPLAY_DEFAULT_HASH_INTERVAL;
  const Module module = compile_script(stem, cells);
  Game plain(module);
  Game written(module);
  const std::filesystem::path path =
      std::filesystem::temp_directory_path() / ("gai_bench_" + std::to_string(getpid()) + ".replay");
  written.world().begin_replay(path.c_str());
  std::filesystem::remove(path);
  const uint64_t first_bytes = written.world().replay_status().bytes;
  Samples plain_times;
  Samples written_times;
  for (int round = 0; round < rounds; ++round) {
    plain_times.push_back(seconds_per_step(Clock::Cpu, plain, kSteps));
    written_times.push_back(seconds_per_step(Clock::Cpu, written, kSteps));
  }
  written.world().end_replay();
  if (plain.world().hash() != written.world().hash())
    throw std::runtime_error("a replay has changed a result");
  const gai_replay_report report = written.world().replay_status();
  print_row({stem, count_text(cells), time_text(median(plain_times)), time_text(median(written_times)),
             ratio_text(median_ratio(written_times, plain_times)),
             count_text((report.bytes - first_bytes) / report.steps)});
}

}  // namespace

void report_replays(bool tiny) {
  print_heading("CPU time of a frame on one thread, without a replay and while one is written to a file.",
                {"Workload", "Cells", "Without", "With", "With / without", "Bytes for each frame"});
  const int rounds = tiny ? 1 : 9;
  for (const int cells : tiny ? std::vector{50} : std::vector{200, 10'000}) {
    time_replay<Simulation>("crowd", cells, rounds);
    time_replay<HostedGame>("hosted", cells, rounds);
  }
}

}  // namespace gai::bench
