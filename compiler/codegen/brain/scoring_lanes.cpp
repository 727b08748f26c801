// Scores a block of targets at once. Each lane keeps the best combination that it has seen, and at the end
// the best lane hands its own to the scalar code. That is the very one which the plain loop would have found.
#include <limits>

#include "compiler/codegen/brain/scoring.h"
#include "compiler/codegen/emit.h"

namespace gai::codegen {
namespace {

// In `Scores::best` of lanes
enum LaneBest : uint8_t { kScore, kPlace, kRow, kLaterBindings };

class TargetLoop {
 public:
  TargetLoop(Body& outer, const Expr& expr)
      : outer_(outer),
        llvm_(outer.llvm),
        expr_(expr),
        query_(expr[0]),
        type_(outer.plan.cell_type(query_.type->element->class_id())),
        int_(outer.generator.type(TypeKind::Int)),
        outer_bindings_(emit_operands(outer, expr, 3)) {}

  // Gives whether all lanes got through. If not, the steps are given back, as the plain loop will take them
  // again.
  Val run() {
    const Val steps = load_field(outer_.scope.frame, &abi::Frame::steps_left, region::kFrame);
    const Val found = query_.is(Builtin::Within) ? neighbours_within(outer_, query_) : Val{};
    const Val count =
        found.raw != nullptr ? load_field(found, &abi::Neighbours::count) : emit(outer_, query_).length();
    outer_.charge(count, query_.span);
    std::vector<Value> running = running_bindings();

    Body body(outer_, Mode::Lanes, outer_.scope);
    body.locals = outer_.locals;
    body.lanes.share_budget = true;
    Scores scores = lane_scores(body, std::move(running));
    body.scores = &scores;
    score_blocks(body, found, count);

    const Val got_through = llvm_.lane_bits(body.gave_up()) == llvm_.i32(0);
    llvm_.when(
        got_through, [&] { hand_over(scores); },
        [&] { store_field(outer_.scope.frame, &abi::Frame::steps_left, steps, region::kFrame); },
        Likely::True);
    return got_through;
  }

 private:
  std::vector<Value> running_bindings() {
    const size_t first = outer_bindings_.size();
    const Val has_running = emit_condition(outer_, expr_[1]);
    const auto row = [&] {
      const Value cell = running_binding(outer_, first);
      const Val listed = load_field(slot_of(outer_, *cell), &abi::Slot::row, outer_.fixed());
      return Value{int_, {llvm_.select(is_of(outer_, cell, type_.id), listed, llvm_.i32(-1))}};
    };
    std::vector<Value> running{
        outer_.choose(has_running, int_, row, [&] { return Value{int_, {llvm_.i32(-1)}}; })};
    for (size_t level = first + 1; level < outer_.function.inputs.size(); ++level) {
      const TypeRef type = outer_.function.inputs[level];
      running.push_back(outer_.choose(
          has_running, type, [&] { return running_binding(outer_, level); },
          [&] { return outer_.zero(type); }));
    }
    return running;
  }

  Scores lane_scores(Body& body, std::vector<Value> running) {
    Scores scores{.sink = outer_.scores->sink,
                  .penalty = outer_.scores->penalty,
                  .bar = body.variable(outer_.get(outer_.scores->bar)),
                  .running_score = body.variable(no_score(body)),
                  .best = {body.variable(no_score(body)), body.variable({int_, {llvm_.lane_numbers()}})},
                  .target_level = outer_bindings_.size(),
                  .running = std::move(running)};
    for (const Value& binding : scores.running) scores.best.push_back(body.variable(body.zero(binding.type)));
    return scores;
  }

  // With their positions, as a gather of those would take longer than all the arithmetic.
  Location found_at(Val found, Val first, Val is_filled) {
    const auto column = [&](Val field, Scalar type) {
      return llvm_.load_row_where(is_filled, type,
                                  llvm_.element(llvm_.load(Scalar::Pointer, field), first, sizeof(float)));
    };
    Location targets{&type_, column(address_of(found, &abi::Neighbours::rows), Scalar::I32)};
    const Val axes = address_of(found, &abi::Neighbours::coordinates);
    for (int64_t axis = 0; axis < std::ssize(outer_.generator.shapes.of(query_[0].type)); ++axis)
      targets.position.push_back(
          column(llvm_.offset(axes, axis * llvm_.size_of(Scalar::Pointer)), Scalar::F32));
    return targets;
  }

