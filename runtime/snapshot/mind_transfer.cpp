#include "runtime/snapshot/mind_transfer.h"

#include <optional>

#include "runtime/brain/brains.h"
#include "runtime/world/prefetch.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

class MindTransfer {
 public:
  MindTransfer(const Image& image, const abi::Brain& was, const BrainPlan& plan, State& state, uint32_t type,
               Converter& converter)
      : image_(image),
        was_(was),
        brain_(*state.module.cell_types[type].brain),
        plan_(plan),
        state_(state),
        type_(type),
        converter_(converter),
        subject_(state.module.cell_types[type].name) {}

  // False if its option has ended. `mind` starts as zeros.
  bool move(Mind& old, Mind& mind) {
    static_cast<DecisionState&>(mind) = old;
    if (brain_.think_every == nullptr) mind.next_decision = 0;
    mind.previous = same_action(old.previous);
    mind.last_action = same_action(old.last_action);
    for (size_t option = 0; option < brain_.options.size; ++option) {
      const int32_t old_option = plan_.options.matching.old_of[option];
      if (old_option != kNoMatch) mind.option_states()[option] = old.option_states()[old_option];
    }
    for (const Cooldown& cooldown : old.cooldowns) move_cooldown(old, mind, cooldown);
    for (const FailedJob& job : old.failed_jobs) move_failed_job(mind, job);
    for (const GoalSearch& search : old.searches) {
      // Under another script the answer may differ, so the cell asks anew.
      if (was_.script_digest != brain_.script_digest || !move_search(mind, search)) mind.must_decide = true;
    }

    const bool goes_on = !old.option || move_option(old, mind);
    if (!goes_on) {
      drop_option(mind, brain_, state_.pool);
      mind.must_decide = true;
    }
    mind.shown_option = mind.option;
    mind.shown_action = mind.action();
    return goes_on;
  }

 private:
  MaybeIndex same_action(MaybeIndex old) const {
    const int32_t action = old ? plan_.actions.matching.new_of[*old] : kNoMatch;
    return action != kNoMatch ? MaybeIndex(action) : MaybeIndex();
  }

  bool is_of_dropped_type(abi::Ref cell) const {
    return is_alive(cell, image_.slots.data()) && !state_.cells.is_alive(cell);
  }

  bool binds_dropped_cell(const abi::Type& type, const void* record) const {
    return holds_cells(type) && std::ranges::any_of(type.fields, [&](const abi::Field& field) {
             const abi::Type& inner =
                 field.type->kind == abi::Kind::Optional ? *field.type->element : *field.type;
             return inner.kind == abi::Kind::Cell &&
                    is_of_dropped_type(load<abi::Ref>(offset_by(record, field.offset)));
           });
  }

  // Its place, unless the bindings do not fit.
  std::optional<uint32_t> move_record(const Conversion* conversion, const void* old, Records& records) {
    if (conversion == nullptr || binds_dropped_cell(*conversion->from, old)) return std::nullopt;
    try {
      const void* record = converter_.convert(*conversion, old, subject_, Defaults::Compute);
      if (converter_.take_fault() != 0) return std::nullopt;
      return records.push(*conversion->to, record, state_.pool);
    } catch (const Rejection&) {
      converter_.take_fault();
      return std::nullopt;
    }
  }

  void move_cooldown(const Mind& old, Mind& mind, Cooldown cooldown) {
    const ActivityPlan& successors = cooldown.is_of_option ? plan_.options : plan_.actions;
    const auto record = move_record(successors.records[cooldown.index],
                                    old.cooldown_records.at(cooldown.record), mind.cooldown_records);
    if (!record) return;
    cooldown.index = successors.matching.new_of[cooldown.index];
    cooldown.record = *record;
    mind.cooldowns.reserve(1, state_.pool);
    mind.cooldowns.push(cooldown);
  }

  void move_failed_job(Mind& mind, FailedJob job) {
    const int32_t option = plan_.options.matching.new_of[job.option];
    const MaybeIndex offer = same_action(MaybeIndex(job.offer));
    if (option == kNoMatch || !offer || !is_sound_offer(*offer, job.object)) return;
    job.option = option;
    job.offer = *offer;
    mind.failed_jobs.reserve(1, state_.pool);
    mind.failed_jobs.push(job);
  }

  bool move_search(Mind& mind, const GoalSearch& old) {
    GoalSearch search = old;
    search.records = {};
    search.plan = {};
    mind.searches.reserve(1, state_.pool);
    const int32_t option = plan_.options.matching.new_of[old.option];
    if (option == kNoMatch || brain_.options[option].kind != abi::OptionKind::Goal ||
        !move_record(plan_.options.records[old.option], old.records.at(0), search.records)) {
      return false;
    }
    search.option = option;
    search.plan.reserve(old.plan.size(), state_.pool);
    for (const PlannedStep& step : old.plan) {
      if (const auto record =
              move_record(plan_.actions.records[step.action], old.records.at(step.record), search.records))
        search.plan.push({*same_action(MaybeIndex(step.action)), *record, step.cost});
    }
    mind.searches.push(search);
    return true;
  }

