#include "runtime/brain/search.h"

#include <bit>
#include <limits>
#include <utility>

#include "runtime/world/prefetch.h"

namespace gai::runtime {
namespace {

class AvailableVariants final : public VariantFilter {
 public:
  // A search may release the scratch memory that is taken while it runs, so what must last is taken here.
  explicit AvailableVariants(Turn& turn) : turn_(turn), trial_(turn.trial_activity(nullptr)) {}

  bool allows(uint32_t action, const void* bindings) override {
    if (turn_.find_cooldown(false, action, bindings) != nullptr) return false;
    const abi::Action& declared = turn_.brain.actions[action];
    if (declared.claims == nullptr) return true;
    return turn_.are_free(
        turn_.claims_of(declared, with_record(trial_, turn_.new_record(*declared.record, bindings))));
  }

 private:
  Turn& turn_;
  abi::Activity trial_;
};

abi::OfferFilter terms_of(Turn& turn, const abi::Option& work, const abi::Activity& activity) {
  return turn.evaluate(work.terms, activity, abi::OfferFilter{{}, 0, std::numeric_limits<float>::infinity()});
}

}  // namespace

const PlanOutcome& search_plan(Turn& turn, const abi::Option& goal, const abi::Activity& activity,
                               SearchLog* log) {
  static constexpr PlanOutcome kFaulted{.status = PlanStatus::Faulted};
  if (turn.fault != 0) return kFaulted;
  const Stopwatch stopwatch = turn.state.stopwatch(turn.worker, ProfileArea::Planning, turn.worker.cell_type);
  AvailableVariants available(turn);
  const bool filters = turn.brain.plans_claims != 0 || !turn.mind.cooldowns.empty();
  const PlanOutcome& outcome = turn.brain_scratch.planner.search(
      turn.worker, {.domain = goal.domain,
                    .row = turn.row,
                    .bindings = activity.record,
                    .facts = activity.running != 0 && turn.brain.facts.size != 0 ? activity.facts : nullptr,
                    .running = activity.running != 0,
                    .filter = filters ? &available : nullptr,
                    .log = log});
  if (turn.fault == 0 && outcome.status == PlanStatus::Faulted) turn.fault = outcome.fault;
  return turn.fault == 0 ? outcome : kFaulted;
}

OfferSearch::OfferSearch(Turn& turn, const abi::Option& work, const abi::Activity& activity)
    : turn_(turn),
      terms_(terms_of(turn, work, activity)),
      self_(turn.self()),
      centre_(turn.state.cells.position_of(self_)),
      limit_(terms_.range) {}

bool OfferSearch::accepts(const abi::Offer& offer) const {
  if (terms_.has_accepts == 0) return true;
  const std::span rules(static_cast<const abi::Symbol*>(terms_.accepts.data),
                        static_cast<size_t>(terms_.accepts.length));
  return std::ranges::any_of(offer.tags, [&](uint32_t tag) {
    return std::ranges::any_of(rules, [&](abi::Symbol rule) {
      return turn_.state.symbols.matches(turn_.worker.literals[tag], rule);
    });
  });
}

// What has no position is at hand everywhere.
float OfferSearch::distance_to(abi::Ref object, const abi::Offer& offer) const {
  return has_distance(offer) ? distance_between(turn_.state.cells.position_of(object), centre_) : 0;
}

OfferVerdict OfferSearch::judge(uint32_t action, abi::Ref object) {
  const abi::Offer& offer = *turn_.brain.actions[action].offer;
  if (!accepts(offer)) return OfferVerdict::NotAccepted;
  return distance_to(object, offer) <= terms_.range ? judge_object(action, object) : OfferVerdict::OutOfRange;
}

OfferVerdict OfferSearch::judge_object(uint32_t action, abi::Ref object) {
  const abi::Action& offer = turn_.brain.actions[action];
  const abi::Activity activity =
      turn_.trial_activity(offer.variants == nullptr ? &object : offer_record(turn_, offer, object));
  switch (turn_.choose_variant(offer, activity)) {
    case Blocker::None: break;
    case Blocker::Requires: return OfferVerdict::RequiresFalse;
    case Blocker::Claim: return OfferVerdict::ClaimTaken;
    default: return OfferVerdict::WhenFalse;
  }
  if (!turn_.is_free(turn_.slot_of_offer(*offer.offer, activity))) return OfferVerdict::NoFreeSlot;
  return turn_.find_cooldown(false, action, activity.record) == nullptr ? OfferVerdict::Open
                                                                        : OfferVerdict::Retrying;
}

void OfferSearch::visit(std::span<const uint32_t> actions, abi::Ref object) {
  constexpr int64_t kStepsPerObject = 8;
  turn_.worker.steps_allowed -= kStepsPerObject;
  const float distance = distance_to(object, *turn_.brain.actions[actions.front()].offer);
  if (object == self_ || !(distance <= limit_)) return;
  for (const uint32_t action : actions) {
    if (judge_object(action, object) != OfferVerdict::Open) continue;
    turn_.brain_scratch.offers.push_back({object, action, distance});
    limit_ = std::min(limit_, 2 * distance);
  }
}

std::span<const abi::Ref> OfferSearch::shortlist_of(uint32_t action) {
  const abi::Action& offer = turn_.brain.actions[action];
  std::pmr::vector<Shortlist>& known = turn_.brain_scratch.shortlists;
  auto list = std::ranges::find(known, &offer, &Shortlist::offer);
  if (list == known.end())
    list = known.insert(list, {&offer, 0, std::pmr::vector<abi::Ref>(known.get_allocator())});
  if (list->epoch == turn_.state.view.epoch) return list->objects;

  // Whichever cell comes to make the list must not pay for it. One that gets to a fault meets it again.
  const std::span<const abi::Ref> objects = turn_.state.cells.refs(offer.offer->object_type);
  list->objects.clear();
  list->objects.reserve(std::bit_ceil(objects.size()));
  const abi::Frame frame = turn_.worker.frame;
  for (abi::Ref object : objects) {
    turn_.worker.frame = frame;
    turn_.worker.grant_steps(turn_.state.view.step_limit);
    const abi::Activity activity = turn_.trial_activity(&object);
    const bool is_open =
        turn_.holds(offer.when, activity) && turn_.is_free(turn_.slot_of_offer(*offer.offer, activity));
    turn_.worker.count_steps();
    if (std::exchange(turn_.fault, 0) != 0 || is_open) list->objects.push_back(object);
  }
  turn_.worker.frame = frame;
  list->epoch = turn_.state.view.epoch;
  return list->objects;
}

// Whether it could, with lists that are short enough.
bool OfferSearch::search_shortlists(std::span<const uint32_t> actions, size_t longest) {
  // To a cell that holds a slot, that slot is free.
  if (turn_.fault != 0 || !turn_.mind.holds.empty()) return false;
  for (const uint32_t action : actions) {
    if (turn_.brain.actions[action].offer->ignores_worker == 0 || shortlist_of(action).size() > longest)
      return false;
  }
  for (const uint32_t& action : actions) {
    for (const abi::Ref object : shortlist_of(action)) visit({&action, 1}, object);
  }
  return true;
}

// `actions` are offers of one type of object.
void OfferSearch::search_type(std::span<const uint32_t> actions) {
  // Each worker may look at every object.
  if (turn_.worker.steps_allowed <= 0 && turn_.fault == 0)
    turn_.fault = abi::fault_at(turn_.brain.actions[actions.front()].site, abi::Problem::TooMuchWork);
  if (turn_.fault != 0) return;
  const abi::Offer& offer = *turn_.brain.actions[actions.front()].offer;
  const std::span<const abi::Ref> objects = turn_.state.cells.refs(offer.object_type);
  if (!has_distance(offer)) {
    for (const abi::Ref object : objects) visit(actions, object);
    return;
  }
  if (objects.empty()) return;
  const SpatialIndex& index = turn_.worker.linkage->cell_sets[offer.cell_set]->index();
  std::pmr::vector<int32_t>& buffer = turn_.brain_scratch.ring;
  if (buffer.size() < index.buffer_size()) buffer.resize(index.buffer_size());
  // Where open offers are scarce, every worker would look at every object. It pays to list them once for all.
  const size_t patience = 64 + (objects.size() / 256);
  const size_t found_before = turn_.brain_scratch.offers.size();
  size_t seen = 0;
  for (Rings rings(index, centre_, kNoItem, buffer.data()); turn_.fault == 0 && rings.advance(limit_);) {
    for (const int32_t item : rings.items()) prefetch_row(turn_.state.cells, offer.object_type, item);
    for (const int32_t item : rings.items()) prefetch(&turn_.state.cells.slot(objects[item]));
    for (const int32_t item : rings.items()) visit(actions, objects[item]);
    seen += rings.items().size();
    if (seen > patience && turn_.brain_scratch.offers.size() == found_before &&
        search_shortlists(actions, 4 * seen))
      return;
  }
}

FoundOffer OfferSearch::draw() {
  const abi::Array<abi::Action>& actions = turn_.brain.actions;
  std::pmr::vector<FoundOffer>& found = turn_.brain_scratch.offers;
  found.clear();
  auto* accepted = turn_.worker.scratch.take_array<uint32_t>(actions.size);
  for (uint32_t next = turn_.brain.first_offer; next < actions.size;) {
    const uint32_t type = actions[next].offer->object_type;
    size_t count = 0;
    for (; next < actions.size && actions[next].offer->object_type == type; ++next) {
      if (accepts(*actions[next].offer)) accepted[count++] = next;
    }
    if (count != 0) search_type({accepted, count});
  }
  std::erase_if(found, [&](const FoundOffer& offer) { return offer.distance > limit_; });
  if (found.empty() || turn_.fault != 0) return {};
  return found[static_cast<size_t>(turn_.draw_fraction() * static_cast<double>(found.size()))];
}

}  // namespace gai::runtime