  void score_blocks(Body& body, Val found, Val count) {
    const Val width = llvm_.i32(llvm_.lane_count());
    llvm_.count(llvm_.i32(0), (count + width - llvm_.i32(1)) / width, [&](Val block, Block /*next*/) {
      const Val place = body.scores->place = (block * width) + llvm_.lane_numbers();
      const Val is_filled = place < count;
      body.set_active(is_filled);
      const Location targets = found.raw != nullptr
                                   ? found_at(found, block * width, is_filled)
                                   : Location{&type_, llvm_.select(is_filled, place, llvm_.i32(0))};
      bind(body, expr_.as<check::LocalId>(), cell_at(body, targets));
      emit(body, expr_[2]);
    });
  }

  // No bar is negative, so they order as their bits do. The earliest target wins a tie.
  Val winning_lane(const Scores& lanes) {
    const Val bars = llvm_.reinterpret(*outer_.get(lanes.bar), Scalar::I32);
    const Val highest = llvm_.largest_lane(bars);
    outer_.set(outer_.scores->bar, {lanes.bar.type, {llvm_.reinterpret(highest, Scalar::F32)}});
    const Val leaders = llvm_.lane_bits(bars == highest);
    const Val lane = llvm_.stack(Scalar::I32);
    llvm_.store(llvm_.lowest_bit(leaders), lane);
    const auto break_tie = [&] {
      const Val nowhere = llvm_.i32(std::numeric_limits<int32_t>::min());
      const Val place =
          -llvm_.largest_lane(llvm_.select(bars == highest, -*outer_.get(lanes.best[kPlace]), nowhere));
      llvm_.store(place & llvm_.i32(llvm_.lane_count() - 1), lane);
    };
    llvm_.when((leaders & (leaders - llvm_.i32(1))) != llvm_.i32(0), break_tie, {}, Likely::False);
    return llvm_.load(Scalar::I32, lane);
  }

  void hand_over_best(const Scores& lanes) {
    const Val lane = winning_lane(lanes);
    const auto of_winner = [&](size_t i) { return pick_lane(outer_, outer_.get(lanes.best[i]), lane); };
    std::vector<Value> best{of_winner(kScore)};
    best.insert(best.end(), outer_bindings_.begin(), outer_bindings_.end());
    const Val row = *of_winner(kRow);
    best.push_back(cell_at(outer_, {&type_, row}));
    store_field(outer_.context, &abi::Context::target, *best.back(), region::kTurn);
    store_field(outer_.context, &abi::Context::target_row, row, region::kTurn);
    for (size_t i = kLaterBindings; i < lanes.best.size(); ++i) best.push_back(of_winner(i));
    for (size_t i = 0; i < best.size(); ++i) outer_.set(outer_.scores->best[i], best[i]);
  }

  void hand_over(const Scores& lanes) {
    const auto lanes_with = [&](const Variable& score) {
      return llvm_.lane_bits(!is_nan(*outer_.get(score)));
    };
    llvm_.when(lanes_with(lanes.best[kScore]) != llvm_.i32(0), [&] { hand_over_best(lanes); });
    const Val running = lanes_with(lanes.running_score);
    llvm_.when(running != llvm_.i32(0), [&] {
      outer_.set(outer_.scores->running_score,
                 pick_lane(outer_, outer_.get(lanes.running_score), llvm_.lowest_bit(running)));
    });
  }

  Body& outer_;
  LlvmBuilder& llvm_;
  const Expr& expr_;
  const Expr& query_;
  const lower::CellType& type_;
  TypeRef int_;
  std::vector<Value> outer_bindings_;
};

}  // namespace

Val emit_score_in_lanes(Body& body, const Expr& expr) { return TargetLoop(body, expr).run(); }

// Targets are compared and kept as rows, which spares a gather of their Refs.
Val match_running_in_lanes(Body& body, size_t level, Val running, const Value& binding, source::Span span) {
  const Scores& scores = *body.scores;
  const Value& wanted = scores.running[level - scores.target_level];
  return level == scores.target_level ? binding.location.value().row == *wanted
                                      : running & equals(body, binding, wanted, span);
}

void keep_if_best_in_lanes(Body& body, Val score, Val running, std::span<const Value> bindings) {
  const Scores& scores = *body.scores;
  const auto set = [&](const Variable& variable, Val value) { body.set(variable, {variable.type, {value}}); };
  body.when(running, [&] { set(scores.running_score, score); });
  const Val reduced = score - scores.penalty;
  body.when((!running) & (reduced > *body.get(scores.bar)), [&] {
    set(scores.bar, reduced);
    set(scores.best[kScore], score);
    set(scores.best[kPlace], scores.place);
    set(scores.best[kRow], bindings[scores.target_level].location.value().row);
    const std::span later = bindings.subspan(scores.target_level + 1);
    for (size_t i = 0; i < later.size(); ++i) body.set(scores.best[kLaterBindings + i], later[i]);
  });
}

}  // namespace gai::codegen
