// An offer is written from its object's side, but the planner works for the worker. So planned code gets a
// copy in which `self` is the worker, and the object is a binding.
#pragma once

#include "compiler/ir/module.h"
#include "compiler/lower/lower.h"

namespace gai::lower {

// An offer as one type of worker takes it at one type of object.
struct TakenOffer {
  const check::Action* offer;
  const CellType* object;
};

class WorkerView {
 public:
  WorkerView(ir::Module& module, TakenOffer taken, check::ClassId worker);

  check::LocalId object() const { return object_; }
  const check::Expr* of(const check::Expr* code) const;
  // The offer's planned clauses as an action of the worker. `number` is its place in `abi::Brain::actions`.
  check::Action as_action(uint32_t number) const;

 private:
  std::vector<const check::Expr*> writes_of(const std::vector<const check::Expr*>& writes) const;

  ir::Module& module_;
  const check::Action& offer_;
  check::ClassId worker_;
  check::LocalId object_;
};

}  // namespace gai::lower
