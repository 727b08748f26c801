#include <cmath>
#include <cstdlib>
#include <limits>

#include <fmt/core.h>

#include "bench/harness/detour_crowd.h"
#include "bench/harness/figures.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

TileMap rooms_of_walkers() {
  const auto is_on_wall = [](int across, int along) {
    return across % 16 == 0 && std::abs((along % 16) - 8) > 1;
  };
  return {256, [=](int x, int y) { return is_on_wall(x, y) || is_on_wall(y, x); }};
}

class WalkerCrowd final : public Crowd {
 public:
  explicit WalkerCrowd(int size) : module_(compile_script("walkers", size)), simulation_(module_) {}

  void step() override { simulation_.step(); }
  std::vector<gai_vec2> positions() override { return points("pos"); }

  std::vector<Journey> journeys() {
    const std::vector<gai_vec2> starts = points("pos");
    const std::vector<gai_vec2> targets = points("target");
    std::vector<Journey> all(starts.size());
    for (size_t i = 0; i < all.size(); ++i) all[i] = {starts[i], targets[i]};
    return all;
  }

 private:
  std::vector<gai_vec2> points(const char* name) {
    const gai_member member = module_.member("Traveller", name);
    std::vector<gai_vec2> values;
    for (const gai_cell cell : simulation_.world().cells(module_.cell_type("Traveller")))
      values.push_back(simulation_.world().read<gai_vec2>(cell, member));
    return values;
  }

  Module module_;
  Simulation simulation_;
};

float span_between(gai_vec2 a, gai_vec2 b) { return std::hypot(a.x - b.x, a.y - b.y); }

float least_spacing(std::vector<gai_vec2> places) {
  std::ranges::sort(places, {}, &gai_vec2::x);
  float least = std::numeric_limits<float>::infinity();
  for (size_t i = 0; i < places.size(); ++i) {
    for (size_t j = i + 1; j < places.size() && places[j].x - places[i].x < least; ++j)
      least = std::min(least, span_between(places[i], places[j]));
  }
  return least;
}

struct CrowdRun {
  const char* name;
  Crowd* crowd;
  Samples times = {};
  float spacing = std::numeric_limits<float>::infinity();

  void step() {
    times.push_back(seconds_of(Clock::Cpu, [&] { crowd->step(); }));
    spacing = std::min(spacing, least_spacing(crowd->positions()));
  }

  // The median is of the first half, in which nobody has arrived yet.
  void print(const std::vector<Journey>& journeys) const {
    const std::vector<gai_vec2> places = crowd->positions();
    size_t arrived = 0;
    for (size_t i = 0; i < places.size(); ++i)
      arrived += span_between(places[i], journeys[i].target) < 1 ? 1 : 0;
    const double typical = median({times.begin(), times.begin() + (std::ssize(times) / 2)});
    const double worst = percentile(times, 100);
    print_row({name, time_text(typical), time_text(worst), ratio_text(worst / typical), count_text(arrived),
               fmt::format("{:.2f}", spacing)});
  }
};

}  // namespace

void report_crowds(bool tiny) {
  const int size = tiny ? 20 : 1000;
  const int steps = tiny ? 10 : 1600;
  print_heading(
      fmt::format("{} walkers of radius 0.3 who get far targets at once, for {} steps of 0.1 s: CPU "
                  "time on one thread.",
                  count_text(size), count_text(steps)),
      {"Crowd", "Median step", "Worst step", "Worst / median", "Arrived", "Least distance"});
  WalkerCrowd walkers(size);
  const std::vector<Journey> journeys = walkers.journeys();
  const std::unique_ptr<Crowd> detour = make_detour_crowd(rooms_of_walkers(), journeys);
  std::vector<CrowdRun> runs{{"std.walking", &walkers}};
  if (detour != nullptr) runs.push_back({"DetourCrowd", detour.get()});
  for (int i = 0; i < steps; ++i) {
    for (CrowdRun& run : runs) run.step();
  }
  for (const CrowdRun& run : runs) run.print(journeys);
}

}  // namespace gai::bench
