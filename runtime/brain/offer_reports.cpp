#include "runtime/brain/offer_reports.h"

#include <cmath>
#include <tuple>

#include "runtime/brain/brains.h"
#include "runtime/brain/judging.h"

namespace gai::runtime {
namespace {

constexpr size_t kMostOffers = 8;

class OfferReporter {
 public:
  OfferReporter(const Candidate* winner, Turn& turn, ReportStore& store)
      : winner_(winner), turn_(turn), state_(turn.state), brain_(turn.brain), store_(store) {}

  void fill(OptionReport& report, const Candidate& work) {
    const Judging judging(turn_);
    OfferSearch search(turn_, work.option,
                       work.is_running ? turn_.running_activity() : turn_.trial_activity(work.record));
    report_filter(report, search.filter());
    auto all = store_.new_list<FoundOffer>();
    for (uint32_t action = brain_.first_offer; action < brain_.actions.size; ++action) {
      const abi::Offer& offer = *brain_.actions[action].offer;
      for (const abi::Ref object : state_.cells.refs(offer.object_type)) {
        const float distance = search.distance_to(object, offer);
        if (object != turn_.self() && !std::isnan(distance)) all.push_back({object, action, distance});
      }
    }
    report.offers = all.size();
    // Offers that the work does not accept come last. Where jobs are scored, the open ones lead, from the
    // best down.
    const auto is_accepted = [&](const FoundOffer& found) {
      return search.accepts(*brain_.actions[found.action].offer);
    };
    const bool is_scored = std::ranges::any_of(
        all, [&](const FoundOffer& found) { return search.is_scored(found.action) && is_accepted(found); });
    for (FoundOffer& found : all) {
      found.score = is_accepted(found) ? 0 : -1;
      if (is_scored && search.judge(found.action, found.object) == OfferVerdict::Open)
        found.score = search.score();
    }
    // The draw may fall on an offer that is far down the list, so the one that is taken always leads.
    const auto is_taken = [&](const FoundOffer& found) {
      return winner_ != nullptr && winner_->option == work.option && winner_->offer.object == found.object &&
             winner_->offer.action == found.action;
    };
    const auto shown = all.begin() + static_cast<ptrdiff_t>(std::min(all.size(), kMostOffers));
    std::ranges::partial_sort(all, shown, {}, [&](const FoundOffer& found) {
      return std::tuple(!is_taken(found), -found.score, found.distance, state_.cells.serial_of(found.object),
                        found.action);
    });

    auto nearest = store_.new_list<OfferReport>();
    for (const FoundOffer& found : std::span(all.begin(), shown)) {
      const abi::Action& offer = brain_.actions[found.action];
      const OfferVerdict verdict = search.judge(found.action, found.object);
      const ClaimRequest slot =
          turn_.slot_of_offer(*offer.offer, turn_.trial_activity(offer_record(turn_, offer, found.object)));
      turn_.contain_fault();
      if (turn_.fault != 0) break;
      nearest.push_back({&offer, store_.keep_name(state_, found.object), found.distance, verdict, slot.slots,
                         holders_of(slot.key)});
      nearest.back().tags = tags_of(*offer.offer);
      nearest.back().is_taken = is_taken(found);
      report_ratings(nearest.back(), search, found.action);
    }
    turn_.fault = 0;
    report.nearest_offers = store_.keep<OfferReport>(nearest);
  }

 private:
  std::span<const std::string_view> holders_of(const ClaimKey& key) {
    auto names = store_.new_list<std::string_view>();
    if (winner_ != nullptr || brains_of(state_).claims().holders(key) == 0) return {};
    brains_of(state_).for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref cell) {
      if (has_claim(mind, brain, key)) names.push_back(store_.keep_name(state_, cell));
    });
    return store_.keep<std::string_view>(names);
  }

  // `search` has just judged the offer.
  void report_ratings(OfferReport& report, const OfferSearch& search, uint32_t action) {
    const bool has_score = search.is_scored(action) && (report.verdict == OfferVerdict::Open ||
                                                        report.verdict == OfferVerdict::ZeroScore);
    if (!has_score && report.verdict != OfferVerdict::WorkWhenFalse) return;
    if (has_score) report.score = search.score();
    auto ratings = store_.new_list<JobRating>();
    for (JobRating rating : search.ratings().first(has_score ? size_t{2} : size_t{1})) {
      rating.readings = store_.keep(rating.readings.first(has_score ? rating.readings.size() : 0));
      if (rating.declared != nullptr) ratings.push_back(rating);
    }
    report.ratings = store_.keep<JobRating>(ratings);
  }

  void say_tag(abi::Symbol tag) {
    store_.text.append(store_.text.empty() ? "#" : ", #").append(state_.text_of(tag));
  }

  std::string_view tags_of(const abi::Offer& offer) {
    for (const uint32_t literal : offer.tags) say_tag(turn_.worker.literals[literal]);
    return store_.keep_text();
  }

  void report_filter(OptionReport& report, const abi::OfferFilter& filter) {
    const auto* tags = static_cast<const abi::Symbol*>(filter.accepts.data);
    for (const abi::Symbol tag : std::span(tags, static_cast<size_t>(filter.accepts.length))) say_tag(tag);
    report.accepted_tags = store_.keep_text();
    report.range = filter.range;
  }

  const Candidate* winner_;
  Turn& turn_;
  State& state_;
  const abi::Brain& brain_;
  ReportStore& store_;
};

}  // namespace

void report_offers(OptionReport& report, const Candidate& work, const Candidate* winner, Turn& turn,
                   ReportStore& store) {
  OfferReporter(winner, turn, store).fill(report, work);
}

const abi::Phrase* OfferReport::false_condition() const {
  if (verdict == OfferVerdict::WhenFalse) return offer->when_phrase;
  if (verdict == OfferVerdict::RequiresFalse) return offer->requirement_phrase;
  if (verdict != OfferVerdict::WorkWhenFalse) return nullptr;
  return &ratings[0].declared->conditions[ratings[0].result.failed - 1];
}

}  // namespace gai::runtime
