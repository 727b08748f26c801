// The C API for creating, starting, stepping and destroying a world, and for running its tests and snippets.
#include "runtime/api/world.h"

#include <algorithm>
#include <cmath>

#include "runtime/api/host_memory.h"
#include "runtime/brain/brains.h"
#include "runtime/world/float_mode.h"

namespace gai::api {
namespace {

// The runtime wants to know which worker runs a task, and a host's job system need not say. So the host runs
// one task for each worker, and those share out the runtime's.
void run_on_host_jobs(void* user, int32_t count, runtime::Jobs::Task task, void* data) {
  struct Batch {
    int32_t count;
    runtime::Jobs::Task task;
    void* data;
    std::atomic<int32_t> next = 0;
  } batch{count, task, data};
  const auto work = [](void* context, uint32_t worker) {
    const runtime::StandardFloats floats;
    Batch& shared = *static_cast<Batch*>(context);
    // Relaxed, so that ThreadSanitizer sees no order between tasks that could hide a race.
    const auto take = [&] { return shared.next.fetch_add(1, std::memory_order_relaxed); };
    for (int32_t index = take(); index < shared.count; index = take()) {
      shared.task(shared.data, index, static_cast<int32_t>(worker));
    }
  };
  const gai_jobs& jobs = *static_cast<const gai_jobs*>(user);
  jobs.parallel_for(jobs.user, std::min(jobs.thread_count, static_cast<uint32_t>(count)), work, &batch);
}

runtime::Limits to_limits(const gai_limits& limits, size_t largest_frame) {
  if (limits.memory_bytes == 0 || limits.stack_bytes == 0 || limits.total_steps <= 0 ||
      std::min({limits.recursion_depth, limits.cell_steps, limits.host_steps, limits.cells,
                limits.list_length, limits.effects, limits.signals}) <= 0) {
    refuse(GAI_ERROR_ARGUMENT, "every limit must be above 0");
  }
  // A function checks for stack overflow only after it has taken its frame, and the outermost one never
  // checks. So there must be room for two of the largest frames.
  if (2 * largest_frame > limits.stack_bytes) {
    refuse(GAI_ERROR_LIMIT,
           "a function or block of the script is so long that it needs %zu bytes of stack, but `stack_bytes` "
           "is %zu",
           2 * largest_frame, limits.stack_bytes);
  }
  return {.cell_steps = limits.cell_steps,
          .host_steps = limits.host_steps,
          .depth = limits.recursion_depth,
          .stack_bytes = limits.stack_bytes - largest_frame,
          .cells = limits.cells,
          .list_length = limits.list_length,
          .effects = limits.effects,
          .signals = limits.signals,
          .total_steps = limits.total_steps};
}

void forward_print(void* user, const runtime::Print& print) noexcept {
  const gai_world_def& def = *static_cast<const gai_world_def*>(user);
  const gai_print shown = to_public(print);
  try {
    def.on_print(def.user, &shown);
  } catch (...) {
    return;  // It cannot unwind through compiled code, and a lost print must not change the world.
  }
}

void gather_output(gai_world& world) {
  world.output.gather(world.core, world.catalogue(), world.core.faults(), world.core.fault_count());
}

std::byte* zeros_in(std::pmr::vector<uint64_t>& words, size_t size) {
  words.assign((size / sizeof(uint64_t)) + 1, 0);
  return reinterpret_cast<std::byte*>(words.data());
}

abi::Fault run_entry(gai_world& world, const abi::Entry& entry) {
  if (world.inputs != nullptr) world.inputs->call_is(Call::HostCode);
  world.output.clear();
  void* variables = world.stage_value(entry.variables != nullptr ? entry.variables->size : 0);
  void* result = zeros_in(world.snippet_result, entry.result != nullptr ? entry.result->size : 0);
  return world.core.run(world.catalogue().table(), entry, variables, result);
}

}  // namespace

runtime::Settings to_settings(gai_world_def& def, const gai_module& module) {
  runtime::Settings settings{.seed = def.seed,
                             .limits = to_limits(def.limits, module.largest_frame),
                             .make_brains = runtime::make_brains};
  if (def.jobs.parallel_for == nullptr) return settings;
  if (def.jobs.thread_count < 1 || def.jobs.thread_count > GAI_MAX_THREADS) {
    refuse(GAI_ERROR_ARGUMENT, "a job system has from 1 to %d threads, not %u", GAI_MAX_THREADS,
           def.jobs.thread_count);
  }
  settings.jobs = {run_on_host_jobs, &def.jobs, static_cast<int32_t>(def.jobs.thread_count)};
  return settings;
}

void install_hooks(gai_world& world) {
  install_brain_hooks(world);
  if (world.def.on_print != nullptr) world.core.set_print_handler({forward_print, &world.def});
}

void refuse_stage(Stage stage) {
  switch (stage) {
    case Stage::Created:
      refuse(GAI_ERROR_STATE, "the world has not been started: call gai_world_start first");
    case Stage::Started: refuse(GAI_ERROR_STATE, "the world has been started already");
    case Stage::Broken: break;
  }
  refuse(GAI_ERROR_STATE, "the world failed to start, and can only be destroyed");
}

void expect_done(abi::Problem problem) {
  gai_status status = GAI_ERROR_ARGUMENT;
  switch (problem) {
    case abi::Problem::None: return;
    case abi::Problem::OutOfMemory: status = GAI_ERROR_MEMORY; break;
    case abi::Problem::CellGone: status = GAI_ERROR_STALE_CELL; break;
    case abi::Problem::Interrupted: status = GAI_ERROR_INTERRUPTED; break;
    case abi::Problem::ListTooLong:
    case abi::Problem::ValueTooLarge:
    case abi::Problem::TooMuchWork:
    case abi::Problem::TooManyCells:
    case abi::Problem::TooManyEffects:
    case abi::Problem::TooManySteps: status = GAI_ERROR_LIMIT; break;
    default: break;
  }
  refuse(status, "%s", runtime::describe(problem));
}

void expect_no_failed_allocation(const gai_world& world, uint64_t before) {
  if (world.memory.refusals() != before) expect_done(abi::Problem::OutOfMemory);
}

void expect_no_fault(gai_world& world, abi::Fault fault, abi::Ref cell) {
  expect_no_fault(world, world.catalogue(), fault, cell);
}

void expect_no_fault(gai_world& world, const Catalogue& code, abi::Fault fault, abi::Ref cell) {
  if (fault == 0) return;
  // A fault without a source position means that the runtime itself ran out of memory.
  if (fault == abi::fault_at(0, abi::Problem::OutOfMemory)) expect_done(abi::Problem::OutOfMemory);
  if (abi::problem_of(fault) == abi::Problem::Interrupted) expect_done(abi::Problem::Interrupted);
  const gai_fault& failure = world.output.set_failure(world.core, code, fault, cell);
  const gai_location& at = failure.location;
  if (*at.file == '\0') refuse(GAI_ERROR_FAULT, "%s", failure.message);
  refuse(GAI_ERROR_FAULT, "%s:%u:%u: %s", at.file, at.line, at.column, failure.message);
}

}  // namespace gai::api

