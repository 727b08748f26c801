#include "runtime/brain/explanation.h"

#include <bit>
#include <cmath>
#include <limits>
#include <memory>
#include <tuple>

#include "runtime/brain/dry_run.h"
#include "runtime/brain/judging.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/plan_finder.h"
#include "runtime/brain/search.h"
#include "runtime/values/hash.h"
#include "runtime/values/number_text.h"
#include "runtime/values/text.h"
#include "runtime/values/weight.h"

namespace gai::runtime {
namespace {

constexpr size_t kMostCombinations = 5;
constexpr size_t kMostRunnersUp = 1000;
constexpr size_t kMostOffers = 8;

uint64_t hash_bindings(const abi::Type& type, const void* record, uint32_t bound) {
  constexpr uint64_t kOddFactor = 0x9e3779b97f4a7c15;
  uint64_t hash = bound;
  for (const abi::Field& field : std::span(type.fields.begin(), bound)) {
    // A binding has not been stored yet, so it may be too large or too deep to walk.
    const void* value = offset_by(record, field.offset);
    if (weigh(*field.type, value)) hash = (std::rotl(hash, 27) ^ hash_key(*field.type, value)) * kOddFactor;
  }
  return hash;
}

class Explainer final : public DecisionObserver {
 public:
  Explainer(Explanation& explanation, Turn& turn, std::pmr::memory_resource& memory)
      : out_(explanation),
        turn_(turn),
        state_(turn.state),
        brain_(turn.brain),
        mind_(turn.mind),
        memory_(memory),
        notes_(&memory),
        groups_(&memory),
        text_(&memory) {
    for (const abi::Option& option : brain_.options) groups_.push_back(rank_of(brain_.groups[option.group]));
  }

  void run() {
    out_.has_brain = true;
    out_.is_paused = mind_.is_paused;
    auto channels = new_list<ProgressReport>();
    out_.next_decision = std::numeric_limits<int64_t>::max();
    for (uint32_t index = 0; index < brain_.channels.size; ++index) {
      turn_.select_channel(index);
      const Channel& channel = *turn_.channel;
      out_.next_decision =
          std::min(out_.next_decision, channel.is_due(turn_.now) ? 0 : channel.next_decision - turn_.now);
      channels.push_back(report_progress(state_, mind_, brain_, index, out_.storage));
      notes_.clear();
      last_group_ = committed_group_ = kNoGroup;
      flaw_ = channel.option ? find_flaw() : nullptr;
      if (preempting_option() == nullptr) Decision(turn_, this).make();
      if (const abi::Fault fault = std::exchange(turn_.fault, 0)) out_.fault = fault;
      report_options();
    }
    out_.channels = keep<ProgressReport>(channels);
  }

  void run_ahead(Explanation::Wanted wanted) {
    is_in_iteration_ = true;
    Decision decision(turn_, this);
    const Candidate* winner = decision.make();
    if (winner != nullptr) winner_ = *winner;
    out_.fault = std::exchange(turn_.fault, 0);
    const bool changes = winner != nullptr ? !winner->is_running || !winner->plan.empty()
                                           : turn_.channel->option && !decision.is_overruled();
    if (changes || wanted == Explanation::Wanted::Always) report_options();
  }

  void scored(const Candidate& candidate, const abi::ScoreSink& sink, const Momentum& momentum,
              const Ruling& ruling) override {
    Note& note = notes_.emplace_back(Note{candidate, ruling, sink.failed, sink.bound});
    note.report = {.is_running = candidate.is_running, .is_scored = ruling.verdict != Verdict::WhenFalse};
    if (!note.report.is_scored) return;
    if (brain_.options[candidate.option].group_varies != 0) note.report.group = candidate.group;
    if (candidate.offer.score != 1) note.report.job_score = candidate.offer.score;
    note.report.score = candidate.score;
    note.report.fresh = candidate.fresh;
    note.report.weight = sink.weight;
    note.report.penalty = sink.penalty;
    note.report.momentum = momentum;
    note.report.readings =
        keep<abi::Reading>({sink.readings, brain_.options[candidate.option].considerations.size});
  }
  void faulted(const Candidate& candidate, uint32_t bound, abi::Fault fault) override {
    notes_.push_back({candidate,
                      {.verdict = Verdict::Faulted, .fault = fault},
                      0,
                      bound,
                      {.is_running = candidate.is_running}});
  }
  void kept(const Candidate& candidate) override {
    const auto bound = static_cast<uint32_t>(brain_.options[candidate.option].record->fields.size);
    notes_.push_back({candidate, {}, 0, bound, {.is_running = true}});
    notes_.back().report.group = committed_group_ = last_group_;
  }
  void ruled(const Candidate& candidate, const Ruling& ruling) override {
    // The note is missing if memory ran out, which the turn has as its fault.
    if (candidate.order < notes_.size()) notes_[candidate.order].ruling = ruling;
  }
  void grouped(uint32_t option, int32_t number) override { groups_[option] = number; }
  void opened(const abi::Group& group) override { last_group_ = rank_of(group); }

