// In lanes, one run of the code serves a block of rows. A value that differs among them is a vector; one that
// does not stays a scalar, so a loop over what all cells see alike costs one loop for the block.
//
// What cannot be done that way is done for each lane in turn, by the code that a single row would use. A row
// that faults, or that meets something which fits neither way, gives up: it is left as it was, to run by
// itself later.
#include <utility>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

using Operands = std::map<const Expr*, Value>;

// Varying parts go to memory, from where a lane can be picked by its number.
Value to_arrays(Body& body, Value value) {
  Ir& ir = body.ir;
  for (Val& part : value.parts) {
    const uint32_t size = scalar_size(part.type());
    const Val array = ir.stack_lines(size * ir.lane_count());
    ir.store_block({{0, part}}, array, size);
    part = array;
  }
  return value;
}

Value lane_of(Body& body, const Value& arrays, Val lane) {
  Value value{arrays.type};
  const std::vector<Part>& parts = body.generator.shapes.of(arrays.type);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Scalar scalar = parts[i].scalar;
    value.parts.push_back(body.ir.load(scalar, body.ir.element(arrays.parts[i], lane, scalar_size(scalar))));
  }
  if (arrays.location && arrays.location->is_block) {
    value.location = {arrays.location->type, arrays.location->row + lane, {}, arrays.location->is_running};
  }
  return value;
}

Operands lane_of(Body& body, Operands arrays, Val lane) {
  for (auto& [node, value] : arrays) value = lane_of(body, value, lane);
  return arrays;
}

Operands evaluate(Body& body, const Expr& expr) {
  Operands operands;
  for (const Expr* operand : lower::inputs_of(body.program, expr)) operands[operand] = emit(body, *operand);
  return operands;
}

// Emits code for a single row, in which the operands have these values, and gives its Fault.
Val as_one_row(Body& body, Operands operands, Val asker, const std::function<void()>& code) {
  Scope outer =
      std::exchange(body.scope, {.asker = asker, .frame = body.scope.frame, .premises = std::move(operands)});
  auto gathered = std::exchange(body.gathered, {});
  body.mode = Mode::Cell;
  const Val fault = body.attempt(code);
  body.mode = Mode::Lanes;
  body.gathered = std::move(gathered);
  body.scope = std::move(outer);
  return fault;
}

void give_up_lane(Body& body, Val lane) {
  body.give_up_if(body.ir.lane_mask(body.ir.shift_left(body.ir.i32(1), lane)));
}

Value emit_once(Body& body, const Expr& expr, Operands operands) {
  Ir& ir = body.ir;
  for (auto& [node, value] : operands) value.location.reset();
  const Val result = body.spill(body.zero(expr.type));
  ir.when(body.any_at_work(), [&] {
    const Val fault = as_one_row(body, operands, ir.i64(0), [&] { body.store(emit(body, expr), result); });
    body.give_up_if(fault != ir.i32(0));
  });
  return body.load(expr.type, result);
}

Value emit_lane_by_lane(Body& body, const Expr& expr) {
  Ir& ir = body.ir;
  Operands operands = evaluate(body, expr);
  const bool asks = body.plan.analysis.of(expr).depends_on_asker;
  const bool differs = std::ranges::any_of(operands, [](const auto& operand) {
    return std::ranges::any_of(operand.second.parts, &Val::is_varying);
  });
  if (!asks && !differs) return emit_once(body, expr, std::move(operands));

  for (auto& [node, value] : operands) value = to_arrays(body, value);
  const Value askers = to_arrays(body, {body.generator.type(TypeKind::AnyCell), {body.scope.asker}});
  const Value results = to_arrays(body, body.zero(expr.type));
  const std::vector<Part>& parts = body.generator.shapes.of(expr.type);
  for_each_bit(ir, ir.lane_bits(body.active() & !body.gave_up()), [&](Val lane) {
    const Val fault = as_one_row(body, lane_of(body, operands, lane), *lane_of(body, askers, lane), [&] {
      const Value result = emit(body, expr);
      for (size_t i = 0; i < parts.size(); ++i) {
        ir.store(result.parts[i], ir.element(results.parts[i], lane, scalar_size(parts[i].scalar)));
      }
    });
    ir.when(fault != ir.i32(0), [&] { give_up_lane(body, lane); }, {}, Likely::False);
  });
  Value value{expr.type};
  for (size_t i = 0; i < parts.size(); ++i) {
    value.parts.push_back(ir.load_block(parts[i].scalar, results.parts[i], 0, scalar_size(parts[i].scalar)));
  }
  return value;
}

// Effects are logged row by row, so they wait for the end of the block. Each has room to be reached once.
bool defer_effect(Body& body, const Expr& expr) {
  constexpr size_t kMostEffects = 31;
  Lanes& lanes = body.lanes;
  if (lanes.loop_depth > 0 || lanes.effects.size() >= kMostEffects) return false;
  Operands operands = evaluate(body, expr);
  for (auto& [node, value] : operands) value = to_arrays(body, value);
  const Value reached = body.get(lanes.effects_reached);
  body.set(lanes.effects_reached,
           {reached.type, {*reached | body.ir.i32(int64_t{1} << lanes.effects.size())}});
  lanes.effects.push_back({&expr, std::move(operands)});
  return true;
}

