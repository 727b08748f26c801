// Building a large graph takes far longer than the rest of a migration, so the new State reuses graphs where
// it can. It takes the old State's extern graphs. It takes the script's graphs too if their digest, a hash of
// the steps that build them, is unchanged, or else ones that another thread has built ahead. If the migration
// fails, the old State gets its graphs back.
#pragma once

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/matching.h"
#include "runtime/snapshot/report.h"
#include "runtime/values/memory.h"
#include "runtime/world/state.h"

namespace gai::runtime {

struct ReadyGraphs {
  Owned<State> holder;  // null if there are none
  uint64_t steps_digest = 0;
};

// Builds the module's graphs ahead of a reload, on any thread and while the world runs. The result is empty
// if the world's own graphs will do, or if building them has a fault.
ReadyGraphs make_graphs_ready(const abi::Module& module, Memory& memory, PersistentState& persistent,
                              uint64_t seed);

class GraphReuse {
 public:
  GraphReuse(State& old, State& state, Arena& arena);
  GraphReuse(const GraphReuse&) = delete;
  GraphReuse& operator=(const GraphReuse&) = delete;
  ~GraphReuse();

  // Reports the extern graphs that the host has filled and the new script lacks. Call it before `provide`.
  void report_lost(Report& report) const;
  // Gives the new state, which has its consts, all its graphs. They may still have the old state's edits.
  // `in_image` matches the image's graphs to the new state's.
  void provide(const Image& image, const Matching& in_image, const ReadyGraphs* ready, Report& report);
  void keep() noexcept;

 private:
  void provide_extern(const Image& image, const Matching& in_image, Report& report);
  bool can_borrow(uint32_t index, bool is_extern) const;
  void borrow(uint32_t index);

  State& old_;
  State& state_;
  std::span<const GraphImage> as_borrowed_;
  Matching graphs_;
  std::span<bool> borrowed_;  // by new index
  uint64_t steps_digest_ = 0;
};

}  // namespace gai::runtime
