#include <fstream>
#include <stdexcept>

#include <unistd.h>

#include "bench/harness/figures.h"
#include "bench/harness/generator.h"
#include "bench/harness/paths.h"
#include "bench/harness/report.h"
#include "bench/harness/script.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

// Every cell has a brain, a list and a claim or a plan.
std::string crowd_script(int cells, const std::string& edit = "") {
  std::string text = read_text(bench_folder() + "/workloads/crowd.gai");
  text.replace(text.find("10_000"), 6, std::to_string(cells));
  return text.insert(text.find("  var pos"), edit + "\n");
}

Module compile_text(const std::string& text, gai_tier tier) {
  gai_program_def def = gai_default_program_def();
  def.text = text.c_str();
  return Program(def).jit(tier);
}

size_t resident_bytes() {
  size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

// `work` gets the number of the round, and the world steps between rounds.
void time_rounds(const char* name, Simulation& simulation, int rounds, const auto& work) {
  Samples times;
  for (int round = 0; round < rounds; ++round) {
    simulation.step();
    times.push_back(seconds_of(Clock::Cpu, [&] { work(round); }));
  }
  print_row({name, time_text(median(times)), time_text(percentile(times, 100))});
}

void time_calls(int cells, int rounds) {
  const Module plain = compile_text(crowd_script(cells), GAI_TIER_OPTIMISED);
  const Module other_tier = compile_text(crowd_script(cells), GAI_TIER_UNOPTIMISED);
  const Module new_code = compile_text(crowd_script(cells, "lazy one = 1"), GAI_TIER_OPTIMISED);
  const Module new_var = compile_text(crowd_script(cells, "var mood = 1"), GAI_TIER_OPTIMISED);
  Simulation simulation(plain);
  World& world = simulation.world();
  for (int step = 0; step < 50; ++step) simulation.step();
  Snapshot snapshot;
  world.snapshot(snapshot);
  const std::string save = world.save();

  print_heading("The game's thread, for " + count_text(cells) + " cells with brains, whose save has " +
                    count_text(save.size()) + " bytes. CPU time.",
                {"Call", "Median", "Slowest"});
  const auto by_turns = [&](const Module& other) {
    return [&](int round) { world.reload(round % 2 == 0 ? other : plain); };
  };
  time_rounds("snapshot", simulation, rounds, [&](int) { world.snapshot(snapshot); });
  time_rounds("restore", simulation, rounds, [&](int) { world.restore(snapshot); });
  time_rounds("reload, another tier", simulation, rounds, by_turns(other_tier));
  time_rounds("reload, new code", simulation, rounds, by_turns(new_code));
  time_rounds("reload, a var added or dropped", simulation, rounds, by_turns(new_var));
  gai_bytes bytes{};
  time_rounds("save to memory", simulation, rounds,
              [&](int) { world.check(gai_world_save(world.get(), &bytes)); });
  time_rounds("load from memory", simulation, rounds, [&](int) { world.load(save); });
}

// A world whose script is edited again and again.
class EditedGame {
 public:
  EditedGame(const std::string& text, bool optimise)
      : file_(text), watcher_(watcher_def(optimise)), world_(next_module()) {
    world_.start();
  }

  // Until the world has the edit.
  void edit(const std::string& text) {
    file_.write(text);
    take_update();
  }

  void take_update() {
    world_.reload(next_module());
    world_.step(kDt);
  }

  size_t world_bytes() const { return gai_world_memory(world_.get()); }

 private:
  gai_watcher_def watcher_def(bool optimise) const {
    gai_watcher_def def = gai_default_watcher_def();
    def.program.path = file_.path().c_str();
    def.optimise = optimise;
    if (!optimise) def.interval_ms = 1;
    return def;
  }

  gai_module* next_module() {
    const gai_update* update = watcher_.poll(UINT32_MAX);
    if (update->module == nullptr) throw std::runtime_error(update->message);
    return update->module;
  }

  ScriptFile file_;
  Watcher watcher_;
  World world_;
};

// The times since a start. CPU time is that of all threads, and leaves out the watcher's waits.
struct Delays {
  Samples wall;
  Samples cpu;

  void add(double wall_start, std::clock_t cpu_start) {
    wall.push_back(now(Clock::Wall) - wall_start);
    cpu.push_back(static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC);
  }
};

void report_latency(int lines, int edits) {
  EditedGame game(generate_script(lines), /*optimise=*/true);
  game.take_update();
  Delays live;
  Delays optimised;
  for (int done = 0; done < edits; ++done) {
    const std::string text = generate_script(lines, done + 2);
    const double wall_start = now(Clock::Wall);
    const std::clock_t cpu_start = std::clock();
    game.edit(text);
    live.add(wall_start, cpu_start);
    game.take_update();
    optimised.add(wall_start, cpu_start);
  }
  print_heading("From saving an edit of a script of " + count_text(lines) + " lines, at best.",
                {"Until", "Wall time", "CPU time"});
  print_row({"it is live", time_text(least(live.wall)), time_text(least(live.cpu))});
  print_row({"it is optimised", time_text(least(optimised.wall)), time_text(least(optimised.cpu))});
}

// Each edit makes one function longer, which also moves all that follows it.
void report_function_edits(int lines, int edits) {
  print_heading("From saving an edit of one function among " + count_text(lines) +
                    " lines to the end of a step with it. Wall time.",
                {"Meanwhile", "Median", "Slowest"});
  for (const bool optimise : {false, true}) {
    std::string text = generate_script(lines);
    EditedGame game(text, optimise);
    Samples times;
    for (int done = 0; done < edits; ++done) {
      text.insert(text.find("int(item.price"), "left / 9 + ");
      times.push_back(seconds_of(Clock::Wall, [&] { game.edit(text); }));
    }
    print_row({optimise ? "an earlier edit is being optimised" : "nothing else runs",
               time_text(median(times)), time_text(percentile(times, 100))});
  }
}

void report_growth(int edits) {
  print_heading("Bytes of 100 cells with brains, over edits that each replace a var.",
                {"Reloads", "World", "Process"});
  EditedGame game(crowd_script(100), /*optimise=*/false);
  for (int done = 1; done <= edits; ++done) {
    game.edit(crowd_script(
        100, "removed extra_" + std::to_string(done - 1) + "\nvar extra_" + std::to_string(done) + " = [1]"));
    if (done == edits / 10 || done == edits / 2 || done == edits) {
      print_row({count_text(done), count_text(game.world_bytes()), count_text(resident_bytes())});
    }
  }
}

}  // namespace

void report_stalls(bool tiny) { time_calls(tiny ? 100 : 10'000, tiny ? 2 : 40); }

void report_reloads(bool tiny) {
  report_latency(tiny ? 100 : 1000, tiny ? 1 : 3);
  report_growth(tiny ? 10 : 1000);
  // This comes last, as the memory that it leaves free in the process would hide any growth.
  report_function_edits(tiny ? 200 : 10'000, tiny ? 1 : 5);
}

}  // namespace gai::bench
