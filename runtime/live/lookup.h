// Finds and reads cells, members and globals by the names that the inspector shows.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "runtime/api/world.h"
#include "runtime/world/state.h"

namespace gai::live {

// A named cell, or one as in `Guard#12`. Gives 0 if there is none.
abi::Ref find_cell(gai_world& world, std::string_view name);
abi::Ref required_cell(gai_world& world, std::string_view name);
std::string cell_name(const runtime::CellIdentity& cell);

// A member or a global.
struct Variable {
  const abi::Type& type() const { return api::layout_of(*place->type); }

  const api::Place* place;
  uint64_t handle;
  bool is_global;
};

std::vector<Variable> members_of(const gai_world& world, uint32_t cell_type);
std::vector<Variable> globals_of(const gai_world& world);
std::optional<Variable> find_variable(const std::vector<Variable>& variables, std::string_view name);

// Its value as it is now, until the next read. Null, with `fault` set, if a lazy val has a fault.
const void* read_variable(gai_world& world, const Variable& variable, abi::Ref cell, abi::Fault& fault);

// As a script would write it.
std::string source_text(const gai_world& world, const abi::Type& type, const void* value);
// Of a bool, an enum, a number or an instant, which counts in seconds.
std::optional<double> number_in(const abi::Type& type, const void* value);

}  // namespace gai::live