 private:
  struct Note {
    Candidate candidate;
    Ruling ruling;
    uint32_t failed = 0;
    uint32_t bound = 0;
    CombinationReport report{};
  };

  template <typename T>
  std::span<const T> keep(std::span<const T> items) {
    T* copy = out_.storage.take_array<T>(items.size());
    std::uninitialized_copy(items.begin(), items.end(), copy);
    return {copy, items.size()};
  }
  template <typename T>
  std::pmr::vector<T> new_list() const {
    return std::pmr::vector<T>(&memory_);
  }
  std::string_view keep_text() {
    const std::string_view kept = out_.storage.copy_text(text_);
    text_.clear();
    return kept;
  }
  template <typename Declared>
  std::string_view title(const Declared& declared, const void* record, size_t fields = SIZE_MAX) {
    append_call(text_, declared.name, *declared.record, record, state_, fields);
    return keep_text();
  }
  std::string_view name_of(abi::Ref cell) {
    append_cell(text_, state_.identify(cell));
    return keep_text();
  }

  // Gives the reason why the running option is about to end, or null.
  const char* find_flaw() {
    const Channel& channel = *turn_.channel;
    if (!channel.is_committed &&
        turn_.refers_to_gone(*turn_.running_option().record, channel.option_record()))
      return nullptr;
    const DryRun dry_run(turn_);
    Continuation start{.channel = turn_.channel_index};
    const char* flaw = Lifecycle(turn_, start).why_it_will_end();
    return turn_.fault == 0 ? flaw : nullptr;
  }

  // The option of another channel that keeps this one idle, or null.
  const abi::Option* preempting_option() const {
    const MaybeIndex ruler = preempting_channel(mind_, brain_);
    if (!ruler || *ruler == turn_.channel_index) return nullptr;
    return &brain_.options[*mind_.channel(brain_, *ruler).option];
  }

  // The decision

  void say_quoted(CombinationReport& report, const char* before, const abi::Phrase& phrase) {
    text_.append(before).append("`").append(phrase.text).append("`");
    report.reason_site = MaybeIndex(phrase.site);
  }

  void say_wait(const char* what, int64_t until) {
    text_ += what;
    if (until <= turn_.now) return;
    text_ += " for another ";
    append_seconds(text_, until - turn_.now);
    text_ += " s";
  }

  void say_blocker(CombinationReport& report, const abi::Action& action, Blocker blocker) {
    text_.append(action.name).append(" cannot start: ").append(describe(blocker));
    report.reason_site = MaybeIndex(action.site);
    if (blocker == Blocker::When) say_quoted(report, ": ", *action.when_phrase);
    if (blocker == Blocker::Requires) say_quoted(report, ": ", *action.requirement_phrase);
  }

  void say_chosen(const CombinationReport& report, const abi::Option& option) {
    if (!report.is_running || flaw_ == nullptr) {
      text_ += report.is_running ? "goes on" : "wins";
      if (report.is_running && turn_.channel->is_committed) text_ += ", as it has committed";
    } else {
      text_.append(option.kind == abi::OptionKind::Goal ? "about to drop its plan: " : "about to end: ")
          .append(flaw_);
    }
  }

  void say_no_plan(CombinationReport& report, const Ruling& ruling) {
    if (ruling.until > turn_.now) return say_wait("had no plan; not tried again", ruling.until);
    text_ += "no plan exists";
    if (ruling.obstacle.kind == Obstacle::Kind::None) return;
    text_ += ": ";
    append_obstacle(text_, ruling.obstacle, brain_);
    report.reason_site = MaybeIndex(ruling.obstacle.condition.site);
  }

  bool is_behind_commitment(const abi::Option& option) const {
    return turn_.channel->is_committed && last_group_ == committed_group_ &&
           (option.group_varies != 0 || groups_[&option - brain_.options.begin()] >= last_group_);
  }