using namespace gai::api;

gai_world::gai_world(gai_module& shared, const gai_world_def& definition)
    : def(definition),
      module(share(shared)),
      memory(to_allocator(def.allocator), def.limits.memory_bytes),
      core(catalogue().table(), memory, to_settings(def, shared)),
      output(memory),
      externs(catalogue().schema().extern_count, &memory),
      bindings(memory),
      continuity(memory, def.allocator),
      staged(&memory),
      snippet_result(&memory),
      lazy_lists(&memory),
      formatted(&memory),
      channel_statuses(&memory),
      running_actions(&memory) {
  install_hooks(*this);
}

std::byte* gai_world::stage_value(size_t size) { return zeros_in(staged, size); }

gai_world_def gai_default_world_def() {
  const gai::runtime::Limits limits;
  return {.limits = {.memory_bytes = gai::runtime::Memory::kDefaultLimit,
                     .stack_bytes = limits.stack_bytes,
                     .recursion_depth = limits.depth,
                     .cell_steps = limits.cell_steps,
                     .host_steps = limits.host_steps,
                     .cells = limits.cells,
                     .list_length = limits.list_length,
                     .effects = limits.effects,
                     .signals = limits.signals,
                     .total_steps = limits.total_steps},
          .internal = kDefMark<gai_world_def>};
}

