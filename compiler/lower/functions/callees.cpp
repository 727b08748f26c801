// The functions that other code calls: the script's own, and those that compute lazy vals. Each is made once
// for each cell type that has it and for each way in which its effects land, so there is no dispatch inside
// it.
#include "compiler/lower/functions/functions.h"
#include "compiler/lower/planning/goal_code.h"

namespace gai::lower {

using namespace check;

namespace {

// Calls that branch out can take for ever without a loop or a cycle, so a call of a larger function costs a
// step.
constexpr uint32_t kLargestFreeCall = 64;

std::string instance_name(const Lowering& lowering, const Function& function, const InstanceKey& key) {
  std::string name = "fn.";
  if (function.owner)
    name += lowering.program.classes[key.type != nullptr ? key.type->id : *function.owner].name + ".";
  name += function.name;
  if (key.in_host) name += ".host";
  if (key.self_is_running) name += ".own";
  return key.imagined != nullptr ? name + ".in." + key.imagined->name : name;
}

// An extern asks the host if that has bound it, and otherwise runs its body, if it has one.
const Expr* extern_body(Lowering& lowering, FunctionId id) {
  const Function& function = lowering.program.functions[id];
  const ir::Builder build = lowering.at(function.span);
  ir::Nodes operands;
  for (const LocalId parameter : function.parameters) operands.push_back(build.read(parameter));
  if (function.body != nullptr) operands.push_back(function_body(lowering, function));
  return build.make(Op::CallHost, function.result, std::move(operands), id);
}

// `type` is that of `self`, if it is known. Then only its own case of a switch is left.
const Expr* guarded_body(Lowering& lowering, FunctionId id, const CellType* type) {
  Function function = lowering.program.functions[id];
  if (function.is_switch && type != nullptr) function.body = case_for(*function.body, type->id);
  const ir::Builder build = lowering.at(function.span);
  const Expr* body = function.is_extern ? extern_body(lowering, id) : function_body(lowering, function);
  if (lowering.analysis.closes_cycle(id)) return build.make(Op::Recurse, function.result, {body});
  if (function.body == nullptr || !lowering.needs_stack_check(*function.body)) return body;
  return build.sequence({build.statement(Op::CheckStack), body});
}

}  // namespace

const Expr* function_body(Lowering& lowering, const Function& function) {
  const ir::Builder build = lowering.at(function.span);
  const Expr* body = build.returnable(function.body, function.result);
  if (lowering.analysis.of(*function.body).own_size <= kLargestFreeCall) return body;
  return build.sequence({build.statement(Op::Charge), body});
}

InstanceId function_instance(Lowering& lowering, const InstanceKey& key) {
  return lowering.add_once(key, [&] {
    const auto id = std::get<FunctionId>(key.declaration);
    const Function& function = lowering.program.functions[id];
    return ir::Function{.name = instance_name(lowering, function, key),
                        .kind = ir::Kind::Script,
                        .mode = key.in_host ? ir::Mode::Host : ir::Mode::Cell,
                        .span = function.span,
                        .self = key.type != nullptr ? key.type->id : function.owner,
                        .self_is_running = key.self_is_running,
                        .parameters = function.parameters,
                        .result = function.result,
                        .is_pure = function.purity == Purity::Pure,
                        .body = guarded_body(lowering, id, key.type)};
  });
}

const Expr* isolated(Lowering& lowering, const Expr& read, ir::Mode mode) {
  const Expr* value = lowering.analysis.definition(read);
  const Traits traits = lowering.analysis.of(*value);
  const ir::Builder build = lowering.at(value->span);
  ir::Nodes statements{build.returnable(value, read.type)};
  if (mode != ir::Mode::Lanes && lowering.needs_stack_check(*value))
    statements.insert(statements.begin(), build.statement(Op::CheckStack));
  ir::Nodes operands = read.operands;
  operands.push_back(build.sequence(std::move(statements)));
  const bool takes_steps = traits.does_work || traits.own_size >= Traits::kEndless;
  return build.at(read.span).make(Op::Isolate, read.type, std::move(operands), read.detail,
                                  (traits.draws ? ir::kHasStream : 0U) | (takes_steps ? ir::kMetered : 0U));
}

InstanceId lazy_instance(Lowering& lowering, const CellType& type, MemberId id) {
  return lowering.add_once({id, &type}, [&] {
    const Member& member = lowering.program.members[id];
    const ir::Builder build = lowering.at(member.span);
    Memo memo = lowering.plan.memo_of(type.id, id);
    if (memo.kind == Memo::Kind::Shared) memo.offset = type.memo_columns.at(id);
    const Expr* read = build.make(Op::Member, member.type, {build.self(type.id)}, id);
    return ir::Function{.name = "lazy." + lowering.name_of(type) + "." + member.name,
                        .kind = ir::Kind::Lazy,
                        .span = lowering.analysis.definition(*read)->span,
                        .self = type.id,
                        .result = member.type,
                        .memo = memo,
                        .is_pure = true,
                        .body = isolated(lowering, *read, ir::Mode::Cell)};
  });
}

InstanceId lazy_instance(Lowering& lowering, GlobalId id) {
  return lowering.add_once({id}, [&] {
    const Global& global = lowering.program.globals[id];
    const Expr* read = lowering.at(global.span).make(Op::Global, global.type, {}, id);
    return ir::Function{.name = "lazy." + global.name,
                        .kind = ir::Kind::Lazy,
                        .span = global.value->span,
                        .result = global.type,
                        .memo = lowering.plan.global_memos.at(id),
                        .is_pure = true,
                        .body = isolated(lowering, *read, ir::Mode::Cell)};
  });
}

}  // namespace gai::lower
