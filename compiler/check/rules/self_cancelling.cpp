// Warns of an option that may cancel itself. Its `when` is read at every decision, so a step that makes it
// false ends the option before the steps that follow.
#include <algorithm>
#include <array>
#include <span>
#include <tuple>
#include <utility>

#include "compiler/check/code/code.h"
#include "compiler/check/rules/rules.h"
#include "compiler/check/rules/write_finder.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// The analyses here give up on code that nests deeper or is larger, so such a script lacks some warnings.
class NodeBudget {
 public:
  bool is_spent(int depth) { return --nodes_left_ < 0 || depth > 400; }

 private:
  int64_t nodes_left_ = 2'000'000;
};

// The stored values that a condition reads, also through lazy vals and functions.
class ConditionReads {
 public:
  ConditionReads(const Dependencies& dependencies, NodeBudget& budget, ExprRef condition)
      : dependencies_(dependencies), budget_(budget) {
    visit(condition, true, 0);
  }

  bool has_running() const { return has_running_; }

  // The cell's own var and the same var of another cell count as different.
  bool includes(const FoundWrite& write) const {
    const auto [first, last] = places_.equal_range({write.variable, write.is_own});
    return std::any_of(first, last,
                       [&](const auto& read) { return may_overlap(read.second, write.write->operands[0]); });
  }

 private:
  using Variable = std::pair<size_t, bool>;  // its vertex, and whether it is the deciding cell's own

  void visit(ExprRef node, bool is_self_own, int depth) {
    if (node == nullptr || budget_.is_spent(depth)) return;
    const ExprRef root = root_of(node);
    for (ExprRef part = node; part != root; part = part->operands[0]) {
      if (part->operands.size() > 1) visit(part->operands[1], is_self_own, depth + 1);
    }
    for (const ExprRef operand : root->operands) visit(operand, is_self_own, depth + 1);
    has_running_ |= root->op == Op::Running;

    const std::optional<size_t> vertex = dependencies_.vertex_used_by(*root);
    if (!vertex) return;
    const Function* function = dependencies_.function(*vertex);
    const bool has_receiver = root->op == Op::Member || (function != nullptr && function->owner);
    const Variable variable{*vertex, is_self_own && has_receiver && (*root)[0].op == Op::Self};
    const ExprRef code = dependencies_.code_run_by_use(*vertex);
    if (code == nullptr) {
      places_.emplace(variable, root->has(kReadsPositions) ? root : node);
    } else if (followed_.insert(variable).second) {
      visit(code, variable.second, depth + 1);
    }
  }

  const Dependencies& dependencies_;
  NodeBudget& budget_;
  std::multimap<Variable, ExprRef> places_;
  std::set<Variable> followed_;
  bool has_running_ = false;
};

// Finds whether an option may commit: by `commit`, or by despawning a cell that it binds.
class CommitFinder {
 public:
  CommitFinder(const Program& program, NodeBudget& budget, const Option& option)
      : program_(program), budget_(budget) {
    for (const Binding& binding : option.bindings) bound_.insert(binding.local);
  }

  bool commits(ExprRef code, int depth = 0) {
    if (code == nullptr || budget_.is_spent(depth)) return false;
    if (code->op == Op::Commit || (code->op == Op::Despawn && is_bound((*code)[0]))) return true;
    if ((code->op == Op::Let || code->op == Op::IfLet) && is_bound((*code)[0]))
      bound_.insert(code->as<LocalId>());
    const auto any_commits = [&](const std::vector<ExprRef>& parts) {
      return std::ranges::any_of(parts, [&](ExprRef part) { return commits(part, depth + 1); });
    };
    return any_commits(code->operands) || any_commits(code_called_by(*code));
  }

 private:
  bool is_bound(const Expr& value) const {
    if (value.op == Op::Local) return bound_.contains(value.as<LocalId>());
    return (value.is(Family::Cast) || value.op == Op::Some) && is_bound(value[0]);
  }

  // Code is visited again only if it is given a bound cell in a new way.
  std::vector<ExprRef> code_called_by(const Expr& call) {
    if (call.op == Op::Call) {
      const Function& function = program_.functions[call.as<FunctionId>()];
      if (function.purity != Purity::Pure && enter(call, &function, function.parameters))
        return {function.body};
    } else if (call.op == Op::Perform) {
      const Action& action = program_.actions[call.as<ActionId>()];
      const Hooks& hooks = action.hooks;
      if (enter(call, &action, action.parameters))
        return {action.body, hooks.start, hooks.tick, hooks.reached, hooks.finish};
    }
    return {};
  }

