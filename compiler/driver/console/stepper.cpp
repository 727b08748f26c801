#include "compiler/driver/console/stepper.h"

#include <algorithm>

#include "runtime/api/world.h"
#include "runtime/world/state.h"

namespace gai::driver {

static_assert(sizeof(std::atomic<bool>) == 1, "compiled code reads the flag as a byte");

Stepper::Stepper(const gai_console_def& def, std::chrono::nanoseconds& spent)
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

Stepper::~Stepper() { state_.host.services = &plain_; }

abi::Problem Stepper::step(int32_t count, float dt) {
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
    after_iteration_ = traces();
  }
  state_.host.frame.steps_left = steps_left;
  return problem;
}

void Stepper::announce(float dt) {
  if (def_.before_step == nullptr) return;
  const gai_console_step next{.dt = dt, .is_seamless = after_iteration_ == traces()};
  def_.world->busy = false;
  def_.before_step(def_.user, &next);
  def_.world->busy = true;
}

Stepper::Traces Stepper::traces() const {
  return {state_.view.epoch, state_.signals.queued().size(), state_.host.frame.draws};
}

}  // namespace gai::driver
