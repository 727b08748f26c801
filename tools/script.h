// What several subcommands share: reading a script, making worlds of it, and showing its faults.
#pragma once

#include <span>
#include <string>

#include "gai/jit.hpp"
#include "tools/options.h"

namespace gai::tools {

enum class Tests : uint8_t { LeaveOut, Compile };

// Has the compiler keep machine code where GAI_CACHE and GAI_CACHE_MB say, by default in the user's cache.
void use_cache(gai_program_def& def);

// Throws if the file cannot be read. A `folder` that is not empty confines it, its imports and its maps.
Program read_script(const std::string& path, const std::string& folder, Tests tests,
                    std::span<const gai_snippet> snippets = {});

// Writes its errors and warnings to stderr, and tells whether it can run.
bool report_diagnostics(Program& program);

gai_limits world_limits(const WorldOptions& options);
gai_world_def world_def(const WorldOptions& options, const Jobs& jobs);
// For gai_set_log, from the values of `--log`.
uint32_t log_channels(const std::vector<std::string>& names);

// Like a diagnostic, with the values of a failed `expect`. `program` is null for a built library.
std::string render_fault(const gai_fault& fault, Program* program, bool colour);
std::string render_fault(const gai_fault& fault, gai_program* program, bool colour);
// The same for whatever made the world's latest call fail.
std::string render_failure(const World& world, Program* program, bool colour);

// Shows the first few faults of a run, and counts the rest.
class FaultTally {
 public:
  // Gives those of `faults` that are to be shown.
  std::span<const gai_fault> add(const gai_faults& faults);
  // Lets the next few be shown again, as for new code.
  void renew() { shown_before_ = shown_; }
  size_t total() const { return total_; }
  // A line on those that were not, or nothing.
  std::string summary() const;

 private:
  size_t shown_ = 0;
  size_t shown_before_ = 0;
  size_t total_ = 0;
};

}  // namespace gai::tools
