// The files that one compilation has read, with what they held. Comparing contents needs nothing of the
// system or of the host's loader, and misses no edit: not a rename, a link, or two within one tick of a
// clock.
#pragma once

#include <map>
#include <string>

#include "compiler/source/sources.h"
#include "gai/jit.h"

namespace gai::driver {

class WatchedFiles {
 public:
  explicit WatchedFiles(source::Loader loader) : loader_(std::move(loader)) {}

  // Reads a file at most once. One that is missing is watched too.
  const source::LoadResult& read(const std::string& path);
  // For a compilation. It points at this object.
  gai_loader as_loader();

  // The same files as they are now.
  WatchedFiles read_again() const;
  bool has_same_contents(const WatchedFiles& other) const;
  // Whether a file is missing or empty that was not in `earlier`, as it is while an editor saves it.
  bool has_lost_files_since(const WatchedFiles& earlier) const;

 private:
  source::Loader loader_;
  std::map<std::string, source::LoadResult> files_;
};

}  // namespace gai::driver