gai_status gai_world_create(gai_module* module, const gai_world_def* def, gai_world** world,
                            gai_error_info* error) {
  return at_api_boundary(error, [&] {
    *required(world, "world") = nullptr;
    const gai_world_def chosen =
        def != nullptr ? checked_def(def, "gai_default_world_def") : gai_default_world_def();
    *world = create_with<gai_world>(chosen.allocator, *required(module, "module"), chosen);
  });
}

gai_status gai_world_destroy(gai_world* world) {
  if (world == nullptr) return GAI_OK;
  const gai_status status = with_world(world, [] {});
  if (status == GAI_OK) destroy_with(world->def.allocator, world);
  return status;
}

gai_status gai_world_start(gai_world* world) {
  return with_world(world, [&] {
    if (world->stage != Stage::Created) refuse_stage(world->stage);
    if (world->inputs != nullptr) world->inputs->call_is(Call::Start);
    world->stage = Stage::Broken;
    expect_no_fault(*world, world->core.load());
    world->stage = Stage::Started;
    const uint64_t refusals = world->memory.refusals();
    const gai::abi::Fault fault = world->def.skip_setup ? 0 : world->core.run_setup();
    gather_output(*world);
    expect_no_fault(*world, fault);
    expect_no_failed_allocation(*world, refusals);
  });
}

gai_status gai_step(gai_world* world, float dt) {
  return with_started_world(world, [&] {
    if (!std::isfinite(dt) || dt < 0) refuse(GAI_ERROR_ARGUMENT, "`dt` cannot be %g", dt);
    if (world->inputs != nullptr) world->inputs->call_is(Call::Step, dt);
    const uint64_t refusals = world->memory.refusals();
    const gai::abi::Problem problem = world->core.step(1, dt);
    gather_output(*world);
    expect_no_failed_allocation(*world, refusals);
    expect_done(problem);
  });
}

void gai_world_interrupt(gai_world* world) {
  if (world != nullptr) world->core.interrupt();
}

gai_status gai_run_test(gai_world* world, uint32_t index) {
  return with_started_world(world, [&] {
    const Catalogue& catalogue = world->catalogue();
    if (index >= catalogue.schema().test_count) refuse(GAI_ERROR_NOT_FOUND, "there is no test %u", index);
    const gai::abi::Fault fault = run_entry(*world, catalogue.test(index));
    const std::span first = world->core.unread_faults();
    const std::pmr::vector<gai::runtime::FaultReport> kept(first.begin(), first.end(), &world->memory);
    const auto unread = static_cast<size_t>(world->core.take_faults());
    world->output.gather(world->core, catalogue, kept, unread);
    world->output.clear_failure();
    expect_no_fault(*world, fault);
    if (unread > 0)
      refuse(GAI_ERROR_FAULT, "the test left %zu fault%s unread", unread, unread > 1 ? "s" : "");
  });
}

gai_status gai_run_snippet(gai_world* world, uint32_t index, gai_value* result) {
  if (result != nullptr) *result = {};
  return with_started_world(world, [&] {
    const Catalogue& catalogue = world->catalogue();
    if (index >= catalogue.schema().snippet_count)
      refuse(GAI_ERROR_NOT_FOUND, "there is no snippet %u", index);
    const gai::abi::Entry& entry = catalogue.snippet(index);
    const uint64_t refusals = world->memory.refusals();
    const gai::abi::Fault fault = run_entry(*world, entry);
    gather_output(*world);
    expect_no_fault(*world, fault);
    expect_no_failed_allocation(*world, refusals);
    if (result != nullptr) *result = {catalogue.types().get(entry.result), world->snippet_result.data()};
  });
}

const char* gai_world_error(const gai_world* world) {
  if (world == nullptr) return "`world` is null";
  return world->refused_as_busy ? "the world is in the middle of a step or of another call"
                                : world->error.message;
}

const gai_module* gai_world_module(const gai_world* world) {
  return world != nullptr ? world->module.get() : nullptr;
}

int32_t gai_world_iteration(const gai_world* world) { return world != nullptr ? world->core.iteration() : 0; }

int64_t gai_world_time(const gai_world* world) { return world != nullptr ? world->core.time() : 0; }

size_t gai_world_memory(const gai_world* world) {
  return world != nullptr ? world->memory.bytes_in_use() + world->memory.exempt_bytes() : 0;
}

gai_status gai_world_hash(gai_world* world, uint64_t* hash) {
  return with_started_world(world, [&] { *required(hash, "hash") = world->core.hash(); });
}
