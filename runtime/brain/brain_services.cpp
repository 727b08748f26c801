// What scripts ask about brains. A cell without options does nothing, and an unknown name has no score and no
// plan.
#include "runtime/brain/dry_run.h"
#include "runtime/brain/explanation.h"
#include "runtime/brain/judging.h"
#include "runtime/brain/search.h"

namespace gai::runtime {
namespace {

// What one question costs in loop steps, so that host code which asks without end is stopped.
constexpr int64_t kStepsPerInquiry = 1000;

template <typename Declared>
abi::Symbol name_of(const State& state, abi::Array<Declared> declared, MaybeIndex index) {
  return index ? state.linkage.literals[declared[*index].literal] : 0;
}

MaybeIndex option_named(const State& state, const abi::Brain& brain, abi::Symbol name) {
  for (uint32_t index = 0; index < brain.options.size; ++index) {
    if (state.linkage.literals[brain.options[index].literal] == name) return MaybeIndex(index);
  }
  return {};
}

template <typename Step>
abi::List action_names(Worker& host, const abi::Brain& brain, std::span<const Step> steps) {
  auto* names = host.scratch.take_array<abi::Symbol>(steps.size());
  std::ranges::transform(steps, names, [&](const Step& step) {
    return name_of(host.state, brain.actions, MaybeIndex(step.action));
  });
  return view_of<abi::Symbol>({names, steps.size()});
}

// Calls `answer(mind, brain)` if the cell has a mind.
template <typename Answer>
abi::Problem ask_mind(abi::Context* context, abi::Ref cell, const Answer& answer) {
  const State& state = Worker::of(context).state;
  if (!state.cells.is_alive(cell)) return abi::Problem::CellGone;
  Mind* mind = brains_of(state).find(cell);
  return mind == nullptr ? abi::Problem::None
                         : guarded([&] { answer(*mind, brains_of(state).brain_of(cell)); });
}

// Whether the code that asks sees the brain as it is now, and not as it was when the writes last landed. A
// lazy val has a frame of its own, and must come out the same whoever reads it.
bool sees_live_state(const Worker& worker, const abi::Frame* frame, const Mind& mind) {
  return worker.is_host() || (&mind == worker.running_brain && frame == &worker.frame);
}

// Null if the brain has no channel of that name. No name stands for `main`.
const Channel* channel_named(const State& state, Mind& mind, const abi::Brain& brain, abi::Symbol name) {
  for (size_t index = 0; index < brain.channels.size; ++index) {
    if (name == 0 || state.linkage.literals[brain.channels[index].literal] == name)
      return &mind.channel(brain, index);
  }
  return nullptr;
}

abi::Problem serve_brain_name(abi::Context* context, const abi::Frame* frame, abi::Ref cell,
                              abi::BrainName which, abi::Symbol channel_name, abi::Symbol* name) {
  const Worker& worker = Worker::of(context);
  *name = 0;
  return ask_mind(context, cell, [&](Mind& mind, const abi::Brain& brain) {
    const Channel* channel = channel_named(worker.state, mind, brain, channel_name);
    if (channel == nullptr) return;
    const bool is_live = sees_live_state(worker, frame, mind);
    if (which == abi::BrainName::Pursuing) {
      *name = name_of(worker.state, brain.options, is_live ? channel->option : channel->shown_option);
    } else if (which == abi::BrainName::Doing) {
      *name = name_of(worker.state, brain.actions, is_live ? channel->root.action() : channel->shown_action);
    } else {
      *name = name_of(worker.state, brain.actions, mind.last_action);
    }
  });
}

abi::Problem serve_claimed(abi::Context* context, const abi::Frame* frame, abi::Ref cell, abi::Symbol pool,
                           int32_t* amount) {
  const Worker& worker = Worker::of(context);
  const Brains& brains = brains_of(worker.state);
  int64_t sum = brains.claims().amount({cell, pool});
  // A lazy val has a frame of its own, and must come out the same whoever reads it.
  if (sum != 0 && worker.running_brain != nullptr && frame == &worker.frame)
    sum -= amount_in(brains.scratch_of(worker).judged, {cell, pool});
  *amount = static_cast<int32_t>(sum);
  return worker.state.cells.is_alive(cell) ? abi::Problem::None : abi::Problem::CellGone;
}

abi::Problem serve_is_doing(abi::Context* context, const abi::Frame* frame, abi::Ref cell, abi::Symbol name,
                            uint8_t* answer) {
  const Worker& worker = Worker::of(context);
  *answer = 0;
  return ask_mind(context, cell, [&](Mind& mind, const abi::Brain& brain) {
    const auto has_name = [&](uint32_t action) {
      return name_of(worker.state, brain.actions, MaybeIndex(action)) == name;
    };
    const auto runs_it = [&](const Branch& branch) {
      return std::ranges::any_of(
          branch.tasks, [&](const Task& task) { return task.has_started() && has_name(task.action); });
    };
    const bool is_running = sees_live_state(worker, frame, mind)
                                ? any_branch(mind, brain, runs_it)
                                : std::ranges::any_of(mind.extras().shown_actions, has_name);
    *answer = is_running ? 1 : 0;
  });
}

// It is that of the first channel that has a plan.
abi::Problem serve_running_plan(abi::Context* context, abi::Ref cell, abi::List* names) {
  *names = {};
  return ask_mind(context, cell, [&](Mind& mind, const abi::Brain& brain) {
    any_branch(mind, brain, [&](const Branch& branch) {
      if (branch.plan.empty()) return false;
      *names = action_names<PlannedStep>(Worker::of(context), brain,
                                         {&branch.plan[branch.plan_step], branch.plan.end()});
      return true;
    });
  });
}

abi::Problem serve_last_score(abi::Context* context, abi::Ref cell, abi::Symbol name, float* score) {
  *score = 0;
  return ask_mind(context, cell, [&](Mind& mind, const abi::Brain& brain) {
    const MaybeIndex option = option_named(Worker::of(context).state, brain, name);
    if (option) *score = mind.scores()[*option];
  });
}

// Searches for a plan for the goal's running combination, or else its first. Gives null if it has none.
const PlanOutcome* search_for_host(Turn& turn, uint32_t index) {
  const abi::Option& goal = turn.brain.options[index];
  turn.select_channel(goal.channel);
  if (turn.channel->option == MaybeIndex(index) &&
      !turn.refers_to_gone(*goal.record, turn.channel->option_record())) {
    return &search_at_once(turn, goal, turn.running_activity());
  }
  const abi::Activity activity = turn.trial_activity(turn.new_record(*goal.record));
  bool has_combination = goal.variants == nullptr;
  if (!has_combination) {
    find_variant(turn, goal.variants, activity,
                 [&] { return has_combination = !turn.refers_to_gone(*goal.record, activity.record); });
  }
  return has_combination ? &search_at_once(turn, goal, activity) : nullptr;
}

abi::Fault serve_plan_for(abi::Context* context, abi::Ref cell, abi::Symbol name, uint32_t site,
                          abi::List* names, float* cost) {
  Worker& host = Worker::of(context);
  *names = {};
  *cost = -1;
  abi::Fault fault = 0;
  int64_t expanded = 0;
  abi::Problem problem = ask_mind(context, cell, [&](const Mind& /*mind*/, const abi::Brain& brain) {
    const MaybeIndex goal = option_named(host.state, brain, name);
    if (!goal || brain.options[*goal].kind != abi::OptionKind::Goal) return;
    HostTurn host_turn(host.state, cell);
    const PlanOutcome* outcome = search_for_host(host_turn.turn(), *goal);
    fault = host_turn.turn().fault;
    if (outcome == nullptr) return;
    expanded = outcome->expanded;
    if (outcome->status != PlanStatus::Found && outcome->status != PlanStatus::AlreadyMet) return;
    *names = action_names(host, brain, outcome->steps);
    *cost = outcome->cost;
  });
  if (fault != 0)
    return host.linkage == &host.state.linkage ? fault : abi::fault_at(site, abi::problem_of(fault));
  if (problem == abi::Problem::None) problem = host.charge(kStepsPerInquiry / 10 + expanded);
  return problem == abi::Problem::None ? 0 : abi::fault_at(site, problem);
}

abi::Problem serve_explain(abi::Context* context, abi::Ref cell) {
  Worker& host = Worker::of(context);
  State& state = host.state;
  if (!state.cells.is_alive(cell)) return abi::Problem::CellGone;
  return guarded([&] {
    std::pmr::string text(&state.memory);
    append_explanation_text(text, Explanation(state, cell));
    for (size_t begin = 0; begin < text.size();) {
      const size_t end = text.find('\n', begin);
      text[end] = '\0';
      state.output.print_line(std::string_view(text).substr(begin, end - begin), 0, state.view.iteration);
      begin = end + 1;
    }
    return host.charge(kStepsPerInquiry + std::ssize(text));
  });
}

}  // namespace

void add_brain_services(abi::Services& services) {
  services.brain_name = serve_brain_name;
  services.claimed = serve_claimed;
  services.is_doing = serve_is_doing;
  services.running_plan = serve_running_plan;
  services.plan_for = serve_plan_for;
  services.last_score = serve_last_score;
  services.explain = serve_explain;
}

}  // namespace gai::runtime
