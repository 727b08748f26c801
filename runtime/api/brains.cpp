// Brains: the host's actions, pausing, the budget, explanations and logs.
#include "runtime/api/values.h"
#include "runtime/brain/explanation.h"
#include "runtime/world/host_call.h"

namespace gai::api {
namespace {

static_assert(GAI_LOG_BRAIN == static_cast<int>(runtime::LogChannel::Brain) &&
              GAI_LOG_PLANNER == static_cast<int>(runtime::LogChannel::Planner));

runtime::Brains& brains_of(gai_world& world) { return runtime::brains_of(world.core.state()); }

void forward_log_line(void* user, const runtime::LogLine& line) noexcept {
  const gai_world& world = *static_cast<const gai_world*>(user);
  const gai_log_line shown{
      line.text.data(), static_cast<gai_log_channel>(line.channel), {line.cell}, line.iteration};
  try {
    world.on_log(world.log_user, &shown);
  } catch (...) {
    return;  // a line that the host could not take is lost, and the step goes on
  }
}

void list_channels(gai_world& world, runtime::Mind& mind, const abi::Brain& brain) {
  world.channel_statuses.clear();
  world.running_actions.clear();
  for (size_t index = 0; index < brain.channels.size; ++index) {
    const runtime::Channel& channel = mind.channel(brain, index);
    const size_t earlier = world.running_actions.size();
    for_each_branch(channel.root, [&](const runtime::Branch& branch) {
      for (const runtime::Task& task : branch.tasks) {
        if (task.has_started()) world.running_actions.push_back(brain.actions[task.action].name);
      }
    });
    const runtime::MaybeIndex action = channel.root.action();
    world.channel_statuses.push_back(
        {brain.channels[index].name, channel.option ? brain.options[*channel.option].name : "",
         action ? brain.actions[*action].name : "", nullptr, world.running_actions.size() - earlier});
  }
  const char* const* names = world.running_actions.data();
  for (gai_channel_status& status : world.channel_statuses)
    status.actions = std::exchange(names, names + status.action_count);
}

}  // namespace

void install_brain_hooks(gai_world& world) {
  brains_of(world).set_decision_budget(world.decision_budget);
  static_assert(GAI_DEFAULT_PLANNING_BUDGET == runtime::kDefaultPlanningBudget);
  brains_of(world).searches().set_budget(world.planning_budget);
  brains_of(world).set_log_handler({world.log_channels, forward_log_line, &world});
}

}  // namespace gai::api

using namespace gai::api;

gai_status gai_bind_action(gai_world* world, const char* name, const char* signature) {
  return with_world(world, [&] {
    world->bindings.add_action(world->catalogue(), name, signature);
    brains_of(*world).host().bind(name, true);
    if (world->inputs != nullptr) world->inputs->bindings_changed();
  });
}

gai_status gai_unbind_action(gai_world* world, const char* name) {
  return with_world(world, [&] {
    world->bindings.remove_action(world->catalogue(), name);
    brains_of(*world).host().bind(name, false);
    if (world->inputs != nullptr) world->inputs->bindings_changed();
  });
}

gai_action_events gai_world_action_events(const gai_world* world) {
  return world != nullptr ? world->output.action_events() : gai_action_events{};
}

gai_status gai_answer_action(gai_world* world, gai_token token, gai_answer answer) {
  return with_started_world(world, [&] {
    if (answer != GAI_ANSWER_DONE && answer != GAI_ANSWER_FAILED)
      refuse(GAI_ERROR_ARGUMENT, "there is no answer %d", answer);
    if (world->inputs != nullptr) world->inputs->answering(token, answer);
    brains_of(*world).host().answer(token.id, answer == GAI_ANSWER_DONE);
  });
}

