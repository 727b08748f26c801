#include "compiler/lower/planning/achievements.h"

#include <set>

#include "compiler/ir/rewrite.h"

namespace gai::lower {

using namespace check;

namespace {

// Turns what a condition reads of its block into the bindings of a goal.
class Closure {
 public:
  explicit Closure(ir::Module& module) : module_(module) {}

  void bind(LocalId local, const Expr* argument) {
    known_.insert(local);
    bindings.push_back({local, nullptr});
    arguments.push_back(argument);
  }

  // A local is declared before it is used, in the order of this walk.
  const Expr* close(const Expr* code) {
    const ir::Builder build(module_, code->span);
    if (code->is(Family::Activity)) {
      bind(build.declare(std::string(code->operation().name), code->type), code);
      return build.read(bindings.back().local);
    }
    if (const auto* local = std::get_if<LocalId>(&code->detail)) {
      if (known_.insert(*local).second && code->op == Op::Local) bind(*local, code);
    }
    return ir::map_operands(module_, code, [&](const Expr* operand) { return close(operand); });
  }

  std::vector<Binding> bindings;
  ir::Nodes arguments;

 private:
  ir::Module& module_;
  std::set<LocalId> known_;
};

}  // namespace

Achievements::Added Achievements::add(const Expr& step, TakenOffer offer) {
  ir::Module& module = lowering_.module;
  const ir::Builder build = lowering_.at(step.span);
  Closure closure(module);
  const Expr* condition = &step[0];
  if (offer.offer != nullptr) {
    const WorkerView view(module, offer, type_.id);
    closure.bind(view.object(), build.self(offer.object->id));
    condition = view.of(condition);
  }
  const auto number = static_cast<uint32_t>(code_.size());
  Option goal{.name = "achieve." + std::to_string(number), .span = step.span, .owner = type_.id};
  goal.wants = closure.close(condition);
  goal.bindings = closure.bindings;
  goal.bindings.push_back(
      {build.declare("%around", module.program.types.list(build.type(TypeKind::Int))), nullptr});

  AchievementCode code{{}, add_goal(lowering_, type_, actions_, goal)};
  for (const Binding& binding : goal.bindings)
    code.record.push_back(
        {.name = module.locals[binding.local].name, .type = module.locals[binding.local].type});
  code_.push_back(std::move(code));
  return {number, std::move(closure.arguments)};
}

}  // namespace gai::lower
