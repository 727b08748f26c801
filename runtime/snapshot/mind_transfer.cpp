#include "runtime/snapshot/mind_transfer.h"

#include "runtime/brain/brains.h"
#include "runtime/snapshot/step_transfer.h"
#include "runtime/world/prefetch.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// A new field must not start as zeros after each reload. Most parts of a Mind are copied as a whole. For the
// others this names each field, so it stops compiling until a new one is moved, here or in step_transfer.cpp,
// and listed.
[[maybe_unused]] void name_moved_fields(const Mind& mind) {
  [[maybe_unused]] const auto& [own_extras, iterations_waited, queue_place, is_paused, last_action, main] =
      mind;
  [[maybe_unused]] const auto& [timers, cooldowns, cooldown_records, failed_jobs, searches, shown_actions] =
      mind.extras();
  [[maybe_unused]] const auto& [request, call, owes_cancel, status, cursor, may_be_cheaper, has_acted,
                                plan_step, token_action, tasks, records, holds, plan, children, parent,
                                wakes_at, token] = main.root;
}

template <typename T>
constexpr bool kHasFourParts = requires { T{{}, {}, {}, {}}; };
static_assert(!kHasFourParts<Channel>, "a channel's field belongs in DecisionState or OptionProgress");

class MindTransfer {
 public:
  MindTransfer(const Image& image, const abi::Brain& was, const BrainPlan& plan, State& state, uint32_t type,
               Converter& converter)
      : was_(was),
        brain_(*state.module.cell_types[type].brain),
        plan_(plan),
        state_(state),
        records_(image, state, converter, state.module.cell_types[type].name),
        steps_(image, was, plan, state, type, records_) {}

  // `mind` starts as zeros. Counts each option that has ended in `ended`, by its old index.
  void move(Mind& old, Mind& mind, std::span<size_t> ended) {
    mind.is_paused = old.is_paused;
    mind.iterations_waited = old.iterations_waited;
    mind.queue_place = old.queue_place;
    mind.last_action = plan_.new_action(old.last_action);
    for (size_t index = 0; index < brain_.channels.size; ++index) {
      const int32_t old_index = plan_.channels.old_of[index];
      if (old_index != kNoMatch)
        move_decision_state(old.channel(was_, old_index), mind.channel(brain_, index));
    }
    for (uint32_t option = 0; option < brain_.options.size; ++option) {
      const int32_t old_option = plan_.options.matching.old_of[option];
      if (old_option == kNoMatch) continue;
      mind.scores()[option] = old.scores()[old_option];
      if (old.timers(old_option) != kNoTimers)
        mind.make_timers(brain_, option, state_.pool) = old.timers(old_option);
    }
    for (const Cooldown& cooldown : old.extras().cooldowns) move_cooldown(old, mind, cooldown);
    for (const FailedJob& job : old.extras().failed_jobs) move_failed_job(mind, job);
    for (const GoalSearch& search : old.extras().searches) {
      // Under another script the answer may differ, so the cell asks anew.
      if (was_.script_digest != brain_.script_digest || !move_search(mind, search))
        require_decision(mind, brain_);
    }
    for (size_t index = 0; index < was_.channels.size; ++index) {
      const MaybeIndex option = old.channel(was_, index).option;
      if (!option || move_option(old, index, mind)) continue;
      ++ended[*option];
      require_decision(mind, brain_);
    }
    show_progress(mind, brain_, state_.pool);
  }

 private:
  void move_decision_state(const DecisionState& old, DecisionState& now) const {
    now = old;
    if (brain_.think_every == nullptr) now.next_decision = 0;
    now.previous = plan_.new_action(old.previous);
  }

  void move_cooldown(const Mind& old, Mind& mind, Cooldown cooldown) {
    const ActivityPlan& successors = cooldown.is_of_option ? plan_.options : plan_.actions;
    const auto record = records_.move_record(successors.records[cooldown.index],
                                             old.extras().cooldown_records.at(cooldown.record),
                                             mind.make_extras(state_.pool).cooldown_records);
    if (!record) return;
    cooldown.index = successors.matching.new_of[cooldown.index];
    cooldown.record = *record;
    mind.make_extras(state_.pool).cooldowns.reserve(1, state_.pool);
    mind.extras().cooldowns.push(cooldown);
  }

  void move_failed_job(Mind& mind, FailedJob job) {
    const int32_t option = plan_.options.matching.new_of[job.option];
    const MaybeIndex offer = plan_.new_action(MaybeIndex(job.offer));
    if (option == kNoMatch || !offer || !is_sound_offer(*offer, job.object)) return;
    job.option = option;
    job.offer = *offer;
    mind.make_extras(state_.pool).failed_jobs.reserve(1, state_.pool);
    mind.extras().failed_jobs.push(job);
  }

  bool move_goal(const GoalSearch& old, GoalSearch& search) {
    if (old.option >= was_.options.size) {
      const size_t achievement = old.option - was_.options.size;
      search.option = static_cast<uint32_t>(brain_.options.size + achievement);
      return records_.move_record(plan_.achievements[achievement], old.records.at(0), search.records)
          .has_value();
    }
    const int32_t option = plan_.options.matching.new_of[old.option];
    search.option = option;
    return option != kNoMatch && brain_.options[option].kind == abi::OptionKind::Goal &&
           records_.move_record(plan_.options.records[old.option], old.records.at(0), search.records);
  }

  bool move_search(Mind& mind, const GoalSearch& old) {
    GoalSearch search = old;
    search.records = {};
    search.plan = {};
    mind.make_extras(state_.pool).searches.reserve(1, state_.pool);
    if (!move_goal(old, search)) return false;
    search.plan.reserve(old.plan.size(), state_.pool);
    for (const PlannedStep& step : old.plan) {
      if (const auto record = records_.move_record(plan_.actions.records[step.action],
                                                   old.records.at(step.record), search.records))
        search.plan.push({*plan_.new_action(MaybeIndex(step.action)), *record, step.cost});
    }
    mind.extras().searches.push(search);
    return true;
  }

