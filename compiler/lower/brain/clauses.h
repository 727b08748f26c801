// Makes a function of each clause of one action or option, as one cell type runs it. Each has the type
// abi::Routine: it reads the parameters and bindings as its inputs, and writes the clause's value as its
// outputs.
#pragma once

#include <string>
#include <vector>

#include "compiler/lower/lowering.h"

namespace gai::lower {

// The action or option that the clauses belong to.
struct ClauseOwner {
  const CellType* type = nullptr;    // whose brain runs them
  const CellType* object = nullptr;  // of an offer, whose one parameter is then the worker
  std::string name{};
  source::Span span{};
  std::vector<check::LocalId> parameters{};
  std::vector<check::Binding> bindings{};
  std::vector<check::LocalId> cancel_locals{};
};

// Which of the parameters and bindings a clause may read.
enum class Sees : uint8_t { Nothing, Parameters, All, AllAsOptionals };

// When a hook runs.
enum class Timing : uint8_t { AfterDecision, EveryIteration };

class Clauses {
 public:
  Clauses(Lowering& lowering, ClauseOwner owner);

  Lowering& lowering() const { return lowering_; }
  const CellType& type() const { return *owner_.type; }
  bool is_offer() const { return owner_.object != nullptr; }
  const std::vector<check::Field>& record() const { return record_; }
  const std::vector<check::LocalId>& bound_locals() const { return locals_; }  // as in the record
  // A function of this owner that has no body yet.
  ir::Function function(const std::string& clause, ir::Kind kind = ir::Kind::Clause) const;

  // Each of these gives none for a clause that the script left out.
  Routine value(const std::string& clause, const check::Expr* expr, Sees sees = Sees::All) const;
  Routine condition(const std::string& clause, const check::Expr* expr) const;
  Routine all_hold(const std::string& clause, const ir::Nodes& conditions) const;
  Routine hook(const std::string& clause, const check::Expr* code,
               Timing timing = Timing::AfterDecision) const;
  Routine cancel_hook(const check::Expr* code) const;
  Routine effects(const ir::Nodes& writes) const;
  Routine claims(const std::vector<check::Claim>& claims) const;
  Routine variants() const;
  Routine terms(const check::Option& work) const;

  // A piece of the code of a `do`, with the loads and stores of the locals that the block keeps.
  struct BlockPart {
    std::string name;
    const std::vector<check::Field>& locals;
    ir::Nodes before{};
    ir::Nodes after{};
  };
  Routine block_part(const BlockPart& part, const ir::Nodes& outputs) const;

  // A condition of the script, which may read facts, as a value.
  const check::Expr* as_condition(const check::Expr* expr) const;
  // Whether this is an offer whose object has to exist for the code, parts of which may be null. Other code
  // becomes a function of the worker alone.
  bool needs_object(const ir::Nodes& code) const;
  // Gives `function` a body that reads the inputs which the clause sees, and then runs `code`.
  check::InstanceId add(ir::Function function, Sees sees, const check::Expr* code) const;

 private:
  // A function that writes each of the values as an output.
  check::InstanceId add_outputs(ir::Function function, Sees sees, const ir::Nodes& values) const;
  const check::Expr* with_facts(const check::Expr* code) const;

  Lowering& lowering_;
  ClauseOwner owner_;
  ir::Builder build_;
  std::vector<check::LocalId> locals_;  // the parameters, then the bindings
  std::vector<check::Field> record_;
};

}  // namespace gai::lower
