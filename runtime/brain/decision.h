// Chooses what a cell should do: scores the options group by group, and picks among the candidates. Plans and
// offers are looked for last, and only for a candidate that would win.
#pragma once

#include "runtime/brain/turn.h"

namespace gai::runtime {

// What became of a combination.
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

struct Ruling {
  Verdict verdict = Verdict::Outscored;
  Blocker blocker = Blocker::None;  // of the first action, or of the option's claims
  abi::Fault fault = 0;
  int64_t until = 0;
  Obstacle obstacle{};
};

// What is added to a combination's fresh score, or stands in for it.
struct Momentum {
  float held = 0;
  float inertia = 0;
};

// With a observer a decision is a dry run: it changes no state, and shows every combination.
class DecisionObserver {
 public:
  // The candidate's `order` counts these calls.
  virtual void scored(const Candidate& candidate, const abi::ScoreSink& sink, const Momentum& momentum,
                      const Ruling& ruling) = 0;
  // In place of `scored`, for one that has only its first `bound` bindings.
  virtual void faulted(const Candidate& candidate, uint32_t bound, abi::Fault fault) = 0;
  virtual void ruled(const Candidate& candidate, const Ruling& ruling) = 0;
  virtual void opened(uint32_t group) = 0;

 protected:
  ~DecisionObserver() = default;
};

class Decision {
 public:
  explicit Decision(Turn& turn, DecisionObserver* observer = nullptr)
      : turn_(turn), mind_(turn.mind), observer_(observer), candidates_(turn.brain_scratch.candidates) {}

  // The winner, which lasts until the thread's next decision; null if there is none.
  const Candidate* make();
  // The running action may not be interrupted, so it goes on although its option has not won.
  bool is_overruled() const { return is_overruled_; }

 private:
  struct OptionSink : abi::ScoreSink {
    Decision* decision;
    uint32_t option;
    bool keeps_only_best;
    // Besides the running combination it gets one proposal at most, which nothing can rule out.
    bool is_unopposed = false;
    bool has_refused = false;  // one that is not running
  };

  static abi::Fault on_proposal(abi::Context* context, abi::ScoreSink* sink, float fresh,
                                uint32_t is_running);
  void score(uint32_t index, bool picks_highest);
  bool run_scoring(uint32_t index, abi::Routine scoring, bool picks_highest);  // false if it refused any
  void take_proposal(OptionSink& sink, float fresh, bool is_running);
  void take_fault(OptionSink& sink, bool is_running);
  Momentum add_momentum(Candidate& running, const abi::ScoreSink& sink);
  Ruling vet(const Candidate& candidate);
  Ruling vet_first_action(const Candidate& candidate);
  bool was_vetted_enough(const Candidate& winner);

  uint32_t groups_that_may_interrupt() const;
  void rank();
  Candidate* pick(const abi::Group& group);
  Candidate* pick_highest();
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
  DecisionObserver* observer_;
  std::pmr::vector<Candidate>& candidates_;
  uint32_t scored_ = 0;
  bool is_overruled_ = false;
  // Whether each choice's first action is looked at in full: its arguments, and the claims of the steps that
  // it starts with. As that is seldom needed, it is done for the winner alone until a winner has failed it.
  bool vets_fully_ = observer_ != nullptr;
};

}  // namespace gai::runtime
