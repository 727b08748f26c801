// The statements of a `do`: calls of actions, waits, `together`, `race`, `try`, `defer` and `commit`.
#include "compiler/check/steps.h"

#include "compiler/check/code/arguments.h"
#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/instances.h"
#include "compiler/check/declare/overrides.h"
#include "compiler/check/digraph.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// Reports a statement that needs a `do` and has none. `what` names it.
bool is_in_do(Context& cx, Span span, const std::string& what) {
  const DoScope& scope = cx.frame->in_do;
  if (scope.in_defer) {
    cx.report(diag::StepInDefer, span, what)
        .hint("to take a step after a failure, write `try { ... } else { ... }`; `defer` is for tidying up");
  } else if (!scope.is_open) {
    cx.report(diag::StepOutsideDo, span, what)
        .hint("only a `do` takes time: move this code into a `do { ... }` of an action, a choice or work");
  }
  return scope.is_open && !scope.in_defer;
}

// Makes a step, during which the world changes under the locals that are in scope.
ExprRef make_step(Context& cx, Op op, Span span, std::vector<ExprRef> operands, Expr::Detail detail = {}) {
  for (const LocalId local : cx.frame->declared) cx.program.locals[local].outlives_step = true;
  return cx.make(op, cx.unit_type, span, std::move(operands), std::move(detail));
}

// The class whose action a step names. `receiver` is the name before its dot, or null.
std::optional<ClassId> step_runner(Context& cx, const ast::Name* receiver, const ast::Name& action,
                                   Span span) {
  const std::optional<LocalId> worker = cx.frame->in_do.worker;
  if (!worker) {
    if (receiver == nullptr) return cx.frame->owner;
    cx.report(diag::BadStepReceiver, receiver->span, "a cell", "only its own")
        .hint("write " + backticked(action.text + "(...)") + ", or send the other cell a signal");
    return std::nullopt;
  }
  const Local& local = cx.program.locals[*worker];
  if (failed(local.type)) return std::nullopt;
  if (receiver == nullptr || receiver->text != local.name) {
    cx.report(diag::BadStepReceiver, span, "an offer", "its worker's")
        .hint(receiver != nullptr && is_super(cx, *receiver)
                  ? "an offer has no `super`: put the steps that both share in an action of the worker"
                  : "write " + backticked(local.name + "." + action.text + "(...)"));
    return std::nullopt;
  }
  note_use(cx, receiver->span, local.span);
  if (local.type->is(TypeKind::Class)) return local.type->class_id();
  if (local.type->is_cell()) cx.report(diag::UnknownMember, action.span, "Cell", "action", action.text);
  return std::nullopt;
}

std::optional<ActionId> step_action(Context& cx, const ast::Name* receiver, const ast::Name& action,
                                    Span span) {
  if (!cx.frame->in_do.worker && receiver != nullptr && is_super(cx, *receiver))
    return action.text.empty() ? std::nullopt : super_action(cx, action);
  const auto runner = action.text.empty() ? std::nullopt : step_runner(cx, receiver, action, span);
  if (!runner) return std::nullopt;
  const auto symbol =
      resolve_member(cx, *runner, cx.classes[*runner].actions, action, {{NameKind::Action}, "action"});
  if (!symbol) return std::nullopt;
  if (!cx.program.actions[symbol->as<ActionId>()].offer) return symbol->as<ActionId>();
  cx.report(diag::WrongKind, action.span, action.text, "an offer", "an action")
      .label(symbol->span, "declared here")
      .hint("a cell takes offers through `work`");
  return std::nullopt;
}

ExprRef check_action_call(Context& cx, const ast::Name* receiver, const ast::Name& name,
                          const std::vector<ast::Argument>& written, Span span) {
  CallSite site = call_site(name, written, span);
  if (!is_in_do(cx, span, "the action " + backticked(name.text))) return check_failed_call(cx, site);
  const auto action = step_action(cx, receiver, name, span);
  if (!action) return check_failed_call(cx, site);
  site.declaration = cx.program.actions[*action].span;
  std::vector<ExprRef> arguments = check_arguments(cx, site, cx.action_parameters[*action]);
  for (const ExprRef argument : arguments) with_purity_limit(cx, argument, Limit::Pure, "a step's argument");
  const std::optional<LocalId> worker = cx.frame->in_do.worker;
  const ActionId run = worker ? worker_action(cx, cx.program.locals[*worker].type->class_id(), *action, span)
                              : own_action(cx, *action, receiver != nullptr, span);
  return make_step(cx, Op::Perform, span, std::move(arguments), run);
}

