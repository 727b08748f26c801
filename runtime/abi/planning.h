// What the planner knows of a goal: the variables that it can depend on, and the actions that change them.
// Whatever is plainly boolean is data. All else is native code that asks the planner for each variable it
// reads, so the planner alone decides how a state is packed, and sees what the code depends on.
#pragma once

#include "runtime/abi/context.h"
#include "runtime/abi/terms.h"

namespace gai::abi {

// A cell's facts are a bit set: its n-th fact, in the order of its members, is bit n % 64 of word n / 64.
constexpr uint32_t fact_words(uint32_t facts) { return (facts + 63) / 64; }

// The state that the steps of a plan would lead to, as the interface through which planned code reads it.
struct PlanState {
  Frame frame;  // comes first, so that the Frame of a called function leads here
  int32_t row;
  uint32_t running;
  Fault when_fault;  // of the latest variant that `Rule::ground` left out because its `when` faulted
  // `cell` is alive, or 0 for a global. The value lasts until the calling clause returns.
  Fault (*read)(PlanState*, uint32_t variable, Ref cell, const void** value);
  // Whether a plan may change the variable in any cell but this one.
  uint32_t (*changes_others)(PlanState*, uint32_t variable, Ref cell);
  Problem (*add_variant)(PlanState*, const void* record);
  // The objects at which the goal may take an offer, by its place in `Brain::actions`; the nearest first.
  Problem (*offer_objects)(PlanState*, uint32_t action, List* objects);
};

// Where a variable's value comes from until a step sets it.
struct Origin {
  enum class Kind : uint32_t { Fact, Column, Global, Lazy, Derived };

  Kind kind;
  uint32_t index;  // the fact, the column, or the offset in `View::globals`
  Fault (*lazy)(Context*, int32_t row, void* value);                // one that no plan affects
  Fault (*derive)(Context*, PlanState*, int32_t row, void* value);  // it overwrites the Frame
};

// A member, in whichever cell, or a global.
struct Variable {
  static constexpr uint32_t kPlanned = 1;  // an action sets it
  static constexpr uint32_t kOwn = 2;      // the goal depends on it in the planning cell, or it is a global
  static constexpr uint32_t kGlobal = 4;
  static constexpr uint32_t kLazy = 8;
  static constexpr uint32_t kForeign = 16;  // some clause reaches it through a reference

  const Type* type;
  Array<Origin> origins;  // by cell type, up to the last that has it; a global has one
  uint32_t flags;
};

struct Access {
  static constexpr uint32_t kOwn = ~0U;
  static constexpr uint32_t kAnyCell = ~1U;

  uint32_t variable;
  uint32_t cell;  // one of the above, or the offset of a Ref in the variant's record
};

// A condition or an effect that is just `x` or `!x`, for one of the domain's bits.
struct Literal {
  uint32_t bit;
  uint32_t value;
  const char* text;  // of a condition
  uint32_t site;
  uint32_t unplanned_writer;  // as in a Clause
};

// Any other condition, cost or effect.
struct Clause {
  // Gives a bool or a float. For an effect, it changes the target's value in place. Null where no plan can
  // affect the value: then the record holds a Fault at `input`, and the value after it.
  Fault (*run)(Context*, PlanState*, const void* record, void* value);
  Array<Access> reads;  // all the planned variables that it may read
  const char* text;     // of a condition
  uint32_t site;
  uint32_t input;
  Access target;          // of an effect
  uint32_t reads_target;  // it changes the value, rather than replace it
  uint32_t term;          // of a condition or an effect, in `Domain::terms`
  uint32_t asks_world;    // its value can differ between iterations for the same record and variables
  // Of a condition: 0, or 1 plus an action that writes what it reads, but that the goal's plans may not use.
  uint32_t unplanned_writer;
};

// An action, or a goal as an action that has only conditions. A variant of it is a record: its bindings, and
// then a Fault and a value for each part of its clauses that no plan can affect.
struct Rule {
  // Adds each variant that passes `when`. Null if there is always just one, with an empty record.
  Fault (*ground)(Context*, PlanState*, const void* goal_bindings);
  const Type* record;
  Array<Literal> tests;
  Array<Clause> conditions;
  Array<Literal> flips;
  Array<Clause> effects;  // they land in this order, after the flips
  const Clause* cost;     // null if it is always `least_cost`
  float least_cost;
  uint32_t action;  // among all those of the cell type
};

// One for each goal of each cell type.
struct Domain {
  static constexpr uint32_t kKnowsSelf = 1;  // two cells in the same state may get different plans
  // Its code asks the world what no record and no variable holds, such as a route from an imagined place.
  static constexpr uint32_t kOpaque = 2;

  // The first `bits` are the cell's own boolean vars and facts and boolean globals, nearest the goal first.
  Array<Variable> variables;
  Array<Rule> actions;
  const Rule* goal;
  Array<Term> terms;
  uint32_t bits;
  uint32_t flags;
  uint32_t limit;
  uint32_t cell_type;
  uint32_t self_column;
  uint32_t site;
};

}  // namespace gai::abi