  void say_shut_out(const abi::Option& option) {
    if (const abi::Option* ruler = preempting_option()) {
      text_.append("shut out by ").append(ruler->name).append(", which preempts");
      return;
    }
    if (is_behind_commitment(option)) {
      text_.append("shut out by ").append(turn_.running_option().name).append(", which has committed");
      return;
    }
    if (out_.fault != 0 || last_group_ == kNoGroup) {
      text_ += "not scored";
      return;
    }
    text_ += "shut out by group ";
    append_integer(text_, last_group_);
  }

  [[gnu::cold]] void say_reason(CombinationReport& report, const abi::Option& option, const Note& note) {
    const Ruling& ruling = note.ruling;
    switch (ruling.verdict) {
      case Verdict::Chosen: say_chosen(report, option); break;
      case Verdict::Outscored: text_ += "outscored"; break;
      case Verdict::NotDrawn: text_ += "not drawn"; break;
      case Verdict::CannotInterrupt: text_ += "the running action may not be interrupted"; break;
      case Verdict::NoPlan: say_no_plan(report, ruling); break;
      case Verdict::SearchLimit:
        say_wait(ruling.until <= turn_.now ? "search limit reached" : "search limit reached; not tried again",
                 ruling.until);
        break;
      case Verdict::Thinking:
        text_ += "thinking: the search for its plan takes more than one iteration";
        break;
      case Verdict::NoOffer: text_ += "no offer is open"; break;
      case Verdict::AlreadyMet: text_ += "already met"; break;
      case Verdict::ActionBarred:
        say_blocker(report, brain_.actions[option.block.opening_call()->subject], ruling.blocker);
        break;
      case Verdict::ClaimTaken: text_ += describe(ruling.blocker); break;
      case Verdict::Faulted:
        text_.append("ruled out by a fault: ").append(describe(abi::problem_of(ruling.fault)));
        report.reason_site = MaybeIndex(abi::site_of(ruling.fault));
        break;
      case Verdict::Retrying: say_wait("waits to retry", ruling.until); break;
      case Verdict::Resting: say_wait("rests", ruling.until); break;
      case Verdict::ZeroScore: text_ += "its score is not above 0"; break;
      case Verdict::WhenFalse:
        say_quoted(report, "`when` is false: ",
                   note.failed != 0
                       ? option.conditions[note.failed - 1]
                       : abi::Phrase{ruling.obstacle.condition.text, ruling.obstacle.condition.site});
        break;
      case Verdict::NoCombination: text_ += "its `for` list is empty"; break;
      case Verdict::ShutOut: say_shut_out(option);
    }
  }

  CombinationReport report_numbers(const abi::Option& option, const Note& note) const {
    CombinationReport report = note.report;
    if (is_in_iteration_) report.key = hash_bindings(*option.record, note.candidate.record, note.bound);
    return report;
  }

  std::span<const CombinationReport> report_runners_up(const abi::Option& option,
                                                       std::span<const Note* const> notes) {
    auto reports = new_list<CombinationReport>();
    for (const Note* note : notes.first(std::min(notes.size(), kMostRunnersUp)))
      reports.push_back(report_numbers(option, *note));
    return keep<CombinationReport>(reports);
  }

  CombinationReport report_combination(const abi::Option& option, const Note& note) {
    CombinationReport report = report_numbers(option, note);
    report.title = title(option, note.candidate.record, note.bound);
    report.verdict = note.ruling.verdict;
    say_reason(report, option, note);
    report.reason = keep_text();
    return report;
  }

  std::span<const ScoredBindings> list_bindings(std::span<const Note* const> notes) {
    auto* all = out_.storage.take_array<ScoredBindings>(notes.size());
    std::ranges::transform(notes, all, [](const Note* note) {
      return ScoredBindings{note->candidate.record, note->bound, note->report.score, note->ruling.verdict};
    });
    return {all, notes.size()};
  }

