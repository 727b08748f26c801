// Control flow and faults, as branches or, in lanes, as masks.
#include <utility>

#include "compiler/codegen/body.h"
#include "runtime/abi/snippet.h"

namespace gai::codegen {

// A condition that is the same for a block of rows is mostly the same for the next, so it is a branch even in
// lanes. One that is the same for a cell's targets is not, for the next cell's.
bool Body::branches_on(Val condition) const {
  return !in_lanes() || (!condition.is_varying() && !lanes.share_budget);
}

void Body::when(Val condition, const std::function<void()>& then, const std::function<void()>& otherwise,
                Likely likely) {
  if (branches_on(condition)) {
    llvm.when(condition, then, otherwise, likely);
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
                   const std::function<Value()>& otherwise, Likely likely) {
  if (in_lanes() && branches_on(condition)) return choose_by_branch(condition, type, then, otherwise, likely);
  Value nothing = zero(type);
  if (in_lanes()) {
    Value first;
    Value second;
    when(condition, [&] { first = then(); }, [&] { second = otherwise(); });
    if (nothing.parts.empty()) return nothing;
    return select(condition, first.parts.empty() ? nothing : first, second.parts.empty() ? nothing : second);
  }
  const Variable result = variable(nothing);
  when(condition, [&] { set(result, then()); }, [&] { set(result, otherwise()); }, likely);
  return get(result);
}

// Unlike a Variable in lanes, this keeps what is the same in all lanes a scalar.
Value Body::choose_by_branch(Val condition, TypeRef type, const std::function<Value()>& then,
                             const std::function<Value()>& otherwise, Likely likely) {
  const Value nothing = zero(type);
  const auto parts_of = [&](const Value& value) {
    return value.parts.empty() || nothing.parts.empty() ? nothing.parts : value.parts;
  };
  return {type,
          llvm.choose(
              condition, [&] { return parts_of(then()); }, [&] { return parts_of(otherwise()); }, likely)};
}

Value Body::unless_idle(TypeRef type, const std::function<Value()>& code) {
  return choose_by_branch(any_at_work(), type, code, [&] { return zero(type); }, Likely::Unknown);
}

// A check that is the same for all lanes seldom fails, and a branch keeps it out of the masks.
void Body::give_up_if(Val condition) {
  const auto give_up = [&](Val failed) { llvm.store_lanes(gave_up() | failed, lanes.gave_up); };
  if (condition.is_varying()) return give_up(active() & condition);
  if (condition.raw == llvm.boolean(true).raw) return give_up(active());
  if (condition.raw != llvm.boolean(false).raw)
    llvm.when(condition, [&] { give_up(active()); }, {}, Likely::False);
}

Exit Body::new_exit(const char* name) {
  if (!in_lanes()) return {.block = llvm.block(name)};
  const Val waiting = llvm.stack_lanes(Scalar::Bool);
  llvm.store_lanes(llvm.boolean(false), waiting);
  return {.waiting = waiting};
}

void Body::leave(const Exit& exit) {
  if (exit.block != nullptr) {
    llvm.jump(exit.block);
    return;
  }
  llvm.store_lanes(llvm.load_lanes(Scalar::Bool, exit.waiting) | active(), exit.waiting);
  set_active(llvm.boolean(false));
  ++lanes.jumps;
}

void Body::arrive(const Exit& exit) {
  if (exit.block == nullptr) {
    set_active(active() | llvm.load_lanes(Scalar::Bool, exit.waiting));
    return;
  }
  llvm.jump(exit.block);
  llvm.enter(exit.block);
}

void Body::repeat(const std::function<void()>& round) {
  const Block head = llvm.block("repeat");
  llvm.jump(head);
  llvm.enter(head);
  const auto run = [&] {
    round();
    llvm.jump(head);
  };
  if (in_lanes()) {
    llvm.when(any_at_work(), run);
  } else {
    run();
  }
}

// No jump leaves inlined code, so all the lanes that enter it are active again after it.
Value Body::in_scope(Scope inner, const std::function<Value()>& code) {
  const Val entered = in_lanes() ? active() : Val{};
  const int jumps = lanes.jumps;
  Scope outer = std::exchange(scope, std::move(inner));
  Value value = code();
  scope = std::move(outer);
  if (lanes.jumps != jumps) set_active(entered);
  lanes.jumps = jumps;
  return value;
}

Value Body::returnable(TypeRef result, const std::function<Value()>& code) {
  ReturnPoint point{variable(zero(result))};
  Scope inner = scope;
  inner.returns = &point;
  return in_scope(std::move(inner), [&] {
    const Value last = code();
    if (!point.is_used && last.type == result) return Value{result, last.parts};
    set(point.value, last);
    if (point.block != nullptr) arrive({.block = point.block});
    return get(point.value);
  });
}

void Body::return_with(const Value& value) {
  ReturnPoint& point = *scope.returns;
  point.is_used = true;
  set(point.value, value);
  if (in_lanes()) {
    set_active(llvm.boolean(false));
    ++lanes.jumps;
    return;
  }
  if (point.block == nullptr) point.block = llvm.block("returned");
  llvm.jump(point.block);
}

void Body::raise_if(Val condition, Val fault) {
  const Block faulted = llvm.block("fault");
  const Block fine = llvm.block("fine");
  llvm.branch(condition, faulted, fine, Likely::False);
  llvm.enter(faulted);
  if (catches_.empty()) {
    llvm.ret(fault);
  } else {
    llvm.store(fault, catches_.back().fault);
    llvm.jump(catches_.back().block);
  }
  llvm.enter(fine);
}

void Body::require(Val condition, abi::Problem problem, source::Span span) {
  if (condition.raw == llvm.boolean(true).raw) return;
  if (in_lanes()) {
    give_up_if(!condition);
  } else {
    raise_if(!condition, generator.fault(span, problem));
  }
}

void Body::raise_if_any(Val fault) { raise_if(fault != llvm.i32(0), fault); }

Val Body::attempt(const std::function<void()>& code) {
  const Catch caught{llvm.stack(Scalar::I32), llvm.block("attempted")};
  llvm.store(llvm.i32(0), caught.fault);
  catches_.push_back(caught);
  code();
  catches_.pop_back();
  llvm.jump(caught.block);
  llvm.enter(caught.block);
  return llvm.load(Scalar::I32, caught.fault);
}

// A block of lanes is charged the steps of its busiest row, so no row runs longer than it would alone.
void Body::charge(Val steps, source::Span span) {
  if (generator.code.options.contents == lower::Contents::SnippetsOnly) {
    const Val services = llvm.load(Scalar::Pointer, address_of(context, &abi::Context::services));
    const Val flag = llvm.load(Scalar::Pointer, address_of(services, &abi::SnippetServices::interrupted));
    require(llvm.load(Scalar::I8, flag) == llvm.i8(0), abi::Problem::Interrupted, span);
  }
  constexpr int32_t kMostForLane = 1 << 26;  // so that the sum does not overflow
  if (in_lanes() && lanes.share_budget) {
    give_up_if(steps > llvm.i32(kMostForLane));
    steps = smaller(steps, llvm.i32(kMostForLane));
    const Val each = llvm.select(active(), steps, llvm.i32(0));
    steps = steps.is_varying() ? llvm.intrinsic("llvm.vector.reduce.add", {&each, 1})
                               : steps * llvm.count_bits(llvm.lane_bits(active()));
  } else if (steps.is_varying()) {
    steps = llvm.largest_lane(llvm.select(active(), steps, llvm.i32(0)));
  }
  const Val left = load_field(scope.frame, &abi::Frame::steps_left, region::kFrame);
  require(steps <= left, abi::Problem::TooManySteps, span);
  store_field(scope.frame, &abi::Frame::steps_left, in_lanes() ? left - smaller(steps, left) : left - steps,
              region::kFrame);
}

}  // namespace gai::codegen
