#include "runtime/brain/instant.h"

#include <cmath>

#include "runtime/brain/schedule.h"
#include "runtime/brain/score_ahead.h"

namespace gai::runtime {
namespace {

// The sink of an instant turn. Scoring proposes at most one combination to it: the best, or the only one.
struct SoleProposal : abi::ScoreSink {
  float score = 0;
};

abi::Fault note_proposal(abi::Context* /*context*/, abi::ScoreSink* sink, float fresh,
                         uint32_t /*is_running*/) {
  static_cast<SoleProposal*>(sink)->score = fresh;
  return sink->fault;
}

// Gives false if the cell has to be scored by itself. The steps are only held back, and not counted: a turn
// that runs out of them is run again in full.
bool take_scored_ahead(Turn& turn, uint64_t* entry, float& score, void*& record) {
  const auto scored = load<abi::ScoredAhead>(entry);
  abi::Frame& frame = turn.worker.frame;
  if (std::isnan(scored.score) || scored.most_steps > frame.steps_left) return false;
  frame.steps_left -= scored.most_steps;
  frame.steps_granted -= scored.most_steps;
  score = scored.score;
  record = offset_by(entry, sizeof(abi::ScoredAhead));
  return true;
}

// Gives null if no choice scores above 0. The first of the best in the most urgent group wins.
[[gnu::always_inline]] inline const abi::Option* choose_instantly(Turn& turn, std::span<uint64_t> ahead,
                                                                  void*& best_record) {
  const abi::Option* winner = nullptr;
  float best = 0;
  for (const abi::Group& group : turn.brain.groups) {
    const bool is_decided = winner != nullptr;
    for (const uint32_t index : group.options) {
      const abi::Option& option = turn.brain.options[index];
      float& score = turn.mind.scores()[index] = 0;
      void* record = nullptr;
      bool is_scored = is_decided;
      if (option.score_ahead != nullptr && !ahead.empty()) {
        GAI_ASSERT(!is_decided);  // only options of the first group are scored ahead
        const size_t words = words_scored_ahead(option);
        is_scored = take_scored_ahead(turn, &ahead[words * turn.row], score, record);
        ahead = ahead.subspan(words * turn.state.cells.count(turn.worker.cell_type));
      }
      if (!is_scored) {
        record = turn.new_record(*option.record);
        score = score_alone(turn, option, record);
      }
      if (score <= best) continue;
      best = score;
      winner = &option;
      best_record = record;
    }
  }
  return winner;
}

}  // namespace

float score_alone(Turn& turn, const abi::Option& option, void* record) {
  SoleProposal sink{{.propose = note_proposal, .record = record}};
  turn.run(option.score != nullptr ? option.score : option.score_best, turn.trial_activity(nullptr), &sink);
  return sink.score;
}

bool perform_instantly(Turn& turn, const abi::Option& choice, void* record) {
  const abi::Node& call = choice.block.nodes[0];
  const abi::Action& action = turn.brain.actions[call.subject];
  abi::Activity activity = turn.trial_activity(record);
  if (choice.passes_bindings == 0 || action.when != nullptr || action.requirement != nullptr) {
    const abi::Frame frame = turn.worker.frame;
    if (choice.passes_bindings == 0) {
      void* arguments = turn.new_record(*action.record);
      turn.run(call.code, activity, arguments);
      activity.record = arguments;
    }
    if (turn.find_blocker(action, activity) != Blocker::None && turn.fault == 0) {
      turn.worker.frame = frame;
      return false;
    }
  }
  auto outcome = abi::Outcome::GoOn;
  turn.run(action.start, activity, &outcome);
  turn.run(action.reached, activity, &outcome);
  turn.run(action.finish, activity, &outcome);
  turn.run(action.effects, activity, &outcome);
  turn.channel->must_decide = true;
  if (turn.fault == 0) turn.mind.last_action = MaybeIndex(call.subject);
  return true;
}

bool is_instant(const abi::Brain& brain) {
  const auto proposes_once = [](const abi::Option& option) {
    const bool has_one_combination = option.record->fields.size == 0;
    return option.is_instant != 0 && option.is_guarded == 0 &&
           (option.score == nullptr || has_one_combination);
  };
  const auto picks_highest = [](const abi::Group& group) { return group.pick == abi::Pick::Highest; };
  return brain.picks.size == 0 && std::ranges::all_of(brain.options, proposes_once) &&
         std::ranges::all_of(brain.groups, picks_highest);
}

[[gnu::flatten]] bool take_instant_turn(const Turn::Batch& batch, int32_t row) noexcept {
  Turn turn(batch, row);
  const Shortcut shortcut(turn);
  const DecisionState before = turn.mind.main;
  bool is_done = false;
  guarded([&] {
    schedule_decision(turn);
    void* record = nullptr;
    const abi::Option* winner = choose_instantly(turn, batch.scored_ahead, record);
    is_done = (winner == nullptr || perform_instantly(turn, *winner, record)) && turn.fault == 0;
  });
  if (is_done) return true;
  static_cast<DecisionState&>(turn.mind.main) = before;
  shortcut.take_back();
  return false;
}

}  // namespace gai::runtime