gai_status gai_pause_brain(gai_world* world, gai_cell cell, bool paused) {
  return with_started_world(world, [&] {
    expect_cell(*world, cell);
    gai::runtime::Mind* mind = brains_of(*world).find(cell.id);
    if (mind == nullptr) return;
    if (mind->is_paused && !paused) require_decision(*mind, brains_of(*world).brain_of(cell.id));
    brains_of(*world).wake_up(cell.id);
    mind->is_paused = paused;
    if (world->inputs != nullptr) world->inputs->paused(cell, paused);
  });
}

gai_status gai_set_decision_budget(gai_world* world, int32_t decisions) {
  return with_world(world, [&] {
    if (decisions < 0) refuse(GAI_ERROR_ARGUMENT, "a budget cannot be %d decisions", decisions);
    world->decision_budget = decisions;
    install_brain_hooks(*world);
    if (world->inputs != nullptr) world->inputs->budgets_changed();
  });
}

gai_status gai_set_planning_budget(gai_world* world, int64_t work) {
  return with_world(world, [&] {
    if (work < 0)
      refuse(GAI_ERROR_ARGUMENT, "a planning budget cannot be %lld", static_cast<long long>(work));
    world->planning_budget = work;
    install_brain_hooks(*world);
    if (world->inputs != nullptr) world->inputs->budgets_changed();
  });
}

gai_status gai_get_brain_status(gai_world* world, gai_cell cell, gai_brain_status* status) {
  return with_started_world(world, [&] {
    *required(status, "status") = {"", "", "", false, nullptr, 0};
    expect_cell(*world, cell);
    gai::runtime::Mind* mind = brains_of(*world).find(cell.id);
    if (mind == nullptr) return;
    const gai::abi::Brain& brain = brains_of(*world).brain_of(cell.id);
    list_channels(*world, *mind, brain);
    status->channels = world->channel_statuses.data();
    status->channel_count = world->channel_statuses.size();
    status->pursuing = status->channels->pursuing;
    status->doing = status->channels->doing;
    if (mind->last_action) status->last_action = brain.actions[*mind->last_action].name;
    status->paused = mind->is_paused;
  });
}

gai_status gai_get_claimed(gai_world* world, gai_cell cell, const char* tag, int32_t* amount) {
  return with_started_world(world, [&] {
    *required(amount, "amount") = 0;
    expect_cell(*world, cell);
    const std::optional<gai::abi::Symbol> pool = world->core.state().symbols.find(tag != nullptr ? tag : "");
    if (pool) *amount = static_cast<int32_t>(brains_of(*world).claims().amount({cell.id, *pool}));
  });
}

gai_status gai_explain(gai_world* world, gai_cell cell, gai_format format, const char** text) {
  return with_started_world(world, [&] {
    *required(text, "text") = "";
    expect_cell(*world, cell);
    if (format != GAI_FORMAT_TEXT && format != GAI_FORMAT_JSON)
      refuse(GAI_ERROR_ARGUMENT, "an explanation is text or JSON");
    const uint64_t refusals = world->memory.refusals();
    world->core.state().renew_steps();
    const gai::runtime::HostCall call(world->core.state());
    const gai::runtime::Explanation explanation(world->core.state(), cell.id);
    world->formatted.clear();
    (format == GAI_FORMAT_JSON ? gai::runtime::append_explanation_json
                               : gai::runtime::append_explanation_text)(world->formatted, explanation);
    expect_no_failed_allocation(*world, refusals);
    *text = world->formatted.c_str();
  });
}

gai_status gai_set_log(gai_world* world, uint32_t channels, gai_log_fn* function, void* user) {
  return with_world(world, [&] {
    if (channels > (GAI_LOG_BRAIN | GAI_LOG_PLANNER))
      refuse(GAI_ERROR_ARGUMENT, "there are no log channels %u", channels);
    if (channels != 0 && function == nullptr) refuse(GAI_ERROR_ARGUMENT, "`function` is null");
    world->on_log = function;
    world->log_user = user;
    world->log_channels = channels;
    install_brain_hooks(*world);
  });
}
