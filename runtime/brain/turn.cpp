#include "runtime/brain/turn.h"

#include <utility>

#include "runtime/values/equal.h"

namespace gai::runtime {

namespace {

int checks_passed(Blocker blocker) {
  switch (blocker) {
    case Blocker::NoVariant:
    case Blocker::CellGone:
    case Blocker::Fault: return 0;
    case Blocker::When: return 1;
    case Blocker::Requires: return 2;
    case Blocker::ClaimedCellGone:
    case Blocker::NoSlots:
    case Blocker::AmountTooLarge:
    case Blocker::Claim: return 3;
    case Blocker::None: break;
  }
  return 4;
}

}  // namespace

bool is_recoverable(abi::Fault fault) {
  using enum abi::Problem;
  const abi::Problem problem = abi::problem_of(fault);
  return problem != None && problem != TooManySteps && problem != TooMuchWork && problem != OutOfMemory &&
         problem != TooManyEffects && problem != Interrupted;
}

Turn::Batch::Batch(Worker& thread, uint32_t type)
    : worker(thread),
      brain_scratch(brains_of(thread.state).scratch_of(thread)),
      cell_type(type),
      brain(*thread.state.module.cell_types[type].brain),
      minds(thread.state.cells.at(brain.column, 0)),
      mind_size(thread.state.cells.schema(brain.column).size),
      sleeps(static_cast<Sleep*>(thread.state.cells.at(brain.sleep_column, 0))),
      serials(thread.state.cells.serials(type)) {
  const abi::CellType& code = thread.state.module.cell_types[type];
  const abi::View& view = thread.state.view;
  stream_key = abi::stream_key<uint64_t>(code.has_seed != 0 ? code.seed : view.seed, abi::kBrainStream,
                                         static_cast<uint32_t>(view.iteration), abi::as_word);
}

abi::Fault Turn::contain_fault() {
  if (fault == 0 || !is_recoverable(fault)) return 0;
  if (contained_fault == 0) contained_fault = fault;
  return std::exchange(fault, 0);
}

void Turn::find_site(abi::Activity& activity) const {
  if (!state.cells.is_alive(channel->object)) return;
  std::ranges::copy(state.cells.position_of(channel->object), activity.site);
}

int64_t Turn::duration(abi::Routine seconds, const abi::Activity& activity, int64_t otherwise) {
  if (seconds == nullptr) return otherwise;
  return std::max<int64_t>(brain_scratch.microseconds(evaluate(seconds, activity, 0.0F)), 0);
}

double Turn::draw_fraction() {
  const uint64_t bits =
      abi::random_bits(worker.frame.random_key, uint64_t{worker.frame.draws++}, abi::as_word);
  return static_cast<double>(bits >> 11) * 0x1p-53;
}

bool Turn::has_gone_field(const abi::Type& type, const void* record) const {
  return std::ranges::any_of(type.fields, [&](const abi::Field& field) {
    const abi::Ref cell = cell_in(*field.type, offset_by(record, field.offset));
    return cell != 0 && !state.cells.is_alive(cell);
  });
}

ClaimRequest Turn::slot_of_offer(const abi::Offer& offer, const abi::Activity& activity) {
  return {{load<abi::Ref>(activity.record), ClaimKey::kOffer | offer.number},
          evaluate(offer.slots, activity, int32_t{1})};
}

bool Turn::is_free(const ClaimRequest& wanted) const {
  if (!state.cells.is_alive(wanted.key.cell)) return false;
  int64_t sum = brains_of(state).claims().amount(wanted.key) + wanted.amount;
  if (sum <= wanted.slots) return true;
  const auto discount = [&](const Branch& branch) {
    sum -=
        amount_in(branch.holds, wanted.key, [](const Hold& hold) { return hold.state != HoldState::Asked; });
  };
  // An amount that another channel holds is in use as if another cell held it.
  if (wanted.has_amount) {
    for_each_branch(channel->root, discount);
  } else {
    for_each_branch(mind, brain, discount);
  }
  return sum <= wanted.slots;
}

Blocker Turn::find_claim_blocker(std::span<const abi::Claim> claims) const {
  for (const abi::Claim& claim : claims) {
    if (is_free(request_for(claim))) continue;
    if (!state.cells.is_alive(claim.cell)) return Blocker::ClaimedCellGone;
    if (claim.amount <= claim.slots) return Blocker::Claim;
    return claim.amount == 1 ? Blocker::NoSlots : Blocker::AmountTooLarge;
  }
  return Blocker::None;
}

Blocker Turn::find_blocker(const abi::Action& action, const abi::Activity& activity, Claims claims) {
  if (refers_to_gone(*action.record, activity.record)) return Blocker::CellGone;
  if (!holds(action.when, activity)) return Blocker::When;
  if (!holds(action.requirement, activity)) return Blocker::Requires;
  return claims == Claims::Ignore ? Blocker::None : find_claim_blocker(claims_of(action, activity));
}

Blocker Turn::choose_variant(const abi::Action& action, const abi::Activity& activity, Claims claims) {
  if (action.variants == nullptr) return find_blocker(action, activity, claims);
  if (refers_to_gone(*action.record, activity.record)) return Blocker::CellGone;
  if (action.offer != nullptr && !mind.extras().cooldowns.empty() &&
      choose_untried_variant(action, activity, claims))
    return Blocker::None;
  // If no variant can start, the blocker of the one that passed the most checks is reported.
  Blocker furthest = Blocker::NoVariant;
  int furthest_checks = -1;
  find_variant(*this, action.variants, activity, [&] {
    Blocker blocker = find_blocker(action, activity, claims);
    if (contain_fault() != 0) blocker = Blocker::Fault;
    if (checks_passed(blocker) > furthest_checks) {
      furthest = blocker;
      furthest_checks = checks_passed(blocker);
    }
    return blocker == Blocker::None;
  });
  return furthest;
}

bool Turn::choose_untried_variant(const abi::Action& offer, const abi::Activity& activity, Claims claims) {
  const auto index = static_cast<uint32_t>(&offer - brain.actions.begin());
  const auto is_of_offer = [&](const Cooldown& one) { return !one.is_of_option && one.index == index; };
  if (std::ranges::none_of(mind.extras().cooldowns, is_of_offer)) return false;
  const auto is_of_variant = [&](const Cooldown& one) { return is_for(one, false, index, activity.record); };
  bool is_found = false;
  find_variant(*this, offer.variants, activity, [&] {
    is_found = std::ranges::none_of(mind.extras().cooldowns, is_of_variant) &&
               find_blocker(offer, activity, claims) == Blocker::None;
    if (contain_fault() != 0) is_found = false;
    return is_found;
  });
  return is_found && fault == 0;
}

bool Turn::is_for(const Cooldown& cooldown, bool is_of_option, uint32_t index, const void* record) const {
  return cooldown.is_of_option == is_of_option && cooldown.index == index && cooldown.until > now &&
         equal(record_type(brain, cooldown), mind.extras().cooldown_records.at(cooldown.record), record);
}

const Cooldown* Turn::find_cooldown(bool is_of_option, uint32_t index, const void* record) const {
  const Cooldown* found = std::ranges::find_if(mind.extras().cooldowns, [&](const Cooldown& cooldown) {
    return cooldown.why != Wait::Probation && is_for(cooldown, is_of_option, index, record);
  });
  return found == mind.extras().cooldowns.end() ? nullptr : found;
}

void Turn::count_fault(bool is_of_option, uint32_t index, const void* record) {
  constexpr int64_t kProbation = 60 * kOneSecond;
  Cooldown cooldown{now + kProbation, index, 0, is_of_option, Wait::Probation};
  if (record_type(brain, cooldown).fields.size == 0) return;
  if (std::ranges::any_of(mind.extras().cooldowns,
                          [&](const Cooldown& one) { return is_for(one, is_of_option, index, record); }))
    cooldown = {now + kActionRetry, index, 0, is_of_option, Wait::Retry};
  const abi::Fault met = std::exchange(fault, 0);
  add_cooldown(cooldown, record);
  fault = met;
}

void Turn::add_cooldown(Cooldown cooldown, const void* record) {
  if (fault != 0 || cooldown.until <= now) return;
  drop_expired_cooldowns();
  mind.make_extras(blocks()).cooldowns.reserve(1, blocks());
  cooldown.record = mind.own_extras->cooldown_records.push(record_type(brain, cooldown), record, blocks());
  mind.extras().cooldowns.push(cooldown);
}

void Turn::cool_down_variant(uint32_t action, const void* record, int64_t time, Wait why) {
  add_cooldown({now + time, action, 0, false, why}, record);
}

// The cooldown after a lost claim lasts for as long as another cell holds one of the bound cells. Otherwise a
// crowd would keep cycling through the same taken cells.
void Turn::drop_expired_cooldowns() {
  for (Cooldown& cooldown : mind.extras().cooldowns) {
    if (cooldown.why != Wait::Claim || cooldown.until > now) continue;
    const auto is_taken = [&](const abi::Field& field) {
      const abi::Ref cell =
          cell_in(*field.type, offset_by(mind.extras().cooldown_records.at(cooldown.record), field.offset));
      if (!state.cells.is_alive(cell)) return false;
      // Where amounts are claimed, a cell with holders may well have room for one more.
      const bool may_be_shared = brain.claims_amounts != 0 && state.view.sole_holders[slot_of(cell)] == 0;
      return !may_be_shared && !is_free({{cell, 0}, 1});
    };
    if (std::ranges::any_of(record_type(brain, cooldown).fields, is_taken)) cooldown.until = now + 1;
  }
  drop_cooldowns(mind, brain, now, blocks());
}

void Turn::cool_down_combination(uint32_t option, const void* record, int64_t time, Wait why) {
  if (brain.options[option].record->fields.size == 0) return cool_down_option(option, time, why);
  add_cooldown({now + time, option, 0, true, why}, record);
}

void Turn::cool_down_option(uint32_t option, int64_t time, Wait why) {
  if (fault != 0 || time == 0) return;
  OptionTimers& timers = mind.make_timers(brain, option, blocks());
  timers.waits_until = now + time;
  timers.why = why;
}

float Turn::faded_penalty(const OptionTimers& option) const {
  return decayed(option.penalty, now - option.penalty_began,
                 brain_scratch.microseconds(option.penalty_seconds));
}

}  // namespace gai::runtime
