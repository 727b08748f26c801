#include "compiler/codegen/brain/scoring_lanes.h"

#include <limits>
#include <utility>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

class LaneScoring {
 public:
  LaneScoring(Body& body, const Contest& contest)
      : body_(body),
        ir_(body.ir),
        contest_(contest),
        option_(contest.option),
        query_(*option_.bindings[0].values),
        type_(body.plan.cell_type(query_.type->element->class_id())),
        int_(body.generator.type(TypeKind::Int)),
        float_(body.generator.type(TypeKind::Float)),
        factors_(contest.factors) {}

  Val run() {
    const Val steps = load_field(body_.scope.frame, &abi::Frame::steps_left, region::kFrame);
    const Val found = query_.is(Builtin::Within) ? neighbours_within(body_, query_) : Val{};
    const Val count =
        found.raw != nullptr ? load_field(found, &abi::Neighbours::count) : emit(body_, query_).length();
    body_.charge(count, query_.span);
    load_running();

    const auto remembered = std::exchange(body_.scope.remembered, {});
    body_.begin_lanes();
    body_.lanes.rows = {.type = &type_};
    body_.lanes.share_budget = true;
    score_blocks(found, count);
    const Val got_through = ir_.lane_bits(body_.gave_up()) == ir_.i32(0);
    body_.mode = Mode::Cell;
    body_.scope.remembered = remembered;

    ir_.when(
        got_through, [&] { pick_leader(); },
        [&] { store_field(body_.scope.frame, &abi::Frame::steps_left, steps, region::kFrame); },
        Likely::True);
    return got_through;
  }

 private:
  TypeRef type_at(size_t level) const { return body_.program.locals[option_.bindings[level].local].type; }

  // The first as a row, which is -1 if nothing is running.
  void load_running() {
    const auto row = [&] {
      const Value cell = contest_.running_binding(0);
      const Val listed = load_field(slot_of(body_, *cell), &abi::Slot::row, body_.fixed());
      return Value{int_, {ir_.select(is_of(body_, cell, type_.id), listed, ir_.i32(-1))}};
    };
    running_.push_back(
        body_.choose(contest_.has_running, int_, row, [&] { return Value{int_, {ir_.i32(-1)}}; }));
    for (size_t level = 1; level < contest_.schedule.depth; ++level) {
      running_.push_back(body_.choose(
          contest_.has_running, type_at(level), [&] { return contest_.running_binding(level); },
          [&] { return body_.zero(type_at(level)); }));
    }
  }

  // With their positions, as a gather of those would take longer than all the arithmetic.
  Location found_at(Val found, Val first, Val is_filled) {
    const auto column = [&](Val field, Scalar type) {
      return ir_.load_row_where(is_filled, type,
                                ir_.element(ir_.load(Scalar::Pointer, field), first, sizeof(float)));
    };
    Location targets{&type_, column(address_of(found, &abi::Neighbours::rows), Scalar::I32)};
    const Val axes = address_of(found, &abi::Neighbours::coordinates);
    for (int64_t axis = 0; axis < std::ssize(body_.generator.shapes.of(query_[0].type)); ++axis)
      targets.position.push_back(column(ir_.offset(axes, axis * int64_t{sizeof(float*)}), Scalar::F32));
    return targets;
  }

  void score_blocks(Val found, Val count) {
    const Value no_score{float_, {ir_.f32(std::numeric_limits<float>::quiet_NaN())}};
    running_fresh_ = body_.variable(no_score);
    bar_ = body_.variable({float_, {contest_.bar}});
    best_ = {body_.variable(no_score), body_.variable({int_, {ir_.lane_numbers()}})};
    for (const Value& binding : running_) best_.push_back(body_.variable(body_.zero(binding.type)));

    const Val width = ir_.i32(ir_.lane_count());
    ir_.count(ir_.i32(0), (count + width - ir_.i32(1)) / width, [&](Val block, Block /*next*/) {
      const Val place = (block * width) + ir_.lane_numbers();
      const Val is_filled = place < count;
      body_.set_active(is_filled);
      const Location targets = found.raw != nullptr
                                   ? found_at(found, block * width, is_filled)
                                   : Location{&type_, ir_.select(is_filled, place, ir_.i32(0))};
      bound_ = {{int_, {place}}, {int_, {targets.row}}};
      bind(body_, option_.bindings[0].local,
           convert(body_, cell_at(body_, targets), type_at(0), query_.span));
      score_level(1, targets.row == *running_[0]);
    });
  }

  void score_level(size_t level, Val is_running) {
    const Schedule& schedule = contest_.schedule;
    const Val entered = body_.active();
    for (size_t i = 0; i < schedule.conditions.size(); ++i) {
      if (schedule.condition_levels[i] != level) continue;
      const Val holds =
          *emit_returnable(body_, *schedule.conditions[i], body_.generator.type(TypeKind::Bool));
      body_.set_active(body_.active() & holds);
    }
    for (size_t i = 0; i < factors_.size(); ++i) {
      if (schedule.factor_level(i) == level) factors_[i] = contest_.compute_factor(i);
    }
    if (level == schedule.depth) {
      compete(is_running);
    } else {
      const check::Binding& binding = option_.bindings[level];
      for_each(body_, *binding.values, Walk::Whole, [&](const Value& element) {
        bound_.push_back(convert(body_, element, type_at(level), binding.values->span));
        bind(body_, binding.local, bound_.back());
        score_level(level + 1,
                    is_running & equals(body_, bound_.back(), running_[level], binding.values->span));
      });
    }
    body_.set_active(entered);
  }

