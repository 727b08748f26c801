// Each part of the score is computed in the outermost loop that has its bindings. A fault there is only
// noted, and raised by each combination that would have met it, so hoisting changes no outcome. A fault rules
// out its own combination, and the loop goes on. The factors are always multiplied in source order.
#include "compiler/codegen/brain/scoring.h"

#include <array>
#include <limits>

#include "compiler/codegen/brain/schedule.h"
#include "compiler/codegen/brain/scoring_lanes.h"
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

constexpr float kNoScore = std::numeric_limits<float>::quiet_NaN();

// A NaN stays one.
Val clamp_to_unit(Val value) { return smaller(larger(value, value.ir->f32(0)), value.ir->f32(1)); }

class ScoringLoop {
 public:
  ScoringLoop(Body& body, const Clauses& clauses, const check::Option& option, Scoring purpose, Val sink)
      : body_(body),
        ir_(body.ir),
        clauses_(clauses),
        option_(option),
        schedule_(schedule_of(body.plan, option)),
        is_survey_(purpose == Scoring::Survey),
        keeps_leader_(purpose == Scoring::Leader),
        lane_level_(keeps_leader_ ? level_of_lanes(body.plan, option, schedule_) : std::nullopt),
        sink_(sink),
        record_(load_field(sink, &abi::ScoreSink::record)),
        running_record_(load_field(sink, &abi::ScoreSink::running)),
        penalty_(load_field(sink, &abi::ScoreSink::penalty)),
        bar_(ir_.stack(Scalar::F32)),
        factors_(option.considerations.size() + 1) {}

  void run() {
    body_.intercept = [this, words = body_.intercept](const Expr& expr) -> std::optional<Value> {
      return expr.op == Op::Running ? Value{expr.type, {is_running_}} : words(expr);
    };
    reload_bar();
    condition_fault_ = factor_fault_ = ir_.i32(0);
    is_running_ = running_record_ != ir_.zero(Scalar::Pointer);
    if (keeps_leader_) {
      const Value no_score{body_.generator.type(TypeKind::Float), {ir_.f32(kNoScore)}};
      running_fresh_ = body_.variable(no_score);
      leader_.push_back(body_.variable(no_score));
      for (size_t level = 0; level < schedule_.depth; ++level)
        leader_.push_back(body_.variable(body_.zero(type_at(level))));
    }
    write_level(0);
    if (keeps_leader_) hand_in_at_the_end();
  }

 private:
  TypeRef type_at(size_t level) const { return body_.program.locals[option_.bindings[level].local].type; }
  Value running_binding(size_t level) {
    return body_.load(type_at(level), clauses_.field_address(body_, running_record_, level));
  }

  void reload_bar() { ir_.store(load_field(sink_, &abi::ScoreSink::bar), bar_); }
  Val beats_bar(Val fresh) { return fresh - penalty_ > ir_.load(Scalar::F32, bar_); }

  Val number_or(const Expr* expr, float otherwise) {
    if (expr == nullptr) return ir_.f32(otherwise);
    return *emit_returnable(body_, *expr, body_.generator.type(TypeKind::Float));
  }

  // Runs `code` for the combination that has the first `level` bindings, and hands in its fault if it has
  // one.
  void isolate(size_t level, const std::function<void()>& code) {
    const Val is_running = is_running_;
    const Val fault = body_.attempt(code);
    const auto hand_in_fault = [&] {
      bound_.resize(level);
      is_running_ = is_running;
      store_field(sink_, &abi::ScoreSink::fault, fault);
      const Val bar = ir_.load(Scalar::F32, bar_);  // which the sink may not know of yet
      survey(0, ir_.f32(0));
      ir_.store(bar, bar_);
    };
    ir_.when(fault != ir_.i32(0), hand_in_fault, {}, Likely::False);
  }

  void write_level(size_t level) {
    if (schedule_.depth == 0) return score_level(level);  // the runtime deals with the only combination
    isolate(level, [&] { score_level(level); });
  }

