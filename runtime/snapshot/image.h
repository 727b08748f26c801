// An Image is a read-only view of a world's whole state, together with the schema that describes it. Both a
// running world and a decoded save can be seen as one, which lets a single migration serve reloads and loads.
//
// Code that reads an Image trusts it as it would a running world. So whoever makes one from outside bytes has
// to check them first.
#pragma once

#include <span>

#include "runtime/abi/context.h"
#include "runtime/abi/module.h"
#include "runtime/brain/search_queue.h"
#include "runtime/graph/additions.h"
#include "runtime/graph/graph.h"
#include "runtime/values/arena.h"
#include "runtime/world/signal_queue.h"

namespace gai::runtime {

struct State;

inline size_t mind_size(const abi::Brain& brain) {
  return abi::mind_column_size(static_cast<uint32_t>(brain.options.size),
                               static_cast<uint32_t>(brain.channels.size),
                               static_cast<uint32_t>(brain.facts.size));
}

struct Counters {
  int64_t time = 0;
  int32_t iteration = 0;
  float dt = 0;
  uint64_t seed = 0;
  uint32_t host_draws = 0;
  uint64_t spawns = 0;
};

struct GraphImage {
  EditsView edits;
  const int32_t* node_of;  // by slot
  int32_t width;           // of a grid or a map; 0 for other graphs, and in a version 1 save
  AdditionsView additions;
};

// For each var and global of Tuning::Constant, a stored value that equals its default. That tells a migration
// the old default without a copy of it. An entry is the first such row plus 1, where a global has the one row
// 0. It is 0 if there is none, and then no value can follow an edit of that default.
struct RowsAtDefault {
  std::span<uint32_t> of_columns;
  std::span<uint32_t> of_globals;
};

struct Image {
  const abi::Module* schema;  // a save's has no code, consts or sites
  uint32_t save_version;      // 0 for a running world
  Counters counters;
  std::span<const abi::Slot> slots;
  std::span<const uint32_t> free_slots;
  const int32_t* counts;  // by cell type
  void* const* columns;   // numbered through the whole schema
  const abi::Ref* named_cells;
  const void* globals;
  std::span<const GraphImage> graphs;
  std::span<const QueuedSignal> queued;
  std::span<const RunningSearch> searches;  // by lane; empty in a version 1 save
  RowsAtDefault defaults;

  bool is_saved() const { return save_version != 0; }
  Mind& mind(const abi::Brain& brain, int32_t row) const {
    return *static_cast<Mind*>(offset_by(columns[brain.column], row * mind_size(brain)));
  }
  std::span<const abi::Ref> refs(uint32_t cell_type) const {
    return {static_cast<const abi::Ref*>(columns[schema->cell_types[cell_type].first_column]),
            static_cast<size_t>(counts[cell_type])};
  }
};

// Finishes the work that a world does lazily, such as removing despawned cells. No script can tell the
// difference.
void flush_deferred_work(State& state);

Counters counters_of(const State& state);
void set_counters(State& state, const Counters& counters);  // except `spawns`, which Cells keeps

// These are valid while the state and the arena stay as they are.
Image image_of(State& state, Arena& arena);
std::span<const GraphImage> images_of_graphs(State& state, Arena& arena);

inline int32_t width_of(const Graph& graph) {
  const std::optional<Lattice>& lattice = graph.shape().lattice;
  return lattice ? lattice->width : 0;
}

// Calls `visit` with each run of queued signals that came from one `send`, and so share their arguments.
template <typename Visit>
void for_each_send(std::span<const QueuedSignal> queued, Visit visit) {
  while (!queued.empty()) {
    size_t count = 1;
    while (count < queued.size() && queued[count].arguments == queued[0].arguments &&
           queued[count].signal == queued[0].signal) {
      ++count;
    }
    visit(queued.first(count));
    queued = queued.subspan(count);
  }
}

// Allocates zero-filled items, which must be plain data.
template <typename T>
std::span<T> take_zeros(Arena& arena, size_t count) {
  T* items = arena.take_array<T>(count);
  std::memset(static_cast<void*>(items), 0, count * sizeof(T));
  return {items, count};
}

inline void* take_zeros(Arena& arena, size_t size) { return take_zeros<std::byte>(arena, size).data(); }

}  // namespace gai::runtime
