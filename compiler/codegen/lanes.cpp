// The operations that only code in lanes has: those that fall back on scalar code for one lane at a time, and
// those that let a lane give up. A value that differs among the lanes is a vector. One that does not stays a
// scalar, so a loop over what all cells see alike costs one loop for the block.
#include <utility>

#include <llvm-c/Core.h>

#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

using Inputs = std::vector<Value>;  // of a PerLane or a Defer

bool is_short_constant(Val count) {
  constexpr uint64_t kLongest = 8;
  return LLVMIsAConstantInt(count.raw) != nullptr && LLVMConstIntGetZExtValue(count.raw) <= kLongest;
}

// Varying parts go to memory, from where a lane can be picked by its number.
Value to_arrays(Body& body, Value value) {
  LlvmBuilder& llvm = body.llvm;
  for (Val& part : value.parts) {
    const uint32_t size = body.llvm.size_of(part.type());
    const Val array = llvm.stack_lines(size * llvm.lane_count());
    llvm.store_block({{0, part}}, array, size);
    part = array;
  }
  return value;
}

Value lane_of(Body& body, const Value& arrays, Val lane) {
  Value value{arrays.type};
  const std::vector<Part>& parts = body.generator.shapes.of(arrays.type);
  for (size_t i = 0; i < parts.size(); ++i) {
    const Scalar scalar = parts[i].scalar;
    value.parts.push_back(
        body.llvm.load(scalar, body.llvm.element(arrays.parts[i], lane, body.llvm.size_of(scalar))));
  }
  if (arrays.location && arrays.location->is_block) {
    value.location = {arrays.location->type, arrays.location->row + lane};
  }
  return value;
}

Inputs to_arrays(Body& body, Inputs inputs) {
  for (Value& input : inputs) input = to_arrays(body, input);
  return inputs;
}

Inputs lane_of(Body& body, Inputs arrays, Val lane) {
  for (Value& input : arrays) input = lane_of(body, input, lane);
  return arrays;
}

Inputs emit_inputs(Body& body, const Expr& expr) {
  Inputs inputs;
  for (size_t i = 0; i + 1 < expr.operands.size(); ++i) inputs.push_back(emit(body, expr[i][0]));
  return inputs;
}

// The last operand, with these values for the locals that the others declare.
Value emit_scalar_code(Body& row, const Expr& expr, const Inputs& inputs) {
  for (size_t i = 0; i < inputs.size(); ++i) bind(row, expr[i].as<check::LocalId>(), inputs[i]);
  return emit(row, *expr.operands.back());
}

// Writes a region of scalar code, and gives its Fault.
Val as_one_row(Body& lanes, Val asker, const std::function<void(Body& row)>& code) {
  Body row(lanes, Mode::Cell, {.asker = asker, .frame = lanes.scope.frame});
  return row.attempt([&] { code(row); });
}

void give_up_lane(Body& body, Val lane) {
  body.give_up_if(body.llvm.lane_mask(body.llvm.shift_left(body.llvm.i32(1), lane)));
}

// For inputs that are the same in all lanes.
Value emit_once(Body& body, const Expr& expr, Inputs inputs) {
  LlvmBuilder& llvm = body.llvm;
  for (Value& input : inputs) input.location.reset();
  const Val result = body.spill(body.zero(expr.type));
  llvm.when(body.any_at_work(), [&] {
    const Val fault = as_one_row(body, llvm.i64(0),
                                 [&](Body& row) { row.store(emit_scalar_code(row, expr, inputs), result); });
    body.give_up_if(fault != llvm.i32(0));
  });
  return body.load(expr.type, result);
}