  void score_level(size_t level) {
    const Block next = ir_.block("next_combination");
    for (size_t i = 0; i < schedule_.conditions.size(); ++i) {
      if (schedule_.condition_levels[i] == level) test_condition(i, level, next);
    }
    if (level == schedule_.depth) {
      body_.raise_if_any(condition_fault_);
      body_.raise_if_any(factor_fault_);
    }
    compute_factors(level);
    if (level == schedule_.depth) {
      hand_in();
    } else {
      // Lanes skip nothing, and both ways must take the same steps.
      if (!is_survey_ && level >= schedule_.first_prunable && level <= lane_level_.value_or(level))
        leave_if_hopeless(next);
      if (level == lane_level_ && ir_.lane_count() > 1) try_lanes(next);
      write_loop(level);
    }
    ir_.jump(next);
    ir_.enter(next);
  }

  void try_lanes(Block done) {
    ir_.when((condition_fault_ | factor_fault_) == ir_.i32(0), [&] {
      const Contest contest{.option = option_,
                            .schedule = schedule_,
                            .outer = bound_,
                            .factors = factors_,
                            .compute_factor = [&](size_t index) { return factor(index); },
                            .has_running = is_running_,
                            .running_binding = [&](size_t level) { return running_binding(level); },
                            .penalty = penalty_,
                            .bar = bar_,
                            .leader = leader_,
                            .running_fresh = running_fresh_};
      ir_.when(score_in_lanes(body_, contest), [&] { ir_.jump(done); }, {}, Likely::True);
    });
  }

  void write_loop(size_t level) {
    const check::Binding& binding = option_.bindings[level];
    const TypeRef type = type_at(level);
    for_each(body_, *binding.values, Walk::Whole, [&](const Value& element) {
      const Value value = convert(body_, element, type, binding.values->span);
      bind(body_, binding.local, value);
      bound_.push_back(value);
      const TypeRef truth = body_.generator.type(TypeKind::Bool);
      is_running_ = *body_.choose(
          is_running_, truth,
          [&] { return Value{truth, {equals(body_, value, running_binding(level), binding.values->span)}}; },
          [&] { return body_.zero(truth); });
      // A list that is made from a plain var may hold a cell that is gone.
      const bool may_be_gone = type->is_cell() && !value.location;
      ir_.when(may_be_gone ? is_alive(body_, *value) : ir_.boolean(true), [&] { write_level(level + 1); });
    });
  }

  // Gives `otherwise` after a fault, which goes to `fault` unless that holds an earlier one.
  Val hoisted(Val& fault, Val otherwise, const std::function<Val()>& compute) {
    const Val value = ir_.stack(otherwise.type());
    const Val first_fault = ir_.stack(Scalar::I32);
    ir_.store(otherwise, value);
    ir_.store(fault, first_fault);
    ir_.when(fault == ir_.i32(0),
             [&] { ir_.store(body_.attempt([&] { ir_.store(compute(), value); }), first_fault); });
    fault = ir_.load(Scalar::I32, first_fault);
    return ir_.load(otherwise.type(), value);
  }

  void test_condition(size_t index, size_t level, Block next) {
    const auto compute = [&] {
      return *emit_returnable(body_, *schedule_.conditions[index], body_.generator.type(TypeKind::Bool));
    };
    const bool is_innermost = level == schedule_.depth;
    if (is_innermost) body_.raise_if_any(condition_fault_);
    const Val holds = is_innermost ? compute() : hoisted(condition_fault_, ir_.boolean(true), compute);
    ir_.when(!holds, [&] {
      if (is_survey_) survey(index + 1, ir_.f32(0));
      ir_.jump(next);
    });
  }