  OptionReport report_option(uint32_t index) {
    const abi::Option& option = brain_.options[index];
    OptionReport report{&option, mind_.scores()[index]};
    auto notes = new_list<const Note*>();
    for (const Note& note : notes_) {
      if (note.candidate.option == index) notes.push_back(&note);
    }
    report.combinations = notes.size();
    report.all = list_bindings(notes);
    const bool is_skipped = (option.group_varies == 0 && groups_[index] > last_group_) || out_.fault != 0 ||
                            preempting_option() != nullptr ||
                            (is_behind_commitment(option) && option.preempts == 0);
    const Note unscored{{}, {is_skipped ? Verdict::ShutOut : Verdict::NoCombination}};
    if (notes.empty()) notes.push_back(&unscored);
    std::ranges::sort(notes, {}, [](const Note* note) {
      return std::tuple(note->ruling.verdict != Verdict::Chosen, !note->report.is_running,
                        !note->report.is_scored, note->report.group, -note->report.score,
                        note->candidate.order);
    });

    auto best = new_list<CombinationReport>();
    for (const Note* note : std::span(notes).first(std::min(notes.size(), kMostCombinations))) {
      best.push_back(report_combination(option, *note));
      if (option.group_varies == 0) best.back().group = groups_[index];
    }
    report.best = keep<CombinationReport>(best);
    if (is_in_iteration_)
      report.runners_up = report_runners_up(option, std::span(notes).subspan(best.size()));
    const CombinationReport& first = best.front();
    const bool has_searched =
        first.verdict == Verdict::NoOffer || (first.verdict == Verdict::Chosen && !first.is_running);
    if (option.kind == abi::OptionKind::Work && (is_in_iteration_ ? has_searched : first.is_scored))
      report_offers(report, notes.front()->candidate);
    return report;
  }

  void report_options() {
    auto reports = new_list<OptionReport>();
    reports.assign(out_.options.begin(), out_.options.end());
    for (uint32_t index = 0; index < brain_.options.size; ++index) {
      if (brain_.options[index].channel == turn_.channel_index) reports.push_back(report_option(index));
    }
    std::ranges::sort(reports, {}, [](const OptionReport& report) {
      return std::tuple(report.option->channel, report.best.front().group, -report.best.front().score,
                        report.option);
    });
    out_.options = keep<OptionReport>(reports);
  }

  std::span<const std::string_view> holders_of(const ClaimKey& key) {
    auto names = new_list<std::string_view>();
    if (is_in_iteration_ || brains_of(state_).claims().holders(key) == 0) return {};
    brains_of(state_).for_each([&](Mind& mind, const abi::Brain& brain, abi::Ref cell) {
      if (has_claim(mind, brain, key)) names.push_back(name_of(cell));
    });
    return keep<std::string_view>(names);
  }

  // `search` has just judged the offer.
  void report_ratings(OfferReport& report, const OfferSearch& search, uint32_t action) {
    const bool has_score = search.is_scored(action) && (report.verdict == OfferVerdict::Open ||
                                                        report.verdict == OfferVerdict::ZeroScore);
    if (!has_score && report.verdict != OfferVerdict::WorkWhenFalse) return;
    if (has_score) report.score = search.score();
    auto ratings = new_list<JobRating>();
    for (JobRating rating : search.ratings().first(has_score ? size_t{2} : size_t{1})) {
      rating.readings = keep(rating.readings.first(has_score ? rating.readings.size() : 0));
      if (rating.declared != nullptr) ratings.push_back(rating);
    }
    report.ratings = keep<JobRating>(ratings);
  }

  void say_tag(abi::Symbol tag) { text_.append(text_.empty() ? "#" : ", #").append(state_.text_of(tag)); }

  std::string_view tags_of(const abi::Offer& offer) {
    for (const uint32_t literal : offer.tags) say_tag(turn_.worker.literals[literal]);
    return keep_text();
  }

  void report_filter(OptionReport& report, const abi::OfferFilter& filter) {
    const auto* tags = static_cast<const abi::Symbol*>(filter.accepts.data);
    for (const abi::Symbol tag : std::span(tags, static_cast<size_t>(filter.accepts.length))) say_tag(tag);
    report.accepted_tags = keep_text();
    report.range = filter.range;
  }

  void report_offers(OptionReport& report, const Candidate& work) {
    const Judging judging(turn_);
    OfferSearch search(turn_, work.option,
                       work.is_running ? turn_.running_activity() : turn_.trial_activity(work.record));
    report_filter(report, search.filter());
    auto all = new_list<FoundOffer>();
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
      return winner_.option == work.option && winner_.offer.object == found.object &&
             winner_.offer.action == found.action;
    };
    const auto shown = all.begin() + static_cast<ptrdiff_t>(std::min(all.size(), kMostOffers));
    std::ranges::partial_sort(all, shown, {}, [&](const FoundOffer& found) {
      return std::tuple(!is_taken(found), -found.score, found.distance, state_.cells.serial_of(found.object),
                        found.action);
    });

