#include "tools/explore/playthrough.h"

#include <algorithm>
#include <span>

#include <fmt/core.h>

#include "tools/explore/script_facts.h"
#include "tools/script.h"

namespace gai::tools::explore {
namespace {

enum Snippet : uint8_t { kRunExplore, kStep };

// It steps through a snippet, as a test does, since that is what checks the rules.
Program compile_for_exploring(const std::string& text, const ExploreOptions& options) {
  const std::string extended = text + "\nimport std.explore\n";
  const std::string step = step_call(1, options.dt);
  const gai_snippet snippets[] = {{"<explore>", "std.run_explore()"}, {"<step>", step.c_str()}};
  gai_program_def def = gai_default_program_def();
  def.path = options.file.c_str();
  def.text = extended.c_str();
  def.folder = options.folder.empty() ? nullptr : options.folder.c_str();
  def.tests = true;
  def.snippets = snippets;
  def.snippet_count = std::size(snippets);
  return Program(def);
}

gai_world_def with_seed(gai_world_def def, uint32_t seed) {
  def.seed = seed;
  return def;
}

gai_global list_of_mishaps(const gai_schema& schema) {
  for (const gai_global_info& global : std::span(schema.globals, schema.global_count)) {
    if (std::string_view(global.name) == "std.explore.mishaps") return global.handle;
  }
  return {};
}

}  // namespace

std::string step_call(int32_t count, float dt) {
  const std::string number = count == 1 ? "" : std::to_string(count);
  if (dt == ExploreOptions().dt) return "step(" + number + ")";
  return fmt::format("step({}{}dt: {}s)", number, count == 1 ? "" : ", ", dt);
}

Subject::Subject(const std::string& text, const ExploreOptions& options)
    : program(compile_for_exploring(text, options)),
      module(program.jit(options.world.tier)),
      world(world_def(options.world, Jobs(1))),
      lasting(lasting_actions(*program.get())) {
  constexpr size_t kHalfOfSmallestStack = size_t{1} << 20;
  // Each run has one thread, since whole runs spread over the cores better than cells do.
  world.jobs = gai_default_world_def().jobs;
  world.limits.stack_bytes = std::min(world.limits.stack_bytes, kHalfOfSmallestStack);
  world.on_print = [](void*, const gai_print*) {};
  for (const gai_action_info& action : std::span(module.schema().actions, module.schema().action_count))
    extern_actions.emplace_back(action.name);
}

Playthrough::Playthrough(const Subject& subject, uint32_t seed)
    : world_(subject.module, with_seed(subject.world, seed)) {}

bool Playthrough::has_passed(gai_status status) {
  status_ = status;
  return status == GAI_OK && world_.faults().empty();
}

bool Playthrough::start() { return has_passed(gai_world_start(world_.get())); }

bool Playthrough::run_explore_blocks() {
  return has_passed(gai_run_snippet(world_.get(), kRunExplore, nullptr));
}

bool Playthrough::step() { return has_passed(gai_run_snippet(world_.get(), kStep, nullptr)); }

bool Playthrough::inflict(Mishap& mishap) {
  const std::vector<gai_cell> cells = world_.cells();
  if (mishap.cell >= cells.size()) return false;
  const int32_t now = world_.iteration();
  mishap.cell_name = world_.format(cells[mishap.cell]);
  // The script's own calls of `fail_action` are in the list too.
  const gai_global global = list_of_mishaps(world_.schema());
  const auto stored = world_.read<gai_list>(global);
  const auto* first = static_cast<const StoredMishap*>(stored.data);
  std::vector<StoredMishap> mishaps(first, first + stored.length);
  std::erase_if(mishaps,
                [&](const StoredMishap& old) { return old.ends <= now || !world_.exists(old.cell); });
  mishaps.push_back(
      {cells[mishap.cell], world_.intern(mishap.action.c_str()), now + mishap.steps, mishap.fails});
  world_.write(global, gai_list{mishaps.data(), static_cast<int32_t>(mishaps.size())});
  return true;
}

// A fault comes first, as it often is why a rule is broken.
const gai_fault* Playthrough::fault() const {
  if (!world_.faults().empty()) return &world_.faults()[0];
  return gai_world_failure(world_.get());
}

std::string Playthrough::failure_place() const {
  const gai_fault* first = fault();
  if (first == nullptr) return gai_world_error(world_.get());
  return fmt::format("{}:{}:{}: {}", first->location.file, first->location.line, first->location.column,
                     first->message);
}

bool Playthrough::has_stopped() const {
  const gai_fault* failure = gai_world_failure(world_.get());
  return status_ != GAI_OK && (failure == nullptr || failure->kind != GAI_FAULT_EXPECT_FAILED);
}

std::optional<Failure> replay(Playthrough& run, Scenario scenario, Clock::time_point deadline) {
  bool is_sound = run.start();
  auto mishap = scenario.mishaps.begin();
  int32_t done = 0;
  for (; is_sound && done < scenario.steps && Clock::now() < deadline; ++done) {
    is_sound = done >= scenario.explored_steps || run.run_explore_blocks();
    for (; is_sound && mishap != scenario.mishaps.end() && mishap->step == done; ++mishap) {
      if (!run.inflict(*mishap)) return std::nullopt;
    }
    is_sound = is_sound && run.step();
  }
  if (is_sound) return std::nullopt;
  scenario.steps = done;
  scenario.explored_steps = std::min(scenario.explored_steps, done);
  scenario.mishaps.erase(mishap, scenario.mishaps.end());
  return Failure{run.failure_place(), std::move(scenario)};
}

}  // namespace gai::tools::explore
