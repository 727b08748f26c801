#include "runtime/world/iteration.h"

#include <algorithm>
#include <array>
#include <utility>

#include "runtime/abi/clock.h"
#include "runtime/world/guard.h"
#include "runtime/world/nearby_rows.h"
#include "runtime/world/state.h"
#include "runtime/world/validation.h"

namespace gai::runtime {
namespace {

int32_t range_size(const abi::CellType& code) { return code.brain != nullptr ? kBrainRangeSize : kRangeSize; }

int32_t ranges_of(const State& state, uint32_t type) {
  const abi::CellType& code = state.module.cell_types[type];
  if (code.kernel == nullptr && code.brain == nullptr) return 0;
  return (state.cells.count(type) + range_size(code) - 1) / range_size(code);
}

void update_range(Worker& worker, uint32_t type, int32_t begin, int32_t end) {
  State& state = worker.state;
  std::array<abi::Fault, kRangeSize> faults;  // NOLINT(*-member-init): the kernel fills what is read
  const Stopwatch stopwatch = state.stopwatch(worker, ProfileArea::Updates, type);
  worker.cell_type = type;
  worker.begin_turn(begin);
  worker.far_hits = 0;
  const abi::Fault any_fault = state.module.cell_types[type].kernel(&worker, begin, end, faults.data());
  if (worker.far_hits != 0) state.nearby[type].far_hits += worker.far_hits;
  if (any_fault == 0) return;
  for (int32_t row = begin; row < end; ++row) {
    if (faults[row - begin] != 0) worker.report(state.cells.refs(type).data()[row], faults[row - begin]);
  }
}

// Gives whether it has run the type's kernel.
bool update_nearby_rows(State& state, uint32_t type) {
  if (!wants_nearby_rows(state, type)) return false;
  const std::span<const int32_t> order = prepare_nearby_rows(state, type);
  if (order.empty()) return false;
  for_each_nearby_rows(state, type, order, [&](Worker& worker, const NearbyRows& rows) {
    update_range(worker, type, rows.first, rows.end());
    scatter_kernel_writes(state, type, rows);
  });
  state.landing.gather_faults();
  return true;
}

// The ranges of all types are one batch of tasks, so that threads wait for each other only once.
void run_updates(State& state) {
  GAI_ASSERT(state.view.unsettled == 0);
  if (state.brains != nullptr) state.brains->prepare_turns();
  int32_t ranges = 0;
  int64_t rows = 0;
  for (uint32_t type = 0; type < state.cells.type_count(); ++type) {
    state.nearby[type].has_run_kernel = update_nearby_rows(state, type);
    ranges += ranges_of(state, type);
    if (ranges_of(state, type) != 0)
      rows += int64_t{state.cells.count(type)} * (kRangeSize / range_size(state.module.cell_types[type]));
  }
  state.workers.run(Phase::Updates, ranges, rows, [&](Worker& worker, int32_t range) {
    uint32_t type = 0;
    for (; range >= ranges_of(state, type); ++type) range -= ranges_of(state, type);
    const abi::CellType& code = state.module.cell_types[type];
    const int32_t begin = range * range_size(code);
    const int32_t end = std::min(begin + range_size(code), state.cells.count(type));
    if (code.kernel != nullptr && !state.nearby[type].has_run_kernel) update_range(worker, type, begin, end);
    if (code.brain != nullptr) state.brains->think(worker, type, begin, end);
  });
  for (uint32_t type = 0; type < state.cells.type_count(); ++type) {
    if (ranges_of(state, type) != 0) state.cells.commit_kernel(type);
  }
}

void place_cells(State& state) {
  const Stopwatch stopwatch = state.stopwatch(state.host, ProfileArea::Tracking);
  state.settle();
  state.graphs.track(state.host.steps_allowed, state.workers.jobs());
  state.graphs.show_occupants();
  Linkage& linkage = state.linkage;
  for (size_t index = 0; index < linkage.arounds.size(); ++index) {
    linkage.around_views[index] = linkage.arounds[index].view(state.workers.first().routes);
  }
  state.begin_epoch();
}

void prepare_queries(State& state) {
  const Stopwatch stopwatch = state.stopwatch(state.host, ProfileArea::Tracking);
  state.forecast.prepare();
}

void run_phases(State& state) {
  place_cells(state);
  if (state.probe != nullptr) state.probe->iteration_begins(state);
  if (state.brains != nullptr) state.brains->begin_iteration();
  state.delivery.run();
  const bool has_queries = !state.linkage.cell_sets.empty();
  if (has_queries) prepare_queries(state);
  run_updates(state);
  if (has_queries) state.forecast.learn();
  const Stopwatch stopwatch = state.stopwatch(state.host, ProfileArea::Landing);
  if (state.brains != nullptr) {
    state.brains->land();
  } else {
    state.landing.land_writes();
  }
  state.landing.finish();

  if (state.brains != nullptr) state.brains->postpone_paused();
  state.view.time += state.view.dt_microseconds;
  state.view.iteration = static_cast<int32_t>(static_cast<uint32_t>(state.view.iteration) + 1);
}

}  // namespace

abi::Problem prepare_step(State& state, int32_t count, float dt) {
  if (count < 0 || !(dt >= 0)) return abi::Problem::BadTime;
  if (count == 0) return abi::Problem::None;
  abi::View& view = state.view;
  const int64_t microseconds = dt == view.dt ? view.dt_microseconds : abi::microseconds(dt);
  if (microseconds >= (abi::kLongestTime - view.time) / count) return abi::Problem::BadTime;
  view.dt = dt;
  view.dt_microseconds = microseconds;
  state.host.frame.dt = dt;
  state.begin_epoch();
  return abi::Problem::None;
}

abi::Problem run_iteration(State& state) noexcept {
  std::atomic<bool>& interrupted = state.persistent.interrupted;
  if (interrupted.load(std::memory_order_relaxed) && interrupted.exchange(false)) {
    return abi::Problem::Interrupted;
  }
  if (const IterationHook hook = state.persistent.before_iteration; hook.call != nullptr)
    hook.call(hook.user, *hook.world);
  state.linkage.show_in(state.view);
  Probe* probe = state.persistent.first_probe();
  if (probe != nullptr && probe->watches(state)) state.probe = probe;
  state.view.is_watched = state.probe != nullptr ? 1 : 0;
  // `total_steps` is for runaway code, so each cell brings an allowance of its own to each iteration. Only
  // what the cells use beyond that counts.
  constexpr int64_t kCellsPerTotal = 100'000;
  const int64_t steps_before = state.host.steps_allowed;
  const int64_t steps_per_cell =
      std::min<int64_t>(state.limits.total_steps / kCellsPerTotal, state.limits.cell_steps);
  if (steps_before > 0)
    state.host.steps_allowed += std::min(state.cells.living() * steps_per_cell, INT64_MAX - steps_before);
  const abi::Problem problem = guarded([&] { run_phases(state); });
  state.host.steps_allowed = std::min(state.host.steps_allowed, steps_before);

  if (state.brains != nullptr) state.brains->end_iteration();
  state.workers.clear_logs();
  state.landing.abandon();
  state.settle(state.workers.jobs());
  state.hide_placement();
  state.host.linkage->show_in(state.view);
  state.begin_epoch();
  state.view.is_watched = 0;
  if (state.probe != nullptr) std::exchange(state.probe, nullptr)->iteration_ends(state);
  assert_valid(state);
  return problem == abi::Problem::None && state.host.steps_allowed <= 0 ? abi::Problem::TooMuchWork : problem;
}

}  // namespace gai::runtime
