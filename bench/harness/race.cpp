#include "bench/harness/race.h"

#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "bench/harness/lua_peer.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

// Where rounding is involved: how far a value may be off, and the share of cells that may be further off.
constexpr float kTolerance = 1e-3F;
constexpr double kStrayShare = 0.01;

void expect_agreement(const Workload& workload, const char* side, const State& actual,
                      const State& expected) {
  const bool exact = workload.agreement == Agreement::Exact;
  const size_t cell_count = expected[0].size();
  size_t strays = 0;
  std::string example;
  for (size_t cell = 0; cell < cell_count; ++cell) {
    for (size_t column = 0; column < expected.size(); ++column) {
      const float theirs = actual.at(column).at(cell);
      const float ours = expected[column][cell];
      if (std::abs(theirs - ours) <= (exact ? 0 : kTolerance)) continue;
      if (strays++ == 0)
        example = fmt::format("cell {} has {} for {} in column {}", cell, theirs, ours, column);
      break;
    }
  }
  if (static_cast<double>(strays) <= (exact ? 0 : kStrayShare * static_cast<double>(cell_count))) return;
  throw std::runtime_error(
      fmt::format("{} differs from GAI in {} of {} cells: {}", side, strays, cell_count, example));
}

}  // namespace

void print_race_heading() {
  print_heading("CPU time of a step on one thread, as the median of interleaved rounds. The results agree.",
                {"Workload", "Cells", "GAI", "C++", "LuaJIT", "GAI / C++", "LuaJIT / GAI", "LuaJIT / C++"});
}

void race(const Workload& workload, bool tiny) {
  ScriptSide script(workload, tiny ? workload.tiny_size : workload.size);
  const State start = script.state();
  const std::unique_ptr<Side> cpp = workload.make_peer(start);
  LuaPeer lua(workload, start);

  Samples script_times;
  Samples cpp_times;
  Samples lua_times;
  const auto run_round = [&] {
    lua_times.push_back(lua.seconds_per_step(workload.steps));
    // Whoever goes first finds the caches cold.
    const bool script_first = lua_times.size() % 2 == 0;
    if (script_first) script_times.push_back(seconds_per_step(Clock::Cpu, script, workload.steps));
    cpp_times.push_back(seconds_per_step(Clock::Cpu, *cpp, workload.steps));
    if (!script_first) script_times.push_back(seconds_per_step(Clock::Cpu, script, workload.steps));
  };

  run_round();
  const State early = script.state();
  if (early == start) throw std::runtime_error("the first round changed nothing");
  expect_agreement(workload, "C++", cpp->state(), early);
  expect_agreement(workload, "Lua", lua.state(), early);

  script_times = cpp_times = lua_times = {};  // That was the warm-up.
  for (int round = 0; round < (tiny ? 3 : kRounds); ++round) run_round();
  const State late = script.state();
  if (workload.agreement != Agreement::Chaotic) expect_agreement(workload, "C++", cpp->state(), late);
  if (workload.agreement == Agreement::Exact) expect_agreement(workload, "Lua", lua.state(), late);

  print_row({workload.name, count_text(start[0].size()), time_text(median(script_times)),
             time_text(median(cpp_times)), time_text(median(lua_times)),
             ratio_text(median_ratio(script_times, cpp_times)),
             ratio_text(median_ratio(lua_times, script_times)),
             ratio_text(median_ratio(lua_times, cpp_times))});
}

void run_alone(const Workload& workload, std::string_view side, double seconds) {
  ScriptSide script(workload, workload.size);
  std::unique_ptr<Side> cpp;
  std::optional<LuaPeer> lua;
  if (side == "cpp") cpp = workload.make_peer(script.state());
  if (side == "lua") lua.emplace(workload, script.state());

  Samples times;
  for (double spent = 0; spent < seconds; spent += times.back() * workload.steps) {
    if (workload.repeats && times.size() % (kRounds + 1) == kRounds) script.restart();
    times.push_back(lua ? lua->seconds_per_step(workload.steps)
                        : seconds_per_step(Clock::Cpu, cpp ? *cpp : script, workload.steps));
  }
  fmt::print("{} in {}: median {}, least {}\n", workload.name, side, time_text(median(times)),
             time_text(least(times)));
}

}  // namespace gai::bench
