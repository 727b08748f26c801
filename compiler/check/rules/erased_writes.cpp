// Warns of a `next x = ...` that reads `x` and lands after another block's write to it. The read sees the
// frozen `x`, so the assignment looks like a change of `x` but throws the other write away.
#include <algorithm>

#include "compiler/check/code/code.h"
#include "compiler/check/rules/aliases.h"
#include "compiler/check/rules/rules.h"

namespace gai::check {
namespace {

struct Condition {
  ExprRef test;
  bool holds;
};

struct FoundWrite {
  ExprRef write;
  size_t variable;  // its number in Dependencies
  bool is_own;      // to the running cell, so it lands before all other writes
  bool erases;      // it is a `=` that reads its place
  std::vector<Condition> conditions;
};

// Whether two places, or a place and a read, may have a part in common. They start from one variable.
bool may_overlap(ExprRef a, ExprRef b) {
  const auto path_of = [](ExprRef place) {
    std::vector<ExprRef> path;
    for (; place != root_of(place); place = place->operands[0]) path.push_back(place);
    std::ranges::reverse(path);
    return path;
  };
  const auto are_apart = [](ExprRef one, ExprRef other) {
    return one->op == Op::Field ? one->as<int32_t>() != other->as<int32_t>()
                                : are_different_constants((*one)[1], (*other)[1]);
  };
  const std::vector<ExprRef> first = path_of(a);
  const std::vector<ExprRef> second = path_of(b);
  for (size_t i = 0; i < std::min(first.size(), second.size()); ++i) {
    if (are_apart(first[i], second[i])) return false;
  }
  return true;
}

// Finds the writes of a block, with those of the functions that it calls.
class WriteFinder {
 public:
  WriteFinder(const Program& program, const Dependencies& dependencies, const Aliases& aliases)
      : program_(program), dependencies_(dependencies), aliases_(aliases) {}

  const std::vector<FoundWrite>& writes_of(ExprRef block) {
    const auto [entry, is_new] = writes_.try_emplace(block);
    if (is_new) {
      called_.clear();
      visit(block, entry->second);
    }
    return entry->second;
  }

 private:
  // A script so large that it passes this gets only some of its warnings.
  bool is_exhausted(int depth) { return --nodes_left_ < 0 || depth > 400; }

  void visit(ExprRef node, std::vector<FoundWrite>& found, int depth = 0) {
    if (node == nullptr || is_exhausted(depth)) return;
    const size_t outer_conditions = conditions_.size();
    for (size_t i = 0; i < node->operands.size(); ++i) {
      const ExprRef operand = node->operands[i];
      const bool is_branch = i > 0 && (node->op == Op::If || node->op == Op::IfLet);
      if (is_branch) assume(node->operands[0], i == 1);
      visit(operand, found, depth + 1);
      if (is_branch) conditions_.resize(outer_conditions);
      // What follows `if c { return }` runs only if `c` is false.
      if (node->op == Op::Block && operand->op == Op::If && leaves((*operand)[1]))
        assume(operand->operands[0], false);
    }
    conditions_.resize(outer_conditions);
    if (node->op == Op::Write) add(node, found);
    if (node->op != Op::Call) return;
    const Function& function = program_.functions[node->as<FunctionId>()];
    const bool keeps_self = !function.owner || (*node)[0].op == Op::Self;
    if (function.purity != Purity::Pure && keeps_self && called_.insert(&function).second)
      visit(function.body, found, depth + 1);
  }

  static bool leaves(const Expr& branch) {
    return branch.op == Op::Return ||
           (branch.op == Op::Block && !branch.operands.empty() && leaves(*branch.operands.back()));
  }

  void assume(ExprRef test, bool holds) {
    if (test->op == Op::Not) return assume(test->operands[0], !holds);
    if (test->op != (holds ? Op::And : Op::Or)) return conditions_.push_back({test, holds});
    assume(test->operands[0], holds);
    assume(test->operands[1], holds);
  }

  void add(ExprRef write, std::vector<FoundWrite>& found) {
    const ExprRef root = root_of(write->operands[0]);
    const std::optional<size_t> variable = dependencies_.vertex_used_by(*root);
    if (!variable) return;
    followed_.clear();
    const bool erases =
        write->as<Assignment>() == Assignment::Set && reads(write->operands[1], write->operands[0], 0);
    found.push_back(
        {write, *variable, root->op == Op::Member && (*root)[0].op == Op::Self, erases, conditions_});
  }

  // Also through locals, and through the running cell's lazy vals and functions.
  bool reads(ExprRef value, ExprRef place, int depth) {
    if (value == nullptr || is_exhausted(depth)) return false;
    const ExprRef root = root_of(value);
    if (root->op == root_of(place)->op && aliases_.are_same(root, root_of(place)))
      return may_overlap(value, place);
    const auto reads_place = [&](ExprRef part) { return reads(part, place, depth + 1); };
    if (std::ranges::any_of(value->operands, reads_place)) return true;

    ExprRef definition = nullptr;
    if (value->op == Op::Local) {
      definition = aliases_.initial_value(value->as<LocalId>());
    } else if (const std::optional<size_t> vertex = dependencies_.vertex_used_by(*value)) {
      const Function* function = dependencies_.function(*vertex);
      const bool has_receiver = value->op == Op::Member || (function != nullptr && function->owner);
      if (!has_receiver || (*value)[0].op == Op::Self) definition = dependencies_.code_run_by_use(*vertex);
    }
    return followed_.insert(definition).second && reads_place(definition);
  }

