// Why a cell does what it does, as data: what runs now, and a dry run of a decision on the world as it
// stands. Making one changes nothing in the world.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/brain/decision.h"
#include "runtime/brain/offer_search.h"
#include "runtime/brain/progress_report.h"

namespace gai::runtime {

struct OfferReport {
  const abi::Action* offer;
  std::string_view object;
  float distance;
  OfferVerdict verdict;
  int32_t slots;
  std::span<const std::string_view> holders;
  // These are set once it has passed all that comes before its ratings.
  std::optional<float> score{};
  std::span<const JobRating> ratings{};
  std::string_view tags{};  // as in `#farm.water, #chore`
  bool is_taken = false;    // by the decision of a turn

  // The condition that refuses it, or null.
  const abi::Phrase* false_condition() const;
};

struct CombinationReport {
  std::string_view title{};  // the option with its bindings
  Verdict verdict = Verdict::Outscored;
  std::string_view reason{};  // the verdict in words
  MaybeIndex reason_site{};
  bool is_running = false;
  bool is_scored = false;  // it has passed `when`
  float score = 0;
  float fresh = 0;
  float weight = 0;
  float penalty = 0;
  int64_t group = kNoGroup;
  std::optional<float> job_score{};  // of the job that work has or would take
  Momentum momentum{};
  std::span<const abi::Reading> readings{};
  uint64_t key = 0;  // a hash of its bindings, in the explanation of a turn
};

// One of all the combinations of an option. Its record lasts only as long as the turn.
struct ScoredBindings {
  const void* record;
  uint32_t bound;  // how many of the record's fields are set
  float score;
  Verdict verdict;
};

struct OptionReport {
  const abi::Option* option = nullptr;
  float last_score = 0;
  size_t combinations = 0;
  // The best first. An option that was not scored has one without bindings that says why.
  std::span<const CombinationReport> best{};
  std::span<const ScoredBindings> all{};  // in the order in which they were scored
  size_t offers = 0;                      // for work, how many there are
  std::span<const OfferReport> nearest_offers{};
  std::string_view accepted_tags{};
  float range = 0;
  // In the explanation of a turn, those that come after `best`. They have only their numbers and their keys.
  std::span<const CombinationReport> runners_up{};
};

struct Explanation {
  // Within a HostCall, for a cell that exists.
  Explanation(State& state, abi::Ref subject);
  // Of the decision that the turn is about to make, which it leaves as it is. Only its channel's `options`
  // and `fault` are filled, and offers come without holders, as other brains may be running.
  enum class Wanted : uint8_t { Always, IfItChanges };
  Explanation(Turn& turn, std::pmr::memory_resource& memory, Wanted wanted);

  Arena storage;  // of all the texts and lists below
  const abi::Module& module;
  std::string_view cell;
  int32_t iteration = 0;
  bool has_brain = false;
  bool is_paused = false;
  int64_t next_decision = 0;  // microseconds from now

  std::span<const ProgressReport> channels;  // `main` is the first

  std::span<const OptionReport> options;  // by channel and group, then from the best down
  abi::Fault fault = 0;                   // that cut the dry run short
};

// Each line ends with a line end.
void append_explanation_text(std::pmr::string& out, const Explanation& explanation);
void append_explanation_json(std::pmr::string& out, const Explanation& explanation);

const char* kind_name(abi::OptionKind kind);
const char* describe(Blocker blocker);
const char* describe(OfferVerdict verdict);

}  // namespace gai::runtime
