// The part of OfferSearch for when there are too many objects in reach to list. It finds the nearest open
// offer, which fixes the radius, and then draws within that by rejection sampling.
#include <cmath>
#include <limits>

#include "runtime/brain/offer_search.h"

namespace gai::runtime {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
// Each place that a crowd starts from needs one area for each offer.
constexpr size_t kMostExhaustedAreas = 128;

bool holds_for_all_workers(OfferVerdict verdict, const abi::Offer& offer) {
  if (verdict == OfferVerdict::NoFreeSlot) return offer.slots == nullptr || offer.ignores_worker != 0;
  return verdict == OfferVerdict::WhenFalse && offer.ignores_worker != 0;
}

// How far from `centre` the area reaches in every direction, less a margin for rounding.
float radius_from(const ExhaustedArea& area, const Position& centre) {
  constexpr float kMargin = 1e-5F;
  return (area.radius * (1 - kMargin)) - (distance_between(area.centre, centre) * (1 + kMargin));
}

}  // namespace

// The cells that lose a claim in one landing take the nearest slots one after another. To avoid quadratic
// work, each notes the radius within which all offers are taken, and the next begins its search there.
float OfferSearch::exhausted_radius(Offers offers) const {
  float least = kInfinity;
  for (const uint32_t action : offers) {
    float radius = -1;
    for (const ExhaustedArea& area : turn_.brain_scratch.exhausted_areas) {
      if (area.offer == &turn_.brain.actions[action]) radius = std::max(radius, radius_from(area, centre_));
    }
    least = std::min(least, radius);
  }
  return least > 0 ? least : -1;
}

void OfferSearch::note_exhausted(Offers offers, float radius) {
  // In the parallel phase, the areas would depend on which cells a thread happened to run before.
  if (!turn_.brain_scratch.settles_claims) return;
  std::pmr::vector<ExhaustedArea>& areas = turn_.brain_scratch.exhausted_areas;
  for (const uint32_t action : offers) {
    const ExhaustedArea noted{&turn_.brain.actions[action], centre_, radius};
    std::erase_if(areas, [&](const ExhaustedArea& area) {
      return area.offer == noted.offer && distance_between(area.centre, centre_) <= radius / 2 &&
             area.radius <= radius;
    });
    if (areas.size() == kMostExhaustedAreas) areas.erase(areas.begin());
    areas.push_back(noted);
  }
}

// Whether one of the object's offers is open. If so, it lowers `limit_` and the `bounds` to match.
bool OfferSearch::try_nearer(Offers offers, abi::Ref object, Bounds& bounds) {
  turn_.worker.steps_allowed -= kStepsPerObject;
  const float distance = distance_to(object, offer_of(offers.front()));
  if (!(distance <= bounds.nearest)) return false;
  return std::ranges::any_of(offers, [&](uint32_t action) {
    const OfferVerdict verdict = object == self_ ? OfferVerdict::NotAccepted : judge_object(action, object);
    if (!holds_for_all_workers(verdict, offer_of(action)))
      bounds.exhausted = std::min(bounds.exhausted, distance);
    if (verdict != OfferVerdict::Open) return false;
    bounds.nearest = distance;
    limit_ = std::min(limit_, 2 * distance);
    return true;
  });
}

// Searches in rings that start thin, so that few objects beyond the nearest are looked at.
bool OfferSearch::find_nearest_in_rings(Offers offers, Bounds& bounds) {
  const std::span<const abi::Ref> objects = objects_of(offers);
  const SpatialIndex& index = index_of(offers);
  int32_t* const ring = turn_.brain_scratch.ring.data();
  bool is_found = false;
  float inner = exhausted_radius(offers);
  float outer = inner > 0 ? inner : index.nearest(centre_, kNoItem).distance;
  for (float width = index.finest_spacing() / 4; inner < bounds.nearest && turn_.fault == 0; width *= 2) {
    const bool is_last = width > outer && index.count_near(centre_, outer) == objects.size();
    outer = is_last ? bounds.nearest : std::min(bounds.nearest, outer + width);
    for (const int32_t item : std::span(ring, index.between(centre_, inner, outer, kNoItem, ring)))
      is_found |= try_nearer(offers, objects[item], bounds);
    inner = outer;
  }
  return is_found;
}

// Objects without a position are equally near, so any open one will do. The stride passes a long run of
// closed ones quickly.
bool OfferSearch::find_any(Offers offers, Bounds& bounds) {
  constexpr size_t kPrimeStride = 2'147'483'647;
  const std::span<const abi::Ref> objects = objects_of(offers);
  if (exhausted_radius(offers) > 0) return false;
  for (size_t tried = 0, row = 0; tried < objects.size() && turn_.fault == 0; ++tried) {
    row = (row + kPrimeStride) % objects.size();
    if (try_nearer(offers, objects[row], bounds)) return true;
  }
  return false;
}

// Whether it has found an open offer that is nearer than all those known, and has lowered `limit_` for it.
bool OfferSearch::find_nearest(Offers offers) {
  const float known = limit_ < filter_.range ? limit_ / 2 : limit_;
  Bounds bounds{.nearest = known, .exhausted = known};
  const bool is_found = has_distance(offer_of(offers.front())) ? find_nearest_in_rings(offers, bounds)
                                                               : find_any(offers, bounds);
  note_exhausted(offers, bounds.exhausted);
  return is_found;
}

// Tries offers at random, from those that are listed and all those of the crowded types. It gives up once
// listing would have been cheaper.
FoundOffer OfferSearch::sample(std::span<const Offers> crowded) {
  const std::pmr::vector<FoundOffer>& listed = turn_.brain_scratch.offers;
  size_t total = listed.size();
  size_t in_reach = 0;
  for (const Offers offers : crowded) {
    const size_t objects = objects_of(offers).size();
    total += objects * offers.size();
    in_reach +=
        has_distance(offer_of(offers.front())) ? index_of(offers).count_near(centre_, limit_) : objects;
  }
  for (size_t tries = in_reach / 2; tries > 0 && turn_.fault == 0; --tries) {
    turn_.worker.steps_allowed -= kStepsPerObject;
    auto place = static_cast<size_t>(turn_.draw_fraction() * static_cast<double>(total));
    if (place < listed.size()) {
      if (listed[place].distance <= limit_) return listed[place];
      continue;
    }
    place -= listed.size();
    const Offers* offers = crowded.data();
    for (; place >= objects_of(*offers).size() * offers->size(); ++offers)
      place -= objects_of(*offers).size() * offers->size();
    const abi::Ref object = objects_of(*offers)[place / offers->size()];
    const uint32_t action = (*offers)[place % offers->size()];
    const float distance = distance_to(object, offer_of(action));
    if (object != self_ && distance <= limit_ && judge_object(action, object) == OfferVerdict::Open)
      return {object, action, distance};
  }
  return {};
}

FoundOffer OfferSearch::draw_from_crowd(std::span<const Offers> crowded) {
  bool is_any_open = !turn_.brain_scratch.offers.empty();
  for (const Offers offers : crowded) is_any_open |= find_nearest(offers);
  if (!is_any_open) return {};
  if (const FoundOffer drawn = sample(crowded); drawn.object != 0) return drawn;

  for (const Offers offers : crowded) {
    const std::span<const abi::Ref> objects = objects_of(offers);
    if (!has_distance(offer_of(offers.front()))) {
      for (const abi::Ref object : objects) visit(offers, object);
      continue;
    }
    for (const int32_t row : rows_within(offers, limit_)) visit(offers, objects[row]);
  }
  return draw_listed();
}

}  // namespace gai::runtime
