#include "runtime/brain/log.h"

#include <utility>

#include "runtime/brain/search.h"
#include "runtime/values/number_text.h"
#include "runtime/values/text.h"

namespace gai::runtime {
namespace {

// A line that begins with its cell.
class Line {
 public:
  Line(Turn& turn, LogChannel channel) : turn_(turn), channel_(channel), text_(&turn.state.memory) {
    append_cell(text_, turn.state.identify(turn.self()));
    text_ += ' ';
  }

  Line& words(std::string_view more) {
    text_ += more;
    return *this;
  }
  Line& number(float value) {
    append_float(text_, value);
    return *this;
  }
  Line& count(uint32_t value) {
    append_integer(text_, value);
    return *this;
  }
  Line& call(const char* name, const abi::Type& type, const void* record, size_t fields = SIZE_MAX) {
    append_call(text_, name, type, record, turn_.state, fields);
    return *this;
  }
  Line& goal(const abi::Option& declared, const void* record) {
    return call(declared.name, *declared.record, record,
                declared.record->fields.size - declared.is_achievement);
  }
  Line& steps(std::span<const PlanStep> plan) {
    for (const PlanStep& step : plan) {
      const abi::Action& action = turn_.brain.actions[step.action];
      words(&step == plan.data() ? "" : ", ").call(action.name, *action.record, step.bindings);
    }
    return *this;
  }

  void post() {
    BrainScratch& brain_scratch = turn_.brain_scratch;
    brain_scratch.lines.push_back(
        {turn_.serial(),
         {brain_scratch.line_texts.copy_text(text_), channel_, turn_.self(), turn_.state.view.iteration}});
  }

 private:
  Turn& turn_;
  LogChannel channel_;
  std::pmr::string text_;
};

class ExpansionLog final : public SearchLog {
 public:
  // A search may expand many thousands of states.
  static constexpr uint32_t kMostLines = 200;

  ExpansionLog(Turn& turn, const abi::Option& goal, const void* bindings)
      : turn_(turn), goal_(goal), bindings_(bindings) {}

  // Before the search's first line, since one that is not made has none.
  void announce() {
    if (std::exchange(is_announced_, true)) return;
    Line(turn_, LogChannel::Planner).words("searches for ").goal(goal_, bindings_).post();
  }

  void expanded(uint32_t parent, const PlanStep* step, float cost, float estimate) override {
    announce();
    const uint32_t number = count_++;
    if (number > kMostLines) return;
    Line line(turn_, LogChannel::Planner);
    if (number == kMostLines) return line.words("  expands more states, which are not shown").post();
    line.words("  expands state ").count(number);
    if (step != nullptr) line.words(" = state ").count(parent).words(" + ").steps({step, 1});
    line.words(": cost ").number(cost).words(", at least ").number(estimate).words(" to go").post();
  }

 private:
  Turn& turn_;
  const abi::Option& goal_;
  const void* bindings_;
  bool is_announced_ = false;
  uint32_t count_ = 0;
};

void write_fault_line(Turn& turn, const char* verb, abi::Fault fault) {
  Line(turn, LogChannel::Brain).words(verb).words(": ").words(describe(abi::problem_of(fault))).post();
}

void post_outcome(Turn& turn, Line& line, const PlanOutcome& outcome) {
  switch (outcome.status) {
    case PlanStatus::Found:
      line.words("finds ").steps(outcome.steps).words(" at cost ").number(outcome.cost);
      if (!outcome.is_cheapest) line.words("; a cheaper plan may exist");
      break;
    case PlanStatus::AlreadyMet: line.words("finds the goal met"); break;
    case PlanStatus::LimitReached: line.words("reaches the search's limit"); break;
    case PlanStatus::Faulted: line.words("meets a fault"); break;
    case PlanStatus::Unfinished: line.words("needs more than this turn's share of the budget"); break;
    case PlanStatus::Unchanged:
    case PlanStatus::NoPlan: {
      std::pmr::string reason(&turn.state.memory);
      append_obstacle(reason, outcome.obstacle, turn.brain);
      line.words(reason.empty() ? "finds no plan" : "finds no plan: ").words(reason);
    }
  }
  line.post();
}

}  // namespace

void append_call(std::pmr::string& out, const char* name, const abi::Type& type, const void* record,
                 const Names& names, size_t fields) {
  out += name;
  fields = std::min<size_t>(fields, type.fields.size);
  for (size_t index = 0; index < fields; ++index) {
    const abi::Field& field = type.fields[index];
    out.append(index == 0 ? "(" : ", ").append(field.name).append(": ");
    append_brief_source(out, *field.type, offset_by(record, field.offset), names);
  }
  if (fields != 0) out += ')';
}

void write_log_line(Turn& turn, const char* verb, const char* name, const abi::Type& type, const void* record,
                    const char* why) {
  Line line(turn, LogChannel::Brain);
  line.words(verb).words(" ").call(name, type, record);
  if (why != nullptr) line.words(": ").words(why);
  line.post();
}

void write_choice_line(Turn& turn, const abi::Option& option, const Candidate& winner) {
  Line line(turn, LogChannel::Brain);
  line.words("pursues ")
      .call(option.name, *option.record, winner.record)
      .words(" with score ")
      .number(winner.score);
  if (option.channel != 0) line.words(" in the channel ").words(turn.brain.channels[option.channel].name);
  if (winner.offer.object != 0) {
    const abi::Action& offer = turn.brain.actions[winner.offer.action];
    // An offer's bindings are chosen only as it starts.
    line.words(", for ").call(offer.name, *offer.record, &winner.offer.object, 1);
  }
  line.post();
}

void write_plan_line(Turn& turn, std::span<const PlanStep> steps) {
  Line(turn, LogChannel::Brain).words("plans ").steps(steps).post();
}

void write_step_line(Turn& turn, const char* verb, const abi::Node& step, std::string_view why) {
  Line(turn, LogChannel::Brain)
      .words(verb)
      .words(" `")
      .words(step.phrase.text)
      .words(why.empty() ? "`" : "`: ")
      .words(why)
      .post();
}

void report_fault(Turn& turn, const char* verb, abi::Fault fault) {
  turn.worker.report(turn.self(), fault);
  if (brains_of(turn.state).logs(LogChannel::Brain)) guarded([&] { write_fault_line(turn, verb, fault); });
}

const PlanOutcome& search_aloud(Turn& turn, const abi::Option& goal, GoalRequest& request) {
  ExpansionLog expansions(turn, goal, request.terms.bindings);
  request.terms.log = &expansions;
  request.terms.wants_obstacle = true;
  const PlanOutcome& outcome = request.search();
  request.terms.log = nullptr;
  if (outcome.status == PlanStatus::Unchanged) return outcome;
  expansions.announce();
  Line line(turn, LogChannel::Planner);
  post_outcome(turn, line, outcome);
  return outcome;
}

void write_answer_line(Turn& turn, const GoalSearch& search, const PlanOutcome& outcome) {
  const abi::Option& goal = turn.brain.searched(search.option);
  Line line(turn, LogChannel::Planner);
  line.words("has thought about ").goal(goal, search.records.at(0)).words(", and ");
  post_outcome(turn, line, outcome);
}

}  // namespace gai::runtime
