// The last pass ties functions together. A call gets the copy of its callee that fits: the one for the
// receiver's cell type, for host code, for the running cell or for an imagined state. Reading a lazy val is
// such a call too. What is left of Member and Global reads memory.
#include "compiler/lower/functions/functions.h"
#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

class Resolver {
 public:
  explicit Resolver(const PassContext& context)
      : context_(context), lowering_(context.lowering), in_host_(context.mode == ir::Mode::Host) {}

  const Expr* visit(const Expr* code) {
    const Expr* expr =
        ir::map_values(lowering_.module, code, [&](const Expr* operand) { return visit(operand); });
    switch (expr->op) {
      case Op::Call: return call(*expr);
      case Op::Member: return member(*expr);
      case Op::Global: return global(*expr);
      default: return expr;
    }
  }

 private:
  // The cell types that a reference may have.
  std::vector<const CellType*> types_of(const Expr& reference) const {
    const ir::Function& function = context_.function;
    // In a case of a type switch, `self` has a narrower type than its function knows.
    const std::optional<ClassId> written = class_of(narrowest(reference).type);
    if (is_self(reference) && !is_cell_type(lowering_.program, written))
      return lowering_.plan.types_in(function.self);
    if (is_self(reference)) return lowering_.plan.types_in(written);
    if (is_running_cell(function, reference)) return lowering_.plan.types_in(function.worker->type);
    return lowering_.plan.types_in(written);
  }

  const Expr* dispatch(const Expr& expr, const std::function<InstanceId(const CellType&)>& callee_for) const {
    Callees callees;
    for (const CellType* type : types_of(expr[0])) callees.push_back(callee_for(*type));
    return ir::replace(lowering_.module, expr, Op::Dispatch, std::move(callees), expr.operands);
  }

  const Expr* call(const Expr& expr) const {
    const auto id = expr.as<FunctionId>();
    const Function& function = lowering_.program.functions[id];
    const bool is_pure = function.purity == Purity::Pure;
    // The host shares a pure function with the cells, unless it would get another answer.
    const bool cares_who_asks =
        function.body != nullptr && lowering_.analysis.of(*function.body).depends_on_asker;
    InstanceKey key{.declaration = id,
                    .in_host = in_host_ && (!is_pure || cares_who_asks),
                    .imagined = ir::is_marked(expr, ir::kImagined) ? context_.imagined : nullptr};
    const Expr& plain = *ir::with_marks(lowering_.module, &expr, expr.marks & ~ir::kImagined);
    if (!function.owner || key.in_host)
      return ir::replace(lowering_.module, plain, Op::Invoke, function_instance(lowering_, key),
                         expr.operands);
    key.self_is_running = !is_pure && is_running_cell(context_.function, expr[0]);
    return dispatch(plain, [&](const CellType& type) {
      key.type = &type;
      return function_instance(lowering_, key);
    });
  }

  const Expr* member(const Expr& read) const {
    const auto id = read.as<MemberId>();
    const Member& member = lowering_.program.members[id];
    // The host reads a result as it was last published.
    if (!is_derived(member) || (member.kind == MemberKind::Result && in_host_)) return &read;
    Expr placed = read;
    if (is_self(read[0])) placed.span = ir::is_marked(read, ir::kShown) ? read.span : member.span;
    return dispatch(placed, [&](const CellType& type) { return lazy_instance(lowering_, type, id); });
  }

  const Expr* global(const Expr& read) {
    const auto id = read.as<GlobalId>();
    const Global& global = lowering_.program.globals[id];
    ir::Module& module = lowering_.module;
    if (lowering_.plan.folded_consts.contains(id)) {
      const Expr* value =
          visit(prepare(context_, lowering_.at(read.span).returnable(global.value, global.type)));
      return read.marks == 0 ? value : ir::replace(module, read, Op::Block, {}, {value});
    }
    if (global.kind != GlobalKind::Lazy) return &read;
    const Expr* computed = ir::replace(module, read, Op::Invoke, lazy_instance(lowering_, id));
    if (in_host_ || lowering_.plan.global_memos.at(id).kind == Memo::Kind::None) return computed;
    // All cells but the first find it in the memo, so that case is kept free of a call.
    return ir::replace(module, read, Op::Memo, id, {computed});
  }

  const PassContext& context_;
  Lowering& lowering_;
  bool in_host_;
};

}  // namespace

const Expr* resolve_calls(const PassContext& context, const Expr* code) {
  return Resolver(context).visit(code);
}

}  // namespace gai::lower
