#include <filesystem>
#include <stdexcept>

#include "bench/harness/figures.h"
#include "bench/harness/generator.h"
#include "bench/harness/paths.h"
#include "bench/harness/process.h"
#include "bench/harness/report.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

// Times `gai run --steps 1` on one script, with a cache of its own.
class Starts {
 public:
  explicit Starts(std::string path) : path_(std::move(path)) {}
  Starts(const Starts&) = delete;
  Starts& operator=(const Starts&) = delete;
  ~Starts() {
    std::error_code ignored;
    std::filesystem::remove_all(cache_, ignored);
  }

  struct Times {
    double wall;
    double cpu;
  };

  Times cold(int runs, const std::vector<std::string>& flags = {}) const {
    return best_of(runs, [&] {
      std::filesystem::remove_all(cache_);
      return run(flags);
    });
  }
  // With what the latest cold start has left.
  Times cached(int runs) const {
    return best_of(runs, [&] { return run({}); });
  }

 private:
  static Times best_of(int runs, const auto& measure) {
    Times best = measure();
    for (int done = 1; done < runs; ++done) {
      const Times times = measure();
      best = {std::min(best.wall, times.wall), std::min(best.cpu, times.cpu)};
    }
    return best;
  }

  Times run(const std::vector<std::string>& flags) const {
    std::vector<std::string> command{
        "env", "GAI_CACHE=" + cache_, gai_command(), "run", path_, "--steps", "1", "--hash"};
    command.insert(command.end(), flags.begin(), flags.end());
    const double start = now(Clock::Wall);
    const Process::Outcome outcome = Process(command).finish();
    if (!outcome.succeeded) throw std::runtime_error("gai could not run " + path_);
    return {now(Clock::Wall) - start, outcome.cpu_seconds};
  }

  std::string path_;
  ScriptFile unique_name_{""};
  std::string cache_ = unique_name_.path() + ".cache";
};

void time_starts(const std::string& name, const std::string& path, int runs) {
  const Starts starts(path);
  const Starts::Times cold = starts.cold(runs);
  const double cached = starts.cached(runs).wall;
  const double optimised = starts.cold(1, {"-O2"}).wall;
  print_row({name, time_text(cold.wall), time_text(cold.cpu), time_text(cached), time_text(optimised),
             time_text(starts.cached(runs).wall)});
}

}  // namespace

void report_startup(bool tiny) {
  print_heading(
      "From the command to the end of the first iteration: `gai run --steps 1`, at best. Wall time.",
      {"Script", "Cold", "Its CPU time", "Cached", "Cold with -O2", "Cached after that"});
  const int runs = tiny ? 1 : 3;
  const std::string examples = bench_folder() + "/../examples/";
  time_starts("soldiers", examples + "soldiers.gai", runs);
  if (tiny) return time_starts("2 types", ScriptFile(generate_types(2)).path(), runs);
  time_starts("the stealth game", examples + "stealth/stealth.gai", runs);
  for (const int lines : {1000, 10'000})
    time_starts(count_text(lines) + " lines", ScriptFile(generate_script(lines)).path(), runs);
  time_starts("50 types with standard behaviours", ScriptFile(generate_types(50)).path(), runs);
}

}  // namespace gai::bench
