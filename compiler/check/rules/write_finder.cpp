#include "compiler/check/rules/write_finder.h"

#include <algorithm>

#include "compiler/check/code/code.h"

namespace gai::check {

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

const std::vector<FoundWrite>& WriteFinder::writes_of(ExprRef block) {
  const auto [entry, is_new] = writes_.try_emplace(block);
  if (is_new) {
    called_.clear();
    visit(block, entry->second, 0);
  }
  return entry->second;
}

void WriteFinder::visit(ExprRef node, std::vector<FoundWrite>& found, int depth) {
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

bool WriteFinder::leaves(const Expr& branch) {
  return branch.op == Op::Return ||
         (branch.op == Op::Block && !branch.operands.empty() && leaves(*branch.operands.back()));
}

void WriteFinder::assume(ExprRef test, bool holds) {
  if (test->op == Op::Not) return assume(test->operands[0], !holds);
  if (test->op != (holds ? Op::And : Op::Or)) return conditions_.push_back({test, holds});
  assume(test->operands[0], holds);
  assume(test->operands[1], holds);
}

void WriteFinder::add(ExprRef write, std::vector<FoundWrite>& found) {
  const ExprRef root = root_of(write->operands[0]);
  const std::optional<size_t> variable = dependencies_.vertex_used_by(*root);
  if (!variable) return;
  followed_.clear();
  const bool erases =
      write->as<Assignment>() == Assignment::Set && reads(write->operands[1], write->operands[0], 0);
  found.push_back(
      {write, *variable, root->op == Op::Member && (*root)[0].op == Op::Self, erases, conditions_});
}

bool WriteFinder::reads(ExprRef value, ExprRef place, int depth) {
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

}  // namespace gai::check
