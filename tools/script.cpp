#include "tools/script.h"

#include <algorithm>
#include <charconv>

#include <fmt/core.h>
#include <sys/resource.h>

#include "tools/files.h"
#include "tools/terminal.h"

namespace gai::tools {
namespace {

// Enough for the default depth of recursion in unoptimised code.
constexpr size_t kWorldStackBytes = size_t{4} << 20;
constexpr size_t kFaultsShown = 5;

// The job system's threads have ample stacks, but the main thread has what the shell allows.
size_t world_stack_bytes() {
  rlimit limit{};
  if (getrlimit(RLIMIT_STACK, &limit) != 0) return kWorldStackBytes;
  return static_cast<size_t>(std::min<rlim_t>(kWorldStackBytes, limit.rlim_cur / 2));
}

// Empty for none.
std::string code_cache_folder() {
  const std::string chosen = environment_variable("GAI_CACHE");
  if (!chosen.empty()) return chosen == "off" ? "" : chosen;
  const std::string all = user_cache_folder();
  return all.empty() ? "" : all + "/gai/code";
}

}  // namespace

void use_cache(gai_program_def& def) {
  static const std::string kFolder = code_cache_folder();
  if (!kFolder.empty()) def.cache_folder = kFolder.c_str();
  const std::string size = environment_variable("GAI_CACHE_MB");
  if (size.empty()) return;
  uint32_t megabytes = 0;
  const auto [stop, failure] = std::from_chars(size.data(), size.data() + size.size(), megabytes);
  if (failure != std::errc() || *stop != '\0')
    throw UsageError("GAI_CACHE_MB takes a whole number of megabytes, not `" + size + "`");
  def.cache_bytes = uint64_t{megabytes} * 1'000'000;
}

Program read_script(const std::string& path, const std::string& folder, Tests tests,
                    std::span<const gai_snippet> snippets) {
  if (is_library(path) || is_object(path))
    throw UsageError("`" + path + "` is built code, and this needs the script");
  gai_program_def def = gai_default_program_def();
  def.path = path.c_str();
  if (!folder.empty()) def.folder = folder.c_str();
  def.tests = tests == Tests::Compile;
  def.snippets = snippets.data();
  def.snippet_count = static_cast<uint32_t>(snippets.size());
  use_cache(def);
  return Program(def);
}

bool report_diagnostics(Program& program) {
  write_err(program.report(has_colour(Stream::Err)));
  return !program.has_errors();
}

gai_limits world_limits(const WorldOptions& options) {
  gai_limits limits = options.limits;
  limits.stack_bytes = world_stack_bytes();
  return limits;
}

gai_world_def world_def(const WorldOptions& options, const Jobs& jobs) {
  gai_world_def def = gai_default_world_def();
  def.seed = options.seed;
  def.jobs = jobs.get();
  def.limits = world_limits(options);
  return def;
}

uint32_t log_channels(const std::vector<std::string>& names) {
  uint32_t channels = 0;
  for (const std::string& name : names) channels |= name == "brain" ? GAI_LOG_BRAIN : GAI_LOG_PLANNER;
  return channels;
}

std::string render_fault(const gai_fault& fault, Program* program, bool colour) {
  return render_fault(fault, program != nullptr ? program->get() : nullptr, colour);
}

std::string render_fault(const gai_fault& fault, gai_program* program, bool colour) {
  std::string message = fault.message;
  if (fault.cell.id != 0) message += fmt::format(" (in {}, iteration {})", fault.cell_name, fault.iteration);
  const gai_location& at = fault.location;
  const gai_diagnostic diagnostic{.message = message.c_str(), .location = at};
  const char* marked = gai_program_render(program, &diagnostic, colour);
  std::string text =
      marked != nullptr ? marked : fmt::format("{}:{}:{}: error: {}\n", at.file, at.line, at.column, message);
  for (const gai_note& note : std::span(fault.notes, fault.note_count)) {
    text += fmt::format("  {} is {}\n", note.source, note.value);
  }
  return text;
}

std::string render_failure(const World& world, Program* program, bool colour) {
  if (const gai_fault* fault = gai_world_failure(world.get())) return render_fault(*fault, program, colour);
  return fmt::format("error: {}\n", gai_world_error(world.get()));
}

std::span<const gai_fault> FaultTally::add(const gai_faults& faults) {
  const size_t count = std::min(faults.count, kFaultsShown - (shown_ - shown_before_));
  shown_ += count;
  total_ += faults.total;
  return {faults.items, count};
}

std::string FaultTally::summary() const {
  if (total_ == shown_) return "";
  return fmt::format("and {}, {} in all\n", counted(total_ - shown_, "more fault"), total_);
}

}  // namespace gai::tools
