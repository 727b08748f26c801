#include "runtime/snapshot/claim_transfer.h"

#include <map>

#include "runtime/brain/dry_run.h"
#include "runtime/brain/offer_search.h"
#include "runtime/world/host_call.h"

namespace gai::runtime {
namespace {

bool is_offer_slot(const Hold& hold) { return (hold.key.pool & ClaimKey::kOffer) != 0; }

// A depth is as in Hold: 0 for the option, and then one for each task.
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
    std::ranges::sort(claimants_, {}, [&](const Claimant& one) { return state_.cells.serial_of(one.cell); });
    for (const Claimant& claimant : claimants_) {
      if (!take_missing(claimant)) end_option(claimant.cell);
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
    uint32_t depth;  // the outermost whose claims may have changed
    bool lacks_offer_slot = false;
  };

  static uint32_t claim_count_at(const Mind& mind, const abi::Brain& brain, uint32_t depth) {
    if (depth == 0) return brain.options[*mind.option].claim_count;
    const Task& task = mind.tasks[depth - 1];
    return task.phase == TaskPhase::Due ? 0 : brain.actions[task.action].claim_count;
  }

  // It may also hold fewer because something further out holds the same.
  static bool holds_too_few(const Mind& mind, const abi::Brain& brain, uint32_t depth) {
    return claim_count_at(mind, brain, depth) > std::ranges::count_if(mind.holds, [&](const Hold& hold) {
             return hold.depth == depth && !is_offer_slot(hold);
           });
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
  bool is_edited(const Mind& mind, uint32_t type, uint32_t depth) const {
    return depth == 0 ? is_option_edited(type, *mind.option)
                      : is_action_edited(type, mind.tasks[depth - 1].action);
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

  // A version 1 save does not say what the clauses were. There only a claim that is missing shows an edit.
  void release_edited(abi::Ref cell, uint32_t type) {
    Mind& mind = *brains_of(state_).find(cell);
    if (!mind.option || mind.request != Request::None) return;
    const bool knows_clauses = old_.save_version != 1;
    bool is_claimant = knows_clauses && mind.offer && is_action_edited(type, *mind.offer);
    if (is_claimant) {
      mind.holds.erase_if(is_offer_slot);
      claimants_.push_back({cell, 0, /*lacks_offer_slot=*/true});
    }
    for (uint32_t depth = 0; depth <= mind.tasks.size(); ++depth) {
      if (!(knows_clauses ? is_edited(mind, type, depth)
                          : holds_too_few(mind, brains_of(state_).brain_of(cell), depth)))
        continue;
      if (!std::exchange(is_claimant, true)) claimants_.push_back({cell, depth});
      if (knows_clauses)
        mind.holds.erase_if([&](const Hold& hold) { return hold.depth == depth && !is_offer_slot(hold); });
    }
  }

  bool take_missing(const Claimant& claimant) {
    const HostCall call(state_);
    HostTurn host_turn(state_, claimant.cell);
    Turn& turn = host_turn.turn();
    Mind& mind = turn.mind;
    if (claimant.lacks_offer_slot) {
      const abi::Action& offer = turn.brain.actions[*mind.offer];
      const ClaimRequest slot =
          turn.slot_of_offer(*offer.offer, turn.trial_activity(offer_record(turn, offer, mind.object)));
      if (turn.fault != 0 || !take(mind, slot, 0)) return false;
    }
    for (uint32_t depth = claimant.depth; depth <= mind.tasks.size(); ++depth) {
      if (!holds_too_few(mind, turn.brain, depth)) continue;
      const Task* task = depth == 0 ? nullptr : &mind.tasks[depth - 1];
      const std::span claims =
          task == nullptr ? turn.claims_of(turn.running_option(), turn.running_activity())
                          : turn.claims_of(turn.brain.actions[task->action], turn.task_activity(*task));
      if (abi::problem_of(turn.fault) == abi::Problem::OutOfMemory) throw std::bad_alloc();
      const auto take_one = [&](const abi::Claim& claim) { return take(mind, request_for(claim), depth); };
      if (turn.fault != 0 || !std::ranges::all_of(claims, take_one)) return false;
    }
    return true;
  }

  // What is held further in passes to `depth`, and only the rest of the amount is taken anew.
  bool take(Mind& mind, const ClaimRequest& wanted, uint32_t depth) {
    int64_t missing = wanted.amount;
    bool is_held = false;
    for (Hold& held : mind.holds) {
      if (held.key != wanted.key) continue;
      held.depth = std::min(held.depth, depth);
      missing -= held.amount;
      is_held = true;
    }
    if (is_held && missing <= 0) return true;
    if (!state_.cells.is_alive(wanted.key.cell) || counts_.amount(wanted.key) + missing > wanted.slots)
      return false;
    mind.holds.reserve(1, state_.pool);
    mind.holds.push({wanted.key, wanted.slots, depth, HoldState::Held, static_cast<int32_t>(missing)});
    counts_.reserve(1);
    counts_.add(mind.holds.back());
    return true;
  }

  void end_option(abi::Ref cell) {
    Mind& mind = *brains_of(state_).find(cell);
    ++ended_[{state_.cells.slot(cell).cell_type, *mind.option}];
    for (const Hold& hold : mind.holds) counts_.remove(hold);
    mind.holds.resize(0);
    drop_option(mind, brains_of(state_).brain_of(cell), state_.pool);
    mind.owes_cancel = false;  // `transfer_calls` tells the host
    mind.shown_option = mind.shown_action = {};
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