ExprRef check_wait(Context& cx, const ast::Expr& written, Span span) {
  const Override in_wait(cx.frame->in_do.in_wait, true);
  const ExprRef seconds = check_value(cx, written, cx.float_type);
  if (!is_in_do(cx, span, "`wait`")) return cx.error(span);
  if (seconds->type == cx.bool_type) {
    cx.report(diag::UnsuitableType, seconds->span, "`wait`", "seconds", "bool")
        .hint("write " + backticked("wait until " + excerpt(cx, seconds->span)));
    return cx.error(span);
  }
  const ExprRef checked = not_negative(cx, coerce(cx, seconds, cx.float_type), "`wait`");
  return make_step(cx, Op::Wait, span, {with_purity_limit(cx, checked, Limit::Pure, "`wait`")});
}

// A condition that a step waits for is read again and again, so it may not jump.
void forbid_jumps(Context& cx, ExprRef condition, std::string_view where) {
  for_each_node(condition, [&](const Expr& part) {
    if (part.has(kJumps)) cx.report(diag::Misplaced, part.span, part.operation().name, where);
  });
}

ExprRef check_achieve(Context& cx, const ast::ExprPtr& written, Span span) {
  const Override imagined(cx.frame->words.facts, true);
  const ExprRef condition = check_pure(cx, written, cx.bool_type, "`achieve`");
  if (!is_in_do(cx, span, "`achieve`")) return cx.error(span);
  forbid_jumps(cx, condition, "outside `achieve`");
  return make_step(cx, Op::Achieve, span, {condition});
}

bool has_action(const Context& cx, TypeRef cell, const ast::Name& name) {
  return cell->is(TypeKind::Class) && cx.classes[cell->class_id()].actions.contains(name.text);
}

// Actions and functions have separate namespaces. As a statement of a `do`, the name is the action's.
ExprRef check_bare_call(Context& cx, const ast::Call& call, const ast::Name& name, Span span,
                        bool prefers_action) {
  const Frame& frame = *cx.frame;
  const bool is_function = lookup(cx, name, {NameKind::Function}) || is_built_in_function(name.text);
  const bool is_own = frame.owner && has_action(cx, cx.types.of(*frame.owner), name);
  const bool is_workers =
      frame.in_do.worker && has_action(cx, cx.program.locals[*frame.in_do.worker].type, name);
  if ((is_own && prefers_action && !frame.in_do.worker) || ((is_own || is_workers) && !is_function))
    return check_action_call(cx, nullptr, name, call.arguments, span);
  if (is_function || call.arguments.size() != 1) return nullptr;
  if (name.text == "achieve") return check_achieve(cx, call.arguments[0].value, span);
  return name.text == "wait" ? check_wait(cx, *call.arguments[0].value, span) : nullptr;
}

ExprRef check_dotted_call(Context& cx, const ast::Call& call, const ast::Field& callee, Span span,
                          bool prefers_action) {
  const auto* receiver = std::get_if<ast::Identifier>(&callee.object->node);
  if (receiver == nullptr) return nullptr;
  if (is_super(cx, receiver->name)) {
    const ClassInfo& own = cx.classes[*cx.frame->owner];
    const bool is_action =
        own.actions.contains(callee.name.text) && (prefers_action || !own.names.contains(callee.name.text));
    return is_action ? check_action_call(cx, &receiver->name, callee.name, call.arguments, span) : nullptr;
  }
  const auto local = lookup(cx, receiver->name, {NameKind::Local});
  if (!local || local->kind != NameKind::Local) return nullptr;
  const TypeRef type = cx.program.locals[local->as<LocalId>()].type;
  if (!has_action(cx, type, callee.name)) return nullptr;
  const bool is_worker = cx.frame->in_do.worker == local->as<LocalId>();
  if (!(prefers_action && is_worker) && cx.classes[type->class_id()].names.contains(callee.name.text))
    return nullptr;
  return check_action_call(cx, &receiver->name, callee.name, call.arguments, span);
}

