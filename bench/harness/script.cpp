#include "bench/harness/script.h"

#include <cstdio>
#include <span>

#include <fmt/core.h>

#include "bench/harness/generator.h"
#include "bench/harness/paths.h"
#include "bench/harness/process.h"

namespace gai::bench {
namespace {

std::string script_path(const std::string& stem) { return bench_folder() + "/workloads/" + stem + ".gai"; }

gai_world_def world_def(const gai_jobs& jobs) {
  gai_world_def def = gai_default_world_def();
  if (jobs.parallel_for != nullptr) def.jobs = jobs;
  return def;
}

std::string with_const(std::string text, const std::string& name, const std::string& value) {
  const std::string head = "\nconst " + name + " = ";
  const size_t line = text.find(head);
  if (line == std::string::npos) throw std::runtime_error("the script has no const " + name);
  const size_t begin = line + head.size();
  return text.replace(begin, text.find('\n', begin) - begin, value);
}

std::string sized_text(const std::string& stem, int size) {
  const std::string text = read_text(script_path(stem));
  return size == 0 ? text : with_const(text, "SIZE", std::to_string(size));
}

Module compile_text(const std::string& stem, const std::string& text,
                    const std::vector<std::string>& snippets, gai_tier tier) {
  const std::string path = script_path(stem);
  std::vector<gai_snippet> host_code;
  for (const std::string& snippet : snippets) host_code.push_back({"host code", snippet.c_str()});
  gai_program_def def = gai_default_program_def();
  def.path = path.c_str();
  def.text = text.c_str();
  def.snippets = host_code.data();
  def.snippet_count = static_cast<uint32_t>(host_code.size());
  Program program(def);
  if (program.has_errors()) throw std::runtime_error(program.report());
  return program.jit(tier);
}

enum Snippet : uint32_t { kMoreColumns, kOutcomes };

std::vector<std::string> snippets_of(const Workload& workload) {
  std::string outcomes;
  for (const Outcome& outcome : workload.outcomes)
    outcomes += fmt::format("1.0 * ({}), ", outcome.expression);
  return {workload.more_columns != nullptr ? workload.more_columns : "0", "[" + outcomes + "0.0]"};
}

template <typename T>
std::span<const T> elements_of(const gai_list& list) {
  return {static_cast<const T*>(list.data), static_cast<size_t>(list.length)};
}

Column column_of(const gai_list& list) {
  const std::span<const float> values = elements_of<float>(list);
  return {values.begin(), values.end()};
}

gai_list run_snippet(World& world, Snippet snippet) {
  gai_value value{};
  world.check(gai_run_snippet(world.get(), snippet, &value));
  return *static_cast<const gai_list*>(value.data);
}

}  // namespace

Module compile_script(const std::string& stem, int size, const std::vector<std::string>& snippets,
                      gai_tier tier) {
  return compile_text(stem, sized_text(stem, size), snippets, tier);
}

Module compile_variant(const std::string& stem, int size, const char* name, const char* value) {
  return compile_text(stem, with_const(sized_text(stem, size), name, value), {}, GAI_TIER_OPTIMISED);
}

Module build_script(const std::string& stem, int size) {
  // A script without a size is built where it lies, so that it finds the files that it imports.
  const ScriptFile copy(sized_text(stem, size));
  const std::string path = size == 0 ? script_path(stem) : copy.path();
  const std::string library = copy.path() + ".so";
  if (!Process({gai_command(), "build", path, "-o", library}).finish().succeeded)
    throw std::runtime_error("gai could not build " + stem + ".gai");
  Module module = Module::from_library(library.c_str());
  std::remove(library.c_str());
  return module;
}

Simulation::Simulation(const Module& module, const gai_jobs& jobs) : world_(module, world_def(jobs)) {
  world_.set_planning_budget(0);  // the peers have none
  world_.start();
}

void Simulation::step(float dt) {
  world_.step(dt);
  if (world_.faults().empty()) return;
  const gai_fault& fault = world_.faults()[0];
  throw std::runtime_error(fmt::format("{}:{}: {}", fault.location.file, fault.location.line, fault.message));
}

ScriptSide::ScriptSide(const Workload& workload, int size, gai_tier tier)
    : workload_(workload),
      module_(compile_script(workload.script, size, snippets_of(workload), tier)),
      simulation_(module_) {}

Column ScriptSide::outcomes() {
  Column values = column_of(run_snippet(world(), kOutcomes));
  values.resize(workload_.outcomes.size());
  return values;
}

State ScriptSide::state() {
  World& world = simulation_.world();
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
  if (workload_.more_columns == nullptr) return state;
  for (const gai_list& list : elements_of<gai_list>(run_snippet(world, kMoreColumns)))
    state.push_back(column_of(list));
  return state;
}

}  // namespace gai::bench
