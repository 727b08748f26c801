// Which of a cell type's actions can matter to a goal. Since no cost is negative, a cheapest plan needs no
// step that writes nothing that the goal can depend on.
#pragma once

#include <vector>

#include "compiler/lower/planning/subjects.h"

namespace gai::lower {

// An action's `effects` and `predicts`, in the order in which they land.
std::vector<const check::Expr*> planned_writes(const check::Action& action);

struct Relevance {
  std::vector<Subject> needed;                              // all that the goal can depend on, nearest first
  std::map<uint32_t, std::set<const check::Expr*>> writes;  // the writes to those, by action number
};

// The actions of one cell type, indexed by what their `effects` and `predicts` write.
class ActionIndex {
 public:
  ActionIndex(const Plan& plan, check::ClassId type);

  const check::Action& action(uint32_t number) const;
  Relevance relevant_to(const check::Option& goal, const Meter& meter) const;
  // 0, or 1 plus an action that writes the subject, but that has parameters or is in none of the
  // goal's layers. With `wanted`, an action that sets the opposite bool does not count.
  uint32_t unplanned_writer(const check::Option& goal, Subject subject, std::optional<bool> wanted) const;
  bool plans_all_writers(const check::Option& goal) const { return goal.layers.empty() && !has_parameters_; }

 private:
  struct Writer {
    uint32_t action;
    const check::Expr* write;
  };

  const Plan& plan_;
  const std::vector<check::ActionId>& actions_;
  std::multimap<Subject, Writer> writers_;
  bool has_parameters_ = false;  // some writer has
};

}  // namespace gai::lower