ExprRef check_statements(Context& cx, const ast::Block& block) {
  return check_node(cx, block, block.span, cx.unit_type);
}

// The names that a branch's `wait on` declares are still there after its `=>`.
ExprRef check_branch(Context& cx, const ast::Branch& branch) {
  const Span whole = branch.sequel ? join(branch.body.span, branch.sequel->span) : branch.body.span;
  const LocalScope scope(cx, whole);
  Expr* checked = cx.make(Op::Branch, cx.unit_type, whole);
  {
    const Override in_branch(cx.frame->in_do.in_branch, true);
    const Override outside_loops(cx.frame->loop_breaks, nullptr);
    const ast::Stmt& statement = branch.body.statements.front();
    const auto* wait = std::get_if<ast::WaitOn>(&statement.node);
    checked->operands.push_back(wait != nullptr ? check_node(cx, *wait, statement.span, cx.unit_type)
                                                : check_statements(cx, branch.body));
  }
  if (branch.sequel) checked->operands.push_back(check_statements(cx, *branch.sequel));
  return checked;
}

// The locals in scope that hold a plain cell, other than an offer's worker.
std::vector<LocalId> visible_cells(const Context& cx) {
  std::vector<LocalId> cells;
  for (const LocalId id : cx.frame->declared) {
    const Local& local = cx.program.locals[id];
    if (local.type->is_cell() && id != cx.frame->in_do.worker && cx.frame->locals.at(local.name).back() == id)
      cells.push_back(id);
  }
  return cells;
}

// A `do` can stop only between statements, as nothing keeps the half-computed operands of an expression.
void check_step_positions(Context& cx, const Expr& code, bool is_statement) {
  if (code.is(Family::Step) && !is_statement) {
    cx.report(diag::StepInExpression, code.span)
        .hint("make it a statement of its own, and keep the value in a `var` that is declared before it");
    return;
  }
  const bool has_head =
      code.op == Op::If || code.op == Op::IfLet || code.op == Op::While || code.op == Op::For;
  const bool holds_statements = has_head || code.op == Op::Block || code.op == Op::Together ||
                                code.op == Op::Race || code.op == Op::Branch || code.op == Op::TryElse;
  for (size_t i = 0; i < code.operands.size(); ++i)
    check_step_positions(cx, code[i], is_statement && holds_statements && !(has_head && i == 0));
}

}  // namespace

ExprRef check_do(Context& cx, const std::optional<ast::Block>& body, std::optional<LocalId> worker) {
  if (!body) return nullptr;
  const Override in_do(cx.frame->in_do, {.is_open = true, .worker = worker});
  const Override may_succeed(cx.frame->words.done, true);
  const Override may_fail(cx.frame->words.fail, true);
  const ExprRef checked = check_procedure(cx, *body, Code::Cell);
  check_step_positions(cx, *checked, true);
  return checked;
}

ExprRef check_disguised_step(Context& cx, const ast::Expr& statement, TypeRef expected) {
  const DoScope& scope = cx.frame->in_do;
  const bool is_statement = expected == cx.unit_type;
  if (const auto* word = std::get_if<ast::Identifier>(&statement.node)) {
    if (!is_statement || word->name.text != "commit") return nullptr;
    // A value that is dropped means nothing, so in a `do` not even a var of that name hides the word.
    if (!scope.is_open && lookup(cx, word->name, Kinds::all())) return nullptr;
    return is_in_do(cx, statement.span, "`commit`") ? cx.make(Op::Commit, cx.unit_type, statement.span)
                                                    : cx.error(statement.span);
  }
  const auto* call = std::get_if<ast::Call>(&statement.node);
  if (call == nullptr) return nullptr;
  const bool prefers_action = is_statement && scope.is_open && !scope.in_defer;
  if (const auto* bare = std::get_if<ast::Identifier>(&call->callee->node))
    return check_bare_call(cx, *call, bare->name, statement.span, prefers_action);
  const auto* dotted = std::get_if<ast::Field>(&call->callee->node);
  return dotted != nullptr ? check_dotted_call(cx, *call, *dotted, statement.span, prefers_action) : nullptr;
}

ExprRef check_node(Context& cx, const ast::Step& node, Span span, TypeRef /*expected*/) {
  return check_action_call(cx, node.receiver ? &*node.receiver : nullptr, node.action, node.arguments, span);
}

