// Code may change the world, be for the host alone, or depend on the world. A function does whatever its
// callees do, and remembers one witness of each, so that an error can show the whole chain of calls.
#include <algorithm>
#include <array>

#include "compiler/check/code/code.h"
#include "compiler/check/rules/randomness.h"
#include "compiler/check/rules/rules.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// In the order in which they are reported.
enum Trait : uint8_t { kChanges, kNeedsHost, kVaries, kTraitCount };

constexpr size_t kMostCallsShown = 6;

std::string variable_name(const Context& cx, ExprRef variable) {
  return backticked(variable->op == Op::Global ? cx.program.globals[variable->as<GlobalId>()].name
                                               : cx.program.members[variable->as<MemberId>()].name);
}

bool is_host_only(const Context& cx, const Expr& node) {
  if (node.op == Op::Write) return cx.immediate_writes.contains(&node);
  if (node.op == Op::Spawn) return !node.type->is(TypeKind::Unit);
  return node.has(kHostOnly);
}

bool varies(const Context& cx, const Expr& node) {
  switch (node.op) {
    case Op::Global: return cx.program.globals[node.as<GlobalId>()].kind != GlobalKind::Const;
    case Op::IsWatched: return false;  // The error is about the drawing that follows.
    case Op::Call: return cx.program.functions[node.as<FunctionId>()].is_extern;
    default: return node.has(kReadsWorld) || node.has(kDraws);
  }
}

bool has_trait(const Context& cx, const Expr& node, Trait trait) {
  return trait == kChanges     ? node.has(kEffect)
         : trait == kNeedsHost ? is_host_only(cx, node)
                               : varies(cx, node);
}

// Describes the node's effect, as the words after "this" in a diagnostic.
std::string describe_effect(const Context& cx, const Expr& node, Trait trait) {
  switch (node.op) {
    case Op::Write:
      return "changes " + variable_name(cx, root_of(node.operands[0])) +
             (trait == kNeedsHost ? " at once" : "");
    case Op::Spawn: return trait == kNeedsHost ? "uses the cell that `spawn` gives" : "spawns a cell";
    case Op::Despawn: return "despawns a cell";
    case Op::Send: return "sends a signal";
    case Op::Emit: return "emits an event";
    case Op::Print: return "prints";
    case Op::Draw: return "draws on the map";
    case Op::Expect: return "uses `expect`";
    case Op::Global: return "reads " + variable_name(cx, &node);
    case Op::Call: return "asks the host";
    case Op::Time:
    case Op::Iteration:
    case Op::Dt: return "reads the clock";
    case Op::Graph: return node.has(kEffect) ? "edits a graph" : "reads a graph";
    default: break;
  }
  if (node.is(Builtin::Step)) return "steps the world";
  if (node.is(Builtin::Faults)) return "counts faults";
  if (node.is(Builtin::Explain) && trait == kChanges) return "prints";
  if (node.is(Family::Brain)) return "looks into a brain";
  return node.has(kDraws) ? "draws a random number" : "looks at cells";
}

class PurityRule {
 public:
  explicit PurityRule(Context& cx)
      : cx_(cx), witnesses_(cx.functions.size()), callers_(cx.functions.size()) {}

  void infer() {
    for (const FunctionId id : cx_.functions.ids()) {
      const Function& function = cx_.program.functions[id];
      if (function.body != nullptr && !function.is_extern) collect(id, *function.body, false);
    }
    for (const Trait trait : {kChanges, kNeedsHost, kVaries}) spread(trait);
    for (const FunctionId id : cx_.functions.ids()) {
      Function& function = cx_.program.functions[id];
      if (witness(id, kChanges) != nullptr) function.purity = Purity::Effects;
      if (witness(id, kNeedsHost) != nullptr) function.purity = Purity::Host;
      function.reads_world = witness(id, kVaries) != nullptr;
    }
  }

  void enforce(const Expr& node, const Root& root, bool in_lambda) {
    const bool is_pure = root.limit == Limit::Constant || root.limit == Limit::Pure;
    if ((is_pure || in_lambda) && does(node, kChanges)) {
      const std::string_view what = is_pure ? root.what : "a lambda";
      Report report = cx_.report(diag::NotPure, node.span, what, describe_chain(node, kChanges));
      show_chain(report, node, kChanges);
      report.hint(is_pure ? "effects stand in `update`, handlers, hooks and the functions that those call"
                          : "use a `for` loop");
    } else if (root.limit != Limit::None && does(node, kNeedsHost)) {
      Report report = cx_.report(diag::HostOnly, node.span, describe_chain(node, kNeedsHost));
      show_chain(report, node, kNeedsHost);
      report.hint(host_hint(origin(node, kNeedsHost)));
    } else if (root.limit == Limit::Constant && does(node, kVaries)) {
      Report report = cx_.report(diag::NotConstant, node.span, root.what, describe_chain(node, kVaries));
      show_chain(report, node, kVaries);
      report.hint("a `global` or a `lazy` val may depend on the world");
    } else {
      for (const ExprRef operand : node.operands) enforce(*operand, root, in_lambda || node.op == Op::Lambda);
    }
  }

