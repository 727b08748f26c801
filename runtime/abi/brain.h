// A cell type's brain, compiled to constant tables. Each clause and hook of an action or an option is a small
// compiled function. The tables say nothing about order: one state machine in the runtime
// (runtime/brain/lifecycle.h) decides when each function is called.
#pragma once

#include "runtime/abi/block.h"
#include "runtime/abi/planning.h"

namespace gai::abi {

struct Claim {
  Ref cell;
  Symbol pool;    // empty for the cell as a whole
  int32_t slots;  // the total that the holders' amounts may add up to
  int32_t amount;
  uint32_t has_amount;  // else it is for one slot, and `amount` is 1
};

// The callback of a `variants` clause. The clause puts one combination of bindings after another in
// `Activity::record`, and stops when `accept` returns true.
struct VariantVisitor {
  uint32_t (*accept)(VariantVisitor*);
};

enum class Interruptible : uint32_t { Always, Higher, Never };

// The values of one consideration for one combination, as `explain` shows them.
struct Reading {
  float input;
  float normalised;
  float output;
};

// What `Rating::rate` takes. It is followed by room for a Reading for each consideration.
struct RatedJob {
  Symbol job;       // the caller sets this, and the word `job` reads it
  uint32_t failed;  // stays 0, or becomes 1 plus the condition that is false
  float weight;
  float score;
};

// The clauses that are read for each job: an offer's score, or the parts of a work that use `site` or `job`.
struct Rating {
  Routine rate;
  Array<Phrase> conditions;
  Array<Phrase> considerations;
  uint32_t is_scored;  // it has a weight or a consideration
};

struct Offer {
  uint32_t object_type;
  uint32_t number;          // among the offers of that type
  uint32_t cell_set;        // of that type
  Array<uint32_t> tags;     // indices in `Module::literals`
  Routine slots;            // gives an int32_t
  const Rating* rating;     // or null
  uint32_t ignores_worker;  // `when` and `slots` come out the same for every worker
};

struct Action {
  const char* name;
  uint32_t literal;  // of the name
  uint32_t site;
  // The record is a Struct of the action's parameters, then its bindings. An offer's record starts with its
  // object, which the offer's code calls `self`.
  const Type* record;
  const Type* parameters;  // of an extern action, which the host may take over; else null
  const Type* bindings;    // of an extern action that has any; else null
  const Offer* offer;      // or null
  Interruptible interruptible;
  uint32_t is_planned;  // it can be a step of a plan
  // Its `effects` write another cell's var or a global that `requires` reads. So that no two cells take the
  // same thing, it finishes as its effects land, and only if `requires` still holds then.
  uint32_t is_contended;
  uint32_t duration_follows_reached;  // `duration` reads what `reached` writes, and so comes after it
  uint32_t claim_count;
  Routine claims;    // writes `claim_count` Claims
  Routine variants;  // takes a VariantVisitor
  Routine when;
  Routine requirement;
  const Phrase* when_phrase;
  const Phrase* requirement_phrase;
  Routine start;
  Routine tick;
  Routine until;
  Routine reached;
  Routine duration;
  Routine finish;
  Routine effects;
  Routine cancel;
  Routine retry;
  Block block;
  // The fields of its record whose cells its other clauses use while the block runs.
  Array<CellPath> needed_cells;
  FormerNames was;
  uint32_t claims_digest;  // a hash of its `claims` clauses, by which a reload notices an edit of them
  Array<Read> reads;
};

// A curve is sampled evenly from 0 to 1.
inline constexpr uint32_t kCurveSamples = 65;

// Receives the scores of an option. The scoring loop calls `propose` for the running combination, and for
// each other one whose score less `penalty` is above `bar`. A survey, which is the loop that `explain` uses,
// proposes every combination and fills in the details.
struct ScoreSink {
  Fault (*propose)(Context*, ScoreSink*, float fresh, uint32_t is_running);  // may raise `bar`
  const void* running;  // the record of the running combination, or null
  void* record;         // of a proposed combination that is not running
  float penalty;
  float bar;
  float inertia;  // this and `hold` belong to the running combination
  float hold;
  // Not 0 for a combination that faulted, which has no score. `propose` gives 0 if the loop is to go on.
  Fault fault;

