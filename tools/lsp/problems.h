// Collects the diagnostics that the editor shows, for the open scripts and all that they import.
#pragma once

#include "tools/lsp/workspace.h"

namespace gai::tools::lsp {

struct Problem {
  Range range;
  std::string name;
  bool is_error = true;
  std::string message;  // With its hints.
  std::vector<std::pair<Location, std::string>> related;

  friend bool operator==(const Problem&, const Problem&) = default;
};
using ProblemsByPath = std::map<std::string, std::vector<Problem>>;

// Every open file has an entry.
ProblemsByPath find_problems(Workspace& workspace);

}  // namespace gai::tools::lsp
