#include "runtime/api/console_support.h"

#include <algorithm>
#include <span>

#include "runtime/api/world.h"
#include "runtime/snapshot/converter.h"
#include "runtime/world/state.h"

namespace gai::api {

static_assert(sizeof(std::atomic<bool>) == 1, "compiled code reads the flag as a byte");

SnippetStepper::SnippetStepper(const gai_console_def& def, std::chrono::nanoseconds& spent)
    : def_(def),
      state_(def.world->core.state()),
      plain_(*state_.host.services),
      table_{{plain_, &state_.persistent.interrupted}, this},
      spent_(spent) {
  table_.services.common.step = [](abi::Context* context, int32_t count, float dt) {
    return reinterpret_cast<const Table*>(context->services)->owner->step(count, dt);
  };
  state_.host.services = &table_.services.common;
}

SnippetStepper::~SnippetStepper() { state_.host.services = &plain_; }

abi::Problem SnippetStepper::step(int32_t count, float dt) {
  // This checks the arguments, and counts the call, so that a loop round it has an end.
  abi::Problem problem = plain_.step(&state_.host, std::min(count, 0), dt);
  const int32_t steps_left = state_.host.frame.steps_left;
  for (int32_t done = 0; done < count && problem == abi::Problem::None; ++done) {
    announce(dt);
    state_.host.frame.steps_left = state_.limits.host_steps;
    state_.renew_steps();
    const auto start = std::chrono::steady_clock::now();
    problem = plain_.step(&state_.host, 1, dt);
    spent_ += std::chrono::steady_clock::now() - start;
    after_iteration_ = change_counters();
  }
  state_.host.frame.steps_left = steps_left;
  return problem;
}

void SnippetStepper::announce(float dt) {
  if (def_.before_step == nullptr) return;
  const gai_console_step next{.dt = dt, .is_seamless = after_iteration_ == change_counters()};
  // To a replay, the calls that the host makes now are part of the line's.
  InputHooks* inputs = std::exchange(def_.world->inputs, nullptr);
  def_.world->busy = false;
  def_.before_step(def_.user, &next);
  def_.world->inputs = inputs;
  def_.world->busy = true;
}

SnippetStepper::ChangeCounters SnippetStepper::change_counters() const {
  return {state_.view.epoch, state_.signals.queued().size(), state_.host.frame.draws};
}

HostRandomGuard::HostRandomGuard(gai_world& world)
    : draws_(world.core.state().host.frame.draws), before_(draws_) {}

runtime::Converter converter_for(gai_world& world) { return runtime::Converter(world.core.state()); }

abi::Ref cell_with_serial(gai_world& world, uint32_t cell_type, uint64_t serial) {
  const std::span<const abi::Ref> cells = world.core.cells(cell_type);
  const std::span serials(world.core.state().cells.serials(cell_type), cells.size());
  const auto row = std::ranges::lower_bound(serials, serial);
  return row != serials.end() && *row == serial ? cells[static_cast<size_t>(row - serials.begin())] : 0;
}

bool has_been_despawned(gai_world& world, abi::Ref cell) {
  runtime::State& state = world.core.state();
  state.settle();
  return runtime::slot_of(cell) < state.cells.slots().size() &&
         state.cells.slot(cell).generation > runtime::generation_of(cell);
}

}  // namespace gai::api
