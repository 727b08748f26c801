#include "compiler/codegen/planning/rules.h"

#include "compiler/lower/tree.h"

namespace gai::codegen {

namespace {

bool changes_in_place(const Expr& write) {
  return write.as<check::Assignment>() != check::Assignment::Set || &lower::root_of(write[0]) != &write[0];
}

class RuleTable {
 public:
  RuleTable(Generator& generator, const lower::GoalCode& code, const lower::PlannedRule& rule)
      : generator_(generator),
        llvm_(generator.llvm),
        code_(code),
        domain_(code.state.domain),
        rule_(rule),
        record_(generator.code.module, rule),
        layout_(generator.plan.layouts->record(record_.fields)) {}

  Record<abi::Rule> describe() {
    Record<abi::Rule> table(llvm_);
    table.set(&abi::Rule::tests, literals(rule_.tests, true))
        .set(&abi::Rule::conditions, clauses(rule_.conditions))
        .set(&abi::Rule::flips, literals(rule_.flips, false))
        .set(&abi::Rule::effects, clauses(rule_.effects))
        .set(&abi::Rule::least_cost, llvm_.f32(rule_.least_cost))
        .set(&abi::Rule::action, rule_.index);
    if (rule_.cost) table.set(&abi::Rule::cost, clause(*rule_.cost).emit("cost"));
    const auto ground = code_.grounds.find(&rule_);
    if (ground == code_.grounds.end()) return table;
    std::vector<FieldInfo> fields;
    for (const TypeRef type : record_.fields) fields.push_back({"", type});
    return table.set(&abi::Rule::record, generator_.record_descriptor(fields))
        .set(&abi::Rule::ground, generator_.function(ground->second));
  }

 private:
  std::string text_of(const Expr& expr) const { return std::string(generator_.sources.text(expr.span)); }

  std::vector<Record<abi::Literal>> literals(const std::vector<lower::PlannedLiteral>& planned,
                                             bool are_tests) {
    std::vector<Record<abi::Literal>> tables;
    for (const lower::PlannedLiteral& literal : planned) {
      Record<abi::Literal>& table = tables.emplace_back(llvm_);
      table.set(&abi::Literal::bit, domain_.numbers.at(literal.subject))
          .set(&abi::Literal::value, literal.value);
      if (!are_tests) continue;
      table.set(&abi::Literal::text, text_of(*literal.origin))
          .set(&abi::Literal::site, generator_.site(literal.origin->span))
          .set(&abi::Literal::unplanned_writer, literal.unplanned_writer);
    }
    return tables;
  }

  uint32_t cell_code(lower::AccessedCell cell) const {
    switch (cell.kind) {
      case lower::AccessedCell::Kind::Own: return abi::Access::kOwn;
      case lower::AccessedCell::Kind::Binding: return layout_.offsets[cell.index];
      case lower::AccessedCell::Kind::Input: return layout_.offsets[record_.value_field(cell.index)];
      default: return abi::Access::kAnyCell;
    }
  }

  Record<abi::Access> access(const lower::PlannedAccess& planned) {
    return Record<abi::Access>(llvm_)
        .set(&abi::Access::variable, domain_.numbers.at(planned.subject))
        .set(&abi::Access::cell, cell_code(planned.cell));
  }

  Record<abi::Clause> clause(const lower::PlannedClause& planned) {
    const Expr& code = *planned.code;
    std::vector<Record<abi::Access>> reads;
    for (const lower::PlannedAccess& read : planned.reads) reads.push_back(access(read));
    Record<abi::Clause> table(llvm_);
    table.set(&abi::Clause::reads, reads)
        .set(&abi::Clause::site, generator_.site(code.span))
        .set(&abi::Clause::term, planned.term)
        .set(&abi::Clause::asks_world, planned.asks_world)
        .set(&abi::Clause::unplanned_writer, planned.unplanned_writer);
    if (code.op == check::Op::Write) {
      table.set(&abi::Clause::target, access(planned.target))
          .set(&abi::Clause::reads_target, changes_in_place(code));
    } else {
      table.set(&abi::Clause::text, text_of(code));
    }
    if (planned.input)
      return table.set(&abi::Clause::input, layout_.offsets[record_.fault_field(*planned.input)]);

    return table.set(&abi::Clause::run, generator_.function(code_.clauses.at(&planned)));
  }

  std::vector<Record<abi::Clause>> clauses(const std::vector<lower::PlannedClause>& planned) {
    std::vector<Record<abi::Clause>> tables;
    tables.reserve(planned.size());
    for (const lower::PlannedClause& one : planned) tables.push_back(clause(one));
    return tables;
  }

  Generator& generator_;
  LlvmBuilder& llvm_;
  const lower::GoalCode& code_;
  const lower::Domain& domain_;
  const lower::PlannedRule& rule_;
  lower::VariantRecord record_;
  lower::Layout layout_;
};

}  // namespace

Record<abi::Rule> describe_rule(Generator& generator, const lower::GoalCode& code,
                                const lower::PlannedRule& rule) {
  return RuleTable(generator, code, rule).describe();
}

}  // namespace gai::codegen
