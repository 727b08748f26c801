// A goal's planning problem, cut down to what the goal can depend on. It mirrors runtime/abi/planning.h.
#pragma once

#include <vector>

#include "compiler/lower/planning/relevance.h"
#include "runtime/abi/terms.h"

namespace gai::lower {

// Which cell a clause reads or writes.
struct AccessedCell {
  enum class Kind : uint8_t { Own, Binding, Input, Any };

  Kind kind = Kind::Own;
  size_t index = 0;  // of the binding or the input

  friend auto operator<=>(const AccessedCell&, const AccessedCell&) = default;
};

struct PlannedAccess {
  Subject subject{};
  AccessedCell cell{};

  friend auto operator<=>(const PlannedAccess&, const PlannedAccess&) = default;
};

struct PlannedLiteral {
  Subject subject{};
  bool value = false;
  const check::Expr* origin = nullptr;  // the condition or the effect that it is a part of
  uint32_t unplanned_writer = 0;
};

struct PlannedClause {
  const check::Expr* code = nullptr;
  std::optional<size_t> input{};  // if it is one as a whole
  std::set<PlannedAccess> reads{};
  PlannedAccess target{};  // of an effect
  uint32_t term = 0;
  bool asks_world = false;
  uint32_t unplanned_writer = 0;
};

struct PlannedRule {
  const check::Action* action = nullptr;  // null for the goal; valid only as long as the ActionIndex
  uint32_t index = 0;                     // in `Brain::actions`
  std::vector<check::Binding> bindings{};
  // The largest parts of its clauses that no plan can affect. Each is evaluated once for each variant.
  std::vector<const check::Expr*> inputs{};
  std::vector<PlannedLiteral> tests{};
  std::vector<PlannedClause> conditions{};
  std::vector<PlannedLiteral> flips{};
  std::vector<PlannedClause> effects{};
  std::optional<PlannedClause> cost{};
  float least_cost = 0;
};

struct PlannedVariable {
  Subject subject{};
  bool is_planned = false;
  bool is_own = false;
  bool is_foreign = false;  // some clause reaches it through a reference
  bool is_derived = false;  // a lazy val that a plan can affect through its definition
};

struct Domain {
  std::vector<PlannedVariable> variables;
  std::map<Subject, uint32_t> numbers;  // in `variables`
  uint32_t bits = 0;
  PlannedRule goal;
  std::vector<PlannedRule> actions;
  std::vector<abi::Term> terms;
  bool knows_self = false;
  bool is_opaque = false;
};

Domain plan_domain(const Plan& plan, const ActionIndex& action_index, const check::Option& goal,
                   const Meter& meter);

}  // namespace gai::lower
