#include "compiler/codegen/brain/scoring.h"

#include <array>
#include <limits>

#include "compiler/codegen/emit.h"
#include "runtime/abi/brain.h"

namespace gai::codegen {
namespace {

// A NaN stays one.
Val normalise(Val input, Val from, Val to) {
  LlvmBuilder& llvm = *input.llvm;
  const Val step = llvm.select(input >= to, llvm.f32(1), llvm.select(input < to, llvm.f32(0), input));
  return llvm.select(from == to, step,
                     smaller(larger((input - from) / (to - from), llvm.f32(0)), llvm.f32(1)));
}

class ScoringOperation {
 public:
  ScoringOperation(Body& body, const Expr& expr)
      : body_(body), llvm_(body.llvm), expr_(expr), scores_(*body.scores), sink_(scores_.sink) {}

  Value emit() {
    switch (expr_.op) {
      case Op::Early: return {expr_.type, {early()}};
      case Op::MatchRunning: return {expr_.type, {match_running()}};
      case Op::IsTaken: return {expr_.type, {is_taken()}};
      case Op::Supposed: return {expr_.type, {supposed()}};
      case Op::BeatsBar: return {expr_.type, {beats_bar(operand(0))}};
      case Op::ScoreInLanes: return {expr_.type, {emit_score_in_lanes(body_, expr_)}};
      default: run_statement(); return body_.unit();
    }
  }

 private:
  Val operand(size_t index) { return *codegen::emit(body_, expr_[index]); }
  std::vector<Value> bindings() { return emit_operands(body_, expr_, 2); }
  Val is_taken() {
    const Value cell = codegen::emit(body_, expr_[0]);
    const Val table = body_.view(&abi::View::sole_holders);
    const Val slot = llvm_.convert(*cell, Scalar::I32);
    const Val holder =
        cell.location && cell.location->is_block
            ? llvm_.load_mostly_in_order(Scalar::I32, table, slot, body_.fixed())
            : llvm_.load(Scalar::I32, llvm_.element(table, slot, sizeof(uint32_t)), body_.fixed());
    return (holder != llvm_.i32(0)) & (holder != llvm_.convert(operand(1), Scalar::I32));
  }
  Val supposed() {
    const Val input = operand(0);
    return llvm_.select(load_field(sink_, &abi::ScoreSink::supposed) == llvm_.i32(expr_.as<int32_t>() + 1),
                        load_field(sink_, &abi::ScoreSink::supposed_input), input);
  }
  Val bar() { return *body_.get(scores_.bar); }
  void set_bar(Val bar) { body_.set(scores_.bar, {scores_.bar.type, {bar}}); }
  void load_bar() { set_bar(load_field(sink_, &abi::ScoreSink::bar)); }
  Val beats_bar(Val score) { return score - scores_.penalty > bar(); }

  void run_statement() {
    switch (expr_.op) {
      case Op::Combination: return combination();
      case Op::KeepIfBest: return keep_if_best();
      case Op::ProposeKept: return propose_kept();
      case Op::Propose: {
        const Val score = operand(0);
        const Val running = operand(1);
        return propose(score, running, bindings());
      }
      case Op::Report: return report(expr_.as<int32_t>(), operand(0));
      case Op::ReportWeight: return store_field(sink_, &abi::ScoreSink::weight, operand(0));
      case Op::ReportReading: return report_reading();
      case Op::SetMomentum:
        store_field(sink_, &abi::ScoreSink::inertia, operand(0));
        return store_field(sink_, &abi::ScoreSink::hold, operand(1));
      default: untranslatable(expr_);
    }
  }

  Val early() {
    const Val before = operand(0);
    const Val fallback = operand(1);
    const Val value = llvm_.stack(fallback.type());
    const Val fault = llvm_.stack(Scalar::I32);
    llvm_.store(fallback, value);
    llvm_.store(before, fault);
    llvm_.when(before == llvm_.i32(0),
               [&] { llvm_.store(body_.attempt([&] { llvm_.store(operand(2), value); }), fault); });
    bind(body_, expr_.as<check::LocalId>(),
         {body_.generator.type(TypeKind::Int), {llvm_.load(Scalar::I32, fault)}});
    return llvm_.load(fallback.type(), value);
  }

  Val match_running() {
    const size_t level = expr_.as<int32_t>();
    const std::vector<Value> in = emit_operands(body_, expr_);
    if (body_.in_lanes()) return match_running_in_lanes(body_, level, *in[0], in[1], expr_.span);
    const auto compare = [&] {
      return Value{expr_.type, {equals(body_, in[1], running_binding(body_, level), expr_.span)}};
    };
    return *body_.choose(*in[0], expr_.type, compare, [&] { return body_.zero(expr_.type); });
  }

  void propose(Val score, Val running, const std::vector<Value>& bindings) {
    for (size_t i = 0; i < bindings.size(); ++i) body_.store(bindings[i], body_.outputs.field(i));
    const std::array arguments{body_.context, sink_, score, llvm_.convert(running, Scalar::I32)};
    body_.raise_if_any(llvm_.call(load_field(sink_, &abi::ScoreSink::propose), Scalar::I32, arguments));
    load_bar();
  }

  void report(int32_t failed, Val score) {
    const std::vector<Value> bound = bindings();
    store_field(sink_, &abi::ScoreSink::failed, llvm_.i32(failed));
    store_field(sink_, &abi::ScoreSink::bound, llvm_.i32(std::ssize(bound)));
    propose(score, operand(1), bound);
  }

