#include "runtime/brain/progress_report.h"

#include <vector>

#include "runtime/brain/log.h"
#include "runtime/brain/plan_finder.h"
#include "runtime/brain/report_store.h"
#include "runtime/values/number_text.h"
#include "runtime/values/text.h"

namespace gai::runtime {
namespace {

class ProgressReporter {
 public:
  ProgressReporter(const State& state, Mind& mind, const abi::Brain& brain, Channel& channel, Arena& storage)
      : state_(state),
        mind_(mind),
        brain_(brain),
        channel_(channel),
        store_(storage, storage),
        steps_(&storage) {}

  void fill(ProgressReport& report) {
    report.running = &brain_.options[*channel_.option];
    report.title = title(*report.running, channel_.option_record());
    report.phase = option_phase(*report.running);
    if (channel_.offer) report.job_title = title(brain_.actions[*channel_.offer], &channel_.object, 1);
    add_steps(channel_.root, 0, 0);
    report.steps = store_.keep<RunningStep>(steps_);

    report.plan = describe_plan(channel_.root);
    report.may_be_cheaper = channel_.root.may_be_cheaper;
    auto claims = store_.new_list<std::string_view>();
    for_each_branch(channel_.root, [&](const Branch& branch) {
      for (const Hold& hold : branch.holds) claims.push_back(describe_claim(hold));
    });
    report.claims = store_.keep<std::string_view>(claims);
  }

 private:
  template <typename Declared>
  std::string_view title(const Declared& declared, const void* record, size_t fields = SIZE_MAX) {
    append_call(store_.text, declared.name, *declared.record, record, state_, fields);
    return store_.keep_text();
  }

  std::span<const PlanStepReport> describe_plan(const Branch& branch) {
    auto plan = store_.new_list<PlanStepReport>();
    for (const PlannedStep& step : branch.plan) {
      const abi::Action& action = brain_.actions[step.action];
      plan.push_back({&action, title(action, branch.records.at(step.record)), step.cost,
                      plan.size() < branch.plan_step});
    }
    return store_.keep<PlanStepReport>(plan);
  }

  const char* option_phase(const abi::Option& option) const {
    if (!channel_.has_begun)
      return channel_.root.request == Request::Refused ? "lost its claim" : "about to begin";
    if (channel_.offer && !channel_.has_arrived) return "on the way";
    if (option.kind != abi::OptionKind::Goal || !channel_.root.plan.empty())
      return channel_.is_committed ? "committed" : "running";
    return is_thinking(mind_, brain_, channel_) ? "thinking about a new plan" : "its plan has ended";
  }

  std::string_view describe_claim(const Hold& hold) {
    if (hold.key.is_of_offer()) store_.text += "a slot of ";
    append_cell(store_.text, state_.identify(hold.key.cell));
    if (!hold.key.is_of_offer() && hold.key.pool != 0)
      store_.text.append(" for #").append(state_.text_of(hold.key.pool));
    if (hold.amount != 1 && !hold.is_shared) append_integer(store_.text.append(", amount "), hold.amount);
    return store_.keep_text();
  }

  static const char* task_phase(const Branch& branch, const Task& task) {
    if (!task.has_started()) return branch.request == Request::Refused ? "lost its claim" : "about to start";
    if (task.is_hosted)
      return branch.call == HostedCall::Open ? "waiting for the host" : "answered by the host";
    return task.phase == TaskPhase::Reached ? "reached" : "started";
  }

  RunningStep describe_task(const Branch& branch, const Task& task) {
    const abi::Action& action = brain_.actions[task.action];
    return {.action = &action,
            .title = title(action, branch.records.at(task.record)),
            .phase = task_phase(branch, task),
            .site = action.site,
            .call_site = action.site,
            .elapsed = task.has_started() ? state_.view.time - task.began : 0,
            .remaining = std::max<int64_t>(task.finishes - state_.view.time, 0)};
  }

