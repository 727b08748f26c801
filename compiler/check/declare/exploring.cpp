#include "compiler/check/declare/exploring.h"

#include <set>

#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"

namespace gai::check {
namespace {

// No script can spell its name.
FunctionId add_hidden_function(Context& cx, Span span, Code code,
                               const std::function<ExprRef()>& check_body) {
  const std::string name = "%" + std::to_string(cx.program.functions.size());
  const FunctionId id = cx.program.functions.add({.name = name, .span = span, .result = cx.unit_type});
  const auto check = [&cx, id, check_body] { cx.program.functions[id].body = check_body(); };
  cx.functions.add(
      {.task = cx.tasks.add({.name = name, .kind = NameKind::Function, .code = code, .run = check})});
  return id;
}

// A broken rule is shown at the last expression of its block.
Span span_of_outcome(ExprRef condition) {
  const bool is_block = condition->op == Op::Block && !condition->operands.empty();
  return is_block ? span_of_outcome(condition->operands.back()) : condition->span;
}

ExprRef check_rule(Context& cx, const ast::Always& rule) {
  const ExprRef condition = coerce(cx, check_node(cx, rule.body, rule.body.span, cx.bool_type), cx.bool_type);
  return cx.make(Op::Expect, cx.unit_type, span_of_outcome(condition),
                 {with_purity_limit(cx, condition, Limit::Pure, "a rule")}, rule.title.text);
}

std::vector<ExprRef> calls_of(Context& cx, const std::vector<FunctionId>& functions, Span span) {
  std::vector<ExprRef> calls;
  for (const FunctionId id : functions) calls.push_back(cx.make(Op::Call, cx.unit_type, span, {}, id));
  return calls;
}

// Its name in the program may have a prefix.
std::optional<FunctionId> function_of_explore_module(const Context& cx, std::string_view name) {
  for (const FunctionId id : cx.program.functions.ids()) {
    const Span span = cx.program.functions[id].span;
    if (cx.standard_files.contains(span.file) && cx.sources.path(span.file) == kExploreModule &&
        cx.sources.text(span) == name)
      return id;
  }
  return std::nullopt;
}

// `step(n, dt)` becomes `{ let count = n; let length = dt; for _ in 0..count { step(1, length); rules } }`.
void check_rules_in(Context& cx, Expr& step, const std::vector<FunctionId>& rules) {
  const Span span = step.span;
  const auto whole = [&](int32_t value) { return cx.make(Op::Literal, cx.int_type, span, {}, value); };
  const LocalId count = temporary(cx, cx.int_type, span);
  const LocalId length = temporary(cx, cx.float_type, span);
  std::vector<ExprRef> round = calls_of(cx, rules, span);
  round.insert(round.begin(), cx.make(Op::Builtin, cx.unit_type, span,
                                      {whole(1), read_local(cx, length, span)}, Builtin::Step));
  const ExprRef range =
      cx.make(Op::Range, cx.types.list(cx.int_type), span, {whole(0), read_local(cx, count, span)});
  const ExprRef loop =
      cx.make(Op::For, cx.unit_type, span, {range, cx.make(Op::Block, cx.unit_type, span, std::move(round))},
              temporary(cx, cx.int_type, span));
  step = {Op::Block,
          cx.unit_type,
          span,
          {},
          {cx.make(Op::Let, cx.unit_type, span, {step.operands[0]}, count),
           cx.make(Op::Let, cx.unit_type, span, {step.operands[1]}, length), loop}};
}

// A mishap holds the action back from being reached, and `tick` then either fails or does nothing. An action
// with `do` has no `until`, so its stay grows instead.
void heed_mishaps(Context& cx, Action& action, FunctionId is_failing, FunctionId time_held) {
  const Span span = action.span;
  const auto ask = [&](FunctionId question) {
    const ExprRef self = coerce(cx, cx.make(Op::Self, cx.types.of(action.owner), span), cx.cell_type);
    const ExprRef name = cx.make(Op::Literal, cx.string_type, span, {}, action.name);
    return cx.make(Op::Call, cx.program.functions[question].result, span, {self, name}, question);
  };
  const ExprRef no_time = cx.make(Op::Literal, cx.float_type, span, {}, 0.0F);
  const ExprRef is_free = cx.make(Op::Equal, cx.bool_type, span, {ask(time_held), no_time});
  const auto when = [&](ExprRef condition, ExprRef code) {
    return cx.make(Op::If, cx.unit_type, span, {condition, code});
  };

  Expr* tick =
      cx.make(Op::Block, cx.unit_type, span, {when(ask(is_failing), cx.make(Op::Fail, cx.never_type, span))});
  if (action.hooks.tick != nullptr) tick->operands.push_back(when(is_free, action.hooks.tick));
  action.hooks.tick = tick;
  if (action.body != nullptr) {
    action.duration = action.duration == nullptr ? ask(time_held)
                                                 : cx.make(Op::Add, cx.float_type, action.duration->span,
                                                           {action.duration, ask(time_held)});
  } else {
    action.until = action.until == nullptr
                       ? is_free
                       : cx.make(Op::And, cx.bool_type, action.until->span, {is_free, action.until});
  }
}

// Makes the function give their names.
void list_extern_actions(Context& cx, Function& function) {
  std::set<std::string> names;
  for (const ActionId id : cx.program.actions.ids()) {
    if (cx.program.actions[id].is_extern) names.insert(cx.program.actions[id].name);
  }
  Expr* list = cx.make(Op::MakeList, cx.types.list(cx.string_type), function.span);
  for (const std::string& name : names)
    list->operands.push_back(cx.make(Op::Literal, cx.string_type, function.span, {}, name));
  function.body = coerce(cx, list, function.result);
}

}  // namespace

Exploring declare_exploring(Context& cx, const std::vector<const ast::Decl*>& declarations) {
  Exploring exploring;
  for (const ast::Decl* declaration : declarations) {
    if (const auto* rule = std::get_if<ast::Always>(&declaration->node)) {
      exploring.rules.push_back(add_hidden_function(cx, declaration->span, Code::Pure,
                                                    [&cx, rule] { return check_rule(cx, *rule); }));
    } else if (const auto* player = std::get_if<ast::Explore>(&declaration->node)) {
      exploring.players.push_back(add_hidden_function(cx, declaration->span, Code::Host, [&cx, player] {
        return check_procedure(cx, player->body, Code::Host);
      }));
    }
  }
  return exploring;
}

void connect_explore_blocks(Context& cx, const Exploring& exploring) {
  const std::optional<FunctionId> id = function_of_explore_module(cx, "run_explore");
  if (!id) return;
  Function& function = cx.program.functions[*id];
  function.body =
      cx.make(Op::Block, cx.unit_type, function.span, calls_of(cx, exploring.players, function.span));
}

void check_mishap_names(Context& cx) {
  for (const char* name : {"fail_action", "delay_action"}) {
    const std::optional<FunctionId> id = function_of_explore_module(cx, name);
    if (!id) continue;
    for (const Expr& node : cx.program.nodes) {
      if (node.op == Op::Call && node.as<FunctionId>() == *id && node.operands.size() > 1)
        check_extern_action_name(cx, node.operands[0], node.operands[1]);
    }
  }
}

void instrument_for_tests(Context& cx, const Exploring& exploring) {
  const size_t written = exploring.rules.empty() ? 0 : cx.program.nodes.size();
  for (size_t i = 0; i < written; ++i) {
    if (cx.program.nodes[i].is(Builtin::Step)) check_rules_in(cx, cx.program.nodes[i], exploring.rules);
  }
  const std::optional<FunctionId> is_failing = function_of_explore_module(cx, "is_failing");
  const std::optional<FunctionId> time_held = function_of_explore_module(cx, "time_held");
  const std::optional<FunctionId> extern_actions = function_of_explore_module(cx, "extern_actions");
  if (!is_failing || !time_held || !extern_actions) return;
  list_extern_actions(cx, cx.program.functions[*extern_actions]);
  for (const ActionId id : cx.program.actions.ids()) {
    if (Action& action = cx.program.actions[id]; action.is_extern)
      heed_mishaps(cx, action, *is_failing, *time_held);
  }
}

}  // namespace gai::check