  bool move_option(Mind& old, Mind& mind) {
    if (!move_record(plan_.options.records[*old.option], old.records.at(0), mind.records)) return false;
    static_cast<OptionProgress&>(mind) = old;
    mind.option = MaybeIndex(plan_.options.matching.new_of[*old.option]);
    mind.step = 0;  // until it is found again in the new script
    if (!move_progress(old, mind) || !move_tasks(old, mind)) return false;
    move_facts(old, mind);
    move_call(old, mind);
    mind.holds.reserve(old.holds.size(), state_.pool);
    for (Hold hold : old.holds) {
      if ((hold.key.pool & ClaimKey::kOffer) != 0) {
        if (!mind.offer) continue;
        hold.key.pool = ClaimKey::kOffer | brain_.actions[*mind.offer].offer->number;
      }
      mind.holds.push(hold);
    }
    return true;
  }

  // Where the option is in its plan, its `do` or its work.
  bool move_progress(const Mind& old, Mind& mind) {
    const abi::Option& option = brain_.options[*mind.option];
    if (old.offer && option.kind != abi::OptionKind::Work) return false;
    if (option.kind == abi::OptionKind::Goal) return move_plan(old, mind);
    if (option.kind == abi::OptionKind::Work) {
      if (!old.offer || plan_.actions.matching.new_of[*old.offer] == kNoMatch) return false;
      mind.offer = same_action(old.offer);
      if (!is_sound_offer(*mind.offer, mind.object)) return false;
      if (old.has_arrived) {
        mind.step = old.step;
        return !old.tasks.empty() && old.tasks[0].action == *old.offer;
      }
      if (option.steps.size == 0) return old.tasks.empty();
    }
    return move_step(was_.options[*old.option].steps, old.step, !old.tasks.empty(), option.steps, mind.step);
  }

  bool is_sound_offer(uint32_t action, abi::Ref object) const {
    const abi::Offer* offer = brain_.actions[action].offer;
    return offer != nullptr && !is_of_dropped_type(object) &&
           (!state_.cells.is_alive(object) || state_.cells.slot(object).cell_type == offer->object_type);
  }

  // A plan is cut short at the first later step that is lost, and the goal plans again from there.
  bool move_plan(const Mind& old, Mind& mind) {
    mind.plan.reserve(old.plan.size(), state_.pool);
    for (uint32_t index = 0; index < old.plan.size(); ++index) {
      const PlannedStep& step = old.plan[index];
      const Conversion* conversion =
          was_.actions[step.action].offer == nullptr ? plan_.actions.records[step.action] : nullptr;
      if (const auto record = move_record(conversion, old.records.at(step.record), mind.records)) {
        mind.plan.push({*same_action(MaybeIndex(step.action)), *record, step.cost});
        if (index < old.step) ++mind.step;
      } else if (index >= old.step) {
        break;
      }
    }
    if (mind.step < mind.plan.size()) return true;
    if (!old.plan.empty()) drop_plan(mind, brain_, state_.pool);
    return old.tasks.empty();
  }

  // Finds a step of a `do` again by its action: the same use of it, or else the last.
  std::optional<uint32_t> same_step(abi::Array<abi::Step> old_steps, uint32_t old_step,
                                    abi::Array<abi::Step> steps) const {
    const uint32_t old_action = old_steps[old_step].action;
    const int32_t action = plan_.actions.matching.new_of[old_action];
    // Only so many are looked at, as a save may list any number.
    const abi::Step* due = &old_steps[old_step];
    auto earlier_uses =
        std::ranges::count(due - std::min<size_t>(old_step, steps.size), due, old_action, &abi::Step::action);
    std::optional<uint32_t> found;
    for (uint32_t index = 0; index < steps.size && earlier_uses >= 0; ++index) {
      if (static_cast<int32_t>(steps[index].action) != action) continue;
      found = index;
      --earlier_uses;
    }
    return found;
  }

  // A step that is no longer listed is followed by the one that came after it, or else keeps its place.
  bool move_step(abi::Array<abi::Step> old_steps, uint32_t old_step, bool is_under_way,
                 abi::Array<abi::Step> steps, uint32_t& step) const {
    if (steps.size == 0) return false;
    if (old_step == 0 && !is_under_way) return true;
    const bool was_listed = old_step < old_steps.size;
    if (!was_listed && !(old_step == kBeforeFirstStep && is_under_way)) return false;
    if (const auto same = was_listed ? same_step(old_steps, old_step, steps) : std::nullopt) {
      step = *same;
      return true;
    }
    constexpr uint32_t kMostRemoved = 16;
    for (uint32_t later = old_step + 1; later < old_steps.size && later - old_step <= kMostRemoved; ++later) {
      const std::optional<uint32_t> next = same_step(old_steps, later, steps);
      if (!next) continue;
      step = is_under_way ? *next - 1 : std::min(old_step, *next);
      return true;
    }
    step = was_listed ? std::min(old_step, static_cast<uint32_t>(steps.size) - 1) : kBeforeFirstStep;
    return is_under_way || old_step < steps.size;
  }

