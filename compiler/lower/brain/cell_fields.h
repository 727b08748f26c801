// Finds the cells within struct locals that code names, such as `job.to`, also in the functions to which it
// passes those structs.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "compiler/check/program.h"

namespace gai::lower {

// A local, or a field within it.
struct Path {
  check::LocalId local{};
  std::vector<uint32_t> fields{};

  friend auto operator<=>(const Path&, const Path&) = default;
};
using PathSet = std::set<Path>;

std::optional<Path> path_of(const check::Expr& place);

struct CellFields {
  PathSet named;
  PathSet tested;  // by `exists`, `is` or `as`, so the code expects them to go
};

class CellFieldFinder {
 public:
  explicit CellFieldFinder(const check::Program& program) : program_(program) {}

  // What the node itself names or tests, without its operands.
  void add_node(CellFields& found, const check::Expr& node);
  void add_tree(CellFields& found, const check::Expr& code);

 private:
  void add_call(CellFields& found, const check::Expr& call);

  const check::Program& program_;
  std::map<check::FunctionId, CellFields> of_functions_;
};

}  // namespace gai::lower