Value emit_per_lane(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const Inputs inputs = emit_inputs(body, expr);
  const bool differs = std::ranges::any_of(
      inputs, [](const Value& input) { return std::ranges::any_of(input.parts, &Val::is_varying); });
  if (!differs && !is_marked(expr, ir::kNeedsAsker)) return emit_once(body, expr, inputs);

  const Inputs arrays = to_arrays(body, inputs);
  const Value askers = to_arrays(body, Value{body.generator.type(TypeKind::AnyCell), {body.scope.asker}});
  const Value results = to_arrays(body, body.zero(expr.type));
  const std::vector<Part>& parts = body.generator.shapes.of(expr.type);
  for_each_bit(llvm, llvm.lane_bits(body.active() & !body.gave_up()), [&](Val lane) {
    const Val fault = as_one_row(body, *lane_of(body, askers, lane), [&](Body& row) {
      const Value result = emit_scalar_code(row, expr, lane_of(row, arrays, lane));
      for (size_t i = 0; i < parts.size(); ++i) {
        llvm.store(result.parts[i], llvm.element(results.parts[i], lane, body.llvm.size_of(parts[i].scalar)));
      }
    });
    llvm.when(fault != llvm.i32(0), [&] { give_up_lane(body, lane); }, {}, Likely::False);
  });
  Value value{expr.type};
  for (size_t i = 0; i < parts.size(); ++i) {
    value.parts.push_back(
        llvm.load_block(parts[i].scalar, results.parts[i], 0, body.llvm.size_of(parts[i].scalar)));
  }
  return value;
}

// Effects are logged row by row, so they wait for the end of the block.
void defer_effect(Body& body, const Expr& expr) {
  Lanes& lanes = body.lanes;
  Inputs arrays = to_arrays(body, emit_inputs(body, expr));
  const Value reached = body.get(lanes.effects_reached);
  body.set(lanes.effects_reached,
           {reached.type, {*reached | body.llvm.i32(int64_t{1} << lanes.effects.size())}});
  lanes.effects.push_back({&expr, std::move(arrays)});
}

void speculate(Body& body, const Expr& expr) {
  LlvmBuilder& llvm = body.llvm;
  const Val active = body.active();
  const Val gave_up = body.gave_up();
  body.set_active(llvm.boolean(true));
  llvm.store_lanes(llvm.boolean(false), body.lanes.gave_up);
  Value value = emit(body, expr[0]);
  body.locals[expr.as<check::LocalId>()] = {.value = std::move(value), .gave_up = body.gave_up()};
  llvm.store_lanes(gave_up, body.lanes.gave_up);
  body.set_active(active);
}

std::optional<abi::GraphEdit> ref_edit_of(const LaneEffect& waiting) {
  const Expr& effect = *waiting.deferred->operands.back();
  if (effect.is(check::GraphMethod::AddRef)) return abi::GraphEdit::AddRef;
  if (effect.is(check::GraphMethod::Claim)) return abi::GraphEdit::Claim;
  if (effect.is(check::GraphMethod::ClearRef)) return abi::GraphEdit::ClearRef;
  return std::nullopt;
}

// One call serves the whole block.
void log_ref_edits(Body& body, Val reached) {
  LlvmBuilder& llvm = body.llvm;
  const std::vector<LaneEffect>& effects = body.lanes.effects;
  const Val edits = llvm.stack_bytes(effects.size() * body.llvm.size_of<abi::BlockRefEdit>());
  for (int64_t i = 0; i < std::ssize(effects); ++i) {
    const Expr& call = *effects[i].deferred->operands.back();
    const Val edit = llvm.offset(edits, i * static_cast<int64_t>(body.llvm.size_of<abi::BlockRefEdit>()));
    const Val asks = ((reached & llvm.i32(int64_t{1} << i)) != llvm.i32(0)) & !body.gave_up();
    store_field(edit, &abi::BlockRefEdit::cells, *effects[i].inputs.front());
    // `clear_ref` has no node, and any array will do.
    store_field(edit, &abi::BlockRefEdit::nodes, *effects[i].inputs.back());
    store_field(edit, &abi::BlockRefEdit::lanes, llvm.lane_bits(asks));
    store_field(edit, &abi::BlockRefEdit::graph, llvm.i32(index_of(call.as<check::GraphCall>().graph)));
    store_field(edit, &abi::BlockRefEdit::edit,
                llvm.i32(static_cast<int64_t>(ref_edit_of(effects[i]).value())));
  }
  const Val problem =
      body.service(&abi::Services::edit_refs, body.lanes.rows.row, edits, llvm.i32(std::ssize(effects)));
  body.give_up_if(problem != llvm.i32(0));
}

}  // namespace