std::optional<abi::GraphEdit> ref_edit_of(const LaneEffect& deferred) {
  const Expr& effect = *deferred.effect;
  if (effect.is(check::GraphMethod::AddRef)) return abi::GraphEdit::AddRef;
  if (effect.is(check::GraphMethod::Claim)) return abi::GraphEdit::Claim;
  if (effect.is(check::GraphMethod::ClearRef)) return abi::GraphEdit::ClearRef;
  return std::nullopt;
}

// One call serves the whole block.
void log_ref_edits(Body& body, Val reached) {
  Ir& ir = body.ir;
  const std::vector<LaneEffect>& effects = body.lanes.effects;
  const Val edits = ir.stack_bytes(effects.size() * sizeof(abi::BlockRefEdit));
  for (int64_t i = 0; i < std::ssize(effects); ++i) {
    const Expr& call = *effects[i].effect;
    const Val edit = ir.offset(edits, i * static_cast<int64_t>(sizeof(abi::BlockRefEdit)));
    const Val asks = ((reached & ir.i32(int64_t{1} << i)) != ir.i32(0)) & !body.gave_up();
    store_field(edit, &abi::BlockRefEdit::cells, *effects[i].operands.at(call.operands.front()));
    // `clear_ref` has no node, and any array will do.
    store_field(edit, &abi::BlockRefEdit::nodes, *effects[i].operands.at(call.operands.back()));
    store_field(edit, &abi::BlockRefEdit::lanes, ir.lane_bits(asks));
    store_field(edit, &abi::BlockRefEdit::graph, ir.i32(index_of(call.as<check::GraphCall>().graph)));
    store_field(edit, &abi::BlockRefEdit::edit,
                ir.i32(static_cast<int64_t>(ref_edit_of(effects[i]).value())));
  }
  const Val problem =
      body.service(&abi::Services::edit_refs, body.lanes.rows.row, edits, ir.i32(std::ssize(effects)));
  body.give_up_if(problem != ir.i32(0));
}

}  // namespace

void for_each_bit(Ir& ir, Val bits, const std::function<void(Val)>& visit) {
  const Val left = ir.stack(Scalar::I32);
  ir.store(bits, left);
  const Block head = ir.block("bits");
  ir.jump(head);
  ir.enter(head);
  const Val now = ir.load(Scalar::I32, left);
  ir.when(now != ir.i32(0), [&] {
    ir.store(now & (now - ir.i32(1)), left);
    visit(ir.lowest_bit(now));
    ir.jump(head);
  });
}

Value pick_lane(Body& body, const Value& value, Val lane) {
  return lane_of(body, to_arrays(body, value), lane);
}

void count_in_lanes(Body& body, Val from, Val to, Walk walk, const std::function<void(Val)>& visit) {
  Ir& ir = body.ir;
  const bool is_shared = !from.is_varying() && !to.is_varying();
  if (is_shared && walk == Walk::Whole) {
    ++body.lanes.loop_depth;
    ir.count(from, ir.select(body.any_at_work(), to, from), [&](Val index, Block /*next*/) { visit(index); });
    --body.lanes.loop_depth;
    return;
  }
  const Exit end = body.new_exit("counted");
  const Block stop = ir.block("all_counted");
  const Val rounds = ir.stack(Scalar::I32);
  ir.store(ir.i32(0), rounds);
  body.repeat([&] {
    const Val round = ir.load(Scalar::I32, rounds);
    ir.store(round + ir.i32(1), rounds);
    if (!is_shared) body.when(from + round >= to, [&] { body.leave(end); });
    ir.when(is_shared ? from + round >= to : !body.any_at_work(), [&] { ir.jump(stop); });
    visit(from + round);
  });
  body.arrive({.block = stop});
  body.arrive(end);
}

std::optional<Value> emit_apart_from_lanes(Body& body, const Expr& expr) {
  const lower::LaneFit fit = body.plan.lane_fit(expr, body.lanes.rows.type->kernel, false);
  if (fit == lower::LaneFit::Together) return std::nullopt;
  if (fit == lower::LaneFit::OneByOne) return emit_lane_by_lane(body, expr);
  if (fit == lower::LaneFit::Never || !defer_effect(body, expr)) body.give_up_if(body.ir.boolean(true));
  return body.zero(expr.type);
}

void log_lane_effects(Body& body) {
  Ir& ir = body.ir;
  if (body.lanes.effects.empty()) return;
  const Value reached = body.get(body.lanes.effects_reached);
  const auto edits_ref = [](const LaneEffect& effect) { return ref_edit_of(effect).has_value(); };
  if (std::ranges::all_of(body.lanes.effects, edits_ref)) return log_ref_edits(body, *reached);
  const Value all_reached = to_arrays(body, reached);
  for_each_bit(ir, ir.lane_bits((*reached != ir.i32(0)) & !body.gave_up()), [&](Val lane) {
    const Val own = *lane_of(body, all_reached, lane);
    body.service(&abi::Services::begin_turn, body.lanes.rows.row + lane);
    const Val fault = as_one_row(body, {}, ir.i64(0), [&] {
      for (size_t i = 0; i < body.lanes.effects.size(); ++i) {
        ir.when((own & ir.i32(int64_t{1} << i)) != ir.i32(0), [&] {
          body.scope.premises = lane_of(body, body.lanes.effects[i].operands, lane);
          emit(body, *body.lanes.effects[i].effect);
        });
      }
    });
    const auto take_back = [&] {
      body.service(&abi::Services::drop_effects);
      give_up_lane(body, lane);
    };
    ir.when(fault != ir.i32(0), take_back, {}, Likely::False);
  });
}

}  // namespace gai::codegen
