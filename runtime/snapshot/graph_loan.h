// Building a large graph takes far longer than the rest of a migration. So a new state takes over the graphs
// that the host has built and, if they have the same recipe, the script's: those of the old state, or those
// that another thread has made ready. Unless the migration succeeds, the old state gets its own back.
#pragma once

#include "runtime/snapshot/image.h"
#include "runtime/snapshot/matching.h"
#include "runtime/snapshot/report.h"
#include "runtime/values/memory.h"
#include "runtime/world/state.h"

namespace gai::runtime {

struct ReadyGraphs {
  Owned<State> holder;  // null if there are none
  uint64_t recipe = 0;
};

// On any thread, while the world runs. Gives none if the world's own will do, or if building has a fault.
ReadyGraphs make_graphs_ready(const abi::Module& module, Memory& memory, PersistentState& persistent,
                              uint64_t seed);

class GraphLoan {
 public:
  GraphLoan(State& old, State& state, Arena& arena);
  GraphLoan(const GraphLoan&) = delete;
  GraphLoan& operator=(const GraphLoan&) = delete;
  ~GraphLoan();

  // Before `provide`: what the host has built, and the new script has no extern graph for.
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
  std::span<const GraphImage> as_lent_;
  Matching graphs_;
  std::span<bool> borrowed_;  // by new index
  uint64_t recipe_ = 0;
};

}  // namespace gai::runtime
