#include "compiler/lower/brain/liveness.h"

#include <algorithm>
#include <optional>
#include <ranges>

#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

// Removes the path and all within it.
void kill(PathSet& live, const Path& written) {
  std::erase_if(live, [&](const Path& path) {
    return path.local == written.local &&
           std::ranges::mismatch(written.fields, path.fields).in1 == written.fields.end();
  });
}

const Expr& unconverted(const Expr& cell) { return cell.op == Op::Convert ? cell[0] : cell; }

bool asks_if_local_exists(const Expr& code) {
  return code.is(Builtin::Exists) && unconverted(code[0]).op == Op::Local;
}

// Takes out of `needed` the locals whose cells are there whenever the condition has that outcome.
void remove_proven(PathSet& needed, const Expr& condition, bool outcome) {
  if (asks_if_local_exists(condition) && outcome) needed.erase({unconverted(condition[0]).as<LocalId>()});
  if (condition.op == Op::Not) remove_proven(needed, condition[0], !outcome);
  if (condition.op != (outcome ? Op::And : Op::Or)) return;
  for (const Expr* operand : condition.operands) remove_proven(needed, *operand, outcome);
}

// The outcome of its first operand with which `code` runs the one at `index`, if that depends on it.
std::optional<bool> guard_of(const Expr& code, size_t index) {
  if (index == 0 || (code.op != Op::And && code.op != Op::Or && code.op != Op::If)) return std::nullopt;
  return code.op != Op::Or && index == 1;
}

PathSet find_tested_fields(const Flow& flow, CellFieldFinder& finder) {
  CellFields found;
  for (const FlowNode& node : flow.nodes) {
    for (const Expr* code : node.code) finder.add_tree(found, *code);
  }
  return std::move(found.tested);
}

class LivenessAnalysis {
 public:
  enum class Of : uint8_t { Values, Cells };

  LivenessAnalysis(const Program& program, const Flow& flow, const LocalSet& tracked, Of subject)
      : flow_(flow),
        tracked_(tracked),
        subject_(subject),
        finder_(program),
        tested_(find_tested_fields(flow, finder_)),
        on_entry_(flow.nodes.size()) {}

