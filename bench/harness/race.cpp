#include "bench/harness/race.h"

#include <cmath>
#include <optional>

#include <fmt/core.h>

#include "bench/harness/agreement.h"
#include "bench/harness/lua_peer.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

// A tiny run builds only this script, as `gai build` takes longer than all the rest.
constexpr std::string_view kBuiltWhenTiny = "scoring";

bool is_game(const Workload& workload) { return workload.agreement == Agreement::Outcomes; }

// The sides of one workload, and the times of their rounds
class Race {
 public:
  Race(const Workload& workload, bool tiny)
      : workload_(workload),
        size_(tiny ? workload.tiny_size : workload.size),
        steps_(tiny ? std::min(workload.steps, kMostTinySteps) : workload.steps),
        jit_(workload, size_, tiny && is_game(workload) ? GAI_TIER_UNOPTIMISED : GAI_TIER_OPTIMISED),
        start_(jit_.state()),
        cpp_(workload.make_peer(start_)) {
    if (!tiny || workload.name == kBuiltWhenTiny) built_.emplace(build_script(workload.script, size_));
    if (!is_game(workload)) lua_.emplace(workload, start_);
  }

  struct Times {
    Samples built;
    Samples jit;
    Samples cpp;
    Samples lua;
  };

  Times run(int rounds) {
    run_round(0);
    if (!is_game(workload_)) compare_first_round();
    times_ = {};  // That was the warm-up.
    for (int round = 0; round < rounds; ++round) run_round(round);
    compare_last_round();
    return times_;
  }

  size_t cell_count() { return is_game(workload_) ? jit_.world().cells().size() : start_[0].size(); }
  Column script_outcomes() { return jit_.outcomes(); }
  Column peer_outcomes() { return cpp_->state()[0]; }

 private:
  static constexpr int kMostTinySteps = 150;

  // Whoever goes first finds the caches coldest, so the order rotates.
  void run_round(int round) {
    if (lua_) times_.lua.push_back(lua_->seconds_per_step(steps_));
    for (int turn = round; turn < round + 3; ++turn) {
      if (turn % 3 == 0 && built_) times_.built.push_back(seconds_per_step(Clock::Cpu, *built_, steps_));
      if (turn % 3 == 1) times_.jit.push_back(seconds_per_step(Clock::Cpu, jit_, steps_));
      if (turn % 3 == 2) times_.cpp.push_back(seconds_per_step(Clock::Cpu, *cpp_, steps_));
    }
  }

  void compare_first_round() {
    const State early = jit_.state();
    if (early == start_) throw std::runtime_error("the first round changed nothing");
    expect_agreement(workload_, "C++", cpp_->state(), early);
    expect_agreement(workload_, "Lua", lua_->state(), early);
  }

  void compare_last_round() {
    if (built_ && built_->world().hash() != jit_.world().hash())
      throw std::runtime_error("built code ends in another state than the JIT's");
    if (is_game(workload_) || workload_.agreement == Agreement::Chaotic) return;
    const State late = jit_.state();
    expect_agreement(workload_, "C++", cpp_->state(), late);
    if (workload_.agreement == Agreement::Exact) expect_agreement(workload_, "Lua", lua_->state(), late);
  }

  const Workload& workload_;
  int size_;
  int steps_;
  ScriptSide jit_;
  State start_;
  std::unique_ptr<Side> cpp_;
  std::optional<Simulation> built_;
  std::optional<LuaPeer> lua_;
  Times times_;
};

// A side that did not run leaves its entries empty.
std::string time_entry(const Samples& times) { return times.empty() ? "" : time_text(median(times)); }

std::string ratio_entry(const Samples& times, const Samples& others) {
  return times.empty() || others.empty() ? "" : ratio_text(median_ratio(times, others));
}

std::string mean_entry(const std::vector<double>& ratios) {
  double sum = 0;
  for (const double ratio : ratios) sum += std::log(ratio);
  return ratios.empty() ? "" : ratio_text(std::exp(sum / static_cast<double>(ratios.size())));
}

std::string outcome_entry(float value) { return count_text(static_cast<size_t>(std::llround(value))); }

}  // namespace

RaceTable::RaceTable(bool tiny) : tiny_(tiny) {
  print_heading(
      "CPU time of a step on one thread, as the median of interleaved rounds. The results agree.",
      {"Workload", "Cells", "Built", "JIT", "C++", "LuaJIT", "Built / C++", "Built / JIT", "LuaJIT / built"});
}

void RaceTable::race(const Workload& workload) {
  Race race(workload, tiny_);
  const auto [built, jit, cpp, lua] = race.run(tiny_ ? 3 : kRounds);
  if (is_game(workload)) {
    const Column ours = race.script_outcomes();
    const Column theirs = race.peer_outcomes();
    for (size_t i = 0; i < ours.size(); ++i) {
      const Outcome& outcome = workload.outcomes[i];
      outcomes_.push_back({fmt::format("{}: {}", workload.name, outcome.name), outcome_entry(ours[i]),
                           outcome_entry(theirs.at(i)), fmt::format("{:.0f}%", 100 * outcome.tolerance)});
    }
    expect_outcomes(workload, theirs, ours, tiny_);
  }
  print_row({workload.name, count_text(race.cell_count()), time_entry(built), time_entry(jit),
             time_entry(cpp), time_entry(lua), ratio_entry(built, cpp), ratio_entry(built, jit),
             ratio_entry(lua, built)});
  if (built.empty()) return;
  over_cpp_.push_back(median_ratio(built, cpp));
  over_jit_.push_back(median_ratio(built, jit));
}

void RaceTable::finish() const {
  print_row({"geometric mean", "", "", "", "", "", mean_entry(over_cpp_), mean_entry(over_jit_), ""});
  if (outcomes_.empty()) return;
  print_heading("What came of the games in those runs.", {"Outcome", "GAI", "C++", "Tolerance"});
  for (const Row& row : outcomes_) print_row(row);
}

void run_alone(const Workload& workload, std::string_view side, double seconds) {
  ScriptSide script(workload, workload.size);
  std::optional<Module> library;
  std::optional<Simulation> built;
  std::unique_ptr<Side> cpp;
  std::optional<LuaPeer> lua;
  if (side == "built") library = build_script(workload.script, workload.size);
  if (side == "lua" && is_game(workload)) throw std::runtime_error("a whole game has no Lua side");
  const auto time_round = [&] {
    if (lua) return lua->seconds_per_step(workload.steps);
    if (built) return seconds_per_step(Clock::Cpu, *built, workload.steps);
    return seconds_per_step(Clock::Cpu, cpp ? *cpp : script, workload.steps);
  };
  const State start = script.state();
  if (side == "lua") lua.emplace(workload, start);

  // A world that would repeat itself, or run out of things to do, starts again as often as in a race.
  const bool restarts = workload.repeats || is_game(workload);
  Samples times;
  for (double spent = 0; spent < seconds; spent += times.back() * workload.steps) {
    if (times.empty() || (restarts && times.size() % (kRounds + 1) == 0)) {
      if (side == "gai") script.restart();
      if (side == "built") built.emplace(*library);
      if (side == "cpp") cpp = workload.make_peer(start);
    }
    times.push_back(time_round());
  }
  fmt::print("{} in {}: median {}, least {}\n", workload.name, side, time_text(median(times)),
             time_text(least(times)));
}

}  // namespace gai::bench
