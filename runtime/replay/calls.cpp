// The calls of <gai/replay.h>.
#include "runtime/api/host_memory.h"
#include "runtime/replay/writer.h"

namespace gai::replay {
namespace {

void destroy_writer(Writer* writer) { api::destroy_with(writer->allocator(), writer); }

void check_replay_def(const char* path, const gai_replay_def& def) {
  constexpr uint64_t kLeastBytes = 1000;
  if ((path == nullptr) == (def.write == nullptr))
    api::refuse(GAI_ERROR_ARGUMENT, "a replay takes either a `path` or a `write` function");
  if (def.hash_interval == 0) api::refuse(GAI_ERROR_ARGUMENT, "`hash_interval` cannot be 0");
  if (def.max_bytes < kLeastBytes) api::refuse(GAI_ERROR_ARGUMENT, "`max_bytes` is at least 1000");
}

}  // namespace
}  // namespace gai::replay

gai_replay_def gai_default_replay_def() {
  return {.max_bytes = GAI_REPLAY_DEFAULT_BYTES,
          .hash_interval = GAI_REPLAY_DEFAULT_HASH_INTERVAL,
          .internal = gai::api::kDefMark<gai_replay_def>};
}

gai_status gai_replay_begin(gai_world* world, const char* path, const gai_replay_def* def) {
  using namespace gai::api;
  return with_world(world, [&] {
    if (world->stage == Stage::Broken) refuse_stage(world->stage);
    const gai_replay_def chosen =
        def != nullptr ? checked_def(def, "gai_default_replay_def") : gai_default_replay_def();
    gai::replay::check_replay_def(path, chosen);
    world->replay.reset();
    try {
      world->replay = {create_with<gai::replay::Writer>(world->def.allocator, *world, path, chosen),
                       gai::replay::destroy_writer};
    } catch (const Refusal& refusal) {
      refuse(refusal.error.status, "cannot begin the replay: %s", refusal.error.message);
    }
  });
}

gai_status gai_replay_end(gai_world* world) {
  using namespace gai::api;
  return with_world(world, [&] {
    if (world->replay == nullptr) return;
    world->replay->end();
    const gai_error_info& problem = world->replay->problem();
    if (problem.status != GAI_OK) refuse(problem.status, "the replay has ended early: %s", problem.message);
  });
}

gai_replay_report gai_replay_status(const gai_world* world) {
  if (world == nullptr || world->replay == nullptr) return {.problem = ""};
  return world->replay->report();
}
