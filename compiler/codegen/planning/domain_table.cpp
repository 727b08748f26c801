#include "compiler/codegen/planning/domain_table.h"

#include <array>
#include <bit>

#include "compiler/codegen/planning/rules.h"
#include "compiler/lower/tree.h"

namespace gai::codegen {

namespace {

constexpr int32_t kDefaultSearchLimit = 100'000;

// `type` is null for a global.
Record<abi::Origin> origin_of(Generator& generator, const lower::GoalCode& code,
                              const lower::PlannedVariable& variable, const lower::CellType* type) {
  using Kind = abi::Origin::Kind;
  const lower::Plan& plan = generator.plan;
  const lower::Subject subject = variable.subject;
  Record<abi::Origin> origin(generator.llvm);
  if (lower::definition_of(plan.program, subject) != nullptr) {
    const auto found = code.lazies.find({subject, type});
    if (found == code.lazies.end()) return origin;  // no clause reads it in a cell of this type
    const Function function = generator.function(found->second);
    return variable.is_derived
               ? origin.set(&abi::Origin::kind, Kind::Derived).set(&abi::Origin::derive, function)
               : origin.set(&abi::Origin::kind, Kind::Lazy).set(&abi::Origin::lazy, function);
  }
  if (type == nullptr) {
    return origin.set(&abi::Origin::kind, Kind::Global)
        .set(&abi::Origin::index, plan.global_offsets[plan.global_indices.at(subject.global())]);
  }
  if (lower::is_fact(plan.program, subject)) {
    return origin.set(&abi::Origin::kind, Kind::Fact)
        .set(&abi::Origin::index, lower::fact_number(plan.program, type->id, subject.member()));
  }
  return origin.set(&abi::Origin::kind, Kind::Column)
      .set(&abi::Origin::index, type->value_columns.at(subject.member()));
}

Table origins_table(Generator& generator, const lower::GoalCode& code,
                    const lower::PlannedVariable& variable) {
  if (variable.subject.is_global) return {origin_of(generator, code, variable, nullptr).emit("origin"), 1};
  const check::ClassId owner = generator.program.members[variable.subject.member()].owner;
  std::vector<Record<abi::Origin>> origins;
  for (const lower::CellType* type : generator.plan.types_in(owner)) {
    const Record<abi::Origin> origin = origin_of(generator, code, variable, type);
    if (origin.bytes().empty()) continue;
    origins.resize(type->index, Record<abi::Origin>(generator.llvm));
    origins.push_back(origin);
  }
  return record_table(generator.llvm, origins);
}

Record<abi::Variable> describe_variable(Generator& generator, const lower::GoalCode& code,
                                        const lower::PlannedVariable& variable) {
  const bool is_lazy = lower::definition_of(generator.program, variable.subject) != nullptr;
  const uint32_t flags =
      (variable.is_planned ? abi::Variable::kPlanned : 0) | (variable.is_own ? abi::Variable::kOwn : 0) |
      (variable.subject.is_global ? abi::Variable::kGlobal : 0) | (is_lazy ? abi::Variable::kLazy : 0) |
      (variable.is_foreign ? abi::Variable::kForeign : 0);
  return Record<abi::Variable>(generator.llvm)
      .set(&abi::Variable::type, generator.descriptor(lower::type_of(generator.program, variable.subject)))
      .set(&abi::Variable::origins, origins_table(generator, code, variable))
      .set(&abi::Variable::flags, flags);
}

Table terms_table(LlvmBuilder& llvm, const std::vector<abi::Term>& terms) {
  std::vector<Val> words;
  for (const abi::Term& term : terms) {
    for (const uint32_t word : std::bit_cast<std::array<uint32_t, sizeof(term) / sizeof(uint32_t)>>(term))
      words.push_back(llvm.i32(word));
  }
  return {constant_table(llvm, "terms", words).data, terms.size()};
}

}  // namespace

Val domain_table(Generator& generator, const lower::CellType& type, const lower::GoalCode& code) {
  const lower::Domain& domain = code.state.domain;
  std::vector<Record<abi::Variable>> variables;
  variables.reserve(domain.variables.size());
  for (const lower::PlannedVariable& variable : domain.variables) {
    variables.push_back(describe_variable(generator, code, variable));
  }
  std::vector<Record<abi::Rule>> actions;
  actions.reserve(domain.actions.size());
  for (const lower::PlannedRule& action : domain.actions)
    actions.push_back(describe_rule(generator, code, action));
  const uint32_t flags =
      (domain.knows_self ? abi::Domain::kKnowsSelf : 0) | (domain.is_opaque ? abi::Domain::kOpaque : 0);
  return Record<abi::Domain>(generator.llvm)
      .set(&abi::Domain::variables, variables)
      .set(&abi::Domain::actions, actions)
      .set(&abi::Domain::goal, describe_rule(generator, code, domain.goal).emit("wants"))
      .set(&abi::Domain::terms, terms_table(generator.llvm, domain.terms))
      .set(&abi::Domain::bits, domain.bits)
      .set(&abi::Domain::flags, flags)
      .set(&abi::Domain::limit, std::max(0, code.limit.value_or(kDefaultSearchLimit)))
      .set(&abi::Domain::cell_type, type.index)
      .set(&abi::Domain::self_column, type.self_column())
      .set(&abi::Domain::site, generator.site(code.span))
      .emit(code.state.name);
}

}  // namespace gai::codegen
