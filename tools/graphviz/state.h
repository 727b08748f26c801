// The pieces of a world's state that code reads, as the nodes of a picture.
#pragma once

#include <set>
#include <variant>

#include "compiler/check/program.h"
#include "tools/graphviz/dot.h"

namespace gai::tools::graphviz {

using StateId = std::variant<check::MemberId, check::GlobalId, check::GraphId>;

// Also through the functions that it calls, but not through lazy vals. Constants are left out.
std::set<StateId> state_read_by(const check::Program& program, const check::Expr* code);

struct State {
  std::string name;
  std::string owner;  // Empty at the top level.
  std::string type;
  Shape shape = Shape::Stored;
  const check::Expr* derivation = nullptr;  // Of a lazy val or a result.

  std::string full_name() const { return owner.empty() ? name : owner + "." + name; }
};

State state_of(const check::Program& program, StateId id);

}  // namespace gai::tools::graphviz
