// Notes which files a compilation reads, so that a build system knows when to repeat it.
#pragma once

#include <set>
#include <string>
#include <utility>

#include "compiler/source/sources.h"
#include "gai/jit.h"
#include "tools/options.h"

namespace gai::tools {

class Depfile {
 public:
  // With a `folder` that is not empty, all files must lie in it.
  explicit Depfile(std::string folder) : folder_(std::move(folder)) {}

  // Reads from the disk, as the compiler's own loader does.
  gai_loader loader();

  // The files that were read have absolute paths where the syntax can spell those. Throws a UsageError for a
  // file that it cannot spell at all.
  std::string rule_for(const std::string& output, DepfileSyntax syntax) const;

 private:
  gai_file load(const char* path);

  std::string folder_;
  std::set<std::string> paths_;
  source::LoadResult latest_;
};

}  // namespace gai::tools
