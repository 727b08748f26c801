// A script as a console knows it: its files as they were when they were read, and the lines that amend it.
// An edit is tried on a copy.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/check/check.h"
#include "compiler/driver/console/line.h"
#include "compiler/driver/program.h"

namespace gai::driver {

using SharedProgram = std::shared_ptr<gai_program>;

struct Draft {
  struct Snippet {
    const Line& line;
    std::vector<check::Variable> variables;
  };

  // A snippet may be one of the amendments. Files that are read for the first time are kept.
  SharedProgram check(const std::vector<Snippet>& snippets = {});

  // Adds the line, in place of what earlier ones declared under its names.
  void amend(const Line& line);
  // Tells whether a line had declared it.
  bool retract(std::string_view name);
  std::string declarations() const;

  Origin origin;
  std::vector<Line> amendments{};
};

}  // namespace gai::driver