 private:
  struct Witness {
    ExprRef node = nullptr;    // in the function's own body
    ExprRef origin = nullptr;  // at the end of the chain
  };
  struct Caller {
    FunctionId function;
    ExprRef call;
    bool in_lambda;
  };

  ExprRef witness(FunctionId id, Trait trait) const { return witnesses_[index_of(id)][trait].node; }

  // An effect that is already an error in the function itself is not reported again at its callers.
  bool note(FunctionId id, Trait trait, Witness found, bool in_lambda) {
    const bool is_error =
        trait == kChanges ? in_lambda : trait == kNeedsHost && cx_.program.functions[id].owner;
    if (is_error || witness(id, trait) != nullptr) return false;
    witnesses_[index_of(id)][trait] = found;
    return true;
  }

  void collect(FunctionId id, const Expr& node, bool in_lambda) {
    for (const Trait trait : {kChanges, kNeedsHost, kVaries}) {
      if (has_trait(cx_, node, trait)) note(id, trait, {&node, &node}, in_lambda);
    }
    if (node.op == Op::Call) callers_[index_of(node.as<FunctionId>())].push_back({id, &node, in_lambda});
    for (const ExprRef operand : node.operands) collect(id, *operand, in_lambda || node.op == Op::Lambda);
  }

  void spread(Trait trait) {
    std::vector<FunctionId> queue;
    for (const FunctionId id : cx_.functions.ids()) {
      if (witness(id, trait) != nullptr) queue.push_back(id);
    }
    for (size_t i = 0; i < queue.size(); ++i) {
      const size_t callee = index_of(queue[i]);
      for (const auto& [function, call, in_lambda] : callers_[callee]) {
        if (note(function, trait, {call, witnesses_[callee][trait].origin}, in_lambda))
          queue.push_back(function);
      }
    }
  }

  bool does_by_call(const Expr& node, Trait trait) const {
    return node.op == Op::Call && witness(node.as<FunctionId>(), trait) != nullptr;
  }
  bool does(const Expr& node, Trait trait) const {
    return has_trait(cx_, node, trait) || does_by_call(node, trait);
  }

  const Expr& origin(const Expr& node, Trait trait) const {
    return does_by_call(node, trait) ? *witnesses_[index_of(node.as<FunctionId>())][trait].origin : node;
  }

  std::string callee_name(const Expr& call) const {
    return backticked(cx_.program.functions[call.as<FunctionId>()].name);
  }

  std::string describe_chain(const Expr& node, Trait trait) const {
    const std::string what = describe_effect(cx_, origin(node, trait), trait);
    return does_by_call(node, trait) ? "call of " + callee_name(node) + " " + what : what;
  }

  void show_chain(Report& report, const Expr& node, Trait trait) const {
    ExprRef call = &node;
    for (size_t shown = 0; does_by_call(*call, trait); ++shown) {
      if (shown == kMostCallsShown) {
        report.label(origin(node, trait).span, "further calls end here");
        return;
      }
      const ExprRef next = witness(call->as<FunctionId>(), trait);
      const std::string what =
          does_by_call(*next, trait) ? "calls " + callee_name(*next) : describe_effect(cx_, *next, trait);
      report.label(next->span, callee_name(*call) + " " + what);
      call = next;
    }
  }

  std::string host_hint(const Expr& origin) const {
    if (origin.op == Op::Write)
      return "write " + backticked("next " + excerpt(cx_, origin.span, "x = ...")) +
             ", which any code may run";
    if (origin.op == Op::Spawn)
      return "a cell that cell code spawns exists only once the iteration has ended";
    return "host code is `setup`, a test, or the game";
  }

  Context& cx_;
  std::vector<std::array<Witness, kTraitCount>> witnesses_;
  std::vector<std::vector<Caller>> callers_;
};

}  // namespace

bool is_constant(const Context& cx, const Expr& code) {
  if (code.op == Op::Self || varies(cx, code)) return false;
  if (code.op == Op::Call && cx.program.functions[code.as<FunctionId>()].reads_world) return false;
  return std::ranges::all_of(code.operands, [&](ExprRef operand) { return is_constant(cx, *operand); });
}

void check_purity(Context& cx) {
  PurityRule rule(cx);
  rule.infer();
  for (const Root& root : cx.roots) rule.enforce(*root.code, root, false);
}

}  // namespace gai::check
