// Code that runs in an imagined state. It is the script's ordinary code, but for its reads: each asks the
// planner, in the functions that it calls too. Its Frame is the abi::Imagination.
#pragma once

#include <memory>

#include "compiler/codegen/emit.h"
#include "compiler/lower/planning/domain.h"
#include "runtime/abi/planning.h"

namespace gai::codegen {

// A domain, for as long as any of its functions is still to be written.
struct ImaginedWorld {
  std::string name;
  const lower::CellType& type;
  lower::Domain domain;
  lower::Influence variables;  // tells the code that reads any of the domain's
};
using Imagined = std::shared_ptr<const ImaginedWorld>;

// From now on the body reads the imagined state.
void imagine(Body& body, const Imagined& world);
// An `Origin::derive`. `type` is null for a top-level lazy val.
Function derive_function(Generator& generator, const Imagined& world, lower::Subject lazy,
                         const lower::CellType* type);

}  // namespace gai::codegen
