// Evaluates a clause's abi::Terms for one variant, symbolically. What no plan can change is known by then,
// such as a row of a table of recipes, and is computed. What a plan can change stays a feature, so a
// condition comes out as linear inequalities and an effect as linear assignments.
#pragma once

#include <optional>

#include "runtime/planner/numeric/linear.h"

namespace gai::runtime::planning {

// A feature, with all its parts, gets a new value in terms of the state before.
struct SymbolicWrite {
  uint32_t feature;
  Symbolic value;
};

class TermInterpreter {
 public:
  TermInterpreter(Features& features, Algebra& algebra, std::pmr::memory_resource& memory);

  void begin(Problem& problem);
  // From then on, variables have the values of this state, so a condition comes out as a constant.
  void select_state(const uint64_t* state) { state_ = state; }
  void select_variant(const Variant& variant);
  Symbolic condition(const abi::Clause& clause);
  // The variant's effects, in the order in which they land, given that its conditions hold. The writes last
  // until the next call.
  std::span<const SymbolicWrite> effects();
  // The bytes of a known value as `type` has them, if that takes no more than a word.
  static std::optional<uint64_t> bytes_of(const Symbolic& value, const abi::Type& type);

 private:
  using Op = abi::Term::Op;

  // Why the statements of a Scope are being skipped.
  enum class Exit : uint8_t { None, Returned, Abandoned };

  const abi::Term& operand(const abi::Term& term, uint32_t index) const { return terms_[term.first + index]; }
  Symbolic value_of(const abi::Term& term, uint32_t index) { return evaluate(operand(term, index)); }
  Symbolic& local(uint32_t slot);
  const abi::Term& start_clause(const abi::Clause& clause);
  Symbolic evaluate(const abi::Term& term);

  // Reads
  static Symbolic known(const abi::Type& type, const void* value);
  static Symbolic input(const Variant& variant, uint32_t field);
  Symbolic variable(const abi::Term& term);
  Symbolic part(const abi::Term& term, const Symbolic& whole);
  Symbolic part_under(Op op, const Symbolic& whole, const Symbolic& key);
  Symbolic settled(Symbolic value);
  Symbolic unwrapped(Symbolic optional);
  Symbolic presence_of(const Symbolic& entry);
  static std::optional<uint32_t> length_of(const Symbolic& list);
  Symbolic element_of(const Symbolic& list, uint32_t index) const;
  template <typename Make>
  Symbolic tuple(size_t count, const Make& make);
  Symbolic collection(const abi::Term& term);

  // Operators
  Symbolic arithmetic(const abi::Term& term);
  Symbolic logic(const abi::Term& term);
  Symbolic equality(const Symbolic& a, const Symbolic& b);
  Symbolic equality_of_entry(const Symbolic& entry, const Symbolic& value);
  Symbolic indicator(uint32_t feature, const Symbolic& value);

  // Control
  Symbolic abandon_if(bool has_effects);
  Symbolic block(const abi::Term& term);
  Symbolic scope(const abi::Term& term);
  Symbolic loop(const abi::Term& term);
  Symbolic reduce_values(const abi::Term& term, const Symbolic& map);

  // Branches
  Interval range_given(const Symbolic& number, const Symbolic& truth);
  Symbolic joined_numbers(const Symbolic& truth, const Symbolic& a, const Symbolic& b);
  Symbolic joined_states(const Symbolic& truth, const Symbolic& a, const Symbolic& b);
  Symbolic joined(const Symbolic& truth, const Symbolic& a, const Symbolic& b);
  Symbolic both_branches(const abi::Term& term, const Symbolic& truth);
  Symbolic branch(const abi::Term& term);
  Symbolic branch_on_entry(const abi::Term& term, const Symbolic& entry);
  Symbolic optional_branch(const abi::Term& term);

  // Writes
  Symbolic place_of(const abi::Term& term);
  Symbolic assigned_value(const abi::Term& term);
  void assign_local(const abi::Term& term);
  void write(Slice& writes, uint32_t feature, const Symbolic& value);
  void remove_keys(Slice& writes, const Symbolic& map, const Symbolic& keys);
  void write_part(Slice& writes, const abi::Term& term, Symbolic place, const Symbolic& value);

  Features& features_;
  Algebra& algebra_;
  Problem* problem_ = nullptr;
  const abi::Term* terms_ = nullptr;
  const Variant* variant_ = nullptr;
  const uint64_t* state_ = nullptr;
  abi::Ref self_ = 0;
  Vector<Inequality> required_;  // by the variant's conditions so far
  Vector<Symbolic> locals_;
  Vector<Symbolic> other_locals_;  // of the branches that are not being run
  Vector<Symbolic> tuples_;
  Vector<SymbolicWrite> writes_;
  int32_t fuel_ = 0;
  Exit exit_ = Exit::None;
  Symbolic returned_;
  Symbolic guards_;  // what must hold for the Scope not to have returned false
};

}  // namespace gai::runtime::planning