  void compete(Val is_running) {
    Val fresh = factors_.front();
    for (const Val factor : std::span(factors_).subspan(1)) fresh = fresh * factor;
    body_.give_up_if(is_nan(fresh));
    body_.when(is_running, [&] { body_.set(running_fresh_, {float_, {fresh}}); });
    const Val score = fresh - contest_.penalty;
    body_.when((!is_running) & (score > *body_.get(bar_)), [&] {
      body_.set(bar_, {float_, {score}});
      body_.set(best_[0], {float_, {fresh}});
      for (size_t i = 0; i < bound_.size(); ++i) body_.set(best_[i + 1], bound_[i]);
    });
  }

  // No bar is negative, so they order as their bits do. The earliest target wins a tie.
  void pick_leader() {
    const Val bars = ir_.reinterpret(*body_.get(bar_), Scalar::I32);
    const Val leads = bars == ir_.largest_lane(bars);
    const Val leaders = ir_.lane_bits(leads);
    const Val lane = ir_.stack(Scalar::I32);
    ir_.store(ir_.lowest_bit(leaders), lane);
    const auto break_tie = [&] {
      const Val nowhere = ir_.i32(std::numeric_limits<int32_t>::min());
      const Val place = -ir_.largest_lane(ir_.select(leads, -*body_.get(best_[1]), nowhere));
      ir_.store(place & ir_.i32(ir_.lane_count() - 1), lane);
    };
    ir_.when((leaders & (leaders - ir_.i32(1))) != ir_.i32(0), break_tie, {}, Likely::False);
    const auto of_winner = [&](size_t i) {
      return pick_lane(body_, body_.get(best_[i]), ir_.load(Scalar::I32, lane));
    };
    body_.set(contest_.leader[0], of_winner(0));
    const Val row = *of_winner(2);
    const Value target = cell_at(body_, {&type_, row});
    body_.set(contest_.leader[1], target);
    store_field(body_.context, &abi::Context::target, *target, region::kTurn);
    store_field(body_.context, &abi::Context::target_row, row, region::kTurn);
    for (size_t i = 2; i < contest_.leader.size(); ++i) body_.set(contest_.leader[i], of_winner(i + 1));

    const Value fresh = body_.get(running_fresh_);
    const Val found = ir_.lane_bits(!is_nan(*fresh));
    ir_.when(found != ir_.i32(0),
             [&] { body_.set(contest_.running_fresh, pick_lane(body_, fresh, ir_.lowest_bit(found))); });
  }

  Body& body_;
  Ir& ir_;
  const Contest& contest_;
  const check::Option& option_;
  const Expr& query_;
  const lower::CellType& type_;
  TypeRef int_;
  TypeRef float_;
  std::vector<Val> factors_;
  std::vector<Value> running_;
  std::vector<Value> bound_;  // the target's place in the query, its row, and the later bindings

  // For each lane
  Variable running_fresh_;
  Variable bar_;
  std::vector<Variable> best_;  // its fresh score, and then as `bound_`
};

}  // namespace

bool can_score_in_lanes(const lower::Plan& plan, const check::Option& option, const Schedule& schedule) {
  constexpr uint32_t kLongestClause = 400;
  if (schedule.depth == 0) return false;
  const Expr& query = *option.bindings[0].values;
  if (!query.is(Builtin::Within) && !query.is(Builtin::AllCells)) return false;
  const std::optional<check::ClassId> type = lower::queried_class(query);
  if (!type || plan.program.classes[*type].is_behaviour || plan.analysis.of(query).draws) return false;

  const auto fits = [&](const Expr* clause) {
    if (clause == nullptr || lower::is_spelled_out(*clause)) return true;
    const lower::Traits traits = plan.analysis.of(*clause);
    return traits.is_flat && traits.size <= kLongestClause && !traits.draws && !traits.depends_on_asker;
  };
  bool all_fit = schedule.weight_level == 0 || fits(option.weight);
  for (size_t i = 0; i < schedule.conditions.size(); ++i) {
    all_fit &= schedule.condition_levels[i] == 0 || fits(schedule.conditions[i]);
  }
  for (size_t i = 0; i < option.considerations.size(); ++i) {
    const check::Consideration& one = option.considerations[i];
    all_fit &= schedule.consideration_levels[i] == 0 ||
               (fits(one.input) && fits(one.from) && fits(one.to) && fits(one.curve));
  }
  for (const check::Binding& binding : std::span(option.bindings).subspan(1)) {
    const TypeRef bound = plan.program.locals[binding.local].type;
    all_fit &= fits(binding.values) && !bound->is_cell() && !plan.layout(bound).holds_lists;
  }
  return all_fit;
}

Val score_in_lanes(Body& body, const Contest& contest) { return LaneScoring(body, contest).run(); }

}  // namespace gai::codegen
