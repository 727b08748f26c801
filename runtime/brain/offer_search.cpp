#include "runtime/brain/offer_search.h"

#include <bit>
#include <cmath>
#include <limits>
#include <utility>

#include "runtime/brain/failed_jobs.h"
#include "runtime/world/prefetch.h"

namespace gai::runtime {
namespace {

// With more objects than this in reach, sampling is cheaper than listing.
constexpr size_t kMostListed = 512;

OfferVerdict verdict_for(Blocker blocker) {
  switch (blocker) {
    case Blocker::None: return OfferVerdict::Open;
    case Blocker::NoVariant: return OfferVerdict::NoVariant;
    case Blocker::When: return OfferVerdict::WhenFalse;
    case Blocker::Requires: return OfferVerdict::RequiresFalse;
    case Blocker::NoSlots: return OfferVerdict::NoFreeSlot;
    case Blocker::AmountTooLarge:
    case Blocker::Claim: return OfferVerdict::ClaimTaken;
    case Blocker::CellGone:
    case Blocker::ClaimedCellGone: return OfferVerdict::CellGone;
    case Blocker::Fault: break;
  }
  return OfferVerdict::Faulted;
}

}  // namespace

OfferSearch::OfferSearch(Turn& turn, uint32_t work, const abi::Activity& activity)
    : turn_(turn),
      work_(work),
      activity_(activity),
      filter_(turn.evaluate(turn.brain.options[work].terms, activity,
                            abi::OfferFilter{{}, 0, std::numeric_limits<float>::infinity()})),
      self_(turn.self()),
      centre_(turn.position()),
      limit_(filter_.range) {}

bool OfferSearch::accepts_tag(uint32_t literal) const {
  const std::span rules(static_cast<const abi::Symbol*>(filter_.accepts.data),
                        static_cast<size_t>(filter_.accepts.length));
  return std::ranges::any_of(rules, [&](abi::Symbol rule) {
    return turn_.state.symbols.matches(turn_.worker.literals[literal], rule);
  });
}

bool OfferSearch::accepts(const abi::Offer& offer) const {
  return filter_.has_accepts == 0 ||
         std::ranges::any_of(offer.tags, [&](uint32_t tag) { return accepts_tag(tag); });
}

// If the worker or the object has no position, the distance is 0.
float OfferSearch::distance_to(abi::Ref object, const abi::Offer& offer) const {
  return has_distance(offer) ? distance_between(turn_.state.cells.position_of(object), centre_) : 0;
}

OfferVerdict OfferSearch::judge(uint32_t action, abi::Ref object) {
  const abi::Offer& offer = offer_of(action);
  if (!accepts(offer)) return OfferVerdict::NotAccepted;
  return distance_to(object, offer) <= filter_.range ? judge_object(action, object)
                                                     : OfferVerdict::OutOfRange;
}

OfferVerdict OfferSearch::judge_object(uint32_t action, abi::Ref object) {
  const abi::Action& offer = turn_.brain.actions[action];
  const abi::Activity activity =
      turn_.trial_activity(offer.variants == nullptr ? &object : offer_record(turn_, offer, object));
  OfferVerdict verdict = verdict_for(turn_.choose_variant(offer, activity));
  if (verdict == OfferVerdict::Open && !turn_.has_free_slot(offer, activity))
    verdict = OfferVerdict::NoFreeSlot;
  if (verdict == OfferVerdict::Open && turn_.brain.options[work_].is_rated != 0)
    verdict = rate(action, object);
  if (turn_.fault != 0) {
    turn_.contain_fault();
    return OfferVerdict::Faulted;
  }
  if (verdict != OfferVerdict::Open) return verdict;
  if (turn_.find_cooldown(false, action, activity.record) != nullptr) return OfferVerdict::Retrying;
  const FailedJob* failed = find_avoided_job(turn_.mind, work_, action, object, turn_.now);
  if (failed == nullptr) return OfferVerdict::Open;
  return failed->retry_at > turn_.now ? OfferVerdict::Retrying : OfferVerdict::FailedBefore;
}

void OfferSearch::visit(Offers offers, abi::Ref object) {
  turn_.worker.steps_allowed -= kStepsPerObject;
  const float distance = distance_to(object, offer_of(offers.front()));
  if (object == self_ || !(distance <= limit_)) return;
  for (const uint32_t action : offers) {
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

  // The list is shared, so the cell that happens to make it is not charged for it. An object that faults is
  // listed, so that each worker meets the fault itself.
  const std::span<const abi::Ref> objects = turn_.state.cells.refs(offer.offer->object_type);
  list->objects.clear();
  list->objects.reserve(std::bit_ceil(objects.size()));
  const abi::Frame frame = turn_.worker.frame;
  for (abi::Ref object : objects) {
    turn_.worker.frame = frame;
    turn_.worker.open_budget(turn_.state.view.step_limit);
    const abi::Activity activity = turn_.trial_activity(&object);
    const bool is_open = turn_.holds(offer.when, activity) && turn_.has_free_slot(offer, activity);
    turn_.worker.close_budget();
    if (std::exchange(turn_.fault, 0) != 0 || is_open) list->objects.push_back(object);
  }
  turn_.worker.frame = frame;
  list->epoch = turn_.state.view.epoch;
  return list->objects;
}

// A cell counts its own slot as free, so the shared lists are wrong for a cell that holds any claim.
bool OfferSearch::has_shortlist(uint32_t action) const {
  return turn_.fault == 0 && offer_of(action).ignores_worker != 0 &&
         !any_branch(turn_.mind, turn_.brain, [](const Branch& branch) { return !branch.holds.empty(); });
}

// Gives false, having done nothing, unless all the offers have shortlists of at most that length.
bool OfferSearch::list_shortlisted(Offers offers, size_t longest) {
  for (const uint32_t action : offers) {
    if (!has_shortlist(action) || shortlist_of(action).size() > longest) return false;
  }
  for (const uint32_t& action : offers) {
    for (const abi::Ref object : shortlist_of(action)) visit({&action, 1}, object);
  }
  return true;
}

const SpatialIndex& OfferSearch::index_of(Offers offers) {
  const SpatialIndex& index = turn_.worker.linkage->cell_sets[offer_of(offers.front()).cell_set]->index();
  std::pmr::vector<int32_t>& buffer = turn_.brain_scratch.ring;
  if (buffer.size() < index.buffer_size()) buffer.resize(index.buffer_size());
  return index;
}

// The rows last until the next query.
std::span<const int32_t> OfferSearch::rows_within(Offers offers, float radius) {
  const SpatialIndex& index = index_of(offers);
  int32_t* const rows = turn_.brain_scratch.ring.data();
  return std::span(rows, index.within(centre_, radius, kNoItem, rows));
}

// Each worker may look at every object, so the search checks the total budget itself.
void OfferSearch::check_budget(uint32_t action) {
  if (turn_.worker.steps_allowed <= 0 && turn_.fault == 0)
    turn_.fault = abi::fault_at(turn_.brain.actions[action].site, abi::Problem::TooMuchWork);
}

bool OfferSearch::list_open(Offers offers) {
  check_budget(offers.front());
  const abi::Offer& offer = offer_of(offers.front());
  const std::span<const abi::Ref> objects = objects_of(offers);
  if (turn_.fault != 0 || objects.empty()) return true;
  if (!has_distance(offer)) {
    if (objects.size() > kMostListed) return list_shortlisted(offers, kMostListed);
    for (const abi::Ref object : objects) visit(offers, object);
    return true;
  }

  std::pmr::vector<FoundOffer>& found = turn_.brain_scratch.offers;
  const size_t found_before = found.size();
  // Where open offers are scarce, every worker would look at every object. It pays to list them once for all.
  const size_t patience = 64 + (objects.size() / 256);
  size_t seen = 0;
  const SpatialIndex& index = index_of(offers);
  Rings rings(index, centre_, kNoItem, turn_.brain_scratch.ring.data());
  while (turn_.fault == 0 && rings.advance(limit_, kMostListed)) {
    for (const int32_t item : rings.items()) prefetch_row(turn_.state.cells, offer.object_type, item);
    for (const int32_t item : rings.items()) prefetch(&turn_.state.cells.slot(objects[item]));
    for (const int32_t item : rings.items()) visit(offers, objects[item]);
    seen += rings.items().size();
    if (seen > patience && found.size() == found_before && list_shortlisted(offers, 4 * seen)) return true;
  }
  if (!rings.is_crowded()) return true;
  const bool are_scarce = found.size() == found_before;
  found.resize(found_before);
  return are_scarce && list_shortlisted(offers, kMostListed);
}

std::span<const abi::Ref> OfferSearch::list_objects(uint32_t action) {
  const abi::Offer& offer = offer_of(action);
  const Offers offers(&action, 1);
  const std::span<const abi::Ref> objects = objects_of(offers);
  if (turn_.fault != 0 || objects.empty() || !accepts(offer)) return {};
  std::pmr::vector<FoundOffer>& found = turn_.brain_scratch.offers;
  found.clear();
  const auto add = [&](abi::Ref object) {
    const float distance = distance_to(object, offer);
    if (object != self_ && distance <= filter_.range) found.push_back({object, action, distance});
  };
  if (has_distance(offer) && std::isfinite(filter_.range)) {
    for (const int32_t row : rows_within(offers, filter_.range)) add(objects[row]);
  } else {
    std::ranges::for_each(objects, add);
  }
  std::ranges::sort(found, {}, [&](const FoundOffer& one) {
    return std::pair(one.distance, turn_.state.cells.slot(one.object).row);
  });
  auto* listed = turn_.worker.scratch.take_array<abi::Ref>(found.size());
  std::ranges::transform(found, listed, &FoundOffer::object);
  return {listed, found.size()};
}

FoundOffer OfferSearch::draw_listed() {
  std::pmr::vector<FoundOffer>& found = turn_.brain_scratch.offers;
  std::erase_if(found, [&](const FoundOffer& offer) { return offer.distance > limit_; });
  if (found.empty() || turn_.fault != 0) return {};
  return found[static_cast<size_t>(turn_.draw_fraction() * static_cast<double>(found.size()))];
}

// Gives the failed job that has waited longest, among those that are open again.
FoundOffer OfferSearch::oldest_failure() {
  const FailedJob* oldest = nullptr;
  for (const FailedJob& job : turn_.mind.extras().failed_jobs) {
    if (job.option != work_ || !turn_.state.cells.is_alive(job.object)) continue;
    if (oldest != nullptr && oldest->retry_at <= job.retry_at) continue;
    if (judge(job.offer, job.object) == OfferVerdict::FailedBefore) oldest = &job;
  }
  if (oldest == nullptr || turn_.fault != 0) return {};
  return {oldest->object, oldest->offer, distance_to(oldest->object, offer_of(oldest->offer))};
}

FoundOffer OfferSearch::draw() {
  const abi::Array<abi::Action>& actions = turn_.brain.actions;
  turn_.brain_scratch.offers.clear();
  auto* accepted = turn_.worker.scratch.take_array<uint32_t>(actions.size);
  auto* crowded = turn_.worker.scratch.take_array<Offers>(actions.size);
  size_t crowded_count = 0;
  for (uint32_t next = turn_.brain.first_offer; next < actions.size;) {
    const uint32_t type = offer_of(next).object_type;
    size_t count = 0;
    for (; next < actions.size && offer_of(next).object_type == type; ++next) {
      if (accepts(offer_of(next))) accepted[count++] = next;
    }
    if (count != 0 && !list_open({accepted, count}))
      std::construct_at(&crowded[crowded_count++], accepted, count);
    accepted += count;
  }
  const FoundOffer drawn = crowded_count == 0 ? draw_listed() : draw_from_crowd({crowded, crowded_count});
  return drawn.object != 0 ? drawn : oldest_failure();
}

}  // namespace gai::runtime
