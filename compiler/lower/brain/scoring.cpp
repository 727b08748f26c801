// Each part of the score is computed in the outermost loop that has its bindings. A fault there is put off,
// and raised by each combination that would have met it, so computing it early changes no outcome. A fault
// rules out its own combination, and the loop goes on. The factors are always multiplied in source order.
//
// Where the schedule allows it, one loop's body is used twice: the lanes pass vectorises it for a first try,
// and the plain loop runs only if a lane gave up.
#include "compiler/lower/brain/scoring.h"

#include <limits>
#include <utility>

#include "compiler/ir/rewrite.h"
#include "compiler/lower/brain/factors.h"
#include "compiler/lower/brain/shortcuts.h"
#include "compiler/lower/passes/passes.h"
#include "compiler/lower/tree.h"

namespace gai::lower {

using namespace check;

namespace {

class ScoringBuilder {
 public:
  ScoringBuilder(Lowering& lowering, const Option& option, const Schedule& schedule, Scoring purpose,
                 ClassId type)
      : lowering_(lowering),
        build_(lowering.at(option.span)),
        option_(option),
        schedule_(schedule),
        purpose_(purpose),
        self_(build_.self(type)),
        lane_level_(purpose == Scoring::Best ? schedule.lane_level : std::nullopt),
        factors_(option.considerations.size() + 1) {}

  const Expr* build() {
    ir::Nodes statements;
    running_ =
        is_ahead() ? build_.literal(false) : build_.bind(statements, "running", build_.test(Op::Running));
    statements.push_back(combination(level(0)));
    if (purpose_ == Scoring::Best) statements.push_back(propose_kept());
    return build_.block(std::move(statements));
  }

 private:
  bool is_ahead() const { return purpose_ == Scoring::Ahead; }

  // The script's code, in which `running` speaks of the combination at hand.
  const Expr* with_running(const Expr* code) const {
    if (code->op == Op::Running) return running_;
    return ir::map_values(lowering_.module, code, [&](const Expr* operand) { return with_running(operand); });
  }

  const Expr* number_or(const Expr* expr, float otherwise) const {
    return expr == nullptr ? build_.literal(otherwise)
                           : build_.returnable(with_running(expr), build_.type(TypeKind::Float));
  }

  const Expr* both(const Expr* first, const Expr* second) const {
    return first == nullptr ? second : build_.test(Op::And, {first, second}, {}, ir::kEager);
  }

  // `first`, and then whether the combination is the running one, and its bindings so far.
  ir::Nodes with_combination(const Expr* first, const Expr* running) const {
    ir::Nodes operands{first, running};
    operands.insert(operands.end(), bound_.begin(), bound_.end());
    return operands;
  }

  // The runtime itself deals with a fault of an option that has only one combination.
  const Expr* combination(const Expr* code) const {
    return schedule_.depth == 0 ? code : build_.statement(Op::Combination, with_combination(code, running_));
  }

  // `fallback` stands in after a fault, which goes to `fault` unless that holds an earlier one.
  const Expr* early(const Expr*& fault, const Expr* fallback, const Expr* value) {
    const LocalId after = build_.declare("fault", build_.type(TypeKind::Int));
    const Expr* before = fault != nullptr ? fault : build_.literal(0);
    fault = build_.read(after);
    return build_.make(Op::Early, value->type, {before, fallback, value}, after);
  }

  void raise(ir::Nodes& statements, const Expr* fault) const {
    if (fault != nullptr) statements.push_back(build_.statement(Op::Raise, {fault}));
  }

  // `condition`, and that no fault has been put off. Null stands for true.
  const Expr* and_no_fault(const Expr* condition) const {
    for (const Expr* fault : {condition_fault_, factor_fault_}) {
      if (fault != nullptr) condition = both(condition, build_.test(Op::Equal, {fault, build_.literal(0)}));
    }
    return condition;
  }

  // All that happens inside so many loops, from the condition with that index on.
  const Expr* level(size_t depth, size_t condition = 0) {
    while (condition < schedule_.conditions.size() && schedule_.condition_levels[condition] != depth)
      ++condition;
    if (condition == schedule_.conditions.size()) return after_conditions(depth);

    ir::Nodes statements;
    const Expr* holds =
        build_.returnable(with_running(schedule_.conditions[condition]), build_.type(TypeKind::Bool));
    if (depth == schedule_.depth) {
      raise(statements, std::exchange(condition_fault_, nullptr));
    } else {
      holds = early(condition_fault_, build_.literal(true), holds);
    }
    const Expr* rejected =
        purpose_ == Scoring::Survey ? report(condition + 1, build_.literal(0.0F)) : nullptr;
    statements.push_back(build_.when(holds, level(depth, condition + 1), rejected, ir::kEager));
    return build_.block(std::move(statements));
  }