void for_each_bit(LlvmBuilder& llvm, Val bits, const std::function<void(Val)>& visit) {
  const Val left = llvm.stack(Scalar::I32);
  llvm.store(bits, left);
  const Block head = llvm.block("bits");
  llvm.jump(head);
  llvm.enter(head);
  const Val now = llvm.load(Scalar::I32, left);
  llvm.when(now != llvm.i32(0), [&] {
    llvm.store(now & (now - llvm.i32(1)), left);
    visit(llvm.lowest_bit(now));
    llvm.jump(head);
  });
}

Value pick_lane(Body& body, const Value& value, Val lane) {
  return lane_of(body, to_arrays(body, value), lane);
}

void count_in_lanes(Body& body, Val from, Val to, Walk walk, const std::function<void(Val)>& visit) {
  LlvmBuilder& llvm = body.llvm;
  const bool is_shared = !from.is_varying() && !to.is_varying();
  if (is_shared && walk == Walk::Whole) {
    // LLVM unrolls a loop over a few constants, unless its length depends on the lanes.
    llvm.count(from, is_short_constant(to - from) ? to : llvm.select(body.any_at_work(), to, from),
               [&](Val index, Block /*next*/) { visit(index); });
    return;
  }
  const Exit end = body.new_exit("counted");
  const Block stop = llvm.block("all_counted");
  const Val rounds = llvm.stack(Scalar::I32);
  llvm.store(llvm.i32(0), rounds);
  body.repeat([&] {
    const Val round = llvm.load(Scalar::I32, rounds);
    llvm.store(round + llvm.i32(1), rounds);
    if (!is_shared) body.when(from + round >= to, [&] { body.leave(end); });
    llvm.when(is_shared ? from + round >= to : !body.any_at_work(), [&] { llvm.jump(stop); });
    visit(from + round);
  });
  body.arrive({.block = stop});
  body.arrive(end);
}

Value emit_lane_operation(Body& body, const Expr& expr) {
  switch (expr.op) {
    case Op::PerLane: return emit_per_lane(body, expr);
    case Op::IfAnyLane: return body.unless_idle(expr.type, [&] { return emit(body, expr[0]); });
    case Op::LaneLazy: return read_lane_lazy(body, expr.as<check::MemberId>());
    case Op::Speculated: {
      const Local& local = body.locals.at(expr.as<check::LocalId>());
      body.give_up_if(local.gave_up);
      return local.value;
    }
    case Op::Speculate: speculate(body, expr); break;
    case Op::Defer: defer_effect(body, expr); break;
    case Op::GiveUp: body.give_up_if(body.llvm.boolean(true)); break;
    default: untranslatable(expr);
  }
  return body.zero(expr.type);
}

void log_lane_effects(Body& body) {
  LlvmBuilder& llvm = body.llvm;
  if (body.lanes.effects.empty()) return;
  const Value reached = body.get(body.lanes.effects_reached);
  const auto edits_ref = [](const LaneEffect& effect) { return ref_edit_of(effect).has_value(); };
  if (std::ranges::all_of(body.lanes.effects, edits_ref)) return log_ref_edits(body, *reached);
  const Value all_reached = to_arrays(body, reached);
  for_each_bit(llvm, llvm.lane_bits((*reached != llvm.i32(0)) & !body.gave_up()), [&](Val lane) {
    const Val own = *lane_of(body, all_reached, lane);
    body.service(&abi::Services::begin_turn, body.lanes.rows.row + lane);
    const Val fault = as_one_row(body, llvm.i64(0), [&](Body& row) {
      for (size_t i = 0; i < body.lanes.effects.size(); ++i) {
        llvm.when((own & llvm.i32(int64_t{1} << i)) != llvm.i32(0), [&] {
          const LaneEffect& effect = body.lanes.effects[i];
          emit_scalar_code(row, *effect.deferred, lane_of(row, effect.inputs, lane));
        });
      }
    });
    const auto take_back = [&] {
      body.service(&abi::Services::drop_effects);
      give_up_lane(body, lane);
    };
    llvm.when(fault != llvm.i32(0), take_back, {}, Likely::False);
  });
}

}  // namespace gai::codegen
