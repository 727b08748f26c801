// The table of a goal's domain, with its variables and where their values come from.
#include <array>
#include <bit>

#include "compiler/codegen/planning/planning.h"
#include "compiler/codegen/planning/rules.h"

namespace gai::codegen {

namespace {

constexpr int32_t kDefaultSearchLimit = 100'000;
constexpr size_t kLooksPerOperation = 8;
constexpr size_t kOperationsPerEntry = 2;

// `type` is null for a global.
Record<abi::Origin> origin_of(Generator& generator, const Imagined& world,
                              const lower::PlannedVariable& variable, const lower::CellType* type) {
  using Kind = abi::Origin::Kind;
  const lower::Plan& plan = generator.plan;
  const lower::Subject subject = variable.subject;
  Record<abi::Origin> origin(generator.ir);
  if (variable.is_derived) {
    return origin.set(&abi::Origin::kind, Kind::Derived)
        .set(&abi::Origin::derive, derive_function(generator, world, subject, type));
  }
  if (lower::definition_of(plan.program, subject) != nullptr) {
    return origin.set(&abi::Origin::kind, Kind::Lazy)
        .set(&abi::Origin::lazy, type == nullptr ? lazy_function(generator, subject.global())
                                                 : lazy_function(generator, *type, subject.member()));
  }
  if (type == nullptr) {
    return origin.set(&abi::Origin::kind, Kind::Global)
        .set(&abi::Origin::index, plan.global_offsets[plan.global_indices.at(subject.global())]);
  }
  if (lower::is_fact(plan.program, subject)) {
    return origin.set(&abi::Origin::kind, Kind::Fact)
        .set(&abi::Origin::index, fact_number(plan.program, type->id, subject.member()));
  }
  return origin.set(&abi::Origin::kind, Kind::Column)
      .set(&abi::Origin::index, type->value_columns.at(subject.member()));
}

Table origins_table(Generator& generator, const Imagined& world, const lower::PlannedVariable& variable) {
  if (variable.subject.is_global) return {origin_of(generator, world, variable, nullptr).emit("origin"), 1};
  const check::ClassId owner = generator.program.members[variable.subject.member()].owner;
  Bytes bytes;
  size_t size = 0;
  for (const lower::CellType* type : generator.plan.types_in(owner)) {
    if (variable.is_derived && !variable.is_foreign && type != &world->type) continue;
    const Record<abi::Origin> origin = origin_of(generator, world, variable, type);
    size = (type->index + 1) * sizeof(abi::Origin);
    for (const auto& [offset, value] : origin.bytes())
      bytes.emplace(size - sizeof(abi::Origin) + offset, value);
  }
  if (size == 0) return {generator.ir.zero(Scalar::Pointer), 0};
  return {constant_bytes(generator.ir, "origins", bytes, size), size / sizeof(abi::Origin)};
}

Record<abi::Variable> describe_variable(Generator& generator, const Imagined& world,
                                        const lower::PlannedVariable& variable) {
  const bool is_lazy = lower::definition_of(generator.program, variable.subject) != nullptr;
  const uint32_t flags =
      (variable.is_planned ? abi::Variable::kPlanned : 0) | (variable.is_own ? abi::Variable::kOwn : 0) |
      (variable.subject.is_global ? abi::Variable::kGlobal : 0) | (is_lazy ? abi::Variable::kLazy : 0) |
      (variable.is_foreign ? abi::Variable::kForeign : 0);
  return Record<abi::Variable>(generator.ir)
      .set(&abi::Variable::type, generator.descriptor(lower::type_of(generator.program, variable.subject)))
      .set(&abi::Variable::origins, origins_table(generator, world, variable))
      .set(&abi::Variable::flags, flags);
}

Table terms_table(Ir& ir, const std::vector<abi::Term>& terms) {
  std::vector<Val> words;
  for (const abi::Term& term : terms) {
    for (const uint32_t word : std::bit_cast<std::array<uint32_t, sizeof(term) / sizeof(uint32_t)>>(term))
      words.push_back(ir.i32(word));
  }
  return {constant_table(ir, "terms", words).data, terms.size()};
}

Val describe_domain(Generator& generator, const Imagined& world, const check::Option& goal) {
  const lower::Domain& domain = world->domain;
  std::vector<Record<abi::Variable>> variables;
  variables.reserve(domain.variables.size());
  for (const lower::PlannedVariable& variable : domain.variables) {
    variables.push_back(describe_variable(generator, world, variable));
  }
  std::vector<Record<abi::Rule>> actions;
  actions.reserve(domain.actions.size());
  for (const lower::PlannedRule& action : domain.actions)
    actions.push_back(describe_rule(generator, world, action));
  const uint32_t flags =
      (domain.knows_self ? abi::Domain::kKnowsSelf : 0) | (domain.is_opaque ? abi::Domain::kOpaque : 0);
  return Record<abi::Domain>(generator.ir)
      .set(&abi::Domain::variables, variables)
      .set(&abi::Domain::actions, actions)
      .set(&abi::Domain::goal, describe_rule(generator, world, domain.goal).emit("wants"))
      .set(&abi::Domain::terms, terms_table(generator.ir, domain.terms))
      .set(&abi::Domain::bits, domain.bits)
      .set(&abi::Domain::flags, flags)
      .set(&abi::Domain::limit, std::max(0, goal.limit.value_or(kDefaultSearchLimit)))
      .set(&abi::Domain::cell_type, world->type.index)
      .set(&abi::Domain::self_column, world->type.self_column())
      .set(&abi::Domain::site, generator.site(goal.span))
      .emit(world->name);
}

// Each goal has tables of its own, so many goals over many actions are large even where they need no code.
size_t count_entries(const lower::Domain& domain) {
  size_t entries = domain.variables.size();
  for (const lower::PlannedRule& rule : domain.actions) {
    entries += 1 + rule.tests.size() + rule.conditions.size() + rule.flips.size() + rule.effects.size();
  }
  return entries;
}

}  // namespace

Val domain_table(Generator& generator, const lower::CellType& type, const lower::Repertoire& repertoire,
                 const check::Option& goal) {
  size_t looks = 0;
  lower::Domain domain = lower::plan_domain(generator.plan, repertoire, goal, [&] {
    if (++looks % kLooksPerOperation == 0) generator.count_code(1, goal.span);
  });
  generator.count_code(count_entries(domain) * kOperationsPerEntry, goal.span);

  lower::Subjects variables;
  for (const lower::PlannedVariable& variable : domain.variables) variables.insert(variable.subject);
  const auto world = std::make_shared<const ImaginedWorld>(
      ImaginedWorld{"plan." + std::to_string(type.index) + "." + goal.name,
                    type,
                    std::move(domain),
                    {generator.plan, std::move(variables)}});
  return describe_domain(generator, world, goal);
}

}  // namespace gai::codegen