ExprRef check_node(Context& cx, const ast::Wait& node, Span span, TypeRef /*expected*/) {
  if (!node.is_until) return check_wait(cx, *node.value, span);
  const Override in_wait(cx.frame->in_do.in_wait, true);
  const ExprRef condition = check_pure(cx, node.value, cx.bool_type, "`wait until`");
  if (!is_in_do(cx, span, "`wait`")) return cx.error(span);
  forbid_jumps(cx, condition, "outside `wait until`");
  return make_step(cx, Op::WaitUntil, span, {condition});
}

ExprRef check_node(Context& cx, const ast::WaitOn& node, Span span, TypeRef /*expected*/) {
  const auto signal = resolve(cx, node.signal, {{NameKind::Signal}, "signal"});
  std::vector<ExprRef> arguments;
  for (const LocalId local : declare_signal_arguments(cx, node.signal, signal, node.parameters))
    arguments.push_back(read_local(cx, local, cx.program.locals[local].span));
  if (!is_in_do(cx, span, "`wait`") || !signal) return cx.error(span);
  return make_step(cx, Op::WaitOn, span, std::move(arguments), signal->as<SignalId>());
}

ExprRef check_node(Context& cx, const ast::Achieve& node, Span span, TypeRef /*expected*/) {
  return check_achieve(cx, node.condition, span);
}

ExprRef check_node(Context& cx, const ast::Fork& node, Span span, TypeRef /*expected*/) {
  const std::string word = node.is_race ? "race" : "together";
  const Span head{span.file, span.begin, span.begin + static_cast<uint32_t>(word.size())};
  if (!is_in_do(cx, head, backticked(word))) return cx.error(span);
  if (node.is_race && node.branches.empty())
    cx.report(diag::EmptyRace, span).hint("to wait for good, write `wait until false`");
  std::vector<ExprRef> branches;
  for (const ast::Branch& branch : node.branches) {
    if (branch.sequel && !node.is_race) {
      cx.report(diag::SequelInTogether, branch.sequel->span)
          .hint("make the two one branch: `{ first(); then() }`");
    }
    branches.push_back(check_branch(cx, branch));
  }
  return make_step(cx, node.is_race ? Op::Race : Op::Together, span, std::move(branches));
}

ExprRef check_node(Context& cx, const ast::Try& node, Span span, TypeRef /*expected*/) {
  if (!is_in_do(cx, {span.file, span.begin, span.begin + 3}, "`try`")) return cx.error(span);
  const ExprRef body = check_statements(cx, node.body);
  const ExprRef otherwise =
      node.otherwise ? check_statements(cx, *node.otherwise) : cx.make(Op::Block, cx.unit_type, span);
  return make_step(cx, Op::TryElse, span, {body, otherwise});
}

ExprRef check_node(Context& cx, const ast::Defer& node, Span span, TypeRef /*expected*/) {
  if (!is_in_do(cx, {span.file, span.begin, span.begin + 5}, "`defer`")) return cx.error(span);
  const LocalScope scope(cx, node.body.span);
  std::vector<ExprRef> parts;
  for (const LocalId cell : visible_cells(cx)) {
    const Local local = cx.program.locals[cell];
    const TypeRef optional = cx.types.optional(local.type);
    const ExprRef value = coerce(cx, read_local(cx, cell, span), optional);
    parts.push_back(
        cx.make(Op::Let, cx.unit_type, span, {value}, declare_local(cx, {local.name, local.span}, optional)));
  }
  const Override in_defer(cx.frame->in_do,
                          {.is_open = true, .in_defer = true, .worker = cx.frame->in_do.worker});
  const Override outside_loops(cx.frame->loop_breaks, nullptr);
  const Override cannot_succeed(cx.frame->words.done, false);
  const Override cannot_fail(cx.frame->words.fail, false);
  const ExprRef body = check_statements(cx, node.body);

  std::set<LocalId> used;
  for_each_node(body, [&](const Expr& part) {
    if (part.op == Op::Local) used.insert(part.as<LocalId>());
  });
  std::erase_if(parts, [&](ExprRef let) { return !used.contains(let->as<LocalId>()); });
  parts.push_back(body);
  return make_step(cx, Op::OnExit, span, std::move(parts));
}

}  // namespace gai::check
