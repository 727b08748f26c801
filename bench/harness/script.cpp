#include "bench/harness/script.h"

#include <fmt/core.h>

#include "bench/harness/paths.h"

namespace gai::bench {
namespace {

std::string script_path(const std::string& stem) { return bench_folder() + "/workloads/" + stem + ".gai"; }

gai_world_def world_def(const gai_jobs& jobs) {
  gai_world_def def = gai_default_world_def();
  if (jobs.parallel_for != nullptr) def.jobs = jobs;
  return def;
}

std::string sized_text(const std::string& stem, int size) {
  constexpr std::string_view kHead = "\nconst SIZE = ";
  std::string text = read_text(script_path(stem));
  const size_t line = text.find(kHead);
  if (line == std::string::npos) throw std::runtime_error(stem + ".gai has no const SIZE");
  const size_t begin = line + kHead.size();
  return text.replace(begin, text.find('\n', begin) - begin, std::to_string(size));
}

}  // namespace

Module compile_script(const std::string& stem, int size, const char* snippet) {
  const std::string path = script_path(stem);
  const std::string text = sized_text(stem, size);
  const gai_snippet host_code{"host code", snippet};
  gai_program_def def = gai_default_program_def();
  def.path = path.c_str();
  def.text = text.c_str();
  def.snippets = &host_code;
  def.snippet_count = snippet != nullptr ? 1 : 0;
  Program program(def);
  if (program.has_errors()) throw std::runtime_error(program.report());
  return program.jit();
}

Simulation::Simulation(const Module& module, const gai_jobs& jobs) : world_(module, world_def(jobs)) {
  world_.set_planning_budget(0);  // the peers have none
  world_.start();
}

void Simulation::step() {
  world_.step(kDt);
  if (world_.faults().empty()) return;
  const gai_fault& fault = world_.faults()[0];
  throw std::runtime_error(fmt::format("{}:{}: {}", fault.location.file, fault.location.line, fault.message));
}

ScriptSide::ScriptSide(const Workload& workload, int size)
    : workload_(workload),
      module_(compile_script(workload.script, size, workload.before_reading)),
      simulation_(module_) {}

State ScriptSide::state() {
  World& world = simulation_.world();
  if (workload_.before_reading != nullptr) world.check(gai_run_snippet(world.get(), 0, nullptr));
  const std::vector<gai_cell> cells = world.cells(module_.cell_type(workload_.cell_type));
  State state;
  const auto add_column = [&](auto read) {
    Column& column = state.emplace_back();
    for (const gai_cell cell : cells) column.push_back(static_cast<float>(read(cell)));
  };
  for (const auto& [name, kind] : workload_.members) {
    const gai_member member = module_.member(workload_.cell_type, name);
    using enum Member::Kind;
    switch (kind) {
      case Bool: add_column([&](gai_cell cell) { return world.read<bool>(cell, member); }); break;
      case Int: add_column([&](gai_cell cell) { return world.read<int32_t>(cell, member); }); break;
      case Float: add_column([&](gai_cell cell) { return world.read<float>(cell, member); }); break;
      case Point:
        add_column([&](gai_cell cell) { return world.read<gai_vec2>(cell, member).x; });
        add_column([&](gai_cell cell) { return world.read<gai_vec2>(cell, member).y; });
        break;
    }
  }
  return state;
}

}  // namespace gai::bench