  const Program& program_;
  const Dependencies& dependencies_;
  const Aliases& aliases_;
  std::map<ExprRef, std::vector<FoundWrite>> writes_;
  std::vector<Condition> conditions_;
  std::set<const Function*> called_;
  std::set<ExprRef> followed_;
  int64_t nodes_left_ = 2'000'000;
};

class ErasureRule {
 public:
  explicit ErasureRule(Context& cx)
      : cx_(cx),
        dependencies_(cx.program),
        aliases_(cx.program),
        finder_(cx.program, dependencies_, aliases_) {}

  // A cell's writes to itself land in the order of its `update` blocks, and its brain's after those.
  void check_own_writes(const Class& type) {
    ByVariable earlier;
    for (const Update& update : type.updates) {
      check_block(update.body, earlier);
      for (const FoundWrite& write : finder_.writes_of(update.body)) {
        if (write.is_own) earlier[write.variable].push_back(&write);
      }
    }
    for (const ActionId id : type.brain.actions) check_hooks(cx_.program.actions[id].hooks, earlier);
    for (const OptionId id : type.brain.options) check_hooks(cx_.program.options[id].hooks, earlier);
  }

  // Writes to globals and to other cells land by the age of the writer, so any may come last.
  void check_shared_writes() {
    std::vector<ExprRef> blocks;
    std::set<ExprRef> seen;
    for (const Class& type : cx_.program.classes) {
      for (const Update& update : type.updates) {
        if (!type.is_behaviour && seen.insert(update.body).second) blocks.push_back(update.body);
      }
    }
    std::map<size_t, std::vector<std::pair<ExprRef, const FoundWrite*>>> writers;
    for (const ExprRef block : blocks) {
      for (const FoundWrite& write : finder_.writes_of(block))
        writers[write.variable].emplace_back(block, &write);
    }
    for (const ExprRef block : blocks) {
      for (const FoundWrite& write : finder_.writes_of(block)) {
        if (write.is_own || !write.erases) continue;
        for (const auto& [other_block, other] : writers[write.variable]) {
          if (pairs_left_ < 0 || (other_block != block && warn_if_erased(write, *other))) break;
        }
      }
    }
  }

 private:
  using ByVariable = std::map<size_t, std::vector<const FoundWrite*>>;

  void check_hooks(const Hooks& hooks, ByVariable& earlier) {
    for (const ExprRef hook : {hooks.start, hooks.tick, hooks.reached, hooks.finish, hooks.cancel})
      check_block(hook, earlier);
  }

  void check_block(ExprRef block, ByVariable& earlier) {
    for (const FoundWrite& write : finder_.writes_of(block)) {
      if (!write.is_own || !write.erases) continue;
      for (const FoundWrite* other : earlier[write.variable]) {
        if (pairs_left_ < 0 || warn_if_erased(write, *other)) break;
      }
    }
  }

  bool warn_if_erased(const FoundWrite& write, const FoundWrite& other) {
    --pairs_left_;
    const Span span = write.write->span;
    if (!may_overlap(write.write->operands[0], other.write->operands[0]) || exclude_each_other(write, other))
      return false;
    // A script's author cannot change the standard library.
    if (cx_.standard_files.contains(span.file) || !reported_.insert(write.write).second) return true;
    cx_.report(diag::ErasesWrite, span, dependencies_.name(write.variable))
        .label(other.write->span, "this write is lost")
        .hint("`+=`, `-=`, `*=` and `/=` change the value as it lands, so they keep other writes");
    return true;
  }

  bool exclude_each_other(const FoundWrite& a, const FoundWrite& b) {
    for (const Condition& one : a.conditions) {
      for (const Condition& other : b.conditions) {
        if (--pairs_left_ < 0 || contradict(one, other)) return true;
      }
    }
    return false;
  }

  // The orders of its two sides under which a comparison comes out as the condition says, as bits.
  static unsigned orders_of(const Condition& condition) {
    enum : uint8_t { kLess = 1, kEqual = 2, kGreater = 4, kAll = 7 };
    unsigned orders = 0;
    switch (condition.test->op) {
      case Op::Equal: orders = kEqual; break;
      case Op::NotEqual: orders = kLess | kGreater; break;
      case Op::Less: orders = kLess; break;
      case Op::LessEqual: orders = kLess | kEqual; break;
      case Op::Greater: orders = kGreater; break;
      case Op::GreaterEqual: orders = kGreater | kEqual; break;
      default: return 0;
    }
    return condition.holds ? orders : orders ^ kAll;
  }

  bool contradict(const Condition& a, const Condition& b) const {
    if (orders_of(a) == 0 || orders_of(b) == 0)
      return a.holds != b.holds && aliases_.are_same(a.test, b.test);
    if (!aliases_.are_same(a.test->operands[0], b.test->operands[0])) return false;
    if (aliases_.are_same(a.test->operands[1], b.test->operands[1]))
      return (orders_of(a) & orders_of(b)) == 0;
    const auto is_equality = [](const Condition& one) {
      return one.test->op == (one.holds ? Op::Equal : Op::NotEqual);
    };
    return is_equality(a) && is_equality(b) && are_different_constants((*a.test)[1], (*b.test)[1]);
  }

  Context& cx_;
  Dependencies dependencies_;
  Aliases aliases_;
  WriteFinder finder_;
  std::set<ExprRef> reported_;
  int64_t pairs_left_ = 200'000;
};

}  // namespace

void warn_of_erased_writes(Context& cx) {
  ErasureRule rule(cx);
  for (const Class& type : cx.program.classes) {
    if (!type.is_behaviour) rule.check_own_writes(type);
  }
  rule.check_shared_writes();
}

}  // namespace gai::check
