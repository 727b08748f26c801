#include "compiler/lower/brain/liveness.h"

#include <ranges>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class LivenessAnalysis {
 public:
  enum class Of : uint8_t { Values, Cells };

  LivenessAnalysis(const Flow& flow, const LocalSet& tracked, Of subject)
      : flow_(flow), tracked_(tracked), subject_(subject), on_entry_(flow.nodes.size()) {}

  std::vector<LiveLocals> run() && {
    for (bool has_grown = !tracked_.empty(); has_grown;) {
      has_grown = false;
      for (size_t index = flow_.nodes.size(); index-- > 0;) {
        LocalSet live = before(flow_.nodes[index]);
        has_grown |= live.size() != on_entry_[index].size();
        on_entry_[index] = std::move(live);
      }
    }
    std::vector<LiveLocals> found(flow_.nodes.size());
    for (size_t index = 0; index < found.size(); ++index) {
      const FlowNode& node = flow_.nodes[index];
      if (abi::is_resume_point(node.kind)) found[index] = {while_waiting(node), once_ended(node)};
    }
    return found;
  }

 private:
  void add_entry(LocalSet& live, uint32_t node) const {
    if (node != abi::kNoNode) live.insert(on_entry_[node].begin(), on_entry_[node].end());
  }

  void add_use(LocalSet& live, LocalId local) const {
    if (tracked_.contains(local)) live.insert(local);
  }

  void add_uses(LocalSet& live, const Expr& code) const {
    const bool is_use = code.op == Op::Local && (subject_ == Of::Values || code.type->is_cell());
    if (is_use) add_use(live, code.as<LocalId>());
    if (code.op == Op::Unwrap && code[0].op == Op::Local) add_use(live, code[0].as<LocalId>());
    for (const Expr* operand : code.operands) add_uses(live, *operand);
  }

  // A block may be cancelled, or lose a cell, wherever it stops.
  void add_sudden_exits(LocalSet& live, const FlowNode& node) const {
    if (subject_ == Of::Cells) return;
    if (abi::is_resume_point(node.kind)) add_entry(live, node.on_failure);
    for (uint32_t chain = node.defers; chain != 0; chain = flow_.defers[chain - 1].earlier) {
      for (const Expr* statement : flow_.defers[chain - 1].code) add_uses(live, *statement);
    }
  }

  LocalSet once_ended(const FlowNode& node) const {
    LocalSet live;
    add_entry(live, node.next);
    add_sudden_exits(live, node);
    return live;
  }

  // What the branches themselves need is known at their own nodes.
  LocalSet after_fork(const FlowNode& fork) const {
    LocalSet live;
    if (fork.branches.empty()) add_entry(live, fork.next);
    for (const uint32_t start : fork.branches) {
      const FlowNode& branch = flow_.nodes[start];
      add_entry(live, branch.otherwise != abi::kNoNode ? branch.otherwise : fork.next);
      const FlowNode& first = flow_.nodes[branch.next];
      if (first.kind != abi::NodeKind::WaitOn) continue;
      for (const LocalId argument : first.locals) live.erase(argument);
    }
    return live;
  }

  LocalSet while_waiting(const FlowNode& node) const {
    LocalSet live = abi::is_fork(node.kind) ? after_fork(node) : once_ended(node);
    for (const LocalId argument : node.locals) live.erase(argument);
    if (abi::has_condition(node.kind)) add_uses(live, *node.code.front());
    if (node.kind == abi::NodeKind::Perform || abi::has_children(node.kind)) add_entry(live, node.on_failure);
    add_sudden_exits(live, node);
    return live;
  }

  LocalSet before_statements(const FlowNode& node) const {
    LocalSet live;
    add_entry(live, node.next);
    for (const Expr* statement : node.code | std::views::reverse) {
      add_sudden_exits(live, node);
      const bool replaces_local = statement->op == Op::Assign && (*statement)[0].op == Op::Local &&
                                  statement->as<Assignment>() == Assignment::Set;
      if (statement->op == Op::Let) live.erase(statement->as<LocalId>());
      if (replaces_local) live.erase((*statement)[0].as<LocalId>());
      add_uses(live, replaces_local ? (*statement)[1] : *statement);
      for (const abi::Outcome exit : exits_of(*statement)) add_entry(live, node.successor(exit));
    }
    return live;
  }

  LocalSet before(const FlowNode& node) const {
    if (node.has_statements()) return before_statements(node);
    LocalSet live = while_waiting(node);
    for (const Expr* operand : node.code) add_uses(live, *operand);
    for (const uint32_t branch : node.branches) add_entry(live, branch);
    if (node.kind == abi::NodeKind::NextItem) {
      add_use(live, node.locals.front());
      add_entry(live, node.otherwise);
    }
    if (node.kind == abi::NodeKind::End && subject_ == Of::Values) {
      for (const LocalId argument : node.locals) add_use(live, argument);
    }
    return live;
  }

  const Flow& flow_;
  const LocalSet& tracked_;
  Of subject_;
  std::vector<LocalSet> on_entry_;  // by node
};

}  // namespace

void add_mentions(LocalSet& locals, const Expr& code) {
  if (code.op == Op::Local) locals.insert(code.as<LocalId>());
  for (const Expr* operand : code.operands) add_mentions(locals, *operand);
}

std::vector<LiveLocals> find_live_values(const Flow& flow, const LocalSet& locals) {
  return LivenessAnalysis(flow, locals, LivenessAnalysis::Of::Values).run();
}

std::vector<LiveLocals> find_needed_cells(const Flow& flow, const LocalSet& cells) {
  return LivenessAnalysis(flow, cells, LivenessAnalysis::Of::Cells).run();
}

}  // namespace gai::lower
