#include "runtime/brain/explanation.h"

#include <bit>
#include <limits>
#include <tuple>

#include "runtime/brain/dry_run.h"
#include "runtime/brain/lifecycle.h"
#include "runtime/brain/log.h"
#include "runtime/brain/offer_reports.h"
#include "runtime/brain/reasons.h"
#include "runtime/values/hash.h"
#include "runtime/values/text.h"
#include "runtime/values/weight.h"

namespace gai::runtime {
namespace {

constexpr size_t kMostCombinations = 5;
constexpr size_t kMostRunnersUp = 1000;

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
        store_(explanation.storage, memory),
        notes_(&memory),
        groups_(&memory) {
    for (const abi::Option& option : brain_.options) groups_.push_back(rank_of(brain_.groups[option.group]));
  }

  void run() {
    out_.has_brain = true;
    out_.is_paused = mind_.is_paused;
    auto channels = store_.new_list<ProgressReport>();
    out_.next_decision = std::numeric_limits<int64_t>::max();
    for (uint32_t index = 0; index < brain_.channels.size; ++index) {
      turn_.select_channel(index);
      const Channel& channel = *turn_.channel;
      out_.next_decision =
          std::min(out_.next_decision, channel.is_due(turn_.now) ? 0 : channel.next_decision - turn_.now);
      channels.push_back(report_progress(state_, mind_, brain_, index, out_.storage));
      notes_.clear();
      outline_ = {.preempting = preempting_option(), .flaw = channel.option ? find_flaw() : nullptr};
      Decision(turn_, this).make();
      if (const abi::Fault fault = std::exchange(turn_.fault, 0)) out_.fault = fault;
      report_options();
    }
    out_.channels = store_.keep<ProgressReport>(channels);
  }

  void run_ahead(Explanation::Wanted wanted) {
    is_in_iteration_ = true;
    outline_.preempting = preempting_option();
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
        store_.keep<abi::Reading>({sink.readings, brain_.options[candidate.option].considerations.size});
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
    notes_.back().report.group = outline_.committed_group = outline_.last_group;
  }
  void ruled(const Candidate& candidate, const Ruling& ruling) override {
    // The note is missing if memory ran out, which the turn has as its fault.
    if (candidate.order < notes_.size()) notes_[candidate.order].ruling = ruling;
  }
  void grouped(uint32_t option, int32_t number) override { groups_[option] = number; }
  void opened(const abi::Group& group) override { outline_.last_group = rank_of(group); }

 private:
  struct Note {
    Candidate candidate;
    Ruling ruling;
    uint32_t failed = 0;
    uint32_t bound = 0;
    CombinationReport report{};
  };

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

  const abi::Option* preempting_option() const {
    const MaybeIndex ruler = preempting_channel(mind_, brain_);
    if (!ruler || *ruler == turn_.channel_index) return nullptr;
    return &brain_.options[*mind_.channel(brain_, *ruler).option];
  }

  CombinationReport report_numbers(const abi::Option& option, const Note& note) const {
    CombinationReport report = note.report;
    if (is_in_iteration_) report.key = hash_bindings(*option.record, note.candidate.record, note.bound);
    return report;
  }

  std::span<const CombinationReport> report_runners_up(const abi::Option& option,
                                                       std::span<const Note* const> notes) {
    auto reports = store_.new_list<CombinationReport>();
    for (const Note* note : notes.first(std::min(notes.size(), kMostRunnersUp)))
      reports.push_back(report_numbers(option, *note));
    return store_.keep<CombinationReport>(reports);
  }

  CombinationReport report_combination(uint32_t index, const Note& note) {
    const abi::Option& option = brain_.options[index];
    CombinationReport report = report_numbers(option, note);
    append_call(store_.text, option.name, *option.record, note.candidate.record, state_, note.bound);
    report.title = store_.keep_text();
    report.verdict = note.ruling.verdict;
    report.reason_site = append_reason(
        store_.text, {option, groups_[index], note.ruling, note.failed, report.is_running}, outline_, turn_);
    report.reason = store_.keep_text();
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
    auto notes = store_.new_list<const Note*>();
    for (const Note& note : notes_) {
      if (note.candidate.option == index) notes.push_back(&note);
    }
    report.combinations = notes.size();
    report.all = list_bindings(notes);
    const bool is_skipped =
        (option.group_varies == 0 && groups_[index] > outline_.last_group) || outline_.has_faulted ||
        outline_.preempting != nullptr ||
        (outline_.is_behind_commitment(*turn_.channel, option, groups_[index]) && option.preempts == 0);
    const Note unscored{{}, {is_skipped ? Verdict::ShutOut : Verdict::NoCombination}};
    if (notes.empty()) notes.push_back(&unscored);
    std::ranges::sort(notes, {}, [](const Note* note) {
      return std::tuple(note->ruling.verdict != Verdict::Chosen, !note->report.is_running,
                        !note->report.is_scored, note->report.group, -note->report.score,
                        note->candidate.order);
    });

    auto best = store_.new_list<CombinationReport>();
    for (const Note* note : std::span(notes).first(std::min(notes.size(), kMostCombinations))) {
      best.push_back(report_combination(index, *note));
      if (option.group_varies == 0) best.back().group = groups_[index];
    }
    report.best = store_.keep<CombinationReport>(best);
    if (is_in_iteration_)
      report.runners_up = report_runners_up(option, std::span(notes).subspan(best.size()));
    const CombinationReport& first = best.front();
    const bool has_searched =
        first.verdict == Verdict::NoOffer || (first.verdict == Verdict::Chosen && !first.is_running);
    if (option.kind == abi::OptionKind::Work && (is_in_iteration_ ? has_searched : first.is_scored))
      report_offers(report, notes.front()->candidate, is_in_iteration_ ? &winner_ : nullptr, turn_, store_);
    return report;
  }

  void report_options() {
    outline_.has_faulted = out_.fault != 0;
    auto reports = store_.new_list<OptionReport>();
    reports.assign(out_.options.begin(), out_.options.end());
    for (uint32_t index = 0; index < brain_.options.size; ++index) {
      if (brain_.options[index].channel == turn_.channel_index) reports.push_back(report_option(index));
    }
    std::ranges::sort(reports, {}, [](const OptionReport& report) {
      return std::tuple(report.option->channel, report.best.front().group, -report.best.front().score,
                        report.option);
    });
    out_.options = store_.keep<OptionReport>(reports);
  }

  Explanation& out_;
  Turn& turn_;
  State& state_;
  const abi::Brain& brain_;
  Mind& mind_;
  ReportStore store_;
  std::pmr::vector<Note> notes_;
  std::pmr::vector<int64_t> groups_;  // the rank of each option
  Candidate winner_;                  // of a turn's decision
  DecisionOutline outline_;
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

const char* kind_name(abi::OptionKind kind) {
  if (kind == abi::OptionKind::Goal) return "goal";
  return kind == abi::OptionKind::Choice ? "choice" : "work";
}

}  // namespace gai::runtime