  const Expr* after_conditions(size_t depth) {
    const bool is_innermost = depth == schedule_.depth;
    ir::Nodes statements;
    if (is_innermost) {
      raise(statements, condition_fault_);
      raise(statements, factor_fault_);
    }
    for (size_t i = 0; i < factors_.size(); ++i) {
      if (schedule_.factor_level(i) != depth) continue;
      const Expr* value = i == 0 ? number_or(option_.weight, 1) : consideration(i - 1);
      if (!is_innermost) value = early(factor_fault_, build_.literal(0.0F), value);
      factors_[i] = build_.bind(statements, i == 0 ? "weight" : "factor", value);
    }
    if (is_innermost) {
      hand_in(statements);
    } else if (can_prune(depth)) {
      const Expr* is_hopeless = hopeless(statements);
      statements.push_back(build_.when(build_.test(Op::Not, {is_hopeless}), loop(depth)));
    } else {
      statements.push_back(loop(depth));
    }
    return build_.block(std::move(statements));
  }

  const Expr* consideration(size_t index) {
    const Consideration& declared = option_.considerations[index];
    ir::Nodes statements;
    const Factor factor = factor_of(build_, statements, declared, [&](const Expr* clause, float otherwise) {
      const Expr* value = number_or(clause, otherwise);
      const bool may_be_supposed = purpose_ == Scoring::Survey && clause == declared.input;
      return may_be_supposed ? build_.number(Op::Supposed, {value}, static_cast<int32_t>(index)) : value;
    });
    const Expr* output = factor.output;
    if (purpose_ == Scoring::Survey) {
      output = build_.bind(statements, "output", output);
      ir::Nodes reading{factor.input, build_.read(factor.normalised), output};
      if (declared.curve != nullptr)
        reading.push_back(build_.number(Op::Lambda, {factor.output}, factor.normalised));
      statements.push_back(
          build_.statement(Op::ReportReading, std::move(reading), static_cast<int32_t>(index)));
    }
    statements.push_back(output);
    return build_.sequence(std::move(statements));
  }

  // The factors that are still unknown are at most 1, and so is a mean of them.
  const Expr* upper_bound() const {
    return option_.mean_of < 2 ? combine_factors(build_, factors_, 0) : factors_.front();
  }

  // Lanes skip nothing, and both ways must take the same steps.
  bool can_prune(size_t depth) const {
    return purpose_ != Scoring::Survey && !is_ahead() && depth >= schedule_.first_prunable &&
           depth <= lane_level_.value_or(depth);
  }

  // Whether no combination further in can beat the bar.
  const Expr* hopeless(ir::Nodes& statements) const {
    const Expr* ceiling = build_.bind(statements, "ceiling", upper_bound());
    const Expr* is_finite = build_.test(Op::Less, {build_.number(Op::Builtin, {ceiling}, Builtin::Abs),
                                                   build_.literal(std::numeric_limits<float>::infinity())});
    const Expr* can_win = build_.test(
        Op::BeatsBar, {build_.number(Op::Builtin, {ceiling, build_.literal(0.0F)}, Builtin::Max)});
    return both(both(and_no_fault(is_finite), build_.test(Op::Not, {can_win})),
                build_.test(Op::Not, {running_}));
  }

  const Expr* loop(size_t depth) {
    const Binding& binding = option_.bindings[depth];
    const Expr* values = with_running(binding.values);
    const Expr* may_use_lanes = and_no_fault(nullptr);
    const Expr* outer_running = running_;
    const Expr* value = build_.read(binding.local);

    ir::Nodes statements;
    const Expr* matches =
        build_.at(values->span).test(Op::MatchRunning, {running_, value}, static_cast<int32_t>(depth));
    if (!is_ahead()) running_ = build_.bind(statements, "running", matches);
    bound_.push_back(value);
    const Expr* inner = combination(level(depth + 1));
    bound_.pop_back();
    if (purpose_ != Scoring::Survey && claims_binding_alone(lowering_.plan, option_, binding.local)) {
      const Expr* is_taken = both(build_.test(Op::Not, {running_}), build_.test(Op::IsTaken, {value, self_}));
      inner = build_.when(build_.test(Op::Not, {is_taken}), inner);
    }
    running_ = outer_running;
    // A list that is made from a plain var may hold a cell that is gone.
    if (value->type->is_cell())
      inner = build_.when(build_.test(Op::Builtin, {value}, Builtin::Exists), inner, nullptr, ir::kEager);
    statements.push_back(inner);

    const Expr* body = build_.block(std::move(statements));
    const Expr* plain = build_.statement(Op::For, {values, body}, binding.local, ir::kOverBindings);
    if (depth != lane_level_ || !lowering_.options.uses_lanes) return plain;
    const Expr* got_through = in_lanes(values, binding.local, body);
    if (may_use_lanes != nullptr) got_through = build_.test(Op::And, {may_use_lanes, got_through});
    return build_.when(build_.test(Op::Not, {got_through}), plain, nullptr, ir::kUnlikely);
  }

