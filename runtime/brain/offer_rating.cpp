// The part of OfferSearch for jobs that the work or the offer rates, and the search for the best of them.
#include <cmath>
#include <tuple>

#include "runtime/brain/offer_search.h"

namespace gai::runtime {

// Of an offer with several tags, it is the first that the work accepts.
abi::Symbol OfferSearch::job_of(const abi::Offer& offer) const {
  if (offer.tags.size == 0) return 0;
  const uint32_t* tag =
      offer.tags.size == 1 ? offer.tags.begin()
                           : std::ranges::find_if(offer.tags, [&](uint32_t one) { return accepts_tag(one); });
  return turn_.worker.literals[tag != offer.tags.end() ? *tag : offer.tags[0]];
}

void OfferSearch::run_rating(size_t which, const abi::Rating* rating, const abi::Activity& activity,
                             abi::Symbol job) {
  ratings_[which] = {};
  if (rating == nullptr) return;
  const size_t size = sizeof(abi::RatedJob) + (rating->considerations.size * sizeof(abi::Reading));
  std::span<std::byte>& room = rating_room_[which];
  if (room.size() < size) room = {static_cast<std::byte*>(turn_.worker.scratch.take(size)), size};
  store(room.data(), abi::RatedJob{job, 0, 1, 1});
  turn_.run(rating->rate, activity, room.data());
  ratings_[which] = {rating,
                     load<abi::RatedJob>(room.data()),
                     {reinterpret_cast<const abi::Reading*>(room.data() + sizeof(abi::RatedJob)),
                      rating->considerations.size}};
}

OfferVerdict OfferSearch::rate(uint32_t action, abi::Ref object) {
  const abi::Offer& offer = offer_of(action);
  std::ranges::copy(turn_.state.cells.position_of(object), activity_.site);
  run_rating(0, turn_.brain.options[work_].rating, activity_, job_of(offer));
  if (ratings_[0].result.failed != 0) return OfferVerdict::WorkWhenFalse;
  run_rating(1, offer.rating, turn_.trial_activity(&object), 0);
  return score() > 0 ? OfferVerdict::Open : OfferVerdict::ZeroScore;
}

// Neither two negative weights nor an infinite one make up for a rating that is not above 0.
float OfferSearch::score() const {
  const float of_work = ratings_[0].result.score;
  const float of_offer = ratings_[1].result.score;
  return of_work > 0 && of_offer > 0 ? of_work * of_offer : 0;
}

bool OfferSearch::is_scored(uint32_t action) const {
  const abi::Rating* own = turn_.brain.options[work_].rating;
  return offer_of(action).rating != nullptr || (own != nullptr && own->is_scored != 0);
}

// Among equal scores the nearer wins, then the older object, then the earlier offer.
void OfferSearch::compete(uint32_t action, abi::Ref object, FoundOffer& best) {
  turn_.worker.steps_allowed -= kStepsPerObject;
  const float distance = distance_to(object, offer_of(action));
  if (object == self_ || !(distance <= filter_.range) || judge_object(action, object) != OfferVerdict::Open)
    return;
  const FoundOffer found{object, action, distance, score()};
  const auto standing = [&](const FoundOffer& job) {
    return std::tuple(-job.score, job.distance, turn_.state.cells.serial_of(job.object), job.action);
  };
  if (best.object == 0 || (found.score >= best.score && standing(found) < standing(best))) best = found;
}

// It goes through the offer's shortlist or through the objects in range, whichever are fewer.
void OfferSearch::find_best_of(uint32_t action, FoundOffer& best) {
  check_budget(action);
  const Offers offers(&action, 1);
  const std::span<const abi::Ref> objects = objects_of(offers);
  if (turn_.fault != 0 || objects.empty()) return;
  const std::span<const abi::Ref> listed = has_shortlist(action) ? shortlist_of(action) : objects;
  const bool is_bounded = has_distance(offer_of(action)) && std::isfinite(filter_.range);
  if (!is_bounded || listed.size() <= index_of(offers).count_near(centre_, filter_.range)) {
    for (const abi::Ref object : listed) compete(action, object, best);
    return;
  }
  for (const int32_t row : rows_within(offers, filter_.range)) compete(action, objects[row], best);
}

FoundOffer OfferSearch::find_best() {
  FoundOffer best;
  const auto search = [&](bool among_scored) {
    for (uint32_t action = turn_.brain.first_offer; action < turn_.brain.actions.size; ++action) {
      if (is_scored(action) == among_scored && accepts(offer_of(action))) find_best_of(action, best);
    }
  };
  search(true);
  FoundOffer last_resort = best.object == 0 ? oldest_failure() : FoundOffer{};
  if (best.object == 0 && (last_resort.object == 0 || !is_scored(last_resort.action))) return {};
  search(false);
  if (best.object != 0) return best;
  rate(last_resort.action, last_resort.object);
  last_resort.score = score();
  return last_resort;
}

}  // namespace gai::runtime
