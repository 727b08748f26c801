// Snapshots. The runtime's trusts that it goes back into the state that it came from, so this makes sure.
#include <limits>

#include "runtime/api/host_memory.h"
#include "runtime/api/world.h"
#include "runtime/snapshot/snapshot.h"

struct gai_snapshot {
  explicit gai_snapshot(const gai_allocator& source)
      : allocator(source),
        memory(gai::api::to_allocator(source), std::numeric_limits<size_t>::max()),
        copy(memory) {}

  const gai_allocator allocator;
  gai::runtime::Memory memory;
  gai::runtime::Snapshot copy;
  gai::api::SharedEra era;  // null while it holds nothing
};

namespace gai::api {

void EraReleaser::operator()(Era* era) const {
  if (era->users.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy_with(era->allocator, era);
}

}  // namespace gai::api

using namespace gai::api;

gai_status gai_snapshot_create(gai_world* world, gai_snapshot** snapshot) {
  if (snapshot != nullptr) *snapshot = nullptr;
  return with_world(world, [&] {
    required(snapshot, "snapshot");
    *snapshot = create_with<gai_snapshot>(world->def.allocator, world->def.allocator);
  });
}

void gai_snapshot_destroy(gai_snapshot* snapshot) {
  if (snapshot != nullptr) destroy_with(snapshot->allocator, snapshot);
}

gai_status gai_world_snapshot(gai_world* world, gai_snapshot* snapshot) {
  return with_started_world(world, [&] {
    required(snapshot, "snapshot")->era.reset();
    SharedEra& era = world->continuity.era;
    if (era == nullptr) era.reset(create_with<Era>(world->def.allocator, world->def.allocator));
    snapshot->copy.take(world->core.state());
    era->users.fetch_add(1, std::memory_order_relaxed);
    snapshot->era.reset(era.get());
  });
}

gai_status gai_world_restore(gai_world* world, const gai_snapshot* snapshot) {
  return with_started_world(world, [&] {
    if (required(snapshot, "snapshot")->era == nullptr) refuse(GAI_ERROR_STATE, "the snapshot is empty");
    if (snapshot->era != world->continuity.era) {
      refuse(GAI_ERROR_STATE, "the snapshot is of another world, or from before a load or a reload");
    }
    snapshot->copy.restore(world->core.state());
    world->output.clear();
  });
}
