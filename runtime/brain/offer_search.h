// The search for an offer, which work must find before it can win. It draws evenly among the open offers that
// are at most twice as far away as the nearest.
//
// Usually those are few, and are listed by looking in rings around the worker. Where they are many, as for a
// crowd at a gate far from the fields, the search finds only the nearest and draws by rejection sampling.
//
// Where the work or an open offer is scored, the best job wins instead, so all in range are looked at.
#pragma once

#include <array>

#include "runtime/brain/turn.h"

namespace gai::runtime {

enum class OfferVerdict : uint8_t {
  Open,
  NotAccepted,
  OutOfRange,
  WhenFalse,
  RequiresFalse,
  NoFreeSlot,
  ClaimTaken,
  Retrying,
  NoVariant,
  CellGone,
  Faulted,
  FailedBefore,  // open, but taken only if no other is
  WorkWhenFalse,
  ZeroScore,
};

// What one abi::Rating has made of a job.
struct JobRating {
  const abi::Rating* declared = nullptr;  // null if there is none
  abi::RatedJob result{0, 0, 1, 1};
  std::span<const abi::Reading> readings{};
};

// Judges offers for one combination of a work or a goal.
class OfferSearch {
 public:
  OfferSearch(Turn& turn, uint32_t work, const abi::Activity& activity);

  // Draws an open offer. The result's object is 0 if there is none.
  FoundOffer draw();
  // Finds the job with the best score. The result's object is 0 if no scored job is open.
  FoundOffer find_best();

  // Lists the objects that are in range, the nearest first, if the offer is accepted. It judges none of them.
  std::span<const abi::Ref> list_objects(uint32_t action);

  const abi::OfferFilter& filter() const { return filter_; }
  bool accepts(const abi::Offer& offer) const;
  float distance_to(abi::Ref object, const abi::Offer& offer) const;
  OfferVerdict judge(uint32_t action, abi::Ref object);
  // Reads only the ratings. The verdict is Open, WorkWhenFalse or ZeroScore, and a fault is left to the
  // caller.
  OfferVerdict rate(uint32_t action, abi::Ref object);
  // The work's and the offer's, of the latest job that was rated. They last until the next.
  std::span<const JobRating, 2> ratings() const { return ratings_; }
  float score() const;
  bool is_scored(uint32_t action) const;

 private:
  // The accepted offers of one type of object, by their places in `Brain::actions`.
  using Offers = std::span<const uint32_t>;

  const abi::Offer& offer_of(uint32_t action) const { return *turn_.brain.actions[action].offer; }
  std::span<const abi::Ref> objects_of(Offers offers) const {
    return turn_.state.cells.refs(offer_of(offers.front()).object_type);
  }
  bool accepts_tag(uint32_t literal) const;
  bool has_distance(const abi::Offer& offer) const {
    const Cells& cells = turn_.state.cells;
    return cells.has_position(turn_.worker.cell_type) && cells.has_position(offer.object_type);
  }
  OfferVerdict judge_object(uint32_t action, abi::Ref object);
  const SpatialIndex& index_of(Offers offers);
  std::span<const int32_t> rows_within(Offers offers, float radius);

  // offer_search.cpp
  bool list_open(Offers offers);  // false if there are too many to list
  void check_budget(uint32_t action);
  bool has_shortlist(uint32_t action) const;
  bool list_shortlisted(Offers offers, size_t longest);
  std::span<const abi::Ref> shortlist_of(uint32_t action);
  void visit(Offers offers, abi::Ref object);
  FoundOffer draw_listed();
  FoundOffer oldest_failure();

  // offer_rating.cpp
  abi::Symbol job_of(const abi::Offer& offer) const;
  void run_rating(size_t which, const abi::Rating* rating, const abi::Activity& activity, abi::Symbol job);
  void find_best_of(uint32_t action, FoundOffer& best);
  void compete(uint32_t action, abi::Ref object, FoundOffer& best);

  // offer_sampling.cpp
  FoundOffer draw_from_crowd(std::span<const Offers> crowded);
  struct Bounds {
    float nearest;    // no open offer that is further away matters
    float exhausted;  // no offer that is nearer is open to any worker
  };
  bool find_nearest(Offers offers);
  bool find_nearest_in_rings(Offers offers, Bounds& bounds);
  bool find_any(Offers offers, Bounds& bounds);
  bool try_nearer(Offers offers, abi::Ref object, Bounds& bounds);
  FoundOffer sample(std::span<const Offers> crowded);
  float exhausted_radius(Offers offers) const;
  void note_exhausted(Offers offers, float radius);

  Turn& turn_;
  uint32_t work_;
  abi::Activity activity_;  // the work's
  abi::OfferFilter filter_;
  abi::Ref self_;
  Position centre_;
  float limit_;  // the range, or twice the distance of the nearest open offer so far
  std::array<JobRating, 2> ratings_{};
  std::array<std::span<std::byte>, 2> rating_room_{};
};

// An offer's record, with no bindings yet.
inline void* offer_record(Turn& turn, const abi::Action& offer, abi::Ref object) {
  void* record = turn.new_record(*offer.record);
  store(record, object);
  return record;
}

// What looking at one object counts as, in loop steps.
inline constexpr int64_t kStepsPerObject = 8;

}  // namespace gai::runtime
