#include "runtime/brain/reasons.h"

#include "runtime/brain/log.h"
#include "runtime/brain/plan_finder.h"
#include "runtime/values/number_text.h"

namespace gai::runtime {
namespace {

class ReasonWriter {
 public:
  ReasonWriter(std::pmr::string& text, const DecisionOutline& decision, const Turn& turn)
      : text_(text), decision_(decision), turn_(turn) {}

  [[gnu::cold]] MaybeIndex write(const JudgedCombination& combination) {
    const abi::Option& option = combination.option;
    const Ruling& ruling = combination.ruling;
    switch (ruling.verdict) {
      case Verdict::Chosen: say_chosen(option, combination.is_running); break;
      case Verdict::Outscored: text_ += "outscored"; break;
      case Verdict::NotDrawn: text_ += "not drawn"; break;
      case Verdict::CannotInterrupt: text_ += "the running action may not be interrupted"; break;
      case Verdict::NoPlan: say_no_plan(ruling); break;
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
        say_blocker(turn_.brain.actions[option.block.opening_call()->subject], ruling.blocker);
        break;
      case Verdict::ClaimTaken: text_ += describe(ruling.blocker); break;
      case Verdict::Faulted:
        text_.append("ruled out by a fault: ").append(describe(abi::problem_of(ruling.fault)));
        site_ = MaybeIndex(abi::site_of(ruling.fault));
        break;
      case Verdict::Retrying: say_wait("waits to retry", ruling.until); break;
      case Verdict::Resting: say_wait("rests", ruling.until); break;
      case Verdict::ZeroScore: text_ += "its score is not above 0"; break;
      case Verdict::WhenFalse:
        say_quoted("`when` is false: ",
                   combination.failed != 0
                       ? option.conditions[combination.failed - 1]
                       : abi::Phrase{ruling.obstacle.condition.text, ruling.obstacle.condition.site});
        break;
      case Verdict::NoCombination: text_ += "its `for` list is empty"; break;
      case Verdict::ShutOut: say_shut_out(option, combination.group);
    }
    return site_;
  }

 private:
  void say_quoted(const char* before, const abi::Phrase& phrase) {
    text_.append(before).append("`").append(phrase.text).append("`");
    site_ = MaybeIndex(phrase.site);
  }

  void say_wait(const char* what, int64_t until) {
    text_ += what;
    if (until <= turn_.now) return;
    text_ += " for another ";
    append_seconds(text_, until - turn_.now);
    text_ += " s";
  }

  void say_blocker(const abi::Action& action, Blocker blocker) {
    text_.append(action.name).append(" cannot start: ").append(describe(blocker));
    site_ = MaybeIndex(action.site);
    if (blocker == Blocker::When) say_quoted(": ", *action.when_phrase);
    if (blocker == Blocker::Requires) say_quoted(": ", *action.requirement_phrase);
  }

  void say_chosen(const abi::Option& option, bool is_running) {
    if (!is_running || decision_.flaw == nullptr) {
      text_ += is_running ? "goes on" : "wins";
      if (is_running && turn_.channel->is_committed) text_ += ", as it has committed";
    } else {
      text_.append(option.kind == abi::OptionKind::Goal ? "about to drop its plan: " : "about to end: ")
          .append(decision_.flaw);
    }
  }

  void say_no_plan(const Ruling& ruling) {
    if (ruling.until > turn_.now) return say_wait("had no plan; not tried again", ruling.until);
    text_ += "no plan exists";
    if (ruling.obstacle.kind == Obstacle::Kind::None) return;
    text_ += ": ";
    append_obstacle(text_, ruling.obstacle, turn_.brain);
    site_ = MaybeIndex(ruling.obstacle.condition.site);
  }

  void say_shut_out(const abi::Option& option, int64_t group) {
    if (decision_.preempting != nullptr) {
      text_.append("shut out by ").append(decision_.preempting->name).append(", which preempts");
      return;
    }
    if (decision_.is_behind_commitment(*turn_.channel, option, group)) {
      text_.append("shut out by ").append(turn_.running_option().name).append(", which has committed");
      return;
    }
    if (decision_.has_faulted || decision_.last_group == kNoGroup) {
      text_ += "not scored";
      return;
    }
    text_ += "shut out by group ";
    append_integer(text_, decision_.last_group);
  }

  std::pmr::string& text_;
  const DecisionOutline& decision_;
  const Turn& turn_;
  MaybeIndex site_;
};

}  // namespace

MaybeIndex append_reason(std::pmr::string& out, const JudgedCombination& combination,
                         const DecisionOutline& decision, const Turn& turn) {
  return ReasonWriter(out, decision, turn).write(combination);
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
