#include "runtime/api/output.h"

#include <cstring>

#include "runtime/api/world.h"
#include "runtime/brain/brains.h"
#include "runtime/values/text.h"

namespace gai::api {
namespace {

static_assert(GAI_FAULT_DIVISION_BY_ZERO == static_cast<int>(abi::Problem::DivisionByZero) &&
                  GAI_FAULT_TOO_MUCH_WORK == static_cast<int>(abi::Problem::TooMuchWork),
              "a Problem's number is its public kind");

gai_fault fault_of(const Catalogue& catalogue, abi::Fault fault, abi::Ref cell, int32_t iteration) {
  const abi::Problem problem = abi::problem_of(fault);
  return {.kind = static_cast<gai_fault_kind>(problem),
          .message = runtime::describe(problem),
          .location = catalogue.location_of(abi::site_of(fault)),
          .cell = {cell},
          .cell_name = "",
          .iteration = iteration};
}

void append_cell_name(std::pmr::string& texts, abi::Ref cell, const runtime::CellIdentity& identity) {
  if (cell != 0) runtime::append_cell(texts, identity);
  texts += '\0';
}

// Gives the text at `cursor`, and moves on to the one after it.
const char* take_text(const char*& cursor) {
  const char* text = cursor;
  cursor += std::strlen(text) + 1;
  return text;
}

}  // namespace

Output::Output(std::pmr::memory_resource& memory)
    : events_(&memory),
      action_events_(&memory),
      prints_(&memory),
      faults_(&memory),
      cell_names_(&memory),
      notes_(&memory),
      failure_texts_(&memory) {}

void Output::clear() {
  events_.clear();
  action_events_.clear();
  prints_.clear();
  faults_.clear();
  cell_names_.clear();
  fault_total_ = 0;
}

void Output::gather(const runtime::World& world, const Catalogue& catalogue,
                    std::span<const runtime::FaultReport> faults, size_t total) {
  clear();
  fault_total_ = total;
  for (const runtime::Event& event : world.events()) {
    const gai_signal_info& signal = catalogue.schema().signals[event.signal];
    events_.push_back(
        {signal.handle, signal.name, {signal.arguments, event.arguments}, {event.cell}, event.iteration});
  }
  for (const runtime::ActionEvent& event : brains_of(world.state()).host().events()) {
    const bool starts = event.arguments != nullptr;
    const gai_value arguments{starts ? catalogue.types().get(event.action->parameters) : nullptr,
                              event.arguments};
    action_events_.push_back(
        {starts ? GAI_ACTION_START : GAI_ACTION_CANCEL,
         event.action->name,
         {event.token},
         {event.cell},
         arguments,
         event.iteration,
         {event.bindings != nullptr ? catalogue.types().get(event.action->bindings) : nullptr,
          event.bindings}});
  }
  for (const runtime::Print& print : world.prints()) prints_.push_back(to_public(print));

  for (const runtime::FaultReport& report : faults)
    append_cell_name(cell_names_, report.cell, report.identity);
  const char* cursor = cell_names_.data();
  for (const runtime::FaultReport& report : faults) {
    faults_.push_back(fault_of(catalogue, report.fault, report.cell, report.iteration));
    faults_.back().cell_name = take_text(cursor);
  }
}

const gai_fault& Output::set_failure(const runtime::World& world, const Catalogue& catalogue,
                                     abi::Fault fault, abi::Ref cell) {
  // The fault stands even if its details then run out of memory.
  gai_fault& failure = failure_.emplace(fault_of(catalogue, fault, cell, world.iteration()));
  std::span<const runtime::NotedValue> values;
  if (failure.kind == GAI_FAULT_EXPECT_FAILED) values = world.noted_values();
  failure_texts_.clear();
  append_cell_name(failure_texts_, cell, world.names().identify(cell));
  for (const runtime::NotedValue& noted : values) {
    failure_texts_.append(noted.source).append(1, '\0').append(noted.value).append(1, '\0');
  }
  notes_.resize(values.size());

  const char* cursor = failure_texts_.data();
  failure.cell_name = take_text(cursor);
  for (gai_note& note : notes_) note = {take_text(cursor), take_text(cursor)};
  failure.notes = notes_.data();
  failure.note_count = static_cast<uint32_t>(notes_.size());
  return failure;
}

}  // namespace gai::api

gai_events gai_world_events(const gai_world* world) {
  return world != nullptr ? world->output.events() : gai_events{};
}

gai_prints gai_world_prints(const gai_world* world) {
  return world != nullptr ? world->output.prints() : gai_prints{};
}

gai_faults gai_world_faults(const gai_world* world) {
  return world != nullptr ? world->output.faults() : gai_faults{};
}

const gai_fault* gai_world_failure(const gai_world* world) {
  return world != nullptr && !world->refused_as_busy ? world->output.failure() : nullptr;
}
