// Runs all the brains of a world, as its BrainSystem. In phase 3 the brains run in parallel: each changes
// only its own Mind, and sees the claims and the activities of the others as they were when the iteration
// began. Whatever concerns other cells, such as a claim, is settled afterwards in spawn order
// (settlement.cpp).
#pragma once

#include <memory_resource>
#include <vector>

#include "runtime/brain/claims.h"
#include "runtime/brain/host_actions.h"
#include "runtime/brain/scratch.h"
#include "runtime/world/state.h"

namespace gai::runtime {

class Brains final : public BrainSystem {
 public:
  // The bits of `BrainType::marks`, which hold for one row and one iteration.
  static constexpr uint8_t kOverBudget = 1;
  static constexpr uint8_t kHasChanged = 2;
  static constexpr uint8_t kIsPaused = 4;

  explicit Brains(State& state);

  void begin_iteration() override;
  void prepare_turns() noexcept override;
  void think(Worker& worker, uint32_t cell_type, int32_t begin, int32_t end) noexcept override;
  void land() override;
  void postpone_paused() noexcept override;
  void end_iteration() noexcept override { host_.close(); }
  void remove_cell(abi::Ref cell) noexcept override;
  void change_tier() override;
  void clear_events() override { host_.clear_events(); }
  void add_to(Hasher& hasher) const override;
  void validate(Validator& validator) const override;

  // Limits how many cells may decide in one iteration. 0 means no limit.
  void set_decision_budget(int32_t decisions) { budget_ = decisions; }
  void set_log_handler(const LogHandler& handler) { log_ = handler; }
  bool logs(LogChannel channel) const { return (log_.channels & static_cast<uint32_t>(channel)) != 0; }

  // Null if the cell is gone or has no options.
  Mind* find(abi::Ref cell) const;
  const abi::Brain& brain_of(abi::Ref cell) const;  // the cell must have a Mind
  // Gives a sleeping brain its next turn. Whoever changes a Mind outside its turn has to call this.
  void wake_up(abi::Ref cell) const;
  // Calls `visit(mind, brain, cell)` for each cell that has a Mind. No despawn may be unsettled.
  template <typename Visit>
  void for_each(const Visit& visit) const {
    for (const BrainType& type : types_) {
      for (int32_t row = 0; row < count_of(type); ++row)
        visit(mind_at(type, row), *type.brain, cell_at(type, row));
    }
  }

  const ClaimCounts& claims() const { return claims_; }
  // Rebuilds the claim counts, after a load or a reload has replaced the minds.
  void recount_claims();
  // For the restore of a snapshot, which has replaced the minds.
  void set_claims(const ClaimCounts& claims) {
    claims_ = claims;
    has_lost_cell_ = true;
    sole_holders_.invalidate();
  }
  SearchQueue& searches() { return searches_; }
  HostActions& host() { return host_; }
  std::pmr::memory_resource& blocks() { return blocks_; }
  BrainScratch& scratch_of(const Worker& worker) const { return *scratches_[worker.number]; }

 private:
  // A cell type that has a brain.
  struct BrainType {
    uint32_t cell_type;
    const abi::Brain* brain;
    std::pmr::vector<uint8_t> marks;
    bool reads_own_writes;                    // whether any clause reads what some hook writes
    bool is_instant;                          // see instant.h
    std::pmr::vector<uint64_t> scored_ahead;  // see score_ahead.h; empty if it was not in this iteration
  };

  // A cell in the queue for decisions.
  struct Queued {
    uint64_t serial;
    BrainType* type;
    int32_t row;
    uint64_t urgency;
  };

  // A cell that asks for a claim, or has news for the host.
  struct Requester {
    uint64_t serial;
    abi::Ref cell;
    bool may_decide;
  };

  int32_t count_of(const BrainType& type) const;
  Mind& mind_at(const BrainType& type, int32_t row) const;
  abi::Ref cell_at(const BrainType& type, int32_t row) const;

  bool takes_instant_turns(const BrainType& type) const {
    return type.is_instant && state_.probe == nullptr && !logs(LogChannel::Brain);
  }

  void give_extras_to_new_minds(const BrainType& type);
  void notice_signal(const QueuedSignal& queued);
  void ration_decisions();
  void show_sole_holders();
  void reserve_spare_rows();

  // settlement.cpp
  void publish_marked() noexcept;
  bool publish(Mind& mind, const abi::Brain& brain) noexcept;
  void publish_resumed(const SuspendedTurn& turn) noexcept;
  bool run_round();
  void gather_suspended();
  void show_landed_world();
  void land_population_changes();
  void resume_after_writes();
  void finish_contended();
  void resume_alone(const SuspendedTurn& turn);
  bool settle_claims();
  void reread_totals(abi::Ref cell);
  void sort_requesters() noexcept;
  void release_claims(Mind& mind, const abi::Brain& brain, Branch& branch) noexcept;
  bool pass_on_claim(Mind& mind, const abi::Brain& brain, const Hold& released) noexcept;
  bool grant_claims(Mind& mind, abi::Ref cell) noexcept;
  bool grant_request(Mind& mind, Branch& branch, abi::Ref cell) noexcept;
  void conclude() noexcept;
  void gather_log();

  State& state_;
  LockedResource blocks_;
  std::pmr::vector<Owned<BrainScratch>> scratches_;  // by `Worker::number`
  std::pmr::vector<BrainType> types_;
  std::pmr::vector<Queued> queue_;
  std::pmr::vector<Requester> requesters_;  // has room for every mind during an iteration
  std::pmr::vector<SuspendedTurn> suspended_;
  std::pmr::vector<PendingLine> lines_;
  std::pmr::vector<PendingLine> spare_lines_;
  ClaimCounts claims_;
  SoleHolders sole_holders_;
  HostActions host_;
  SearchQueue searches_;
  PlanningPurse purse_;  // for each range of cells that think
  LogHandler log_;
  int32_t budget_ = 0;
  bool has_paused_ = false;  // in this iteration
  // Whether a cell was despawned since this iteration began, and during the one before. Sleeping brains that
  // refer to cells then get a turn.
  bool has_lost_cell_ = false;
  bool follows_despawn_ = false;
};

// The factory to put in `Settings::make_brains`.
std::shared_ptr<BrainSystem> make_brains(State& state);
// Gives the brains of a State that was made with that factory.
inline Brains& brains_of(const State& state) { return static_cast<Brains&>(*state.brains); }

// The services through which scripts ask about brains.
void add_brain_services(abi::Services& services);

}  // namespace gai::runtime
