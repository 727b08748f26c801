#include "compiler/codegen/body.h"

#include <utility>

namespace gai::codegen {

Body::Body(Generator& owner, Mode chosen)
    : generator(owner),
      ir(owner.ir),
      plan(owner.plan),
      program(owner.program),
      mode(chosen),
      context(ir.parameter(0)) {
  ir.set_readable(0, sizeof(abi::Context));
  view_ = ir.load_pointer(address_of(context, &abi::Context::view), sizeof(abi::View), fixed());
  scope.asker = ir.i64(0);
  scope.frame = address_of(context, &abi::Context::frame);
  lanes.active = ir.boolean(true);
  lanes.gave_up = ir.boolean(false);
}

Value Body::zero(TypeRef type) {
  Value value{type};
  for (const Part& part : generator.shapes.of(type)) value.parts.push_back(ir.zero(part.scalar));
  return value;
}

Value Body::load(TypeRef type, Val address, Access access) {
  Value value{type};
  for (const Part& part : generator.shapes.of(type)) {
    value.parts.push_back(ir.load(part.scalar, ir.offset(address, part.offset), access));
  }
  return value;
}

void Body::store(const Value& value, Val address, Access access) {
  const std::vector<Part>& parts = generator.shapes.of(value.type);
  for (size_t i = 0; i < parts.size(); ++i)
    ir.store(value.parts[i], ir.offset(address, parts[i].offset), access);
}

Val Body::spill(const Value& value) { return spill_record({&value, 1}); }

lower::Layout Body::record_layout(std::span<const Value> fields) const {
  std::vector<TypeRef> types;
  for (const Value& field : fields) types.push_back(field.type);
  return plan.layouts->record(types);
}

std::vector<Value> Body::load_record(std::span<const TypeRef> fields, Val address) {
  const lower::Layout layout = plan.layouts->record(fields);
  std::vector<Value> values;
  for (size_t i = 0; i < fields.size(); ++i)
    values.push_back(load(fields[i], ir.offset(address, layout.offsets[i])));
  return values;
}

void Body::store_record(std::span<const Value> fields, Val address) {
  const lower::Layout layout = record_layout(fields);
  for (size_t i = 0; i < fields.size(); ++i) store(fields[i], ir.offset(address, layout.offsets[i]));
}

Val Body::spill_record(std::span<const Value> fields) {
  const Val address = ir.stack_bytes(record_layout(fields).size);
  store_record(fields, address);
  return address;
}

Val Body::guarded(Val valid, Val address, TypeRef type) {
  if (!in_lanes() || valid.raw == nullptr) return address;
  return ir.select(valid, address, generator.zeros(plan.layout(type).size));
}

Variable Body::variable(const Value& initial) {
  Variable made{initial.type};
  for (const Val part : initial.parts) {
    made.places.push_back(ir.stack(part.type()));
    ir.store(part, made.places.back());
  }
  return made;
}

Value Body::get(const Variable& variable) {
  const std::vector<Part>& parts = generator.shapes.of(variable.type);
  Value value{variable.type};
  for (size_t i = 0; i < parts.size(); ++i)
    value.parts.push_back(ir.load(parts[i].scalar, variable.places[i]));
  return value;
}

void Body::set(const Variable& variable, const Value& value) {
  // What never arrives has no parts, and a Unit has no place for those of a value that is dropped.
  if (value.parts.empty() || variable.places.empty()) return;
  const Value stored = in_lanes() ? select(lanes.active, value, get(variable)) : value;
  for (size_t i = 0; i < stored.parts.size(); ++i) ir.store(stored.parts[i], variable.places[i]);
}

void Body::when(Val condition, const std::function<void()>& then, const std::function<void()>& otherwise) {
  if (!in_lanes()) {
    ir.when(condition, then, otherwise);
    return;
  }
  const Val before = lanes.active;
  bool some_returned = false;
  const auto run_side = [&](Val taken, const std::function<void()>& side) {
    const Val entered = lanes.active = before & taken;
    if (side) side();
    some_returned |= lanes.active.raw != entered.raw;
    return lanes.active;
  };
  const Val after_then = run_side(condition, then);
  const Val after_otherwise = run_side(!condition, otherwise);
  lanes.active = some_returned ? after_then | after_otherwise : before;
}

Value Body::choose(Val condition, TypeRef type, const std::function<Value()>& then,
                   const std::function<Value()>& otherwise) {
  const Value nothing = zero(type);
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

Value Body::expand(Scope inner, TypeRef result, const std::function<Value()>& code) {
  const Val entered = lanes.active;
  const Variable returned = variable(zero(result));
  Block end = nullptr;
  bool returns_early = false;
  inner.on_return = [&](const Value& value) {
    returns_early = true;
    set(returned, value);
    if (in_lanes()) {
      lanes.active = ir.boolean(false);
    } else {
      if (end == nullptr) end = ir.block("returned");
      ir.jump(end);
    }
  };
  Scope outer = std::exchange(scope, std::move(inner));
  const Value last = code();
  scope = std::move(outer);
  if (!returns_early && last.type == result) return {result, last.parts};

  set(returned, last);
  lanes.active = entered;
  if (end != nullptr) {
    ir.jump(end);
    ir.enter(end);
  }
  return get(returned);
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

void Body::charge(Val steps, source::Span span) {
  const Val left = load_field(scope.frame, &abi::Frame::steps_left, region::kFrame);
  require(steps <= left, abi::Problem::TooManySteps, span);
  store_field(scope.frame, &abi::Frame::steps_left, left - steps, region::kFrame);
}

void Body::settle() {
  if (in_host()) ir.when(view(&abi::View::unsettled) != ir.i32(0), [&] { service(&abi::Services::settle); });
}

Val Body::call(Function function, std::vector<Val> arguments) {
  arguments.insert(arguments.begin(), context);
  return ir.call(function, arguments);
}

}  // namespace gai::codegen
