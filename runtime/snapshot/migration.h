// The one way in which a world takes another script or another state. The new state is made beside the old
// one, so a migration that is not kept has changed nothing.
#pragma once

#include "runtime/snapshot/graph_loan.h"
#include "runtime/snapshot/report.h"

namespace gai::runtime {

class Migration {
 public:
  // `image` comes from `old` or from a save. `state` is new, and has the host's settings and bindings.
  Migration(const Image& image, State& old, State& state, Report& report, Arena& arena)
      : image_(image), old_(old), state_(state), report_(report), arena_(arena), graphs_(old, state, arena) {}

  // Throws a Rejection or std::bad_alloc. `ready` may be null.
  void run(const ReadyGraphs* ready);
  // After it, the old state is only fit to be destroyed. Without it, the new one is.
  void keep() noexcept { graphs_.keep(); }

 private:
  const Image& image_;
  State& old_;
  State& state_;
  Report& report_;
  Arena& arena_;
  GraphLoan graphs_;
};

}  // namespace gai::runtime
