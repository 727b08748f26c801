// The brain's and the planner's logs. Lines wait on their thread's desk until the iteration's writes land.
#pragma once

#include <string>

#include "runtime/brain/turn.h"

namespace gai::runtime {

// `name`, or `name(target: Guard#2, force: 4)` with the record's first `fields`.
void append_call(std::pmr::string& out, const char* name, const abi::Type& type, const void* record,
                 const Names& names, size_t fields = SIZE_MAX);

void write_log_line(Turn& turn, const char* verb, const char* name, const abi::Type& type, const void* record,
                    const char* why);
void write_choice_line(Turn& turn, const abi::Option& option, const Candidate& winner);
void write_plan_line(Turn& turn, std::span<const PlanStep> steps);
void write_step_line(Turn& turn, const char* verb, const abi::Node& step, std::string_view why);
// Reports the fault to the host, and logs it.
void report_fault(Turn& turn, const char* verb, abi::Fault fault);

inline bool is_logged(const Turn& turn) {
  return brains_of(turn.state).logs(LogChannel::Brain) && turn.fault == 0;
}

template <typename Declared>
void tell_probe(Turn& turn, BrainEventKind kind, const char* verb, const Declared& declared,
                const void* record, const char* why = nullptr) {
  if (turn.state.probe != nullptr && turn.fault == 0)
    turn.state.probe->passed(turn, {kind, verb, declared.name, declared.site, *declared.record, record, why});
}

inline void log_option(Turn& turn, const char* verb, const abi::Option& option, const void* record,
                       const char* why = nullptr, BrainEventKind kind = BrainEventKind::OptionNote) {
  tell_probe(turn, kind, verb, option, record, why);
  if (is_logged(turn)) write_log_line(turn, verb, option.name, *option.record, record, why);
}

inline void log_action(Turn& turn, const char* verb, const Branch& branch, const Task& task,
                       const char* why = nullptr, BrainEventKind kind = BrainEventKind::ActionEnds) {
  if (turn.state.probe == nullptr && !is_logged(turn)) return;
  const abi::Action& action = turn.brain.actions[task.action];
  const void* record = branch.records.at(task.record);
  tell_probe(turn, kind, verb, action, record, why);
  if (is_logged(turn)) write_log_line(turn, verb, action.name, *action.record, record, why);
}

inline void log_step(Turn& turn, const char* verb, const abi::Node& step, std::string_view why = {}) {
  if (is_logged(turn)) write_step_line(turn, verb, step, why);
}

inline void log_choice(Turn& turn, const abi::Option& option, const Candidate& winner) {
  tell_probe(turn, BrainEventKind::OptionBegins, "pursues", option, winner.record);
  if (is_logged(turn)) write_choice_line(turn, option, winner);
}

inline void log_plan(Turn& turn, std::span<const PlanStep> steps) {
  if (is_logged(turn)) write_plan_line(turn, steps);
}

// `GoalRequest::search`, with its steps in the planner's log.
class GoalRequest;
const PlanOutcome& search_aloud(Turn& turn, const abi::Option& goal, GoalRequest& request);
// For a search that the queue has ended.
void write_answer_line(Turn& turn, const GoalSearch& search, const PlanOutcome& outcome);

}  // namespace gai::runtime
