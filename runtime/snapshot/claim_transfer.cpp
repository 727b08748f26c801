#include "runtime/snapshot/claim_transfer.h"

#include <map>
#include <utility>

#include "runtime/brain/dry_run.h"
#include "runtime/brain/offer_search.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

// A depth is as in Hold: 0 for the option, and then one for each task of a Branch.
class ClaimTransfer {
 public:
  ClaimTransfer(const Image& old, const MigrationPlan& plan, State& state, Arena& arena)
      : old_(old), plan_(plan), state_(state), claimants_(&arena), ended_(&arena), counts_(arena) {}

  void run(Report& report) {
    for (uint32_t type = 0; type < state_.cells.type_count(); ++type) {
      if (plan_.brains[type] == nullptr || !may_have_edits(type)) continue;
      for (const abi::Ref cell : state_.cells.refs(type)) release_edited(cell, type);
    }
    brains_of(state_).recount_claims();
    if (claimants_.empty()) return;

    counts_ = brains_of(state_).claims();
    std::ranges::sort(claimants_, {}, [&](const Claimant& one) {
      return std::pair(state_.cells.serial_of(one.cell), one.order);
    });
    for (const Claimant& claimant : claimants_) {
      if (!take_missing(claimant)) end_option(claimant);
    }
    brains_of(state_).recount_claims();
    for (const auto& [option, cells] : ended_) {
      const abi::CellType& type = state_.module.cell_types[option.first];
      report.add(Change::Kind::Dropped, {type.name, type.brain->options[option.second].name},
                 "ended `%s` in %zu cell%s, as what it now claims is not free", cells, plural_s(cells));
    }
  }

 private:
  struct Claimant {
    abi::Ref cell;
    size_t order;
    Channel* channel;
    Branch* branch;
    uint32_t depth;  // the outermost whose claims may have changed
    bool lacks_offer_slot = false;
  };

  static uint32_t claim_count_at(const Claimant& at, const abi::Brain& brain, uint32_t depth) {
    if (depth == 0) return brain.options[*at.channel->option].claim_count;
    const Task& task = at.branch->tasks[depth - 1];
    return task.phase == TaskPhase::Due ? 0 : brain.actions[task.action].claim_count;
  }

  // It may also hold fewer because something further out holds the same.
  static bool holds_too_few(const Claimant& at, const abi::Brain& brain, uint32_t depth) {
    return std::cmp_greater(claim_count_at(at, brain, depth),
                            std::ranges::count_if(at.branch->holds, [&](const Hold& hold) {
                              return hold.depth == depth && !hold.key.is_of_offer();
                            }));
  }

  template <typename Declared>
  static bool has_other_claims(abi::Array<Declared> was, abi::Array<Declared> now, const Matching& matching,
                               size_t index) {
    const Declared* old = matched(was, matching.old_of[index]);
    return old != nullptr && old->claims_digest != now[index].claims_digest;
  }
  const abi::Brain& old_brain(uint32_t type) const {
    return *old_.schema->cell_types[plan_.cell_types.old_of[type]].brain;
  }
  const abi::Brain& new_brain(uint32_t type) const { return *state_.module.cell_types[type].brain; }
  bool is_option_edited(uint32_t type, size_t option) const {
    return has_other_claims(old_brain(type).options, new_brain(type).options,
                            plan_.brains[type]->options.matching, option);
  }
  bool is_action_edited(uint32_t type, size_t action) const {
    return has_other_claims(old_brain(type).actions, new_brain(type).actions,
                            plan_.brains[type]->actions.matching, action);
  }
  bool is_edited(const Claimant& at, uint32_t type, uint32_t depth) const {
    return depth == 0 ? is_option_edited(type, *at.channel->option)
                      : is_action_edited(type, at.branch->tasks[depth - 1].action);
  }

  // This spares most reloads a pass over all minds. In a version 1 save every digest is 0, as for no claims.
  bool may_have_edits(uint32_t type) const {
    for (size_t option = 0; option < new_brain(type).options.size; ++option) {
      if (is_option_edited(type, option)) return true;
    }
    for (size_t action = 0; action < new_brain(type).actions.size; ++action) {
      if (is_action_edited(type, action)) return true;
    }
    return false;
  }

  void release_edited(abi::Ref cell, uint32_t type) {
    for_each_channel(*brains_of(state_).find(cell), new_brain(type), [&](Channel& channel) {
      for_each_branch(channel.root, [&](Branch& branch) {
        if (channel.option && branch.request == Request::None)
          release_edited({cell, claimants_.size(), &channel, &branch, &branch == &channel.root ? 0U : 1U},
                         type);
      });
    });
  }

