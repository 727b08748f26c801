#include "compiler/codegen/body.h"

#include <algorithm>

namespace gai::codegen {

Body::Body(Generator& owner, const ir::Function& written, Heat chosen_heat)
    : generator(owner),
      llvm(owner.llvm),
      plan(owner.plan),
      program(owner.program),
      function(written),
      mode(written.mode),
      heat(chosen_heat),
      context(llvm.parameter(0)),
      inputs{plan.layouts->record(written.inputs)},
      outputs{plan.layouts->record(written.outputs)} {
  llvm.set_readable(0, llvm.size_of<abi::Context>());
  view_ = llvm.load_pointer(address_of(context, &abi::Context::view), llvm.size_of<abi::View>(), fixed());
  scope.asker = llvm.i64(0);
  scope.frame = address_of(context, &abi::Context::frame);
  if (in_lanes()) begin_lanes();
}

Body::Body(const Body& outer, Mode chosen, Scope inner)
    : generator(outer.generator),
      llvm(outer.llvm),
      plan(outer.plan),
      program(outer.program),
      function(outer.function),
      mode(chosen),
      heat(outer.heat),
      context(outer.context),
      scope(std::move(inner)),
      view_(outer.view_) {
  if (in_lanes()) begin_lanes();
}

void Body::begin_lanes() {
  lanes.active = llvm.stack_lanes(Scalar::Bool);
  lanes.gave_up = llvm.stack_lanes(Scalar::Bool);
  set_active(llvm.boolean(true));
  llvm.store_lanes(llvm.boolean(false), lanes.gave_up);
}

Value Body::zero(TypeRef type) {
  Value value{type};
  for (const Part& part : generator.shapes.of(type)) value.parts.push_back(llvm.zero(part.scalar));
  return value;
}

Value Body::load(TypeRef type, Val address, Access access, Val valid) {
  const bool is_guarded = in_lanes() && valid.raw != nullptr;
  if (address.is_varying() && (type->is(TypeKind::Point) || type->is(TypeKind::Arrow))) {
    // One gather of pairs is half the work of one for each coordinate.
    const Val pairs = llvm.load_where(is_guarded ? valid : llvm.boolean(true), Scalar::I64, address, access);
    const auto low_half = [&](Val bits) {
      return llvm.reinterpret(llvm.convert(bits, Scalar::I32), Scalar::F32);
    };
    return {type, {low_half(pairs), low_half(pairs >> 32)}};
  }
  Value value{type};
  for (const Part& part : generator.shapes.of(type)) {
    const Val at = llvm.offset(address, part.offset);
    value.parts.push_back(is_guarded ? llvm.load_where(valid, part.scalar, at, access)
                                     : llvm.load(part.scalar, at, access));
  }
  return value;
}

void Body::store(const Value& value, Val address, Access access) {
  const std::vector<Part>& parts = generator.shapes.of(value.type);
  for (size_t i = 0; i < parts.size(); ++i)
    llvm.store(value.parts[i], llvm.offset(address, parts[i].offset), access);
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
    values.push_back(load(fields[i], llvm.offset(address, layout.offsets[i])));
  return values;
}

void Body::store_record(std::span<const Value> fields, Val address) {
  const lower::Layout layout = record_layout(fields);
  for (size_t i = 0; i < fields.size(); ++i) store(fields[i], llvm.offset(address, layout.offsets[i]));
}

Val Body::spill_record(std::span<const Value> fields) {
  const Val address = llvm.stack_bytes(record_layout(fields).size);
  store_record(fields, address);
  return address;
}

Variable Body::variable(const Value& initial) {
  Variable made{initial.type, {}, in_lanes()};
  for (const Val part : initial.parts) {
    made.places.push_back(in_lanes() ? llvm.stack_lanes(part.type()) : llvm.stack(part.type()));
  }
  overwrite(made, initial);
  return made;
}

Value Body::get(const Variable& variable) {
  const std::vector<Part>& parts = generator.shapes.of(variable.type);
  Value value{variable.type};
  for (size_t i = 0; i < parts.size(); ++i) {
    const Val place = variable.places[i];
    value.parts.push_back(variable.is_varying ? llvm.load_lanes(parts[i].scalar, place)
                                              : llvm.load(parts[i].scalar, place));
  }
  return value;
}

void Body::overwrite(const Variable& variable, const Value& value) {
  for (size_t i = 0; i < std::min(value.parts.size(), variable.places.size()); ++i) {
    if (variable.is_varying) {
      llvm.store_lanes(value.parts[i], variable.places[i]);
    } else {
      llvm.store(value.parts[i], variable.places[i]);
    }
  }
}

void Body::set(const Variable& variable, const Value& value) {
  // What never arrives has no parts, and a Unit has no place for those of a value that is dropped.
  if (value.parts.empty() || variable.places.empty()) return;
  overwrite(variable, variable.is_varying ? select(active(), value, get(variable)) : value);
}

void Body::settle() {
  if (in_host())
    llvm.when(view(&abi::View::unsettled) != llvm.i32(0), [&] { service(&abi::Services::settle); });
}

Val Body::call(Function callee, std::vector<Val> arguments) {
  arguments.insert(arguments.begin(), context);
  return llvm.call(callee, arguments);
}

}  // namespace gai::codegen
