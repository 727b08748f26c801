// Finds out what a planned clause depends on. The largest parts that no plan can affect become the rule's
// inputs, which are evaluated once for each variant. All else that the clause reads is listed, because a
// cached plan is valid only while exactly those things are unchanged.
#pragma once

#include "compiler/lower/planning/domain.h"

namespace gai::lower {

class ClauseAnalysis {
 public:
  ClauseAnalysis(const Plan& plan, const ChangeDependence& dependence, const Meter& meter, Domain& domain)
      : plan_(plan), program_(plan.program), dependence_(dependence), meter_(meter), domain_(domain) {}

  // A condition or a cost.
  PlannedClause value(PlannedRule& rule, const check::Expr& code);
  PlannedClause effect(PlannedRule& rule, const check::Expr& write);
  void note(Subject subject, AccessedCell cell);

 private:
  // A function or a lazy val has no inputs, since all variants share its code.
  struct VisitContext {
    AccessedCell self{};
    bool has_inputs = false;
  };

  void begin(PlannedRule& rule, const check::Expr& code);
  PlannedClause finish();
  std::optional<size_t> binding_of(const check::Expr& expr) const;
  bool is_input(const check::Expr& expr) const;
  AccessedCell receiver(const check::Expr& cell, VisitContext context);
  void visit(const check::Expr& expr, VisitContext context);
  void visit_keys(const check::Expr& place);
  void visit_read(const check::Expr& read, Subject subject, AccessedCell cell);
  void visit_world(const check::Expr& expr, VisitContext context);
  void enter(const check::Expr* definition, AccessedCell self);

  const Plan& plan_;
  const check::Program& program_;
  const ChangeDependence& dependence_;
  const Meter& meter_;
  Domain& domain_;
  PlannedRule* rule_ = nullptr;
  PlannedClause clause_;
  std::set<std::pair<const check::Expr*, AccessedCell>> entered_;
  std::vector<std::pair<const check::Expr*, AccessedCell>> open_;
};

}  // namespace gai::lower
