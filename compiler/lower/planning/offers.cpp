#include "compiler/lower/planning/offers.h"

#include "compiler/ir/builder.h"
#include "compiler/ir/rewrite.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// An object pursues no goal through its offer, so its facts are false and stay so.
bool is_fact_of_object(const Program& program, const Expr& code) {
  return code.op == Op::Member && program.members[code.as<MemberId>()].kind == MemberKind::Fact;
}

}  // namespace

WorkerView::WorkerView(ir::Module& module, TakenOffer taken, ClassId worker)
    : module_(module),
      offer_(*taken.offer),
      worker_(worker),
      object_(ir::Builder(module, offer_.span).declare("object", module.program.types.of(taken.object->id))) {
}

const Expr* WorkerView::of(const Expr* code) const {
  if (code == nullptr) return nullptr;
  const ir::Builder build(module_, code->span);
  if (code->op == Op::Self) return build.convert(build.read(object_), code->type);
  if (code->op == Op::Local && code->as<LocalId>() == offer_.parameters[0])
    return build.convert(build.self(worker_), code->type);
  if (is_fact_of_object(module_.program, *code)) return build.literal(false);
  return ir::map_operands(module_, code, [&](const Expr* operand) { return of(operand); });
}

std::vector<const Expr*> WorkerView::writes_of(const std::vector<const Expr*>& writes) const {
  std::vector<const Expr*> kept;
  for (const Expr* write : writes) {
    if (!is_fact_of_object(module_.program, (*write)[0])) kept.push_back(of(write));
  }
  return kept;
}

Action WorkerView::as_action(uint32_t number) const {
  const TypeRef list = module_.program.types.list(module_.locals[object_].type);
  const Expr* objects =
      ir::Builder(module_, offer_.span).make(Op::OfferObjects, list, {}, static_cast<int32_t>(number));
  Action action{.name = offer_.name,
                .span = offer_.span,
                .owner = worker_,
                .offer = Offer{},
                .bindings = {{object_, objects}},
                .layers = offer_.layers};
  for (const Binding& binding : offer_.bindings)
    action.bindings.push_back({binding.local, of(binding.values)});
  action.when = of(offer_.when);
  action.requirement = of(offer_.requirement);
  action.effects = writes_of(offer_.effects);
  action.predicts = writes_of(offer_.predicts);
  action.cost = of(offer_.cost);
  return action;
}

}  // namespace gai::lower