  bool enter(const Expr& call, const void* callee, const std::vector<LocalId>& parameters) {
    bool is_new = entered_.insert(callee).second;
    const size_t first = call.operands.size() - parameters.size();  // after a method's cell
    for (size_t i = 0; i < parameters.size(); ++i) {
      if (is_bound(call[first + i])) is_new |= bound_.insert(parameters[i]).second;
    }
    return is_new;
  }

  const Program& program_;
  NodeBudget& budget_;
  std::set<LocalId> bound_;
  std::set<const void*> entered_;
};

// What a part of a `do` may do, as far as this rule cares. Its writes are those that the `when` reads.
struct StepSummary {
  enum Way : uint8_t { kOnward, kBreak, kExit, kWays };  // the ways out of it

  ExprRef step = nullptr;
  std::array<bool, kWays> takes{true, false, false};
  std::array<const FoundWrite*, kWays> write{};  // one that may have been made, on each way
  const FoundWrite* early_write = nullptr;       // one that `later_step` may follow
  ExprRef later_step = nullptr;

  static StepSummary leaving_by(Way way) {
    StepSummary summary{.takes = {}};
    summary.takes[way] = true;
    return summary;
  }

  // Adds an alternative.
  void merge(const StepSummary& other) {
    if (step == nullptr) step = other.step;
    for (size_t way = 0; way < kWays; ++way) {
      takes[way] |= other.takes[way];
      if (write[way] == nullptr) write[way] = other.write[way];
    }
    if (early_write == nullptr)
      std::tie(early_write, later_step) = std::tie(other.early_write, other.later_step);
  }

  // Adds what comes next.
  void append(StepSummary next) {
    if (!std::exchange(takes[kOnward], false)) return;
    if (const FoundWrite* made = std::exchange(write[kOnward], nullptr)) {
      if (next.step != nullptr) std::tie(next.early_write, next.later_step) = std::tie(made, next.step);
      for (size_t way = 0; way < kWays; ++way) next.write[way] = next.takes[way] ? made : nullptr;
    }
    merge(next);
  }

  // The code after it is where that way leads.
  void resume_after(Way way) {
    takes[kOnward] |= std::exchange(takes[way], false);
    if (const FoundWrite* made = std::exchange(write[way], nullptr)) write[kOnward] = made;
  }
};

class StepSummariser {
 public:
  StepSummariser(const Program& program, const Dependencies& dependencies, NodeBudget& budget,
                 WriteFinder& finder, const ConditionReads& reads, ClassId owner)
      : program_(program),
        dependencies_(dependencies),
        budget_(budget),
        finder_(finder),
        reads_(reads),
        owner_(owner) {}

  StepSummary of(ExprRef code, int depth = 0) {
    if (code == nullptr || budget_.is_spent(depth++)) return {};
    switch (code->op) {
      case Op::Block:
      case Op::Branch: return in_turn(*code, depth);
      case Op::If:
      case Op::IfLet: return either(std::span(code->operands).subspan(1), depth);
      case Op::Together: return side_by_side(*code, depth);
      case Op::Race: return either(code->operands, depth);
      case Op::TryElse: return of_try(*code, depth);
      case Op::While:
      case Op::For: return of_loop(code->operands[1], depth);
      case Op::Perform: return of_call(*code, depth);
      case Op::Achieve: return of_achieve(*code);
      case Op::Break: return StepSummary::leaving_by(StepSummary::kBreak);
      case Op::Done:
      case Op::Fail:
      case Op::Return: return StepSummary::leaving_by(StepSummary::kExit);
      case Op::OnExit: return {};
      default: return code->is(Family::Step) ? StepSummary{.step = code} : of_plain_code(code);
    }
  }

 private:
  StepSummary of_plain_code(ExprRef code) {
    for (const FoundWrite& write : finder_.writes_of(code)) {
      if (reads_.includes(write)) return {.write = {&write}};
    }
    return {};
  }

  StepSummary in_turn(const Expr& code, int depth) {
    StepSummary summary;
    for (const ExprRef part : code.operands) summary.append(of(part, depth));
    return summary;
  }