  Val consider(size_t index) {
    const check::Consideration& consideration = option_.considerations[index];
    const Val input = number_or(consideration.input, 0);
    const Val from = number_or(consideration.from, 0);
    const Val to = number_or(consideration.to, 1);
    const Val step = ir_.select(input >= to, ir_.f32(1), ir_.select(input < to, ir_.f32(0), input));
    const Val normalised = ir_.select(from == to, step, clamp_to_unit((input - from) / (to - from)));
    Val output = normalised;
    if (consideration.curve != nullptr) {
      bind(body_, consideration.normalised, {body_.generator.type(TypeKind::Float), {normalised}});
      output = clamp_to_unit(number_or(consideration.curve, 0));
    }
    if (is_survey_) {
      const Val reading = ir_.offset(load_field(sink_, &abi::ScoreSink::readings),
                                     static_cast<int64_t>(index * sizeof(abi::Reading)));
      store_field(reading, &abi::Reading::input, input);
      store_field(reading, &abi::Reading::normalised, normalised);
      store_field(reading, &abi::Reading::output, output);
      if (consideration.curve != nullptr) sample_curve(index);
    }
    return output;
  }

  void sample_curve(size_t index) {
    const check::Consideration& consideration = option_.considerations[index];
    const Val curves = load_field(sink_, &abi::ScoreSink::curves);
    const Val samples =
        ir_.select(curves == ir_.zero(Scalar::Pointer), ir_.i32(0), ir_.i32(abi::kCurveSamples));
    ir_.count(ir_.i32(0), samples, [&](Val sample, Block /*next*/) {
      const Val place = sample + ir_.i32(static_cast<int64_t>(index * abi::kCurveSamples));
      const Val out = ir_.element(curves, place, sizeof(float));
      const Val x = ir_.convert(sample, Scalar::F32) / ir_.f32(abi::kCurveSamples - 1);
      bind(body_, consideration.normalised, {body_.generator.type(TypeKind::Float), {x}});
      ir_.store(ir_.f32(std::numeric_limits<float>::quiet_NaN()), out);
      body_.attempt([&] { ir_.store(clamp_to_unit(number_or(consideration.curve, 0)), out); });
    });
  }

  Val factor(size_t index) { return index == 0 ? number_or(option_.weight, 1) : consider(index - 1); }

  void compute_factors(size_t level) {
    for (size_t i = 0; i < factors_.size(); ++i) {
      if (schedule_.factor_level(i) != level) continue;
      factors_[i] = level == schedule_.depth ? factor(i)
                                             : hoisted(factor_fault_, ir_.f32(0), [&] { return factor(i); });
    }
  }

  // Of the factors that are known. The others are at most 1, so the score is at most this.
  Val product() const {
    Val score = factors_.front();
    for (const Val known : std::span(factors_).subspan(1)) {
      if (known.raw != nullptr) score = score * known;
    }
    return score;
  }

  void leave_if_hopeless(Block next) {
    const Val ceiling = product();
    const Val is_finite = ir_.abs(ceiling) < ir_.f32(std::numeric_limits<float>::infinity());
    const Val has_no_fault = (condition_fault_ | factor_fault_) == ir_.i32(0);
    const Val cannot_win = !beats_bar(larger(ceiling, ir_.f32(0)));
    ir_.when(is_finite & has_no_fault & cannot_win & !is_running_, [&] { ir_.jump(next); });
  }

  void store_bindings() {
    for (size_t i = 0; i < bound_.size(); ++i)
      body_.store(bound_[i], clauses_.field_address(body_, record_, i));
  }

  void propose(Val fresh, Val is_running) {
    const std::array arguments{body_.context, sink_, fresh, ir_.convert(is_running, Scalar::I32)};
    const Val fault = ir_.call(load_field(sink_, &abi::ScoreSink::propose), Scalar::I32, arguments);
    body_.raise_if_any(fault);
    reload_bar();
  }

  void survey(size_t failed, Val fresh) {
    store_bindings();
    store_field(sink_, &abi::ScoreSink::failed, ir_.i32(static_cast<int64_t>(failed)));
    store_field(sink_, &abi::ScoreSink::bound, ir_.i32(std::ssize(bound_)));
    propose(fresh, is_running_);
  }