  // `values` is a query, and then any filters, which become conditions.
  const Expr* in_lanes(const Expr* values, LocalId binding, const Expr* body) const {
    const Expr* query = values;
    while (query->is(Builtin::Filter)) query = query->operands[0];
    const LocalId target = build_.declare("target", query->type->element);
    const auto let_target_be = [&](LocalId local) {
      return build_.let(local, build_.convert(build_.read(target), lowering_.module.locals[local].type));
    };
    const Expr* code = build_.block({let_target_be(binding), body});
    for (; values != query; values = values->operands[0]) {
      const Expr& filter = (*values)[1];
      code = build_.block(
          {let_target_be(filter.as<LocalId>()), build_.when(&filter[0], code, nullptr, ir::kEager)});
    }
    ir::Nodes operands{query, running_, code};
    operands.insert(operands.end(), bound_.begin(), bound_.end());
    return build_.test(Op::ScoreInLanes, std::move(operands), target);
  }

  const Expr* report(size_t failed, const Expr* score) const {
    return build_.statement(Op::Report, with_combination(score, running_), static_cast<int32_t>(failed));
  }

  const Expr* set_momentum() const {
    return build_.statement(Op::SetMomentum, {build_.number(Op::CheckScore, {number_or(option_.inertia, 0)}),
                                              number_or(option_.hold, 0)});
  }

  // The runtime has the running combination's bindings already.
  const Expr* propose_running(const Expr* score) const {
    return build_.block({set_momentum(), build_.statement(Op::Propose, {score, build_.literal(true)})});
  }

  void hand_in(ir::Nodes& statements) const {
    const Expr* score =
        build_.bind(statements, "score",
                    build_.number(Op::CheckScore, {combine_factors(build_, factors_, option_.mean_of)}));
    if (purpose_ == Scoring::Best || is_ahead()) {
      statements.push_back(build_.statement(Op::KeepIfBest, with_combination(score, running_)));
    } else if (purpose_ == Scoring::Survey) {
      statements.insert(statements.end(), {build_.statement(Op::ReportWeight, {factors_.front()}),
                                           build_.when(running_, set_momentum()), report(0, score)});
    } else {
      const Expr* propose = build_.statement(Op::Propose, with_combination(score, build_.literal(false)));
      statements.push_back(build_.when(running_, propose_running(score),
                                       build_.when(build_.test(Op::BeatsBar, {score}), propose)));
    }
  }

  const Expr* propose_kept() {
    const LocalId score = build_.declare("score", build_.type(TypeKind::Float));
    running_ = build_.literal(true);
    const Expr* propose = propose_running(build_.read(score));
    ir::Nodes statements;
    if (option_.inertia != nullptr || option_.hold != nullptr) {
      for (const Binding& binding : option_.bindings) {
        const TypeRef type = lowering_.module.locals[binding.local].type;
        statements.push_back(build_.let(binding.local, build_.input(statements.size(), type)));
      }
      propose = combination(propose);
    }
    statements.push_back(propose);
    return build_.statement(Op::ProposeKept,
                            {build_.statement(Op::Lambda, {build_.block(std::move(statements))}, score)});
  }

  Lowering& lowering_;
  const ir::Builder build_;
  const Option& option_;
  const Schedule& schedule_;
  const Scoring purpose_;
  const Expr* self_;
  const std::optional<size_t> lane_level_;

  // Reads of the locals that hold these, as of the level that is being built
  ir::Nodes factors_;  // the weight, then the considerations; null until one is known
  ir::Nodes bound_;
  const Expr* running_ = nullptr;
  const Expr* condition_fault_ = nullptr;  // null while there can be none
  const Expr* factor_fault_ = nullptr;
};

const char* function_name(Scoring purpose) {
  if (purpose == Scoring::Survey) return "survey";
  if (purpose == Scoring::Ahead) return "score_ahead";
  return purpose == Scoring::Best ? "score_best" : "score";
}

}  // namespace

InstanceId add_scoring_function(const Clauses& clauses, const Option& option, const Schedule& schedule,
                                Scoring purpose) {
  ir::Function function = clauses.function(function_name(purpose), ir::Kind::Score);
  function.outputs = function.inputs;
  function.is_rarely_run = purpose == Scoring::Survey;
  function.body = ScoringBuilder(clauses.lowering(), option, schedule, purpose, clauses.type().id).build();
  return clauses.lowering().add(std::move(function));
}

Routine add_scoring_ahead(const Clauses& clauses, const Option& option, const Schedule& schedule) {
  Lowering& lowering = clauses.lowering();
  if (!lowering.options.uses_lanes || !schedule.can_score_ahead) return std::nullopt;
  ir::Function function = clauses.function(function_name(Scoring::Ahead), ir::Kind::Score);
  function.mode = ir::Mode::Lanes;
  function.outputs = std::exchange(function.inputs, {});
  function.body = ScoringBuilder(lowering, option, schedule, Scoring::Ahead, clauses.type().id).build();
  run_early_passes(lowering, function, nullptr);
  function.body = vectorise_scoring_ahead({lowering, function, ir::Mode::Lanes, nullptr}, function.body);
  return function.body != nullptr ? Routine(lowering.add_vectorised(std::move(function))) : std::nullopt;
}

}  // namespace gai::lower