  // A version 1 save does not say what the clauses were. There only a claim that is missing shows an edit.
  void release_edited(Claimant at, uint32_t type) {
    const ThinVector<Hold>& holds = at.branch->holds;
    const bool knows_clauses = old_.save_version != 1;
    const MaybeIndex offer = at.channel->offer;
    at.lacks_offer_slot = knows_clauses && at.depth == 0 && offer && is_action_edited(type, *offer);
    if (at.lacks_offer_slot) holds.erase_if([](const Hold& hold) { return hold.key.is_of_offer(); });
    bool is_claimant = at.lacks_offer_slot;
    for (uint32_t depth = at.depth; depth <= at.branch->tasks.size(); ++depth) {
      if (!(knows_clauses ? is_edited(at, type, depth) : holds_too_few(at, new_brain(type), depth))) continue;
      if (!std::exchange(is_claimant, true)) at.depth = depth;
      if (knows_clauses)
        holds.erase_if([&](const Hold& hold) { return hold.depth == depth && !hold.key.is_of_offer(); });
    }
    if (is_claimant) claimants_.push_back(at);
  }

  bool take_missing(const Claimant& claimant) {
    if (!claimant.channel->option) return true;  // another of its branches has ended it
    const HostCall call(state_);
    HostTurn host_turn(state_, claimant.cell);
    Turn& turn = host_turn.turn();
    turn.select_channel(turn.brain.options[*claimant.channel->option].channel);
    if (claimant.lacks_offer_slot) {
      const abi::Action& offer = turn.brain.actions[*turn.channel->offer];
      const ClaimRequest slot = turn.slot_of_offer(
          *offer.offer, turn.trial_activity(offer_record(turn, offer, turn.channel->object)));
      if (turn.fault != 0 || !take(turn, *claimant.branch, slot, 0)) return false;
    }
    for (uint32_t depth = claimant.depth; depth <= claimant.branch->tasks.size(); ++depth) {
      if (!holds_too_few(claimant, turn.brain, depth)) continue;
      const Task* task = depth == 0 ? nullptr : &claimant.branch->tasks[depth - 1];
      const std::span claims =
          task == nullptr
              ? turn.claims_of(turn.running_option(), turn.running_activity())
              : turn.claims_of(turn.brain.actions[task->action], turn.task_activity(*claimant.branch, *task));
      if (abi::problem_of(turn.fault) == abi::Problem::OutOfMemory) throw std::bad_alloc();
      const auto take_one = [&](const abi::Claim& claim) {
        return take(turn, *claimant.branch, request_for(claim), depth);
      };
      if (turn.fault != 0 || !std::ranges::all_of(claims, take_one)) return false;
    }
    return true;
  }

  // What is held further in passes to `depth`, and only the rest of the amount is taken anew.
  bool take(Turn& turn, Branch& branch, const ClaimRequest& wanted, uint32_t depth) {
    Hold more{wanted.key, wanted.slots, depth, HoldState::Held, wanted.amount, !wanted.has_amount};
    bool is_held = false;
    for (Hold& held : branch.holds) {
      if (held.key != wanted.key) continue;
      held.depth = std::min(held.depth, depth);
      more.amount -= std::min(more.amount, held.is_shared ? 1 : held.amount);
      is_held = true;
    }
    if (!is_held || more.amount > 0) {
      share_if_held(turn.mind, turn.brain, more);
      const bool is_taken = !more.is_shared && counts_.amount(wanted.key) + more.amount > wanted.slots;
      if (is_taken || !state_.cells.is_alive(wanted.key.cell)) return false;
      branch.holds.reserve(1, state_.pool);
      branch.holds.push(more);
      counts_.reserve(1);
      counts_.add(more);
    }
    // Holds stay sorted by depth, which is the order that a later load gives them.
    for (Hold* hold = branch.holds.begin(); hold != branch.holds.end(); ++hold)
      std::rotate(std::ranges::upper_bound(branch.holds.begin(), hold, hold->depth, {}, &Hold::depth), hold,
                  hold + 1);
    return true;
  }

  void end_option(const Claimant& claimant) {
    Mind& mind = *brains_of(state_).find(claimant.cell);
    const abi::Brain& brain = brains_of(state_).brain_of(claimant.cell);
    ++ended_[{state_.cells.slot(claimant.cell).cell_type, *claimant.channel->option}];
    for_each_branch(claimant.channel->root, [&](const Branch& branch) {
      for (const Hold& hold : branch.holds) counts_.remove(hold);
    });
    forget_option(mind, brain, *claimant.channel, state_.pool);
    show_progress(mind, brain, state_.pool);
  }

  const Image& old_;
  const MigrationPlan& plan_;
  State& state_;
  std::pmr::vector<Claimant> claimants_;
  std::pmr::map<std::pair<uint32_t, uint32_t>, size_t> ended_;  // cells, by their type and their option
  ClaimCounts counts_;
};

}  // namespace

void transfer_claims(const Image& old, const MigrationPlan& plan, State& state, Report& report,
                     Arena& arena) {
  ClaimTransfer(old, plan, state, arena).run(report);
}

}  // namespace gai::runtime
