// The planned clauses in the real world, where they differ from other code only in having facts.
#include <utility>

#include "compiler/codegen/emit.h"
#include "compiler/codegen/planning/planning.h"

namespace gai::codegen {

namespace {

bool names_fact(const check::Program& program, const Expr& expr) {
  return expr.op == Op::Member && program.members[expr.as<check::MemberId>()].kind == check::MemberKind::Fact;
}

struct FactBit {
  Val address;
  Val mask;
};

FactBit fact_bit(Body& body, const Expr& fact, Val facts) {
  const check::ClassId type = body.scope.self.location.value().type->id;
  const uint32_t number = fact_number(body.program, type, fact.as<check::MemberId>());
  return {body.ir.offset(facts, int64_t{number / 64} * 8), body.ir.i64(uint64_t{1} << (number % 64))};
}

void with_facts(Body& body, Val facts, const std::function<void()>& code) {
  const auto outer = body.intercept;
  body.intercept = [&](const Expr& expr) -> std::optional<Value> {
    if (!names_fact(body.program, expr)) return outer ? outer(expr) : std::nullopt;
    if (!lower::is_self(expr[0])) return body.zero(expr.type);
    const FactBit bit = fact_bit(body, expr, facts);
    return Value{expr.type, {(body.ir.load(Scalar::I64, bit.address) & bit.mask) != body.ir.i64(0)}};
  };
  code();
  body.intercept = outer;
}

}  // namespace

uint32_t fact_number(const check::Program& program, check::ClassId type,
                     std::optional<check::MemberId> fact) {
  uint32_t before = 0;
  for (const check::MemberId id : program.classes[type].members) {
    if (id == fact) break;
    if (program.members[id].kind == check::MemberKind::Fact) ++before;
  }
  return before;
}

uint32_t fact_count(const check::Program& program, check::ClassId type) {
  return fact_number(program, type, std::nullopt);
}

Val emit_real_condition(Body& body, const Expr& condition, Val facts) {
  Val holds;
  with_facts(body, facts, [&] { holds = emit_condition(body, condition); });
  return holds;
}

void emit_real_effects(Body& body, const check::Action& action, Val facts) {
  Ir& ir = body.ir;
  std::vector<std::pair<FactBit, Val>> changes;
  with_facts(body, facts, [&] {
    for (const Expr* write : action.effects) {
      const Expr& place = (*write)[0];
      if (!names_fact(body.program, place)) {
        emit(body, *write);
      } else if (lower::is_self(place[0])) {
        changes.emplace_back(fact_bit(body, place, facts), emit_condition(body, (*write)[1]));
      }
    }
  });
  for (const auto& [bit, value] : changes) {
    const Val set = ir.load(Scalar::I64, bit.address) | bit.mask;
    ir.store(ir.select(value, set, set ^ bit.mask), bit.address);
  }
}

}  // namespace gai::codegen