  void store_momentum() {
    const Val inertia = number_or(option_.inertia, 0);
    body_.require(!is_nan(inertia), abi::Problem::BadScore, option_.span);
    store_field(sink_, &abi::ScoreSink::inertia, inertia);
    store_field(sink_, &abi::ScoreSink::hold, number_or(option_.hold, 0));
  }

  // Which combination is better cannot be foreseen, and is known only at the end of a long chain of
  // arithmetic. A branch on it would cost more than all the rest.
  void keep_if_best(Val fresh) {
    const auto compete = [&] {
      const Val leads = beats_bar(fresh);
      ir_.store(larger(ir_.load(Scalar::F32, bar_), fresh - penalty_), bar_);
      for (size_t i = 0; i < leader_.size(); ++i) {
        Value kept = body_.get(leader_[i]);
        for (size_t part = 0; part < kept.parts.size(); ++part) {
          kept.parts[part] =
              ir_.select_unpredictably(leads, i == 0 ? fresh : bound_[i - 1].parts[part], kept.parts[part]);
        }
        body_.set(leader_[i], kept);
      }
    };
    const auto note_running = [&] {
      body_.set(running_fresh_, {running_fresh_.type, {larger(fresh, *body_.get(running_fresh_))}});
    };
    ir_.when(is_running_, note_running, compete, Likely::False);
  }

  void hand_in_at_the_end() {
    reload_bar();
    const Val running_fresh = *body_.get(running_fresh_);
    ir_.when(!is_nan(running_fresh), [&] {
      for (size_t level = 0; level < schedule_.depth; ++level)
        bind(body_, option_.bindings[level].local, running_binding(level));
      is_running_ = ir_.boolean(true);
      if (option_.inertia == nullptr && option_.hold == nullptr) return propose_running(running_fresh);
      isolate(0, [&] { propose_running(running_fresh); });
    });
    const Val fresh = *body_.get(leader_.front());
    ir_.when(beats_bar(fresh), [&] {
      bound_.clear();
      for (const Variable& binding : std::span(leader_).subspan(1)) bound_.push_back(body_.get(binding));
      propose_other(fresh);
    });
  }

  void propose_running(Val fresh) {
    store_momentum();
    propose(fresh, ir_.boolean(true));
  }

  void propose_other(Val fresh) {
    store_bindings();
    propose(fresh, ir_.boolean(false));
  }

  void hand_in() {
    const Val fresh = product();
    body_.require(!is_nan(fresh), abi::Problem::BadScore, option_.span);
    if (keeps_leader_) return keep_if_best(fresh);
    if (is_survey_) {
      store_field(sink_, &abi::ScoreSink::weight, factors_.front());
      ir_.when(is_running_, [&] { store_momentum(); });
      return survey(0, fresh);
    }
    ir_.when(
        is_running_, [&] { propose_running(fresh); },
        [&] { ir_.when(beats_bar(fresh), [&] { propose_other(fresh); }); });
  }

  Body& body_;
  Ir& ir_;
  const Clauses& clauses_;
  const check::Option& option_;
  const Schedule schedule_;
  const bool is_survey_;
  const bool keeps_leader_;
  const std::optional<size_t> lane_level_;
  const Val sink_;
  const Val record_;
  const Val running_record_;
  const Val penalty_;
  const Val bar_;

  std::vector<Variable> leader_;  // its fresh score, then its bindings
  Variable running_fresh_;

  // As of the level that is being written
  std::vector<Val> factors_;  // the weight, then the considerations
  std::vector<Value> bound_;
  Val is_running_;  // the bindings so far are the running combination's
  Val condition_fault_;
  Val factor_fault_;
};

}  // namespace

Val scoring_function(const Clauses& clauses, const check::Option& option, Scoring purpose) {
  const auto write = [clauses, &option, purpose](Body& body, Val sink) {
    ScoringLoop(body, clauses, option, purpose, sink).run();
  };
  if (purpose == Scoring::Survey) return clauses.cold_function("survey", Clauses::Sees::Nothing, write);
  return clauses.function(purpose == Scoring::Leader ? "score_best" : "score", Clauses::Sees::Nothing, write);
}

}  // namespace gai::codegen
