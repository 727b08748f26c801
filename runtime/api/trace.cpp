// The calls of <gai/trace.h>.
#include "runtime/api/files.h"
#include "runtime/api/host_memory.h"
#include "runtime/api/world.h"
#include "runtime/trace/page.h"
#include "runtime/trace/recorder.h"

namespace gai::api {

struct Trace {
  static constexpr size_t kMemoryPerByte = 3;  // and one more for the page
  static constexpr size_t kSpareMemory = 32'000'000;

  Trace(const gai_allocator& source, const runtime::trace::Settings& settings, size_t page_bytes)
      : allocator(source),
        memory(to_allocator(source), (kMemoryPerByte * page_bytes) + kSpareMemory),
        page_memory(to_allocator(source)),
        recorder(memory, settings),
        page(&page_memory) {}

  const gai_allocator allocator;
  runtime::Memory memory;
  runtime::Memory page_memory;
  runtime::trace::Recorder recorder;
  std::pmr::vector<uint8_t> page;
};

namespace {

void destroy_trace(Trace* trace) { destroy_with(gai_allocator(trace->allocator), trace); }

void check_trace_def(const gai_trace_def& def) {
  if (def.cell_count > 0) required(def.cells, "cells");
  if (def.name_count > 0) required(def.names, "names");
  if (def.first_iteration < 0 || def.first_iteration > def.last_iteration)
    refuse(GAI_ERROR_ARGUMENT, "no iteration lies from %d to %d", def.first_iteration, def.last_iteration);
  if (def.max_bytes < GAI_TRACE_LEAST_BYTES || def.max_bytes > GAI_TRACE_MOST_BYTES) {
    refuse(GAI_ERROR_ARGUMENT, "a trace takes from %d to %d bytes, not %zu", GAI_TRACE_LEAST_BYTES,
           GAI_TRACE_MOST_BYTES, def.max_bytes);
  }
}

void select_cells(runtime::trace::Selection& selection, const gai_trace_def& def, runtime::State& state) {
  for (const gai_cell cell : std::span(def.cells, def.cell_count)) {
    if (!state.cells.exists(cell.id)) expect_done(abi::Problem::CellGone);
    selection.add_serial(state.cells.serial_of(cell.id));
  }
  for (const char* name : std::span(def.names, def.name_count)) {
    if (!selection.add_name(required(name, "a name"), state.module))
      refuse(GAI_ERROR_NOT_FOUND, "the script has no cell, cell type or behaviour `%s`", name);
  }
}

std::span<const uint8_t> finish_page(gai_world& world) {
  if (world.trace == nullptr) refuse(GAI_ERROR_STATE, "the world has no trace: call gai_trace_start first");
  Trace& trace = *world.trace;
  trace.recorder.finish(world.core.state());
  world.core.persistent().probe = nullptr;
  runtime::trace::write_page(trace.page, trace.recorder);
  return trace.page;
}

}  // namespace
}  // namespace gai::api

using namespace gai::api;

gai_trace_def gai_default_trace_def() {
  return {
      .last_iteration = INT32_MAX, .max_bytes = GAI_TRACE_DEFAULT_BYTES, .internal = kDefMark<gai_trace_def>};
}

gai_status gai_trace_start(gai_world* world, const gai_trace_def* def) {
  namespace trace = gai::runtime::trace;
  return with_started_world(world, [&] {
    const gai_trace_def chosen =
        def != nullptr ? checked_def(def, "gai_default_trace_def") : gai_default_trace_def();
    check_trace_def(chosen);
    const trace::Settings settings{.title = chosen.title != nullptr ? chosen.title : "",
                                   .first_iteration = chosen.first_iteration,
                                   .last_iteration = chosen.last_iteration,
                                   .room = trace::room_in_page(chosen.max_bytes),
                                   .sources = {chosen.read_source, chosen.user}};
    const gai_allocator& allocator = world->def.allocator;
    decltype(world->trace) started(create_with<Trace>(allocator, allocator, settings, chosen.max_bytes),
                                   destroy_trace);
    select_cells(started->recorder.selection(), chosen, world->core.state());
    world->trace = std::move(started);
    world->core.persistent().probe = &world->trace->recorder;
  });
}

gai_status gai_trace_page(gai_world* world, gai_bytes* page) {
  return with_world(world, [&] {
    *required(page, "page") = {};
    const std::span bytes = finish_page(*world);
    *page = {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
  });
}

gai_status gai_trace_write(gai_world* world, const char* path) {
  return with_world(world, [&] {
    required(path, "path");
    write_atomically(path, finish_page(*world));
  });
}

gai_status gai_trace_discard(gai_world* world) {
  return with_world(world, [&] {
    world->core.persistent().probe = nullptr;
    world->trace.reset();
  });
}

gai_trace_report gai_trace_status(const gai_world* world) {
  if (world == nullptr || world->trace == nullptr) return {};
  const gai::runtime::trace::Recorder& recorder = world->trace->recorder;
  const gai::runtime::trace::Summary summary = recorder.summary();
  return {.is_recording = recorder.is_open(),
          .is_thinned = summary.is_thinned,
          .is_cut_short = summary.is_cut_short,
          .iterations = static_cast<int32_t>(summary.iterations),
          .bytes = gai::runtime::trace::page_size(summary.bytes)};
}
