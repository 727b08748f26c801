// `gai explore`: hunts for broken rules and faults, and says what never happened.
#include <span>

#include <fmt/core.h>

#include "compiler/source/sources.h"
#include "tools/commands/commands.h"
#include "tools/explore/script_facts.h"
#include "tools/explore/search.h"
#include "tools/script.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

constexpr size_t kMostFailuresShown = 5;

// A broken rule's name, or the fault's message.
std::string title_of(const gai_fault* fault) {
  if (fault == nullptr) return "the world goes on";
  for (const gai_note& note : std::span(fault->notes, fault->note_count)) {
    if (std::string_view(note.source) == "the broken rule") return note.value;
  }
  return fmt::format("no fault at line {}", fault->location.line);
}

// The scenario is played once more, since a fault lasts only as long as its world.
void show_failure(explore::Subject& subject, const explore::Failure& failure, const ExploreOptions& options) {
  explore::Playthrough run(subject, failure.scenario.seed);
  explore::replay(run, failure.scenario, explore::Clock::time_point::max());
  const bool colour = has_colour(Stream::Out);
  const gai_fault* fault = run.fault();
  write_out(fault != nullptr ? render_fault(*fault, &subject.program, colour)
                             : render_failure(run.world(), &subject.program, colour));
  write_out(fmt::format("The shortest run found has {}. To repeat it, add this to the script:\n\n{}\n",
                        counted(static_cast<size_t>(failure.scenario.steps), "iteration"),
                        explore::as_test(subject, failure.scenario, title_of(fault), options)));
}

}  // namespace

Exit explore_command(const ExploreOptions& options) {
  Program script = read_script(options.file, options.folder, Tests::Compile);
  if (!report_diagnostics(script)) return Exit::Failed;
  if (explore::hides_function(*script.get(), "step"))
    throw std::runtime_error("the script's function `step` hides the one that steps the world: rename it");
  const source::LoadResult file = source::read_file(options.file);
  if (!file.bytes) throw std::runtime_error("cannot read `" + options.file + "`: " + file.error);
  explore::Subject subject(source::normalize_text(*file.bytes), options);
  const explore::Findings findings = explore::search(subject, options);

  const size_t failures = findings.failures.size();
  for (size_t i = 0; i < std::min(failures, kMostFailuresShown); ++i)
    show_failure(subject, findings.failures[i], options);
  const std::vector<std::string> notes = findings.observations.notes();
  for (const std::string& note : notes) write_out(note + "\n");
  write_out(fmt::format("{} of {} in all: {}, {}\n", counted(static_cast<size_t>(findings.runs), "run"),
                        counted(static_cast<size_t>(findings.iterations), "iteration"),
                        counted(failures, "failure"), counted(notes.size(), "note")));
  return failures == 0 ? Exit::Fine : Exit::Failed;
}

}  // namespace gai::tools