  std::vector<LiveLocals> run() && {
    for (bool has_grown = !tracked_.empty(); has_grown;) {
      has_grown = false;
      for (size_t index = flow_.nodes.size(); index-- > 0;) {
        const FlowNode& node = flow_.nodes[index];
        PathSet live = before(node);
        if (node.object) add_use(live, *node.object);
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
  void add_entry(PathSet& live, uint32_t node) const {
    if (node != abi::kNoNode) live.insert(on_entry_[node].begin(), on_entry_[node].end());
  }

  void add_use(PathSet& live, LocalId local) const {
    if (tracked_.contains(local)) live.insert({local});
  }

  void add_uses(PathSet& live, const Expr& code) const {
    if (subject_ == Of::Cells && asks_if_local_exists(code)) return;
    const bool is_use = code.op == Op::Local && (subject_ == Of::Values || code.type->is_cell());
    if (is_use) add_use(live, code.as<LocalId>());
    if (code.op == Op::Unwrap && code[0].op == Op::Local) add_use(live, code[0].as<LocalId>());
    if (subject_ == Of::Cells) {
      CellFields fields;
      finder_.add_node(fields, code);
      for (const Path& path : fields.named) {
        if (tracked_.contains(path.local) && !tested_.contains(path)) live.insert(path);
      }
    }
    for (size_t index = 0; index < code.operands.size(); ++index)
      add_guarded(live, code, index, [&](PathSet& inner) { add_uses(inner, code[index]); });
  }

  // Adds what `add` finds for an operand of `code`, but for cells that are known to be there when that runs.
  template <typename Add>
  void add_guarded(PathSet& live, const Expr& code, size_t index, Add add) const {
    const std::optional<bool> guard = subject_ == Of::Cells ? guard_of(code, index) : std::nullopt;
    if (!guard) return add(live);
    PathSet inner;
    add(inner);
    remove_proven(inner, code[0], *guard);
    live.merge(inner);
  }

  // What is used after the code has left the node early.
  void add_exits(PathSet& live, const FlowNode& node, const Expr& code) const {
    for (const abi::Outcome exit : exits_of(code)) add_entry(live, node.successor(exit));
  }

  // A block may be cancelled, or lose a cell, wherever it stops.
  void add_sudden_exits(PathSet& live, const FlowNode& node) const {
    if (subject_ == Of::Cells) return;
    if (abi::is_resume_point(node.kind)) add_entry(live, node.on_failure);
    for (uint32_t chain = node.defers; chain != 0; chain = flow_.defers[chain - 1].earlier) {
      for (const Expr* statement : flow_.defers[chain - 1].code) add_uses(live, *statement);
    }
  }

  PathSet once_ended(const FlowNode& node) const {
    PathSet live;
    add_entry(live, node.next);
    add_sudden_exits(live, node);
    return live;
  }

  // What the branches themselves need is known at their own nodes.
  PathSet after_fork(const FlowNode& fork) const {
    PathSet live;
    if (fork.branches.empty()) add_entry(live, fork.next);
    for (const uint32_t start : fork.branches) {
      const FlowNode& branch = flow_.nodes[start];
      add_entry(live, branch.otherwise != abi::kNoNode ? branch.otherwise : fork.next);
      const FlowNode& first = flow_.nodes[branch.next];
      if (first.kind != abi::NodeKind::WaitOn) continue;
      for (const LocalId argument : first.locals) kill(live, {argument});
    }
    return live;
  }

  PathSet while_waiting(const FlowNode& node) const {
    PathSet live = abi::is_fork(node.kind) ? after_fork(node) : once_ended(node);
    for (const LocalId argument : node.locals) kill(live, {argument});
    if (abi::has_condition(node.kind)) {
      add_uses(live, *node.code.front());
      if (node.object) add_use(live, *node.object);
    }
    if (node.kind == abi::NodeKind::Perform || abi::has_children(node.kind)) add_entry(live, node.on_failure);
    add_sudden_exits(live, node);
    return live;
  }

  // Values are tracked whole, so a write to a field uses the rest of its local.
  std::optional<Path> path_replaced_by(const Expr& statement) const {
    if (statement.op == Op::Let) return Path{statement.as<LocalId>()};
    const bool is_set = statement.op == Op::Assign && statement.as<Assignment>() == Assignment::Set;
    return is_set && (subject_ == Of::Cells || statement[0].op == Op::Local) ? path_of(statement[0])
                                                                             : std::nullopt;
  }

  // Turns what is live after the statement into what is live before it. Cells are followed into the branches
  // of an `if`, whose condition may show that one is there.
  void step_back(PathSet& live, const FlowNode& node, const Expr& statement) const {
    if (subject_ == Of::Cells && statement.op == Op::Block) {
      for (const Expr* inner : statement.operands | std::views::reverse) step_back(live, node, *inner);
      return;
    }
    if (subject_ == Of::Cells && statement.op == Op::If) {
      PathSet if_true = live;
      step_back(if_true, node, statement[1]);
      if (statement.operands.size() > 2) step_back(live, node, statement[2]);
      remove_proven(if_true, statement[0], true);
      remove_proven(live, statement[0], false);
      live.merge(if_true);
      return step_back(live, node, statement[0]);
    }
    if (subject_ == Of::Cells && statement.type->is(TypeKind::Never)) live.clear();
    const std::optional<Path> replaced = path_replaced_by(statement);
    if (replaced) kill(live, *replaced);
    add_uses(live, replaced && statement.op == Op::Assign ? statement[1] : statement);
    add_exits(live, node, statement);
  }

  PathSet before_statements(const FlowNode& node) const {
    PathSet live;
    add_entry(live, node.next);
    for (const Expr* statement : node.code | std::views::reverse) {
      add_sudden_exits(live, node);
      step_back(live, node, *statement);
    }
    return live;
  }

  PathSet before(const FlowNode& node) const {
    if (node.has_statements()) return before_statements(node);
    PathSet live = while_waiting(node);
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
  mutable CellFieldFinder finder_;  // it remembers what functions name
  PathSet tested_;
  std::vector<PathSet> on_entry_;  // by node
};

}  // namespace

void add_mentions(LocalSet& locals, const Expr& code) {
  if (code.op == Op::Local) locals.insert(code.as<LocalId>());
  for (const Expr* operand : code.operands) add_mentions(locals, *operand);
}

std::vector<LiveLocals> find_live_values(const Program& program, const Flow& flow, const LocalSet& locals) {
  return LivenessAnalysis(program, flow, locals, LivenessAnalysis::Of::Values).run();
}

std::vector<LiveLocals> find_needed_cells(const Program& program, const Flow& flow, const LocalSet& holders) {
  return LivenessAnalysis(program, flow, holders, LivenessAnalysis::Of::Cells).run();
}

}  // namespace gai::lower
