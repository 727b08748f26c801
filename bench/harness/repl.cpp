#include <stdexcept>

#include <fmt/core.h>

#include "bench/harness/figures.h"
#include "bench/harness/generator.h"
#include "bench/harness/paths.h"
#include "bench/harness/process.h"
#include "bench/harness/report.h"
#include "bench/harness/timing.h"

namespace gai::bench {
namespace {

struct Entry {
  const char* name;
  const char* text;  // `{}` is the round's number; it prints one line
};

constexpr Entry kEntries[] = {
    {"an expression", "hero.health + {}"},
    {"a query", "all(Cell).count(c => c != hero) + {}"},
    {"a `let`", "let kept = [hero.gold, {}]; kept"},
    {"a step", "step(); {}"},
    {"a new function", "fn scaled(x: int) = x * {}; scaled(2)"},
    {"a global, which reloads", "global extra = {}; extra"},
};

void ask(const Process& repl, const std::string& entry) {
  fmt::print(repl.input(), "{}\n", entry);
  std::fflush(repl.input());
  for (int byte = 0; byte != '\n'; byte = std::fgetc(repl.output())) {
    if (byte == EOF) throw std::runtime_error("gai repl did not answer `" + entry + "`");
  }
}

}  // namespace

void report_repl(bool tiny) {
  const int lines = tiny ? 200 : 1000;
  const ScriptFile script(generate_script(lines));
  Process repl({gai_command(), "repl", script.path()});
  ask(repl, "0");
  print_heading(fmt::format("From a line of `gai repl` to its answer, with a script of {} lines.", lines),
                {"Line", "Median", "Slowest"});
  for (const Entry& entry : kEntries) {
    Samples times;
    for (int round = 0; round < (tiny ? 1 : 15); ++round)
      times.push_back(
          seconds_of(Clock::Wall, [&] { ask(repl, fmt::format(fmt::runtime(entry.text), round)); }));
    print_row({entry.name, time_text(median(times)), time_text(percentile(times, 100))});
  }
  if (!repl.finish().succeeded) throw std::runtime_error("gai repl had an error");
}

}  // namespace gai::bench
