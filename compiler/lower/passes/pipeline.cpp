// The order of the passes. In builds with GAI_CHECKS, the verifier runs after each.
#include <string_view>

#include "compiler/ir/verify.h"
#include "compiler/lower/passes/definitions.h"
#include "compiler/lower/passes/passes.h"

namespace gai::lower {

using namespace check;

namespace {

#ifdef GAI_VERIFY_IR
constexpr bool kVerifies = true;
#else
constexpr bool kVerifies = false;
#endif

struct Pass {
  std::string_view name;
  const Expr* (*run)(const PassContext&, const Expr*);
};

// These look at one body of the script at a time, so a callee is treated alike whether it is inlined or not.
constexpr Pass kBodyPasses[] = {
    {"imagine", imagine_reads},  {"show", mark_shown_values},
    {"data", lay_out_data},      {"prune", prune},
    {"copies", plan_copies},     {"stream", stream_lists},
    {"merge", merge_conditions}, {"cache", cache_lazy_reads},
};

constexpr Pass kFunctionPasses[] = {
    {"inline", inline_calls},
    {"gather", gather_writes},
    {"lanes", vectorise_scoring},
};

constexpr Pass kLastPass{"resolve", resolve_calls};

// Shared nodes can make a tree of exponential size, so it is measured before any pass walks it. Code in lanes
// is a copy of code that was measured.
void measure(const PassContext& context, const Expr& code) {
  if (context.mode == ir::Mode::Lanes || code.op == Op::Literal) return;
  context.lowering.size.add(1, code.span);
  for (const Expr* operand : code.operands) measure(context, *operand);
}

void verify_after(std::string_view pass, const ir::Module& module, const ir::Function& function,
                  ir::Stage stage = ir::Stage::Lowering) {
  if (kVerifies) ir::verify(module, function, stage, pass);
}

void run_pass(const Pass& pass, const PassContext& context, ir::Function& function) {
  const Expr* before = function.body;
  function.body = pass.run(context, before);
  if (function.body != before) verify_after(pass.name, context.lowering.module, function);
}

void verify_definitions(std::string_view pass, Program& program) {
  if (!kVerifies) return;
  const ir::Module module = definitions_of(program);
  for (const ir::Function& function : module.functions) verify_after(pass, module, function);
}

}  // namespace

void rewrite_program(Program& program) {
  const Layouts layouts(program, {});  // asked only which types hold lists
  fuse_chains(program, layouts);
  verify_definitions("fuse", program);
  hoist_uniform_code(program, layouts);
  verify_definitions("hoist", program);
}

const Expr* prepare(const PassContext& context, const Expr* code) {
  measure(context, *code);
  for (const Pass& pass : kBodyPasses) code = pass.run(context, code);
  return code;
}

void run_early_passes(Lowering& lowering, ir::Function& function, const ImaginedState* imagined) {
  const PassContext context{lowering, function, function.mode, imagined};
  measure(context, *function.body);
  verify_after("specialise", lowering.module, function);
  for (const Pass& pass : kBodyPasses) run_pass(pass, context, function);
  for (const Pass& pass : kFunctionPasses) run_pass(pass, context, function);
}

void run_last_pass(Lowering& lowering, ir::Function& function, const ImaginedState* imagined) {
  function.body = kLastPass.run({lowering, function, function.mode, imagined}, function.body);
  verify_after(kLastPass.name, lowering.module, function, ir::Stage::Final);
}

}  // namespace gai::lower
