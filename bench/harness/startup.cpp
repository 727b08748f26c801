#include <stdexcept>

#include "bench/harness/figures.h"
#include "bench/harness/generator.h"
#include "bench/harness/paths.h"
#include "bench/harness/process.h"
#include "bench/harness/report.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

void time_command(const char* name, const std::string& path, int runs) {
  Samples wall_times;
  Samples cpu_times;
  for (int run = 0; run < runs; ++run) {
    const double start = now(Clock::Wall);
    const Process::Outcome outcome = Process({gai_command(), "run", path, "--steps", "1", "--hash"}).finish();
    if (!outcome.succeeded) throw std::runtime_error("gai could not run " + path);
    wall_times.push_back(now(Clock::Wall) - start);
    cpu_times.push_back(outcome.cpu_seconds);
  }
  print_row({name, count_text(std::ranges::count(read_text(path), '\n')), time_text(least(wall_times)),
             time_text(least(cpu_times))});
}

void time_generated(int lines, int runs) {
  time_command("generated", ScriptFile(generate_script(lines)).path(), runs);
}

}  // namespace

void report_startup(bool tiny) {
  print_heading("From the command to the end of the first optimised iteration: `gai run --steps 1`, at best.",
                {"Script", "Lines", "Wall time", "CPU time"});
  time_command("soldiers", bench_folder() + "/../examples/soldiers.gai", tiny ? 1 : 5);
  if (tiny) return time_generated(200, 1);
  time_generated(1000, 3);
  time_generated(10'000, 1);
}

}  // namespace gai::bench
