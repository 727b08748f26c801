// What a goal and work must find before they can win: a plan, and an offer.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// From the present state, without the variants that wait to retry or whose claims are taken. `activity` is
// the goal's. The outcome lasts until the thread's next search.
const PlanOutcome& search_plan(Turn& turn, const abi::Option& goal, const abi::Activity& activity,
                               SearchLog* log = nullptr);

enum class OfferVerdict : uint8_t {
  Open,
  NotAccepted,
  OutOfRange,
  WhenFalse,
  RequiresFalse,
  NoFreeSlot,
  ClaimTaken,
  Retrying
};

// Judges offers for one combination of a work.
class OfferSearch {
 public:
  OfferSearch(Turn& turn, const abi::Option& work, const abi::Activity& activity);

  // One of the open offers that are at most twice as far as the nearest. Its object is 0 if there is none.
  FoundOffer draw();

  float distance_to(abi::Ref object, const abi::Offer& offer) const;
  OfferVerdict judge(uint32_t action, abi::Ref object);

 private:
  bool accepts(const abi::Offer& offer) const;
  bool has_distance(const abi::Offer& offer) const {
    const Cells& cells = turn_.state.cells;
    return cells.has_position(turn_.worker.cell_type) && cells.has_position(offer.object_type);
  }
  OfferVerdict judge_object(uint32_t action, abi::Ref object);
  void search_type(std::span<const uint32_t> actions);
  bool search_shortlists(std::span<const uint32_t> actions, size_t longest);
  std::span<const abi::Ref> shortlist_of(uint32_t action);
  void visit(std::span<const uint32_t> actions, abi::Ref object);

  Turn& turn_;
  abi::OfferFilter terms_;
  abi::Ref self_;
  Position centre_;
  float limit_;  // the range, or twice the distance of the nearest open offer so far
};

// An offer's record, with no bindings yet.
inline void* offer_record(Turn& turn, const abi::Action& offer, abi::Ref object) {
  void* record = turn.new_record(*offer.record);
  store(record, object);
  return record;
}

}  // namespace gai::runtime