  // An option goes on in whichever channel it now has, unless another runs there.
  bool move_option(Mind& old_mind, size_t old_index, Mind& mind) {
    const Channel& old = old_mind.channel(was_, old_index);
    const void* record = records_.convert_record(plan_.options.records[*old.option], old.option_record());
    if (record == nullptr) return false;
    const auto index = static_cast<uint32_t>(plan_.options.matching.new_of[*old.option]);
    const abi::Option& option = brain_.options[index];
    Channel& channel = mind.channel(brain_, option.channel);
    if (channel.option) return false;
    push_record(channel.root.records, option, record, state_.pool);
    static_cast<OptionProgress&>(channel) = old;
    channel.option = MaybeIndex(index);
    if (option.has_hold == 0) channel.held_since = 0;
    if (plan_.channels.new_of[old_index] != static_cast<int32_t>(option.channel))
      require_decision(mind, brain_);
    if (move_progress(old, channel) && steps_.move(old, channel)) {
      move_facts(old_mind.facts(was_, old_index), mind.facts(brain_, option.channel));
      return true;
    }
    forget_option(mind, brain_, channel, state_.pool);
    return false;
  }

  // The plan of a goal, or the job of a work.
  bool move_progress(const Channel& old, Channel& channel) {
    const abi::Option& option = brain_.options[*channel.option];
    if (static_cast<bool>(old.offer) != (option.kind == abi::OptionKind::Work)) return false;
    if (option.kind == abi::OptionKind::Goal) {
      const bool goes_on = steps_.move_plan(old.root, channel.root);
      channel.must_decide |= channel.root.plan.empty() && !old.root.plan.empty();
      return goes_on;
    }
    if (!old.offer) return true;
    channel.offer = plan_.new_action(old.offer);
    return channel.offer && is_sound_offer(*channel.offer, channel.object);
  }

  bool is_sound_offer(uint32_t action, abi::Ref object) const {
    const abi::Offer* offer = brain_.actions[action].offer;
    return offer != nullptr && !records_.is_of_dropped_type(object) &&
           (!state_.cells.is_alive(object) || state_.cells.slot(object).cell_type == offer->object_type);
  }

  void move_facts(const uint64_t* old, uint64_t* facts) const {
    for (size_t fact = 0; fact < brain_.facts.size; ++fact) {
      const int32_t old_fact = plan_.facts.old_of[fact];
      if (old_fact != kNoMatch)
        facts[fact / 64] |= (old[old_fact / 64] >> (old_fact % 64) & 1) << (fact % 64);
    }
  }

  const abi::Brain& was_;
  const abi::Brain& brain_;
  const BrainPlan& plan_;
  State& state_;
  RecordTransfer records_;
  StepTransfer steps_;
};

// The game waits for a reload, and would spend most of it on memory.
constexpr int32_t kRowsAhead = 8;

void prefetch_parts(const Branch& root) {
  prefetch(root.records.at(0));
  prefetch(root.tasks.begin());
  prefetch(root.plan.begin());
  prefetch(root.holds.begin());
}

}  // namespace

void transfer_minds(const Image& old, const MigrationPlan& plan, State& state, uint32_t type,
                    Converter& converter, Report& report, Arena& arena) {
  const int32_t old_type = plan.cell_types.old_of[type];
  const abi::Brain& was = *old.schema->cell_types[old_type].brain;
  const abi::CellType& now = state.module.cell_types[type];
  const std::span ended = take_zeros<size_t>(arena, was.options.size);
  MindTransfer transfer(old, was, *plan.brains[type], state, type, converter);
  for (int32_t row = 0; row < old.counts[old_type]; ++row) {
    if (row + kRowsAhead < old.counts[old_type]) prefetch_parts(old.mind(was, row + kRowsAhead).main.root);
    transfer.move(old.mind(was, row), *static_cast<Mind*>(state.cells.at(now.brain->column, row)), ended);
  }
  for (size_t option = 0; option < ended.size(); ++option) {
    if (ended[option] == 0) continue;
    report.add(Change::Kind::Dropped, {now.name, was.options[option].name},
               "ended `%s` in %zu cell%s, as its step is gone or unclear, or lacks a value", ended[option],
               plural_s(ended[option]));
  }
}

void transfer_calls(const Image& image, State& old, State& state) {
  HostActions& host = brains_of(state).host();
  const auto cancel_if_lost = [&](Mind& was, const abi::Brain& brain, abi::Ref cell) {
    Mind* mind = image.is_saved() ? nullptr : brains_of(state).find(cell);
    for_each_branch(was, brain, [&](const Branch& call) {
      if (call.call != HostedCall::Open || call.token == 0) return;
      const auto has_it = [&](const Branch& branch) {
        return branch.call == HostedCall::Open && branch.token == call.token;
      };
      if (mind != nullptr && any_branch(*mind, brains_of(state).brain_of(cell), has_it)) return;
      host.cancel_lost_call(
          {&brain.actions[call.token_action], nullptr, cell, call.token, state.view.iteration});
    });
  };
  const auto has_extern_action = [](const abi::CellType& type) {
    return type.brain != nullptr && std::ranges::any_of(type.brain->actions, [](const abi::Action& action) {
             return action.parameters != nullptr;
           });
  };
  if (std::ranges::any_of(old.module.cell_types, has_extern_action)) brains_of(old).for_each(cancel_if_lost);
  if (image.is_saved()) host.restart_calls();
}

}  // namespace gai::runtime
