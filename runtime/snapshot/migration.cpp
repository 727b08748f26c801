#include "runtime/snapshot/migration.h"

#include "runtime/brain/brains.h"
#include "runtime/snapshot/mind_transfer.h"
#include "runtime/snapshot/transfer.h"
#include "runtime/world/loading.h"
#include "runtime/world/state.h"

namespace gai::runtime {

void Migration::run(const ReadyGraphs* ready) {
  const MigrationPlan plan = plan_migration(image_, state_.module, report_, arena_);

  brains_of(state_).host().inherit(brains_of(old_).host());

  // Consts and graphs are computed as when a world starts, with the seed of the old state.
  state_.view.seed = image_.counters.seed;
  expect_faultless(state_.module, compute_consts(state_));
  graphs_.report_lost(report_);
  graphs_.provide(image_, plan.graphs, ready, report_);
  state_.graphs.start();
  for (uint32_t index = 0; index < state_.graphs.size(); ++index) {
    if (plan.graphs.old_of[index] == kNoMatch) state_.graphs.set_edits(index, {});
  }

  state_.pool.set_packing(true);
  transfer(image_, plan, state_, report_, arena_);
  state_.pool.set_packing(false);
  transfer_calls(image_, old_, state_);
  flush_deferred_work(state_);
}

}  // namespace gai::runtime