  void combination() {
    const Val fault = body_.attempt([&] { codegen::emit(body_, expr_[0]); });
    const auto hand_in_fault = [&] {
      store_field(sink_, &abi::ScoreSink::fault, fault);
      const Val own_bar = bar();  // which the sink may not know of yet
      report(0, llvm_.f32(0));
      set_bar(own_bar);
    };
    llvm_.when(fault != llvm_.i32(0), hand_in_fault, {}, Likely::False);
  }

  // Which combination is better cannot be foreseen, and is known only at the end of a long chain of
  // arithmetic. A branch on it would cost more than all the rest.
  void keep_if_best() {
    std::vector<Value> candidate = emit_operands(body_, expr_);
    const Val score = *candidate[0];
    const Val running = *candidate[1];
    candidate.erase(candidate.begin() + 1);
    if (body_.function.mode == Mode::Lanes) return keep_if_best_of_cell(body_, candidate);
    if (body_.in_lanes())
      return keep_if_best_in_lanes(body_, score, running, std::span(candidate).subspan(1));
    const auto compete = [&] {
      const Val leads = beats_bar(score);
      set_bar(larger(bar(), score - scores_.penalty));
      for (size_t i = 0; i < candidate.size(); ++i) {
        Value kept = body_.get(scores_.best[i]);
        for (size_t part = 0; part < kept.parts.size(); ++part)
          kept.parts[part] = llvm_.select_unpredictably(leads, candidate[i].parts[part], kept.parts[part]);
        body_.set(scores_.best[i], kept);
      }
    };
    const Variable& noted = scores_.running_score;
    llvm_.when(
        running, [&] { body_.set(noted, {noted.type, {larger(score, *body_.get(noted))}}); }, compete,
        Likely::False);
  }

  void propose_kept() {
    load_bar();
    const Value running_score = body_.get(scores_.running_score);
    llvm_.when(!is_nan(*running_score), [&] { apply_lambda(body_, expr_[0], running_score); });
    const Val score = *body_.get(scores_.best.front());
    llvm_.when(beats_bar(score), [&] {
      std::vector<Value> best;
      for (const Variable& binding : std::span(scores_.best).subspan(1)) best.push_back(body_.get(binding));
      propose(score, llvm_.boolean(false), best);
    });
  }

  void report_reading() {
    const Val index = llvm_.i32(expr_.as<int32_t>());
    const Val reading =
        llvm_.element(load_field(sink_, &abi::ScoreSink::readings), index, llvm_.size_of<abi::Reading>());
    store_field(reading, &abi::Reading::input, operand(0));
    store_field(reading, &abi::Reading::normalised, operand(1));
    store_field(reading, &abi::Reading::output, operand(2));
    if (expr_.operands.size() > 3) sample_curve(expr_[3], index * llvm_.i32(abi::kCurveSamples));
  }

  void sample_curve(const Expr& curve, Val first) {
    const Val curves = load_field(sink_, &abi::ScoreSink::curves);
    const Val samples =
        llvm_.select(curves == llvm_.zero(Scalar::Pointer), llvm_.i32(0), llvm_.i32(abi::kCurveSamples));
    llvm_.count(llvm_.i32(0), samples, [&](Val sample, Block /*next*/) {
      const Val out = llvm_.element(curves, first + sample, sizeof(float));
      const Value x{curve.type, {llvm_.convert(sample, Scalar::F32) / llvm_.f32(abi::kCurveSamples - 1)}};
      body_.store(no_score(body_), out);
      body_.attempt([&] { body_.store(apply_lambda(body_, curve, x), out); });
    });
  }

  Body& body_;
  LlvmBuilder& llvm_;
  const Expr& expr_;
  const Scores& scores_;
  Val sink_;
};

}  // namespace

Value no_score(Body& body) {
  return {body.generator.type(TypeKind::Float), {body.llvm.f32(std::numeric_limits<float>::quiet_NaN())}};
}

Value running_binding(Body& body, size_t level) {
  return body.load(body.function.inputs[level], body.inputs.field(level));
}

void write_scoring(Body& body, Val sink) {
  body.inputs.address = load_field(sink, &abi::ScoreSink::running);
  body.outputs.address = load_field(sink, &abi::ScoreSink::record);
  Scores scores{
      .sink = sink,
      .penalty = load_field(sink, &abi::ScoreSink::penalty),
      .bar = body.variable({body.generator.type(TypeKind::Float), {load_field(sink, &abi::ScoreSink::bar)}}),
      .running_score = body.variable(no_score(body)),
      .best = {body.variable(no_score(body))}};
  for (const TypeRef binding : body.function.outputs)
    scores.best.push_back(body.variable(body.zero(binding)));
  body.scores = &scores;
  emit(body, *body.function.body);
  body.scores = nullptr;
}

// The first two need no ScoreSink, so the rating of a job uses them too.
Value emit_scoring(Body& body, const Expr& expr) {
  if (expr.op == Op::Normalise) {
    const std::vector<Value> in = emit_operands(body, expr);
    return {expr.type, {normalise(*in[0], *in[1], *in[2])}};
  }
  if (expr.op == Op::CheckScore) {
    const Val score = *emit(body, expr[0]);
    body.require(!is_nan(score), abi::Problem::BadScore, expr.span);
    return {expr.type, {score}};
  }
  return ScoringOperation(body, expr).emit();
}

}  // namespace gai::codegen
