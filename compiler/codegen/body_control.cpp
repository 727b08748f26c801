// Control flow and faults, as branches or, in lanes, as masks.
#include <utility>

#include "compiler/codegen/body.h"
#include "runtime/abi/snippet.h"

namespace gai::codegen {

void Body::when(Val condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
  if (!in_lanes()) {
    ir.when(condition, then, otherwise);
    return;
  }
  const Val before = active();
  const int jumps = lanes.jumps;
  const auto run_side = [&](Val taken, const std::function<void()>& side) {
    set_active(before & taken);
    if (side) side();
    return active();
  };
  const Val after_then = run_side(condition, then);
  const Val after_otherwise = run_side(!condition, otherwise);
  set_active(lanes.jumps == jumps ? before : after_then | after_otherwise);
}

Value Body::choose(Val condition, TypeRef type, const std::function<Value()>& then,
                   const std::function<Value()>& otherwise) {
  Value nothing = zero(type);
  if (in_lanes()) {
    Value first;
    Value second;
    when(condition, [&] { first = then(); }, [&] { second = otherwise(); });
    if (nothing.parts.empty()) return nothing;
    return select(condition, first.parts.empty() ? nothing : first, second.parts.empty() ? nothing : second);
  }
  const Variable result = variable(nothing);
  when(condition, [&] { set(result, then()); }, [&] { set(result, otherwise()); });
  return get(result);
}

Value Body::unless_idle(TypeRef type, const std::function<Value()>& code) {
  if (!in_lanes()) return code();
  const Variable result = variable(zero(type));
  ir.when(any_at_work(), [&] { overwrite(result, code()); });
  return get(result);
}

Exit Body::new_exit(const char* name) {
  if (!in_lanes()) return {.block = ir.block(name)};
  const Val waiting = ir.stack_lanes(Scalar::Bool);
  ir.store_lanes(ir.boolean(false), waiting);
  return {.waiting = waiting};
}

void Body::leave(const Exit& exit) {
  if (exit.block != nullptr) {
    ir.jump(exit.block);
    return;
  }
  ir.store_lanes(ir.load_lanes(Scalar::Bool, exit.waiting) | active(), exit.waiting);
  set_active(ir.boolean(false));
  ++lanes.jumps;
}

void Body::arrive(const Exit& exit) {
  if (exit.block == nullptr) {
    set_active(active() | ir.load_lanes(Scalar::Bool, exit.waiting));
    return;
  }
  ir.jump(exit.block);
  ir.enter(exit.block);
}

void Body::repeat(const std::function<void()>& round) {
  const Block head = ir.block("repeat");
  ir.jump(head);
  ir.enter(head);
  const auto run = [&] {
    ++lanes.loop_depth;
    round();
    --lanes.loop_depth;
    ir.jump(head);
  };
  if (in_lanes()) {
    ir.when(any_at_work(), run);
  } else {
    run();
  }
}

Value Body::expand(Scope inner, TypeRef result, const std::function<Value()>& code) {
  const Val entered = in_lanes() ? active() : Val{};
  const int jumps = lanes.jumps;
  const Variable returned = variable(zero(result));
  std::optional<Block> end;
  inner.on_return = [&](const Value& value) {
    set(returned, value);
    if (in_lanes()) {
      set_active(ir.boolean(false));
      ++lanes.jumps;
      end = nullptr;
    } else {
      if (!end) end = ir.block("returned");
      ir.jump(*end);
    }
  };
  Scope outer = std::exchange(scope, std::move(inner));
  const Value last = code();
  scope = std::move(outer);
  const bool has_one_end = !end && last.type == result;
  if (!has_one_end) set(returned, last);
  if (in_lanes()) {
    set_active(entered);
    lanes.jumps = jumps;
  } else if (end) {
    arrive({.block = *end});
  }
  return has_one_end ? Value{result, last.parts} : get(returned);
}

void Body::raise_if(Val condition, Val fault) {
  const Block faulted = ir.block("fault");
  const Block fine = ir.block("fine");
  ir.branch(condition, faulted, fine, Likely::False);
  ir.enter(faulted);
  if (catches_.empty()) {
    ir.ret(fault);
  } else {
    ir.store(fault, catches_.back().fault);
    ir.jump(catches_.back().block);
  }
  ir.enter(fine);
}

void Body::require(Val condition, abi::Problem problem, source::Span span) {
  if (condition.raw == ir.boolean(true).raw) return;
  if (in_lanes()) {
    give_up_if(!condition);
  } else {
    raise_if(!condition, ir.i32(abi::fault_at(generator.site(span), problem)));
  }
}

void Body::raise_if_any(Val fault) { raise_if(fault != ir.i32(0), fault); }

Val Body::attempt(const std::function<void()>& code) {
  const Catch caught{ir.stack(Scalar::I32), ir.block("attempted")};
  ir.store(ir.i32(0), caught.fault);
  catches_.push_back(caught);
  code();
  catches_.pop_back();
  ir.jump(caught.block);
  ir.enter(caught.block);
  return ir.load(Scalar::I32, caught.fault);
}

// Lanes of several cells pay for the busiest, so they never get further than a row would by itself.
void Body::charge(Val steps, source::Span span) {
  if (generator.options.contents == Contents::SnippetsOnly) {
    const Val services = ir.load(Scalar::Pointer, address_of(context, &abi::Context::services));
    const Val flag = ir.load(Scalar::Pointer, address_of(services, &abi::SnippetServices::interrupted));
    require(ir.load(Scalar::I8, flag) == ir.i8(0), abi::Problem::Interrupted, span);
  }
  constexpr int32_t kMostForLane = 1 << 26;  // so that the sum does not overflow
  if (in_lanes() && lanes.share_budget) {
    give_up_if(steps > ir.i32(kMostForLane));
    steps = smaller(steps, ir.i32(kMostForLane));
    const Val each = ir.select(active(), steps, ir.i32(0));
    steps = steps.is_varying() ? ir.intrinsic("llvm.vector.reduce.add", {&each, 1})
                               : steps * ir.count_bits(ir.lane_bits(active()));
  } else if (steps.is_varying()) {
    steps = ir.largest_lane(ir.select(active(), steps, ir.i32(0)));
  }
  const Val left = load_field(scope.frame, &abi::Frame::steps_left, region::kFrame);
  require(steps <= left, abi::Problem::TooManySteps, span);
  store_field(scope.frame, &abi::Frame::steps_left, in_lanes() ? left - smaller(steps, left) : left - steps,
              region::kFrame);
}

}  // namespace gai::codegen
