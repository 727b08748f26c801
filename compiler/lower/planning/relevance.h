// Which of a cell type's actions can matter to a goal. Since no cost is negative, a cheapest plan needs no
// step that writes nothing that the goal can depend on.
#pragma once

#include <deque>
#include <vector>

#include "compiler/lower/planning/offers.h"
#include "compiler/lower/planning/subjects.h"

namespace gai::lower {

// An action's `effects` and `predicts`, in the order in which they land.
std::vector<const check::Expr*> planned_writes(const check::Action& action);

struct Relevance {
  std::vector<Subject> needed;                              // all that the goal can depend on, nearest first
  std::map<uint32_t, std::set<const check::Expr*>> writes;  // the writes to those, by action number
};

// The actions of one cell type and the offers that it can take, indexed by what their `effects` and
// `predicts` write.
class ActionIndex {
 public:
  ActionIndex(const Plan& plan, ir::Module& module, check::ClassId type,
              const std::vector<TakenOffer>& offers);

  const check::Action& action(uint32_t number) const { return *actions_[number]; }
  Relevance relevant_to(const check::Option& goal, const Meter& meter) const;
  // 0, or 1 plus an action that writes the subject, but that the goal's plans may not use. With `wanted`, an
  // action that sets the opposite bool does not count.
  uint32_t unplanned_writer(const check::Option& goal, Subject subject, std::optional<bool> wanted) const;
  bool plans_all_writers(const check::Option& goal) const {
    return goal.layers.empty() && !has_parameters_ && (offers_.empty() || takes_offers(goal));
  }

 private:
  struct Writer {
    uint32_t action;
    const check::Expr* write;
  };

  const Plan& plan_;
  std::deque<check::Action> offers_;  // as the worker sees them
  std::vector<const check::Action*> actions_;
  std::multimap<Subject, Writer> writers_;
  bool has_parameters_ = false;  // some writer has
};

}  // namespace gai::lower
