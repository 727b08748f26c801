#include "runtime/live/breakpoints.h"

#include <algorithm>

#include "runtime/abi/brain.h"
#include "runtime/live/condition.h"

namespace gai::live {
namespace {

constexpr size_t kMostBreakpoints = 64;

bool applies_to(const Breakpoint& breakpoint, const abi::CellType& type, const runtime::CellIdentity& cell) {
  return breakpoint.cells.has_all_of(type) || breakpoint.cells.has(cell);
}

Breakpoint::Kind kind_named(std::string_view name) {
  if (name == "starts") return Breakpoint::Kind::Starts;
  if (name == "meets") return Breakpoint::Kind::Meets;
  if (name != "faults") api::refuse(GAI_ERROR_ARGUMENT, "a cell `starts`, `faults` or `meets` something");
  return Breakpoint::Kind::Faults;
}

}  // namespace

std::set<std::string> startable_names(const abi::Module& module) {
  std::set<std::string> names;
  for (const abi::CellType& type : module.cell_types) {
    if (type.brain == nullptr) continue;
    for (const abi::Option& option : type.brain->options) names.insert(option.name);
    for (const abi::Action& action : type.brain->actions) names.insert(action.name);
  }
  return names;
}

std::string missing_name(const Breakpoint& breakpoint, const abi::Module& module) {
  runtime::trace::Selection cells(*std::pmr::new_delete_resource());
  if (!breakpoint.who.empty() && !cells.add_name(breakpoint.who, module))
    return "the script has no cell, cell type or behaviour `" + breakpoint.who + "`";
  if (breakpoint.kind == Breakpoint::Kind::Starts && !startable_names(module).contains(breakpoint.subject))
    return "the script has no option or action `" + breakpoint.subject + "`";
  return "";
}

void Breakpoints::add(gai_world& world, std::string_view kind, const std::string& who,
                      const std::string& subject) {
  if (all_.size() == kMostBreakpoints)
    api::refuse(GAI_ERROR_LIMIT, "there may be %zu breakpoints", kMostBreakpoints);
  Breakpoint added{last_id_ + 1, kind_named(kind), who, subject,
                   (who.empty() ? "any cell" : who) + " " + std::string(kind)};
  if (added.kind != Breakpoint::Kind::Faults) added.title += " " + subject;
  if (const std::string missing = missing_name(added, world.core.module()); !missing.empty())
    api::refuse(GAI_ERROR_NOT_FOUND, "%.250s", missing.c_str());
  if (!who.empty()) added.cells.add_name(who, world.core.module());
  if (added.kind == Breakpoint::Kind::Meets) find_meeting(world, added, false);
  if (!added.problem.empty()) api::refuse(GAI_ERROR_ARGUMENT, "%s", added.problem.c_str());
  all_.push_back(std::move(added));
  ++last_id_;
}

void Breakpoints::remove(std::string_view id) {
  all_.remove_if([&](const Breakpoint& breakpoint) { return std::to_string(breakpoint.id) == id; });
}

void Breakpoints::report(const Breakpoint& breakpoint, const runtime::CellIdentity& cell, int32_t iteration,
                         const std::string& what) {
  const std::tuple order(iteration, cell.serial, breakpoint.id);
  const std::scoped_lock lock(mutex_);
  if (hit_ && hit_->order <= order) return;
  const std::string name = cell_name(cell);
  hit_ = {order, name, "In iteration " + std::to_string(iteration) + ", " + name + " " + what};
}

void Breakpoints::note_start(const runtime::State& state, abi::Ref cell, std::string_view name) {
  for (const Breakpoint& breakpoint : all_) {
    if (breakpoint.kind != Breakpoint::Kind::Starts || breakpoint.subject != name) continue;
    const runtime::CellIdentity identity = state.cells.identity_of(cell);
    if (applies_to(breakpoint, state.module.cell_types[state.cells.slot(cell).cell_type], identity))
      report(breakpoint, identity, state.view.iteration, "started " + breakpoint.subject);
  }
}

void Breakpoints::note_fault(const runtime::State& state, const runtime::FaultReport& fault) {
  // The cell may be gone by now, so its type is found by name.
  const abi::CellType* type = std::ranges::find_if(
      state.module.cell_types, [&](const abi::CellType& one) { return fault.identity.type == one.name; });
  if (type == state.module.cell_types.end()) return;
  for (const Breakpoint& breakpoint : all_) {
    if (breakpoint.kind == Breakpoint::Kind::Faults && applies_to(breakpoint, *type, fault.identity)) {
      report(breakpoint, fault.identity, fault.iteration,
             std::string("had a fault: ") + runtime::describe(abi::problem_of(fault.fault)));
    }
  }
}

// A condition need not fit every cell type: `health < 30` leaves out those without health.
std::set<uint64_t> Breakpoints::find_meeting(gai_world& world, Breakpoint& breakpoint, bool reports) {
  const runtime::State& state = world.core.state();
  std::set<uint64_t> meeting;
  bool fits_any = false;
  breakpoint.problem.clear();
  for (uint32_t type = 0; type < state.module.cell_types.size; ++type) {
    const abi::CellType& declared = state.module.cell_types[type];
    std::vector<abi::Ref> cells;
    for (const abi::Ref cell : world.core.cells(type)) {
      if (applies_to(breakpoint, declared, state.identify(cell))) cells.push_back(cell);
    }
    if (cells.empty() && !breakpoint.cells.has_all_of(declared)) continue;
    try {
      const Condition condition(world, type, breakpoint.subject);
      fits_any = true;
      for (const abi::Ref cell : cells) {
        if (!condition.holds(cell)) continue;
        const runtime::CellIdentity identity = state.identify(cell);
        meeting.insert(identity.serial);
        if (reports && !breakpoint.meeting.contains(identity.serial))
          report(breakpoint, identity, state.view.iteration - 1, "met " + breakpoint.subject);
      }
    } catch (const api::Refusal& refusal) {
      // A type that has the names tells more than one that lacks them.
      if (breakpoint.problem.empty() || refusal.error.status != GAI_ERROR_NOT_FOUND)
        breakpoint.problem = refusal.error.message;
    }
  }
  if (fits_any) breakpoint.problem.clear();
  return meeting;
}

void Breakpoints::check_conditions(gai_world& world) {
  for (Breakpoint& breakpoint : all_) {
    if (breakpoint.kind == Breakpoint::Kind::Meets)
      breakpoint.meeting = find_meeting(world, breakpoint, true);
  }
}

}  // namespace gai::live