  // Only a survey fills the remaining fields.
  uint32_t failed;  // 0, or 1 plus the part of `when` that is false
  uint32_t bound;   // how many bindings there were by then
  float weight;
  Reading* readings;
  float* curves;  // unless null, gets kCurveSamples of each consideration's curve, or NaNs where it faults
  // 0, or 1 plus the consideration for which a survey takes `supposed_input` in place of its own input.
  uint32_t supposed;
  float supposed_input;
};

// What `Option::score_ahead` gives for one cell. The record of its best combination follows.
struct ScoredAhead {
  float score;         // 0 if none scores, and a NaN if the cell has to be scored by itself
  int32_t most_steps;  // scoring it by itself takes no more
};

// Says which offers a work takes. The runtime fills it with the defaults before it calls `Option::terms`.
struct OfferFilter {
  List accepts;
  uint32_t has_accepts;
  float range;
};

enum class OptionKind : uint32_t { Goal, Choice, Work };

struct Option {
  const char* name;
  uint32_t literal;
  uint32_t site;
  OptionKind kind;
  uint32_t group;    // in `Brain::groups`
  uint32_t channel;  // in `Brain::channels`
  uint32_t preempts;
  uint32_t has_hold;
  // While it runs, a decision would change nothing: always, and after a `commit`.
  uint32_t always_wins;
  uint32_t wins_once_committed;
  const Type* record;  // a Struct of its bindings
  // The scoring loops, which take a ScoreSink. Besides the running combination, `score_best` proposes only
  // the best one; it is null unless that is likely to be enough. `score` is null if nothing but a cooldown
  // can rule the best one out.
  Routine score;
  Routine score_best;
  Routine survey;
  // Unless null, does the work of `score_best` for a range of rows that are near each other in space, none of
  // which runs the option or has a penalty. `out` has room for a ScoredAhead and a record for each.
  Fault (*score_ahead)(Context*, int32_t begin, int32_t end, void* out);
  // Set for a choice of one action that always finishes as it starts, and whose code cannot tell that it is
  // running. The runtime can perform such a choice without recording it as running.
  uint32_t is_instant;
  uint32_t is_guarded;       // a choice whose first action may be unable to start
  uint32_t passes_bindings;  // its first action's record is the same as its own
  Array<Phrase> conditions;
  Array<Phrase> considerations;
  uint32_t combines_mean;
  // Null unless the group is computed. It gives an int32_t, and `group` then names the group without a
  // number.
  Routine computed_group;
  // The group has to be read for each combination that passes `when`, and so the option is always scored.
  uint32_t group_varies;
  uint32_t claim_count;
  Routine when;  // of the running combination, without the conditions that draw random numbers
  Routine claims;
  Routine penalty;
  Routine penalty_time;
  Routine rest;
  Routine start;
  Routine tick;
  Routine finish;
  Routine cancel;
  Block block;
  Array<CellPath> needed_cells;  // as in Action, for once it has committed
  Array<Read> reads;

  // Only a goal has these.
  const Domain* domain;
  uint32_t is_achievement;
  Routine wants;
  Routine variants;

  Routine terms;  // of a work, or of a goal that plans with offers; it takes an OfferFilter

  // Only a work has these.
  Routine until;
  Routine retry;
  const Rating* rating;  // or null
  uint32_t is_rated;     // it or some offer has a Rating

  FormerNames was;
  uint32_t claims_digest;  // as in Action
};

enum class Pick : uint32_t { Highest, Weighted, Top, Within };

struct Group {
  Array<uint32_t> options;  // in source order
  uint32_t has_number;
  int32_t number;
  Pick pick;
  float amount;  // how many for Top, how many percent for Within
};

struct Channel {
  const char* name;
  uint32_t literal;
  uint32_t first_group;  // in `Brain::groups`
  uint32_t end_group;
};

struct Brain {
  // A search for a plan names its goal by one index, in which the achievements follow the options.
  const Option& searched(uint32_t index) const {
    return index < options.size ? options[index] : achievements[index - options.size];
  }
  uint32_t fact_words() const { return abi::fact_words(static_cast<uint32_t>(facts.size)); }

  Array<Action> actions;  // its own in source order, then the offers that fit it, by their object's type
  Array<Option> options;
  // A goal for each `achieve`, with only a record and a domain. Its bindings are what the condition reads of
  // its block, and last a list that the runtime fills (runtime/brain/surroundings.h).
  Array<Option> achievements;
  Array<Group> groups;  // a winner in one group keeps the later groups from being scored
  // Empty unless some group is computed. Else a Group without options for each `pick`, the general one last.
  Array<Group> picks;
  Array<Channel> channels;   // `main` is the first, even if it has no option
  Array<const char*> facts;  // their names, by their bits
  Routine think_every;
  Routine longest_think_interval;  // null unless the interval depends on the world; it draws no numbers
  uint32_t first_offer;            // in `actions`
  uint32_t column;                 // of Role::Mind
  uint32_t sleep_column;           // of Role::Mind too
  uint32_t is_asked_about;         // the script calls `doing`, `is_doing` or `pursuing`
  uint32_t waits_for_signals;      // some `do` has a `wait on`
  uint32_t shows_all_actions;      // the script calls `is_doing`
  uint32_t claims_amounts;         // some claim has an `amount`
  uint32_t plans_claims;           // some action that can be planned has a claim
  uint32_t
      script_digest;  // a hash of the script's tokens, if it has goals: a search goes on only under its own
};

// The most actions and options that a brain may have, and the most nodes and defers in one `do`.
inline constexpr uint32_t kMostBrainParts = 65'535;

// The layouts of the Role::Mind columns belong to the runtime (runtime/brain/mind.h). The compiler needs only
// their sizes.
inline constexpr uint32_t kMindSize = 184;
inline constexpr uint32_t kChannelSize = 160;
inline constexpr uint32_t kSleepSize = 32;

// A float for each option, in whole words.
constexpr uint32_t scores_size(uint32_t options) { return (options + 1) / 2 * 8; }

constexpr uint32_t mind_column_size(uint32_t options, uint32_t channels, uint32_t facts) {
  return kMindSize + scores_size(options) + ((channels - 1) * kChannelSize) +
         (channels * fact_words(facts) * 8);
}

}  // namespace gai::abi
