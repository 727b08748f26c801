// A workspace over files in memory, for testing one feature at a time.
#pragma once

#include <map>
#include <string>

#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {

using Files = std::map<std::string, std::string>;

// The files must outlive it.
Disk disk_of(const Files& files);

// `main` is /w/main.gai, with `$` at the cursor. The others are named from /w too.
struct Project {
  explicit Project(std::string main, const Files& others = {});

  Files files;
  Workspace workspace{disk_of(files)};
  uint32_t cursor = 0;
  AnalysisPtr analysis;
};

}  // namespace gai::tools::lsp
