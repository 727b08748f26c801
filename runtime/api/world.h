// The object behind a gai_world. The runtime::World inside it trusts its caller, so this layer adds what
// makes any call from a host safe: it checks the world's stage, refuses re-entry, and keeps the latest error
// message.
#pragma once

#include <atomic>
#include <cstddef>
#include <memory_resource>
#include <string>
#include <vector>

#include "gai/gai.h"
#include "runtime/api/continuity.h"
#include "runtime/api/errors.h"
#include "runtime/api/handle_aliases.h"
#include "runtime/api/host_bindings.h"
#include "runtime/api/input_hooks.h"
#include "runtime/api/module.h"
#include "runtime/api/output.h"
#include "runtime/world/world.h"

namespace gai::live {
class Session;
}
namespace gai::replay {
class Writer;
}

namespace gai::api {

struct Trace;

enum class Stage : uint8_t {
  Created,
  Started,
  Broken,  // its consts, graphs, globals or named cells had a fault
};

struct BoundExtern {
  gai_world* world = nullptr;
  gai_extern_fn* function = nullptr;
  void* user = nullptr;
  const abi::Extern* declared = nullptr;
};

}  // namespace gai::api

struct gai_world {
  gai_world(gai_module& shared, const gai_world_def& definition);

  const gai::api::Catalogue& catalogue() const { return module->catalogue; }
  // A zeroed, aligned scratch buffer for one value. It is valid until the next call of this function.
  std::byte* stage_value(size_t size);

  gai_world_def def;
  gai::api::SharedModule module;
  gai::api::SharedModule other_tier;  // of the same script, if the present State has run one
  gai::runtime::Memory memory;
  gai::runtime::World core;
  gai::api::Output output;
  gai::api::Stage stage = gai::api::Stage::Created;
  std::pmr::vector<gai::api::BoundExtern> externs;  // by the module's numbers
  gai::api::HostBindings bindings;
  gai::api::HandleAliases handles{memory};
  gai::api::Continuity continuity;
  // The deleter comes with the trace, so a game that records none links none of its code.
  std::unique_ptr<gai::api::Trace, void (*)(gai::api::Trace*)> trace{nullptr, nullptr};
  std::unique_ptr<gai::live::Session, void (*)(gai::live::Session*)> live{nullptr, nullptr};

  int32_t decision_budget = 0;
  int64_t planning_budget = GAI_DEFAULT_PLANNING_BUDGET;
  uint32_t log_channels = 0;
  gai_log_fn* on_log = nullptr;
  void* log_user = nullptr;

  std::pmr::vector<uint64_t> staged;
  std::pmr::vector<uint64_t> snippet_result;
  std::pmr::monotonic_buffer_resource lazy_lists;  // of the latest read of lazy vals
  std::pmr::string formatted;
  // Of the latest gai_get_brain_status
  std::pmr::vector<gai_channel_status> channel_statuses;
  std::pmr::vector<const char*> running_actions;

  // An extern fn that calls in is refused on whichever thread it runs, so it must not touch `error`.
  std::atomic<bool> busy = false;
  std::atomic<bool> refused_as_busy = false;
  gai_error_info error{};

  gai::api::InputHooks* inputs = nullptr;  // null unless a replay is being written
  // It comes last, as its destructor still hashes the world.
  std::unique_ptr<gai::replay::Writer, void (*)(gai::replay::Writer*)> replay{nullptr, nullptr};
};

namespace gai::api {

// Runs the body of a call on a world: one call at a time, in the standard float mode, and with any error
// message kept in the world.
template <typename Body>
gai_status with_world(gai_world* world, Body body) noexcept {
  if (world == nullptr) return GAI_ERROR_ARGUMENT;
  if (world->busy.load(std::memory_order_acquire)) {
    world->refused_as_busy = true;
    return GAI_ERROR_BUSY;
  }
  world->busy.store(true, std::memory_order_relaxed);
  const runtime::StandardFloats floats;
  gai_status status = GAI_OK;
  try {
    body();
  } catch (...) {
    status = report_exception(&world->error);
    world->refused_as_busy = false;
    if (status != GAI_ERROR_FAULT) world->output.clear_failure();
  }
  if (world->inputs != nullptr) world->inputs->call_ends(status);
  world->busy.store(false, std::memory_order_release);
  return status;
}

// Passes the host's settings for brains, such as the decision budget and the log, to the present State.
void install_brain_hooks(gai_world& world);

[[noreturn]] void refuse_stage(Stage stage);

template <typename Body>
gai_status with_started_world(gai_world* world, Body body) noexcept {
  return with_world(world, [&] {
    if (world->stage != Stage::Started) refuse_stage(world->stage);
    body();
  });
}

// A new State gets the host's settings when it is constructed, and the host's hooks right afterwards.
runtime::Settings to_settings(gai_world_def& def, const gai_module& module);
void install_hooks(gai_world& world);
// Tells the world's present State which extern fns and actions the host has bound.
void attach_bindings(gai_world& world);

// Refuses if the runtime could not do what the host asked.
void expect_done(abi::Problem problem);
// Refuses if an allocation has failed since the count of failures was `before`. Script code sees that as a
// fault, but which cell gets it depends on the threads, so the host has to know too.
void expect_no_failed_allocation(const gai_world& world, uint64_t before);
// Refuses if script code that ran for the host, on `cell` or on none, had a fault.
void expect_no_fault(gai_world& world, abi::Fault fault, abi::Ref cell = 0);
// The same for code of another module.
void expect_no_fault(gai_world& world, const Catalogue& code, abi::Fault fault, abi::Ref cell = 0);

}  // namespace gai::api
