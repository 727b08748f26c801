// What a gai_world keeps for its saves, reloads and snapshots.
#pragma once

#include <mutex>
#include <vector>

#include "gai/saves.h"
#include "runtime/api/module.h"
#include "runtime/snapshot/bytes.h"
#include "runtime/snapshot/graph_reuse.h"
#include "runtime/snapshot/report.h"

namespace gai::api {

struct PreparedReload {
  SharedModule module;
  runtime::ReadyGraphs graphs;
};

// An identity token for one State of one world. A snapshot holds its State's token, so a restore can tell
// that the snapshot is its own.
struct StateToken {
  explicit StateToken(const gai_allocator& source) : allocator(source) {}
  const gai_allocator allocator;
  std::atomic<uint32_t> users = 1;
};

struct StateTokenReleaser {
  void operator()(StateToken* token) const;
};

using SharedStateToken = std::unique_ptr<StateToken, StateTokenReleaser>;

struct Continuity {
  Continuity(std::pmr::memory_resource& memory, const gai_allocator& allocator);

  runtime::Report report;
  std::pmr::vector<gai_change> changes;
  SharedStateToken token;  // null until a snapshot is taken

  // Saving allocates from this, which has no limit, so that a world at its own limit can still be saved.
  runtime::Memory unlimited;
  runtime::Bytes saved;

  std::mutex mutex;  // of `prepared`
  runtime::Owned<PreparedReload> prepared;
};

// Gives the world a new state, of `module`, with what `image` holds.
void migrate_world(gai_world& world, gai_module& module, const runtime::Image& image, runtime::Arena& arena);

// Overwrites `bytes` with a save of the world.
void save_to(runtime::Bytes& bytes, gai_world& world);
// As gai_world_load, but the world also moves to `module`.
gai_status load_under(gai_world* world, gai_module& module, std::span<const uint8_t> bytes);

// `path` names the save, or is null.
[[noreturn]] void refuse_for(const runtime::Rejection& rejection, const char* path);

}  // namespace gai::api
