// What a gai_world keeps for its saves, reloads and snapshots.
#pragma once

#include <mutex>
#include <vector>

#include "gai/saves.h"
#include "runtime/api/module.h"
#include "runtime/snapshot/bytes.h"
#include "runtime/snapshot/graph_loan.h"
#include "runtime/snapshot/report.h"

namespace gai::api {

struct PreparedReload {
  SharedModule module;
  runtime::ReadyGraphs graphs;
};

// Stands for one State of one world. Snapshots share it, so its address is no other's while any is left.
struct Era {
  explicit Era(const gai_allocator& source) : allocator(source) {}
  const gai_allocator allocator;
  std::atomic<uint32_t> users = 1;
};

struct EraReleaser {
  void operator()(Era* era) const;
};

using SharedEra = std::unique_ptr<Era, EraReleaser>;

struct Continuity {
  Continuity(std::pmr::memory_resource& memory, const gai_allocator& allocator);

  runtime::Report report;
  std::pmr::vector<gai_change> changes;
  SharedEra era;  // null until a snapshot is taken

  // A world that has reached its limit can still be saved, so that takes from a Memory without one.
  runtime::Memory unlimited;
  runtime::Bytes saved;

  std::mutex mutex;  // of `prepared`
  runtime::Owned<PreparedReload> prepared;
};

// Gives the world a new state, of `module`, with what `image` holds.
void migrate_world(gai_world& world, gai_module& module, const runtime::Image& image, runtime::Arena& arena);

// `path` names the save, or is null.
[[noreturn]] void refuse_for(const runtime::Rejection& rejection, const char* path);

}  // namespace gai::api
