// The struct that stands for a cell of one type or behaviour, with a property for each member.
#pragma once

#include <string>
#include <vector>

#include "gai/gai.hpp"
#include "tools/csharp/types.h"

namespace gai::tools::csharp {

// A cell type, or a behaviour with the members that all its types have.
struct CellGroup {
  std::string script_name;
  std::string name;
  gai_cell_type handle;
  std::vector<gai_member_info> members;
  bool can_spawn = false;
};

// Also names them in `types`.
std::vector<CellGroup> cell_groups(const Module& module, Types& types);
std::string cell_struct(const CellGroup& group, Types& types);

// A member or a global.
struct Value {
  const char* script_name;
  const gai_type& type;
  gai_role role;
  uint64_t handle;
};

// `generic` is "Member" or "Global".
std::string handle_field(const char* generic, const std::string& name, const Value& value, Types& types);
// `place` is the arguments by which the world finds the value.
std::string property(const std::string& name, const std::string& place, const Value& value, Types& types);

}  // namespace gai::tools::csharp