  void describe_achieve(RunningStep& step, const abi::Node& node, const Branch& follower) {
    const auto is_pending = [&](const GoalSearch& search) {
      return search.option == brain_.options.size + node.subject && search.is_pending();
    };
    step.kind = "achieve";
    step.plan = describe_plan(follower);
    if (!step.plan.empty()) {
      step.phase =
          follower.may_be_cheaper ? "following a plan (a cheaper one may exist)" : "following a plan";
    } else {
      step.phase =
          std::ranges::any_of(mind_.extras().searches, is_pending) ? "thinking" : "its plan has ended";
    }
  }

  RunningStep describe_stop(const Branch& branch, const Cursor& cursor, const abi::Node& node) {
    RunningStep step{
        .kind = "between", .title = node.phrase.text, .phase = "waiting", .site = node.phrase.site};
    if (cursor.state != CursorState::Waiting) {
      step.phase = abi::is_step(node.kind) || branch.status == BranchStatus::Ended ? "ended" : "about to run";
      return step;
    }
    switch (node.kind) {
      case abi::NodeKind::Wait:
        step.kind = "wait";
        step.remaining = std::max<int64_t>(branch.wakes_at - state_.view.time, 0);
        break;
      case abi::NodeKind::WaitUntil: step.kind = "wait_until"; break;
      case abi::NodeKind::Achieve: describe_achieve(step, node, branch.children[0]); break;
      case abi::NodeKind::WaitOn: step.kind = "wait_on"; break;
      default:
        step.kind = node.phrase.text;
        step.phase =
            node.kind == abi::NodeKind::Race ? "waiting for the first branch" : "waiting for all branches";
    }
    return step;
  }

  std::span<const LocalReport> describe_locals(const RunningBlock& block, const abi::Liveness& live) {
    auto locals = store_.new_list<LocalReport>();
    for (const uint32_t field : live.locals) {
      const char* name = block.code.locals->fields[field].name;
      if (*name == '%') continue;
      append_brief_source(store_.text, block.type_of_local(field), block.local(field), state_);
      locals.push_back({name, store_.keep_text()});
    }
    return store_.keep<LocalReport>(locals);
  }

  // Between two steps, a block is shown only if it says more than its option does.
  void add_steps(Branch& branch, uint32_t depth, uint32_t number) {
    for (uint32_t level = 0; level <= branch.tasks.size(); ++level) {
      const Cursor& cursor = branch.cursor_at(level);
      const bool has_task = level < branch.tasks.size();
      if (!has_task && !cursor.is_at_node()) return;
      RunningStep step = has_task ? describe_task(branch, branch.tasks[level]) : RunningStep{};
      if (cursor.is_at_node()) {
        const RunningBlock block = block_at(channel_, brain_, {&branch, level});
        const abi::Node& node = block.code.nodes[cursor.node];
        if (!has_task) step = describe_stop(branch, cursor, node);
        step.call_site = node.phrase.site;
        if (branch.status != BranchStatus::Ended)
          step.locals = describe_locals(
              block, cursor.state == CursorState::Waiting ? node.while_waiting : node.once_ended);
      }
      step.depth = depth++;
      step.branch = level == 0 ? number : 0;
      if (has_task || cursor.state == CursorState::Waiting || step.branch != 0 || !step.locals.empty())
        steps_.push_back(step);
    }
    for (uint32_t index = 0; index < branch.children.size(); ++index)
      add_steps(branch.children[index], depth, branch.children[index].plan.empty() ? index + 1 : 0);
  }

  const State& state_;
  Mind& mind_;
  const abi::Brain& brain_;
  Channel& channel_;
  ReportStore store_;
  std::pmr::vector<RunningStep> steps_;
};

}  // namespace

ProgressReport report_progress(const State& state, Mind& mind, const abi::Brain& brain, uint32_t channel,
                               Arena& storage) {
  ProgressReport report{.channel = brain.channels[channel].name};
  if (mind.channel(brain, channel).option)
    ProgressReporter(state, mind, brain, mind.channel(brain, channel), storage).fill(report);
  return report;
}

}  // namespace gai::runtime
