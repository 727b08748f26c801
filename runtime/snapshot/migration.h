// A migration is how a world takes on an edited script or a loaded save. It plans how the old state maps to
// the new script (plan.h), and then fills a new State (transfer.h). The new State is built beside the old
// one, so a migration that fails has changed nothing.
#pragma once

#include "runtime/snapshot/graph_reuse.h"
#include "runtime/snapshot/report.h"

namespace gai::runtime {

class Migration {
 public:
  // `image` comes from `old` or from a save. `state` is new, and has the host's settings and bindings.
  Migration(const Image& image, State& old, State& state, Report& report, Arena& arena)
      : image_(image), old_(old), state_(state), report_(report), arena_(arena), graphs_(old, state, arena) {}

  // Throws a Rejection or std::bad_alloc. `ready` may be null.
  void run(const ReadyGraphs* ready);
  // Commits the migration. Afterwards the old State may only be destroyed. Without this call, that goes for
  // the new one.
  void keep() noexcept { graphs_.keep(); }

 private:
  const Image& image_;
  State& old_;
  State& state_;
  Report& report_;
  Arena& arena_;
  GraphReuse graphs_;
};

}  // namespace gai::runtime
