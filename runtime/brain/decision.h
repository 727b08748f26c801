// Chooses what a cell should do: scores the options group by group, and picks among the candidates. Plans and
// offers are looked for last, and only for a candidate that would win.
#pragma once

#include "runtime/brain/preemption.h"
#include "runtime/brain/turn.h"

namespace gai::runtime {

// Why a combination won or lost a decision.
enum class Verdict : uint8_t {
  Chosen,
  Outscored,
  NotDrawn,
  CannotInterrupt,
  NoPlan,
  SearchLimit,
  NoOffer,
  AlreadyMet,
  ActionBarred,
  ClaimTaken,
  Retrying,
  Resting,
  ZeroScore,
  WhenFalse,
  NoCombination,
  ShutOut,
  Faulted,
  Thinking,
};

// A Verdict, with the details that an explanation needs.
struct Ruling {
  Verdict verdict = Verdict::Outscored;
  Blocker blocker = Blocker::None;  // of the first action, or of the option's claims
  abi::Fault fault = 0;
  int64_t until = 0;
  Obstacle obstacle{};
};

// The advantage of the running combination. `held`, the decaying score of its `hold`, replaces a lower fresh
// score, and `inertia` is added on top.
struct Momentum {
  float held = 0;
  float inertia = 0;
};

// A group's place in the order of urgency: its number, or this if it has none.
inline constexpr int64_t kNoGroup = int64_t{INT32_MAX} + 1;
inline int64_t rank_of(const abi::Group& group) { return group.has_number != 0 ? group.number : kNoGroup; }

// Watches a decision for `explain`. A decision with an observer is a dry run: it changes no state, and it
// scores every combination.
class DecisionObserver {
 public:
  // Called for each combination that is scored. The candidate's `order` counts these calls.
  virtual void scored(const Candidate& candidate, const abi::ScoreSink& sink, const Momentum& momentum,
                      const Ruling& ruling) = 0;
  // Called in place of `scored` for a combination that faults. Only its first `bound` bindings are set.
  virtual void faulted(const Candidate& candidate, uint32_t bound, abi::Fault fault) = 0;
  // Called in place of `scored` for the running combination of an option that has committed.
  virtual void kept(const Candidate& candidate) = 0;
  virtual void ruled(const Candidate& candidate, const Ruling& ruling) = 0;
  // Called before any scoring, for an option whose group is computed once for all its combinations.
  virtual void grouped(uint32_t option, int32_t number) = 0;
  virtual void opened(const abi::Group& group) = 0;
  // Called before an option is scored. It may set `ScoreSink::supposed`.
  virtual void prepare(const abi::Option& /*option*/, abi::ScoreSink& /*sink*/) {}

 protected:
  ~DecisionObserver() = default;
};

class Decision {
 public:
  explicit Decision(Turn& turn, DecisionObserver* observer = nullptr)
      : turn_(turn),
        mind_(turn.mind),
        channel_(*turn.channel),
        observer_(observer),
        candidates_(turn.brain_scratch.candidates),
        rank_to_beat_(turn.brain.channels.size == 1
                          ? kUnpreempted
                          : preempting_rank(turn.mind, turn.brain, turn.channel_index)) {}

  // Gives the winner, or null if there is none. The pointer is valid until the thread's next decision.
  const Candidate* make();
  // Whether the running action goes on only because it may not be interrupted, although its option has not
  // won.
  bool is_overruled() const { return is_overruled_; }

 private:
  struct OptionSink : abi::ScoreSink {
    Decision* decision;
    uint32_t option;
    bool keeps_only_best;
    // Set if the sink gets at most one proposal besides the running combination, and nothing can rule that
    // one out.
    bool is_unopposed = false;
    bool reads_more = false;   // for each combination, a job's rating or a group
    bool has_refused = false;  // it has ruled out a combination that is not running
  };

  static abi::Fault on_proposal(abi::Context* context, abi::ScoreSink* sink, float fresh,
                                uint32_t is_running);
  void score(uint32_t index, bool picks_highest);
  bool run_scoring(uint32_t index, abi::Routine scoring, bool picks_highest);  // false if it refused any
  void take_proposal(OptionSink& sink, float fresh, bool is_running);
  void take_fault(OptionSink& sink, bool is_running);
  Momentum add_momentum(Candidate& running, const abi::ScoreSink& sink);
  Ruling check_candidate(const Candidate& candidate);
  Ruling check_further(Candidate& candidate, const OptionSink& sink, bool is_running, Momentum& momentum);
  Ruling rate_running_job(Candidate& work);
  Ruling find_best_job(Candidate& work, float penalty);
  Ruling check_first_action(const Candidate& candidate);
  bool may_have_deferred_checks(const Candidate& winner) const;
  bool passes_deferred_checks(const Candidate& winner);

  // groups.cpp
  std::span<const abi::Group> arrange_groups(std::span<const abi::Group> declared);
  int64_t read_group(uint32_t option);
  void score_early(std::span<const abi::Group> declared);
  abi::Group empty_group(int64_t rank) const;
  void admit_early(const abi::Group& group);

  uint32_t groups_that_may_interrupt() const;
  void rank();
  Candidate* pick(const abi::Group& group);
  Candidate* pick_highest();
  Candidate* pick_preempting();
  void score_around_commitment(const abi::Group& group);
  Candidate* pick_weighted();
  Candidate* pick_among_best(const abi::Group& group);
  Candidate* running_candidate();
  size_t draw(size_t count);
  bool prove_viable(Candidate& candidate);
  bool find_plan(Candidate& candidate);
  bool find_offer(Candidate& candidate);
  abi::Activity activity_of(const Candidate& candidate);
  void rule(const Candidate& candidate, const Ruling& ruling);

  Turn& turn_;
  Mind& mind_;
  Channel& channel_;
  DecisionObserver* observer_;
  std::pmr::vector<Candidate>& candidates_;
  int64_t rank_to_beat_;                // of another channel's option that preempts
  std::span<const Candidate> early_{};  // those whose groups vary, which are scored before all others
  uint32_t running_group_ = 0;  // how many of the decision's groups are more urgent than the running option
  uint32_t scored_ = 0;
  bool is_overruled_ = false;
  // Whether each choice's first action is checked in full, with its arguments and the claims of the steps
  // that it starts with. That is seldom needed, so only the winner is checked in full until a winner fails.
  bool checks_fully_ = observer_ != nullptr;
};

}  // namespace gai::runtime