    auto nearest = new_list<OfferReport>();
    for (const FoundOffer& found : std::span(all.begin(), shown)) {
      const abi::Action& offer = brain_.actions[found.action];
      const OfferVerdict verdict = search.judge(found.action, found.object);
      const ClaimRequest slot =
          turn_.slot_of_offer(*offer.offer, turn_.trial_activity(offer_record(turn_, offer, found.object)));
      turn_.contain_fault();
      if (turn_.fault != 0) break;
      nearest.push_back(
          {&offer, name_of(found.object), found.distance, verdict, slot.slots, holders_of(slot.key)});
      nearest.back().tags = tags_of(*offer.offer);
      nearest.back().is_taken = is_taken(found);
      report_ratings(nearest.back(), search, found.action);
    }
    turn_.fault = 0;
    report.nearest_offers = keep<OfferReport>(nearest);
  }

  Explanation& out_;
  Turn& turn_;
  State& state_;
  const abi::Brain& brain_;
  Mind& mind_;
  std::pmr::memory_resource& memory_;
  std::pmr::vector<Note> notes_;
  std::pmr::vector<int64_t> groups_;  // the rank of each option
  std::pmr::string text_;
  Candidate winner_;            // of a turn's decision
  const char* flaw_ = nullptr;  // of the running option
  int64_t last_group_ = kNoGroup;
  int64_t committed_group_ = kNoGroup;
  bool is_in_iteration_ = false;
};

}  // namespace

Explanation::Explanation(State& state, abi::Ref subject)
    : storage(state.memory), module(state.module), iteration(state.view.iteration) {
  std::pmr::string name(&state.memory);
  append_cell(name, state.identify(subject));
  cell = storage.copy_text(name);
  if (brains_of(state).find(subject) == nullptr) return;
  HostTurn host_turn(state, subject);
  Explainer(*this, host_turn.turn(), state.memory).run();
}

Explanation::Explanation(Turn& turn, std::pmr::memory_resource& memory, Wanted wanted)
    : storage(memory), module(turn.state.module), iteration(turn.state.view.iteration), has_brain(true) {
  const DryRun dry_run(turn);
  Explainer(*this, turn, memory).run_ahead(wanted);
}

const abi::Phrase* OfferReport::false_condition() const {
  if (verdict == OfferVerdict::WhenFalse) return offer->when_phrase;
  if (verdict == OfferVerdict::RequiresFalse) return offer->requirement_phrase;
  if (verdict != OfferVerdict::WorkWhenFalse) return nullptr;
  return &ratings[0].declared->conditions[ratings[0].result.failed - 1];
}

const char* kind_name(abi::OptionKind kind) {
  if (kind == abi::OptionKind::Goal) return "goal";
  return kind == abi::OptionKind::Choice ? "choice" : "work";
}

const char* describe(Blocker blocker) {
  switch (blocker) {
    case Blocker::None: return "nothing is in its way";
    case Blocker::CellGone: return "a cell that it needs is gone";
    case Blocker::NoVariant: return "its `for` list is empty";
    case Blocker::When: return "`when` is false";
    case Blocker::Requires: return "`requires` is false";
    case Blocker::Claim: return "its claim is taken";
    case Blocker::NoSlots: return "its claim has no slots";
    case Blocker::AmountTooLarge: return "it claims more than there is";
    case Blocker::ClaimedCellGone: return "the cell that it claims is gone";
    case Blocker::Fault: break;
  }
  return "ruled out by a fault";
}

const char* describe(OfferVerdict verdict) {
  switch (verdict) {
    case OfferVerdict::Open: return "open";
    case OfferVerdict::NotAccepted: return "its tag is not accepted";
    case OfferVerdict::OutOfRange: return "out of range";
    case OfferVerdict::WhenFalse: return "`when` is false";
    case OfferVerdict::RequiresFalse: return "`requires` is false";
    case OfferVerdict::NoFreeSlot: return "no free slot";
    case OfferVerdict::ClaimTaken: return "its claim is taken";
    case OfferVerdict::NoVariant: return describe(Blocker::NoVariant);
    case OfferVerdict::CellGone: return describe(Blocker::CellGone);
    case OfferVerdict::Faulted: return describe(Blocker::Fault);
    case OfferVerdict::FailedBefore: return "it has failed before, so other jobs go first";
    case OfferVerdict::WorkWhenFalse: return "the work's `when` is false";
    case OfferVerdict::ZeroScore: return "its score is not above 0";
    case OfferVerdict::Retrying: break;
  }
  return "waits to retry";
}

}  // namespace gai::runtime
