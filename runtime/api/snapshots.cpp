// The C API of snapshots. A runtime::Snapshot trusts that it is restored into the State that it was taken of,
// so these calls check that.
#include <limits>

#include "runtime/api/host_memory.h"
#include "runtime/api/world.h"
#include "runtime/snapshot/snapshot.h"
#include "runtime/world/validation.h"

struct gai_snapshot {
  explicit gai_snapshot(const gai_allocator& source)
      : allocator(source),
        memory(gai::api::to_allocator(source), std::numeric_limits<size_t>::max()),
        copy(memory) {}

  const gai_allocator allocator;
  gai::runtime::Memory memory;
  gai::runtime::Snapshot copy;
  gai::api::SharedStateToken token;  // null while it holds nothing
};

namespace gai::api {

void StateTokenReleaser::operator()(StateToken* token) const {
  if (token->users.fetch_sub(1, std::memory_order_acq_rel) == 1) destroy_with(token->allocator, token);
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
    required(snapshot, "snapshot")->token.reset();
    SharedStateToken& token = world->continuity.token;
    if (token == nullptr) token.reset(create_with<StateToken>(world->def.allocator, world->def.allocator));
    snapshot->copy.take(world->core.state());
    token->users.fetch_add(1, std::memory_order_relaxed);
    snapshot->token.reset(token.get());
    if (world->inputs != nullptr) world->inputs->took_snapshot(snapshot);
  });
}

gai_status gai_world_restore(gai_world* world, const gai_snapshot* snapshot) {
  return with_started_world(world, [&] {
    if (required(snapshot, "snapshot")->token == nullptr) refuse(GAI_ERROR_STATE, "the snapshot is empty");
    if (snapshot->token != world->continuity.token) {
      refuse(GAI_ERROR_STATE, "the snapshot is of another world, or from before a load or a reload");
    }
    snapshot->copy.restore(world->core.state());
    gai::runtime::assert_valid(world->core.state());
    world->output.clear();
    if (world->inputs != nullptr) world->inputs->restored(snapshot);
  });
}