  // An `if` without `else` has one alternative, and may run none.
  StepSummary either(std::span<const ExprRef> alternatives, int depth) {
    StepSummary summary{.takes = {alternatives.size() < 2}};
    for (const ExprRef alternative : alternatives) summary.merge(of(alternative, depth));
    return summary;
  }

  // A branch may end, with its writes, while another is still at a step.
  StepSummary side_by_side(const Expr& fork, int depth) {
    StepSummary all{.takes = {}};
    for (const ExprRef part : fork.operands) {
      StepSummary branch = of(part, depth);
      for (const auto& [ended, other] : {std::pair(&all, &branch), std::pair(&branch, &all)}) {
        const FoundWrite* write = ended->write[StepSummary::kOnward];
        if (write != nullptr && other->step != nullptr)
          std::tie(branch.early_write, branch.later_step) = std::tie(write, other->step);
      }
      all.merge(branch);
    }
    return all;
  }

  StepSummary of_try(const Expr& code, int depth) {
    StepSummary summary = of(code.operands[0], depth);
    summary.merge(of(code.operands[1], depth));
    return summary;
  }

  StepSummary of_loop(ExprRef body, int depth) {
    const StepSummary once = of(body, depth);
    StepSummary summary = once;
    summary.append(once);
    summary.merge({});
    summary.resume_after(StepSummary::kBreak);
    return summary;
  }

  // An action is one step, so the writes of its hooks count as made when it ends.
  StepSummary of_call(const Expr& call, int depth) {
    const auto id = call.as<ActionId>();
    if (!actions_.contains(id)) {
      const Action& action = program_.actions[id];
      StepSummary summary = of(action.body, depth);
      summary.resume_after(StepSummary::kExit);
      for (const ExprRef hook :
           {action.hooks.start, action.hooks.tick, action.hooks.reached, action.hooks.finish})
        summary.append(of_plain_code(hook));
      for (const ExprRef effect : action.effects) summary.append(of_plain_code(effect));
      actions_[id] = summary;
    }
    StepSummary summary = actions_[id];
    summary.step = &call;
    return summary;
  }

  // Which actions a plan takes is not known, so only the effects that bear on the condition itself count.
  StepSummary of_achieve(const Expr& step) {
    const ConditionReads wanted(dependencies_, budget_, step.operands[0]);
    for (const ActionId id : program_.classes[owner_].brain.actions) {
      if (!is_plannable(program_.actions[id])) continue;
      for (const ExprRef effect : program_.actions[id].effects) {
        const FoundWrite* write = of_plain_code(effect).write[StepSummary::kOnward];
        if (write != nullptr && wanted.includes(*write)) return {.step = &step, .write = {write}};
      }
    }
    return {.step = &step};
  }

  const Program& program_;
  const Dependencies& dependencies_;
  NodeBudget& budget_;
  WriteFinder& finder_;
  const ConditionReads& reads_;
  ClassId owner_;
  std::map<ActionId, StepSummary> actions_;
};

}  // namespace

void warn_of_self_cancelling_options(Context& cx) {
  const Dependencies dependencies(cx.program);
  const Aliases aliases(cx.program);
  WriteFinder finder(cx.program, dependencies, aliases);
  NodeBudget budget;
  std::set<std::pair<source::FileId, uint32_t>> reported;
  for (const Option& option : cx.program.options) {
    // A script's author cannot change the standard library, whose options are meant to end with their `when`.
    if (option.when == nullptr || option.body == nullptr || cx.standard_files.contains(option.span.file))
      continue;
    const ConditionReads reads(dependencies, budget, option.when);
    if (reads.has_running() || CommitFinder(cx.program, budget, option).commits(option.body)) continue;
    const StepSummary summary =
        StepSummariser(cx.program, dependencies, budget, finder, reads, option.owner).of(option.body);
    if (summary.early_write == nullptr || !reported.emplace(option.span.file, option.span.begin).second)
      continue;
    cx.report(diag::CancelsItself, option.when->span, option.name,
              dependencies.name(summary.early_write->variable))
        .label(summary.early_write->write->span, "written here")
        .label(summary.later_step->span, "so this step may be cut short")
        .hint("to see the job through, begin with `do { commit; ... }`; or say what keeps it going, as in " +
              backticked("when running || " + excerpt(cx, option.when->span)));
  }
}

}  // namespace gai::check
