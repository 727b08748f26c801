// Walks the code that runs in an imagined state. It splits off what no plan can affect as the rule's inputs,
// and notes all else that the code learns of the world, since a cached plan must depend on exactly that.
#pragma once

#include "compiler/lower/planning/domain.h"

namespace gai::lower {

class Survey {
 public:
  Survey(const Plan& plan, const Influence& influence, const Meter& meter, Domain& domain)
      : plan_(plan), program_(plan.program), influence_(influence), meter_(meter), domain_(domain) {}

  // A condition or a cost.
  PlannedClause value(PlannedRule& rule, const check::Expr& code);
  PlannedClause effect(PlannedRule& rule, const check::Expr& write);
  void note(Subject subject, Whose cell);

 private:
  // A function or a lazy val has no inputs, since all variants share its code.
  struct Setting {
    Whose self{};
    bool has_inputs = false;
  };

  void begin(PlannedRule& rule, const check::Expr& code);
  PlannedClause finish();
  std::optional<size_t> binding_of(const check::Expr& expr) const;
  bool is_input(const check::Expr& expr) const;
  Whose receiver(const check::Expr& cell, Setting setting);
  void visit(const check::Expr& expr, Setting setting);
  void visit_keys(const check::Expr& place);
  void visit_read(Subject subject, Whose cell);
  void visit_world(const check::Expr& expr, Setting setting);
  void enter(const check::Expr* definition, Whose self);

  const Plan& plan_;
  const check::Program& program_;
  const Influence& influence_;
  const Meter& meter_;
  Domain& domain_;
  PlannedRule* rule_ = nullptr;
  PlannedClause clause_;
  std::set<std::pair<const check::Expr*, Whose>> entered_;
  std::vector<std::pair<const check::Expr*, Whose>> open_;
};

}  // namespace gai::lower
