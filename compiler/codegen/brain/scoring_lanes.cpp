#include "compiler/codegen/brain/scoring_lanes.h"

#include <limits>
#include <utility>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

const Expr& source_of(const Expr& list) { return list.is(Builtin::Filter) ? source_of(list[0]) : list; }

bool fits_lanes(const lower::Plan& plan, const Expr* clause) {
  constexpr uint32_t kLongestClause = 400;
  if (clause == nullptr || lower::is_spelled_out(*clause)) return true;
  const lower::Traits traits = plan.analysis.of(*clause);
  return traits.is_flat && traits.size <= kLongestClause && !traits.draws && !traits.depends_on_asker;
}

bool lists_targets(const lower::Plan& plan, const Expr& list) {
  if (list.is(Builtin::Filter)) return fits_lanes(plan, &list[1][0]) && lists_targets(plan, list[0]);
  if (!list.is(Builtin::Within) && !list.is(Builtin::AllCells)) return false;
  const std::optional<check::ClassId> type = lower::queried_class(list);
  return type && !plan.program.classes[*type].is_behaviour && !plan.analysis.of(list).draws;
}

bool is_arithmetic_after(const lower::Plan& plan, const check::Option& option, const Schedule& schedule,
                         size_t level) {
  const auto fits = [&](const Expr* clause) { return fits_lanes(plan, clause); };
  bool all_fit = schedule.weight_level <= level || fits(option.weight);
  for (size_t i = 0; i < schedule.conditions.size(); ++i) {
    all_fit &= schedule.condition_levels[i] <= level || fits(schedule.conditions[i]);
  }
  for (size_t i = 0; i < option.considerations.size(); ++i) {
    const check::Consideration& one = option.considerations[i];
    all_fit &= schedule.consideration_levels[i] <= level ||
               (fits(one.input) && fits(one.from) && fits(one.to) && fits(one.curve));
  }
  for (const check::Binding& binding : std::span(option.bindings).subspan(level + 1)) {
    const TypeRef bound = plan.program.locals[binding.local].type;
    all_fit &= fits(binding.values) && !bound->is_cell() && !plan.layout(bound).holds_lists;
  }
  return all_fit;
}

class LaneScoring {
 public:
  LaneScoring(Body& body, const Contest& contest)
      : body_(body),
        ir_(body.ir),
        contest_(contest),
        option_(contest.option),
        first_(contest.outer.size()),
        query_(source_of(*option_.bindings[first_].values)),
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
        got_through, [&] { hand_over(); },
        [&] { store_field(body_.scope.frame, &abi::Frame::steps_left, steps, region::kFrame); },
        Likely::True);
    return got_through;
  }

 private:
  TypeRef type_at(size_t level) const { return body_.program.locals[option_.bindings[level].local].type; }

  // The first as a row, which is -1 if nothing is running.
  void load_running() {
    const auto row = [&] {
      const Value cell = contest_.running_binding(first_);
      const Val listed = load_field(slot_of(body_, *cell), &abi::Slot::row, body_.fixed());
      return Value{int_, {ir_.select(is_of(body_, cell, type_.id), listed, ir_.i32(-1))}};
    };
    running_.push_back(
        body_.choose(contest_.has_running, int_, row, [&] { return Value{int_, {ir_.i32(-1)}}; }));
    for (size_t level = first_ + 1; level < contest_.schedule.depth; ++level) {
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
    bar_ = body_.variable({float_, {ir_.load(Scalar::F32, contest_.bar)}});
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
      const Value target = cell_at(body_, targets);
      apply_filters(*option_.bindings[first_].values, target);
      bind(body_, option_.bindings[first_].local, convert(body_, target, type_at(first_), query_.span));
      score_level(first_ + 1, targets.row == *running_[0]);
    });
  }

  void apply_filters(const Expr& list, const Value& target) {
    if (!list.is(Builtin::Filter)) return;
    apply_filters(list[0], target);
    const Val passes = *apply_lambda(body_, list[1], target);
    body_.set_active(body_.active() & passes);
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
        score_level(level + 1, is_running & equals(body_, bound_.back(), running_[level - first_],
                                                   binding.values->span));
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
  Val winning_lane() {
    const Val bars = ir_.reinterpret(*body_.get(bar_), Scalar::I32);
    const Val highest = ir_.largest_lane(bars);
    ir_.store(ir_.reinterpret(highest, Scalar::F32), contest_.bar);
    const Val leaders = ir_.lane_bits(bars == highest);
    const Val lane = ir_.stack(Scalar::I32);
    ir_.store(ir_.lowest_bit(leaders), lane);
    const auto break_tie = [&] {
      const Val nowhere = ir_.i32(std::numeric_limits<int32_t>::min());
      const Val place = -ir_.largest_lane(ir_.select(bars == highest, -*body_.get(best_[1]), nowhere));
      ir_.store(place & ir_.i32(ir_.lane_count() - 1), lane);
    };
    ir_.when((leaders & (leaders - ir_.i32(1))) != ir_.i32(0), break_tie, {}, Likely::False);
    return ir_.load(Scalar::I32, lane);
  }

  void pick_leader() {
    const Val lane = winning_lane();
    const auto of_winner = [&](size_t i) { return pick_lane(body_, body_.get(best_[i]), lane); };
    body_.set(contest_.leader[0], of_winner(0));
    for (size_t level = 0; level < first_; ++level)
      body_.set(contest_.leader[level + 1], contest_.outer[level]);
    const Val row = *of_winner(2);
    const Value target = cell_at(body_, {&type_, row});
    body_.set(contest_.leader[first_ + 1], target);
    store_field(body_.context, &abi::Context::target, *target, region::kTurn);
    store_field(body_.context, &abi::Context::target_row, row, region::kTurn);
    for (size_t i = 3; i < best_.size(); ++i) body_.set(contest_.leader[first_ + i - 1], of_winner(i));
  }

  void hand_over() {
    const auto lanes_with = [&](const Variable& score) { return ir_.lane_bits(!is_nan(*body_.get(score))); };
    ir_.when(lanes_with(best_[0]) != ir_.i32(0), [&] { pick_leader(); });
    const Val running = lanes_with(running_fresh_);
    ir_.when(running != ir_.i32(0), [&] {
      body_.set(contest_.running_fresh, pick_lane(body_, body_.get(running_fresh_), ir_.lowest_bit(running)));
    });
  }

  Body& body_;
  Ir& ir_;
  const Contest& contest_;
  const check::Option& option_;
  size_t first_;  // the level of the targets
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

std::optional<size_t> level_of_lanes(const lower::Plan& plan, const check::Option& option,
                                     const Schedule& schedule) {
  for (size_t level = 0; level < schedule.depth; ++level) {
    if (lists_targets(plan, *option.bindings[level].values) &&
        is_arithmetic_after(plan, option, schedule, level))
      return level;
  }
  return std::nullopt;
}

Val score_in_lanes(Body& body, const Contest& contest) { return LaneScoring(body, contest).run(); }

}  // namespace gai::codegen
