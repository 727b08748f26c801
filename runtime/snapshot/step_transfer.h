// Moves the tree of a channel's running steps to a new version of its script. Each step that waits is put
// where the new `do` has it, so the tree may change its shape, as when a step is wrapped in a `race`.
//
// The old tree may come from a damaged save, so nothing about it is taken on trust.
#pragma once

#include <vector>

#include "runtime/brain/running_block.h"
#include "runtime/snapshot/brain_plan.h"
#include "runtime/snapshot/record_transfer.h"

namespace gai::runtime {

class StepTransfer {
 public:
  StepTransfer(const Image& image, const abi::Brain& was, const BrainPlan& plan, State& state, uint32_t type,
               RecordTransfer& records);

  // `channel` has its option, with its record and its plan. Gives false if the steps cannot go on.
  bool move(const Channel& old, Channel& channel);
  // Gives false if the step that is under way is lost.
  bool move_plan(const Branch& old, Branch& branch);

 private:
  // One running `do`.
  struct BlockMove {
    const BlockPlan& plan;
    Place start;             // its outermost cursor in the new tree
    size_t first_live;       // in `live_`
    uint32_t earliest_step;  // of the old ones at which it stands
  };

  bool move_block(const Branch& old, uint32_t level, const BlockPlan& plan, const void* old_locals,
                  Place start);
  bool move_cursor(const Branch& old, uint32_t level, BlockMove& block);
  bool has_own_locals(const Branch& old, uint32_t level, const BlockMove& block);
  bool move_achieve(const Branch& old, Branch& branch);
  bool move_ended_branch(const Branch& old, BlockMove& block);
  Place open_branch(const BlockMove& block, uint32_t start_node);
  bool start_other_branches(Place place, const BlockMove& block);
  bool move_locals(const BlockMove& block, const void* old_locals);
  void find_needed_locals(Place place, const abi::Block& code, std::pmr::vector<uint32_t>& fields) const;
  bool move_task(const Branch& old, uint32_t level, Branch& branch);
  void move_holds(const Branch& old, uint32_t old_depth, Branch& branch);
  bool stays_hosted(const Branch& old, uint32_t action) const;

  const Image& image_;
  const abi::Brain& was_;
  const abi::Brain& brain_;
  const BrainPlan& plan_;
  State& state_;
  uint32_t type_;
  RecordTransfer& records_;
  Channel* channel_ = nullptr;
  std::pmr::vector<uint32_t> live_;  // the old locals that are live, of each block that is being moved
  std::pmr::vector<uint32_t> live_on_path_;  // those of one cursor and of the forks around it
  std::pmr::vector<uint32_t> needed_;
};

}  // namespace gai::runtime
