// gai_bench's command line.
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <exception>
#include <string>

#include <fmt/core.h>
#include <getopt.h>

#include "bench/harness/figures.h"
#include "bench/harness/generator.h"
#include "bench/harness/race.h"

namespace gai::bench {
namespace {

constexpr const char* kUsage =
    R"(usage: gai_bench [--check] [--only gai|built|cpp|lua [--seconds N]] [NAME...]
       gai_bench --generate LINES

Prints the named figures, or all of them, as Markdown tables.

  --check       run everything tiny, to see that it works and that the sides agree
  --only SIDE   run one side of the workloads, for a profiler
  --seconds N   for so long (default: 2)
  --generate    print the generated script of about so many lines
)";

struct Options {
  bool tiny = false;
  std::string only;
  double seconds = 2;
  int lines = 0;
  std::vector<std::string> names;

  bool wants(const char* name) const { return names.empty() || std::ranges::count(names, name) > 0; }
};

std::vector<Workload> all_workloads() {
  return {cells_workload(),    routes_workload(),  life_workload(),     flock_workload(),
          soldiers_workload(), scoring_workload(), planning_workload(), patrols_workload(),
          town_workload(),     squad_workload(),   colony_workload()};
}

struct Figure {
  const char* name;
  void (*report)(bool tiny);
};

constexpr Figure kFigures[] = {
    {"scaling", report_scaling}, {"threads", report_threads}, {"frames", report_frames},
    {"guards", report_guards},   {"startup", report_startup}, {"stalls", report_stalls},
    {"reloads", report_reloads}, {"repl", report_repl},       {"plans", report_plans},
    {"replays", report_replays}, {"live", report_live},       {"crowds", report_crowds},
    {"editor", report_editor},
};

std::vector<std::string> all_names() {
  std::vector<std::string> names;
  for (const Workload& workload : all_workloads()) names.emplace_back(workload.name);
  for (const Figure& figure : kFigures) names.emplace_back(figure.name);
  return names;
}

[[noreturn]] void exit_with_usage(int status) {
  std::string names;
  for (const std::string& name : all_names()) names += " " + name;
  fmt::print(status == 0 ? stdout : stderr, "{}\nNames:{}\n", kUsage, names);
  std::exit(status);
}

Options parse_options(int count, char** words) {
  const option known[] = {
      {"check", no_argument, nullptr, 'c'},         {"only", required_argument, nullptr, 'o'},
      {"seconds", required_argument, nullptr, 's'}, {"generate", required_argument, nullptr, 'g'},
      {"help", no_argument, nullptr, 'h'},          {}};
  Options options;
  for (int letter = 0; (letter = getopt_long(count, words, "h", known, nullptr)) != -1;) {
    switch (letter) {
      case 'c': options.tiny = true; break;
      case 'o': options.only = optarg; break;
      case 's': options.seconds = std::atof(optarg); break;
      case 'g':
        options.lines = std::atoi(optarg);
        if (options.lines <= 0) exit_with_usage(2);
        break;
      default: exit_with_usage(letter == 'h' ? 0 : 2);
    }
  }
  const std::string& only = options.only;
  if (!(options.seconds > 0) ||
      !(only.empty() || only == "gai" || only == "built" || only == "cpp" || only == "lua"))
    exit_with_usage(2);
  options.names.assign(words + optind, words + count);
  for (const std::string& name : options.names) {
    if (std::ranges::count(all_names(), name) > 0) continue;
    fmt::print(stderr, "gai_bench: there is nothing named '{}'\n", name);
    exit_with_usage(2);
  }
  return options;
}

int run(const Options& options) {
  int status = 0;
  const auto attempt = [&](const char* name, auto work) {
    try {
      work();
    } catch (const std::exception& error) {
      fmt::print(stderr, "{}: error: {}\n", name, error.what());
      status = 1;
    }
  };

  if (options.lines > 0) {
    attempt("--generate", [&] { fmt::print("{}", generate_script(options.lines)); });
    return status;
  }
  std::vector<Workload> workloads = all_workloads();
  std::erase_if(workloads, [&](const Workload& workload) { return !options.wants(workload.name); });
  if (!options.only.empty()) {
    if (workloads.empty()) exit_with_usage(2);
    for (const Workload& workload : workloads)
      attempt(workload.name, [&] { run_alone(workload, options.only, options.seconds); });
    return status;
  }
  if (!workloads.empty()) {
    RaceTable table(options.tiny);
    for (const Workload& workload : workloads) attempt(workload.name, [&] { table.race(workload); });
    table.finish();
  }
  for (const Figure& figure : kFigures) {
    if (options.wants(figure.name)) attempt(figure.name, [&] { figure.report(options.tiny); });
  }
  return status;
}

}  // namespace
}  // namespace gai::bench

int main(int count, char** words) {
  std::signal(SIGPIPE, SIG_IGN);  // A peer that dies is reported when its answer is missing.
  return gai::bench::run(gai::bench::parse_options(count, words));
}
