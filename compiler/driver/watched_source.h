// The script or built library that a watcher follows, and the step that compiles or loads one version of it
// into an update for the game.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/program.h"
#include "compiler/driver/watched_files.h"
#include "gai/watch.h"
#include "runtime/api/module.h"

namespace gai::driver {

struct ProgramDestroyer {
  void operator()(gai_program* program) const { gai_program_destroy(program); }
};

enum class Caching : uint8_t { AsAsked, Off };

struct Update {
  gai_update_kind kind = GAI_UPDATE_ERROR;
  api::SharedModule module;
  std::unique_ptr<gai_program, ProgramDestroyer> program;
  std::string message;
};

// A WatchedSource is immutable, so both of the watcher's threads may use it.
class WatchedSource {
 public:
  explicit WatchedSource(const gai_watcher_def& def);

  bool wants_optimising() const { return wants_optimising_; }
  WatchedFiles no_files() const { return WatchedFiles(loader_); }

  // Builds the present version. Files are read through `files`, which keeps their contents.
  Update build(WatchedFiles& files, gai_tier tier, Caching caching) const;

 private:
  Update load_library(WatchedFiles& files) const;
  Update compile(WatchedFiles& files, gai_tier tier, Caching caching) const;

  bool is_library_;
  bool wants_optimising_;
  bool has_tests_;
  std::string path_;
  std::string symbol_;
  source::Loader loader_;
  CacheSettings cache_;
  std::vector<std::pair<std::string, std::string>> snippets_;  // names and texts
};

}  // namespace gai::driver