  bool move_tasks(const Mind& old, Mind& mind) {
    mind.tasks.reserve(old.tasks.size(), state_.pool);
    for (uint32_t level = 0; level < old.tasks.size(); ++level) {
      const Task& was = old.tasks[level];
      const auto record =
          move_record(plan_.actions.records[was.action], old.records.at(was.record), mind.records);
      if (!record) return false;
      mind.tasks.push(was);
      Task& task = mind.tasks.back();
      task.action = *same_action(MaybeIndex(was.action));
      task.record = *record;
      task.previous = same_action(was.previous);
      task.is_hosted = was.is_hosted && was.has_started() && (is_answered(old) || stays_hosted(task.action));
      const bool may_be_offer = level == 0 && mind.has_arrived;
      if (brain_.actions[task.action].offer != nullptr && !may_be_offer) return false;
      if (!move_task_step(was, level + 1 < old.tasks.size(), task)) return false;
    }
    return true;
  }

  bool move_task_step(const Task& was, bool has_child, Task& task) const {
    const abi::Array<abi::Step> steps = brain_.actions[task.action].steps;
    if (task.phase == TaskPhase::Reached) return !has_child;
    task.step = 0;
    if (task.phase != TaskPhase::Running || task.is_hosted) return !has_child;
    if (steps.size == 0) return true;
    return move_step(was_.actions[was.action].steps, was.step, has_child, steps, task.step);
  }

  // Then the action ends as the host has said, whether or not it would still be the host's to run.
  static bool is_answered(const Mind& mind) {
    return mind.call == HostedCall::Done || mind.call == HostedCall::Failed;
  }

  // The host that loads a save may not be the one that wrote it.
  bool stays_hosted(uint32_t action) const {
    return brain_.actions[action].parameters != nullptr &&
           (!image_.is_saved() || brains_of(state_).host().runs(type_, action));
  }

  void move_facts(Mind& old, Mind& mind) const {
    for (size_t fact = 0; fact < brain_.facts.size; ++fact) {
      const int32_t old_fact = plan_.facts.old_of[fact];
      if (old_fact == kNoMatch) continue;
      mind.facts(brain_)[fact / 64] |= (old.facts(was_)[old_fact / 64] >> (old_fact % 64) & 1) << (fact % 64);
    }
  }

  static void move_call(const Mind& old, Mind& mind) {
    if (mind.tasks.empty() || !mind.tasks.back().is_hosted) return;
    mind.call = old.call != HostedCall::None ? old.call : HostedCall::Open;
    mind.token = old.token;
    mind.token_action = mind.tasks.back().action;
  }

  const Image& image_;
  const abi::Brain& was_;
  const abi::Brain& brain_;
  const BrainPlan& plan_;
  State& state_;
  uint32_t type_;
  Converter& converter_;
  const QualifiedName subject_;
};

// The game waits for a reload, and would spend most of it on memory.
constexpr int32_t kRowsAhead = 8;

void prefetch_parts(const Mind& mind) {
  prefetch(mind.records.at(0));
  prefetch(mind.tasks.begin());
  prefetch(mind.plan.begin());
  prefetch(mind.holds.begin());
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
    if (row + kRowsAhead < old.counts[old_type]) prefetch_parts(old.mind(was, row + kRowsAhead));
    Mind& mind = old.mind(was, row);
    if (!transfer.move(mind, *static_cast<Mind*>(state.cells.at(now.brain->column, row))))
      ++ended[*mind.option];
  }
  for (size_t option = 0; option < ended.size(); ++option) {
    if (ended[option] == 0) continue;
    report.add(Change::Kind::Dropped, {now.name, was.options[option].name},
               "ended `%s` in %zu cell%s, as the script no longer has what it was doing", ended[option],
               plural_s(ended[option]));
  }
}

void transfer_calls(const Image& image, State& old, State& state) {
  HostActions& host = brains_of(state).host();
  const auto cancel_if_lost = [&](const Mind& was, const abi::Brain& brain, abi::Ref cell) {
    if (was.call != HostedCall::Open || was.token == 0) return;
    const Mind* mind = image.is_saved() ? nullptr : brains_of(state).find(cell);
    if (mind != nullptr && mind->call == HostedCall::Open) return;
    host.cancel_lost_call({&brain.actions[was.token_action], nullptr, cell, was.token, state.view.iteration});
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
