// Runs the checker's tasks on demand, and reports cycles among them.
#include "compiler/check/context.h"

#include <algorithm>

#include "compiler/check/limits.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

void report_circular_inference(Context& cx, TaskId task, Span use) {
  std::vector<CycleStep> steps;
  bool has_lazy = false;
  bool has_value = false;
  bool has_var = false;
  for (auto it = std::ranges::find(cx.running, task, &Context::Demand::task); it != cx.running.end(); ++it) {
    const Task& waiting = cx.tasks[it->task];
    steps.push_back({waiting.name, it + 1 == cx.running.end() ? use : (it + 1)->use});
    const bool is_lazy = waiting.kind == NameKind::Lazy || waiting.kind == NameKind::Result;
    has_lazy |= is_lazy;
    has_var |= waiting.kind == NameKind::Var;
    has_value |= !is_lazy && waiting.kind != NameKind::Function;
  }
  if (!has_lazy && !has_value) {
    report_cycle(cx, diag::RecursionNeedsType, steps).hint("write it after the parameters, as in `-> int`");
    return;
  }
  // Start at a value, since a function may depend on itself.
  auto first = std::ranges::find(cx.running, task, &Context::Demand::task);
  while (cx.tasks[(first++)->task].kind == NameKind::Function) {
    std::rotate(steps.begin(), steps.begin() + 1, steps.end());
  }
  Report report = report_cycle(cx, has_value ? diag::ValueCycle : diag::LazyCycle, steps);
  if (has_var) report.hint("a var that reads that of another cell needs a type, as in `var n: int`");
}

}  // namespace

Expr* Context::make(Op op, TypeRef type, Span span, std::vector<ExprRef> operands, Expr::Detail detail) {
  return &program.nodes.emplace_back(Expr{op, type, span, std::move(detail), std::move(operands)});
}

bool demand(Context& cx, TaskId id, Span use) {
  Task& task = cx.tasks[id];
  if (task.state == Task::State::Done) return true;
  if (task.state == Task::State::Running) {
    report_circular_inference(cx, id, use);
    return false;
  }
  if (cx.depth > kMaxInferenceDepth) {
    cx.report(diag::InferenceTooDeep, use)
        .hint("give " + backticked(task.name) + " a type, or declare it earlier");
    return false;
  }
  Frame frame{.code = task.code,
              .owner = task.owner,
              .instance = task.instance ? task.instance : task.owner,
              .worker = task.worker};
  const Override in_frame(cx.frame, &frame);
  const Override deeper(cx.depth, cx.depth + 1);
  task.state = Task::State::Running;
  cx.running.push_back({id, use});
  task.run();
  cx.running.pop_back();
  task.state = Task::State::Done;
  return true;
}

TypeRef demand_type(Context& cx, const TypeRef& type, TaskId task, Span use) {
  return type != nullptr || demand(cx, task, use) ? type : cx.error_type;
}

// After any error, a copy would only repeat those of its original.
bool has_room_for_copies(Context& cx, ClassId type) {
  constexpr size_t kNodesPerTask = 8;
  if (!cx.diagnostics.has_errors() &&
      cx.program.nodes.size() + kNodesPerTask * cx.tasks.size() > kMaxCopiedCode) {
    cx.report(diag::TooMany, cx.program.classes[type].span, kMaxCopiedCode,
              "operations, where each type with overrides counts those of its behaviours");
  }
  return !cx.diagnostics.has_errors();
}

void run_tasks(Context& cx) {
  for (uint32_t next = 0; next < cx.tasks.size(); ++next) {
    const auto task = static_cast<TaskId>(next);
    const std::optional<ClassId> copied_for = cx.tasks[task].instance;
    if (!copied_for || has_room_for_copies(cx, *copied_for)) demand(cx, task, {});
  }
}

}  // namespace gai::check
