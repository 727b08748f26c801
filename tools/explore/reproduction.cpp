// Writes a scenario as a test, which makes the same calls in the same order as a Playthrough.
#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "tools/explore/script_facts.h"
#include "tools/explore/search.h"

namespace gai::tools::explore {
namespace {

// The name by which the script can call a function of `std.explore`.
std::string standard(const Subject& subject, const std::string& name) {
  return hides_function(*subject.program.get(), name) ? "std." + name : name;
}

// A cell's own name may be private or hidden, so it is only a comment.
std::string line_of(const Subject& subject, const Mishap& mishap) {
  return fmt::format("  {}(all(Cell)[{}], \"{}\"{}) // {}\n",
                     standard(subject, mishap.fails ? "fail_action" : "delay_action"), mishap.cell,
                     mishap.action, mishap.steps == 1 ? "" : fmt::format(", steps: {}", mishap.steps),
                     mishap.cell_name);
}

// Iterations without mishaps. The `explore` blocks run before the first `explored` of them.
std::string lines_of_steps(int32_t count, int32_t explored, const std::string& run_explore, float dt) {
  explored = std::clamp(explored, 0, count);
  std::string lines;
  if (explored == 1) lines += "  " + run_explore + "()\n";
  if (explored > 1)
    lines += fmt::format("  for i in 0..{} {{ {}(); {} }}\n", explored, run_explore, step_call(1, dt));
  if (const int32_t rest = explored > 1 ? count - explored : count; rest > 0)
    lines += "  " + step_call(rest, dt) + "\n";
  return lines;
}

}  // namespace

std::string as_test(const Subject& subject, const Scenario& scenario, std::string_view title,
                    const ExploreOptions& options) {
  const std::string run_explore = standard(subject, "run_explore");
  std::string name(title);
  std::erase_if(name, [](char letter) { return letter == '"' || letter == '\\' || (letter & ~0x1F) == 0; });
  std::string text = fmt::format("test \"{}\" seed {} {{\n", name, scenario.seed);
  if (!options.limits.empty())
    text += fmt::format("  // Run it with `gai test --limit {}`.\n", fmt::join(options.limits, " --limit "));
  int32_t done = 0;
  int32_t explored = scenario.explored_steps;  // of the iterations from `done` on
  const auto advance = [&](int32_t count, int32_t with_explore) {
    text += lines_of_steps(count, with_explore, run_explore, options.dt);
    done += count;
    explored -= count;
  };
  for (auto mishap = scenario.mishaps.begin(); mishap != scenario.mishaps.end();) {
    advance(mishap->step - done, explored);
    const bool explores = explored > 0;
    if (explores) text += "  " + run_explore + "()\n";
    for (; mishap != scenario.mishaps.end() && mishap->step == done; ++mishap)
      text += line_of(subject, *mishap);
    if (explores) advance(1, 0);
  }
  advance(scenario.steps - done, explored);
  return text + "}\n";
}

}  // namespace gai::tools::explore
