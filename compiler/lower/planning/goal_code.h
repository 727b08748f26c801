// A goal's domain, with the functions through which the planner runs the script's code. It mirrors
// runtime/abi/planning.h.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/lower/planning/domain.h"

namespace gai::lower {

class Lowering;

// What code sees when the planner runs it for one goal of one cell type.
struct ImaginedState {
  std::string name;
  Domain domain;
  ChangeDependence variables;  // tells which code reads any of the domain's
};

// The record of one variant of a rule: its bindings, and then a Fault and a value for each input.
struct VariantRecord {
  VariantRecord(const ir::Module& module, const PlannedRule& rule);

  size_t fault_field(size_t input) const { return bindings + (2 * input); }
  size_t value_field(size_t input) const { return fault_field(input) + 1; }

  size_t bindings;
  std::vector<check::TypeRef> fields;
};

struct GoalCode {
  ImaginedState state;
  source::Span span;
  std::optional<int32_t> limit;
  std::map<const PlannedRule*, check::InstanceId>
      grounds{};  // but for a rule that has only one, empty variant
  std::map<const PlannedClause*, check::InstanceId> clauses{};  // but for a clause that is an input
  // What computes a lazy val in the cells of one type, or with null a top-level one. A derived one has a
  // function only for the types in which some clause may read it.
  std::map<std::pair<Subject, const CellType*>, check::InstanceId> lazies{};
};

std::shared_ptr<const GoalCode> add_goal(Lowering& lowering, const CellType& type,
                                         const ActionIndex& action_index, const check::Option& goal);

}  // namespace gai::lower
