// An example made fit for a soak run: its code faults now and then, and the host performs one of its actions.
#pragma once

#include <string>
#include <vector>

#include "gai/jit.hpp"

namespace gai::test {

struct Scenario {
  const char* name;
  const char* script;          // from the root of the project
  const char* hosted_action;   // is made extern
  const char* renamed_option;  // by the edit, which ends it wherever it runs
  const char* vital_cell;      // is never despawned
  size_t most_cells;
  std::vector<const char*> spawns;  // host code; each adds one cell
};

enum class Version : uint8_t { Original, Edited };

// Its snippets are the scenario's `spawns`.
Module compile(const Scenario& scenario, Version version, gai_tier tier);

}  // namespace gai::test
