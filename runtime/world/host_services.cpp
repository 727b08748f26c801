// The services that only `setup`, tests and snippets call.
#include <algorithm>
#include <limits>

#include "runtime/world/guard.h"
#include "runtime/world/iteration.h"
#include "runtime/world/services.h"
#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// Roughly what stepping takes, in loop steps, so that host code which steps without end is stopped.
constexpr int64_t kStepsPerCall = 64;
constexpr int64_t kStepsPerIteration = 4;
constexpr int64_t kCellsPerStep = 2;
constexpr int64_t kStepsPerSignal = 2;

abi::Problem serve_step(abi::Context* context, int32_t count, float dt) {
  Worker& host = Worker::of(context);
  State& state = host.state;
  abi::Problem problem = host.charge(kStepsPerCall + (kStepsPerIteration * std::max(count, 0)));
  if (problem == abi::Problem::None) problem = prepare_step(state, count, dt);
  for (int32_t done = 0; done < count && problem == abi::Problem::None; ++done) {
    state.output.clear_if_long();
    problem = host.charge((state.cells.living() / kCellsPerStep) +
                          (std::ssize(state.signals.queued()) * kStepsPerSignal));
    const int64_t effort = state.graphs.effort();
    if (problem == abi::Problem::None) problem = run_iteration(state);
    if (problem == abi::Problem::None) problem = host.charge(state.graphs.effort() - effort);
  }
  return problem;
}

// This service cannot fault. If it uses up the budget, the script's next loop step notices.
void serve_settle(abi::Context* context) {
  Worker& host = Worker::of(context);
  host.state.settle();
  if (host.charge(host.state.cells.living()) != abi::Problem::None) host.frame.steps_left = 0;
}

int32_t serve_take_faults(abi::Context* context) {
  const int64_t count = Worker::of(context).state.output.take_faults();
  return static_cast<int32_t>(std::min<int64_t>(count, std::numeric_limits<int32_t>::max()));
}

abi::Problem serve_note_value(abi::Context* context, const char* text, const abi::Type* type,
                              const void* value) {
  return guarded([&] { Worker::of(context).state.output.note(text, *type, value); });
}

void serve_release_scratch(abi::Context* context, uint64_t mark) {
  Worker::of(context).scratch.release(mark);
  ++context->turn;
}

}  // namespace

void add_host_services(abi::Services& services) {
  services.settle = serve_settle;
  services.step = serve_step;
  services.take_faults = serve_take_faults;
  services.begin_expect = [](abi::Context* context) { Worker::of(context).state.output.begin_expect(); };
  services.note_value = serve_note_value;
  services.mark_scratch = [](abi::Context* context) { return Worker::of(context).scratch.mark(); };
  services.release_scratch = serve_release_scratch;
}

}  // namespace gai::runtime
