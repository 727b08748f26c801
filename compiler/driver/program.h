// The object behind a gai_program: one script with its sources, its diagnostics, and the results of the
// compiler's stages so far. It also owns the texts and arrays that the C API returns about the script.
#pragma once

#include <future>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "compiler/check/program.h"
#include "compiler/driver/report.h"
#include "compiler/source/diagnostics.h"
#include "compiler/source/sources.h"
#include "gai/jit.h"

namespace gai::lower {
struct Plan;
}

namespace gai::check {
struct Request;
}

namespace gai::driver {

// Where a script comes from. It reads each file once, so that the same script can be checked again.
struct Origin {
  source::FileId add_script(source::Sources& sources);
  source::LoadResult read(const std::string& file);
  void forget_files() { files.clear(); }

  std::string path;
  std::optional<std::string> text;  // of a script that is no file
  source::Loader loader;
  std::map<std::string, std::shared_ptr<const std::string>> files{};
  std::set<std::string> asked_for{};  // also those that could not be read
};

// Where machine code is kept.
struct CacheSettings {
  std::string folder;  // empty for nowhere
  uint64_t bytes = 0;
};

}  // namespace gai::driver

struct gai_program {
  gai::driver::Origin origin;
  gai::driver::CacheSettings cache;
  bool has_tests = false;
  uint32_t snippet_count = 0;
  gai::source::Sources sources;
  gai::source::Diagnostics diagnostics;
  gai::driver::PublicDiagnostics shown;
  std::unique_ptr<gai::check::Program> checked;  // null if there are errors
  std::shared_ptr<const gai::lower::Plan> plan;  // for this process, made when code is first asked for
  const gai_module* jitted = nullptr;            // its latest module, which may be gone
  gai_tier jitted_tier = GAI_TIER_OPTIMISED;
  size_t largest_called_frame = 0;  // of that module, as link::MachineCode has it
  std::future<void> cleanup;        // frees that module's LLVM IR, which takes too long to wait for
  std::string rendered;
  std::string emitted;
};

namespace gai::driver {

source::Loader loader_of(const gai_program_def& def);
CacheSettings cache_of(const gai_program_def& def);

// Parses and checks the script. It recurses deeply, so call it through `on_deep_stack`.
void check_program(gai_program& program, Origin& origin, const check::Request& request);

// The paths of the script and of all that it imports or loads, also in tests that the program leaves out.
std::set<std::string> files_named_by(const gai_program& program);

// These four refuse a program that has errors.
const lower::Plan& plan_of(gai_program& program);
gai_module* load_module(gai_program& program, gai_tier tier);
// Null unless the cache has the code.
gai_module* load_cached_module(gai_program& program, gai_tier tier);
// Compiles only the program's snippets, to be run on a world of the same script.
gai_module* load_snippets(gai_program& program);

// Refuses a program that has errors, with their report as the message.
void expect_no_errors(const gai_program& program);

}  // namespace gai::driver
