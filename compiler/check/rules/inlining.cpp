#include "compiler/check/rules/inlining.h"

#include "compiler/check/digraph.h"

namespace gai::check {
namespace {

class BodyCopier {
 public:
  explicit BodyCopier(Context& cx) : cx_(cx) {}

  LocalId fresh(LocalId local) {
    const auto [entry, is_new] = renamed_.try_emplace(local);
    if (is_new) entry->second = cx_.program.locals.add(Local(cx_.program.locals[local]));
    return entry->second;
  }

  // `is_last` holds along the path to the body's value, where `return x` is just `x`.
  ExprRef copy(ExprRef node, bool is_last) {
    if (node->op == Op::Return) {
      if (is_last && !node->operands.empty()) return copy(node->operands[0], true);
      returns_early_ = true;
    }
    Expr* made = cx_.make(node->op, node->type, node->span, {}, node->detail);
    if (const auto* local = std::get_if<LocalId>(&node->detail)) made->detail = fresh(*local);
    const bool passes_on = is_last && node->op == Op::Block && !node->operands.empty();
    for (size_t i = 0; i < node->operands.size(); ++i)
      made->operands.push_back(copy(node->operands[i], passes_on && i + 1 == node->operands.size()));
    if (passes_on) made->type = made->operands.back()->type;
    return made;
  }

  bool returns_early() const { return returns_early_; }

 private:
  Context& cx_;
  std::map<LocalId, LocalId> renamed_;
  bool returns_early_ = false;
};

}  // namespace

ExprRef inlined(Context& cx, ExprRef use) {
  ExprRef body = nullptr;
  const Function* function = nullptr;
  if (use->op == Op::Call) {
    function = &cx.program.functions[use->as<FunctionId>()];
    const bool keeps_self = !function->owner || (*use)[0].op == Op::Self;
    if (keeps_self && !function->is_extern && function->purity == Purity::Pure) body = function->body;
  } else if (use->op == Op::Member && (*use)[0].op == Op::Self) {
    const Member& member = cx.program.members[use->as<MemberId>()];
    if (member.kind == MemberKind::Lazy) body = value_read(cx.program, *use);
  }
  constexpr int kLargestInlined = 300;
  int size = 0;
  for_each_node(body, [&](const Expr&) { ++size; });
  if (body == nullptr || size > kLargestInlined) return nullptr;

  BodyCopier copier(cx);
  std::vector<ExprRef> statements;
  for (size_t i = 0; function != nullptr && i < function->parameters.size(); ++i) {
    const ExprRef argument = use->operands[i + (function->owner ? 1 : 0)];
    statements.push_back(
        cx.make(Op::Let, cx.unit_type, use->span, {argument}, copier.fresh(function->parameters[i])));
  }
  statements.push_back(copier.copy(body, true));
  return copier.returns_early() ? nullptr : cx.make(Op::Block, use->type, use->span, std::move(statements));
}

}  // namespace gai::check
