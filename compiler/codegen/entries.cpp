// The functions through which the runtime enters a script, other than the kernels.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

// The parameters are the snippet's variables and where its value goes.
void write_entry(Body& body, const check::Entry& entry) {
  std::vector<TypeRef> types;
  types.reserve(entry.variables.size());
  for (const check::LocalId id : entry.variables) types.push_back(body.program.locals[id].type);
  const lower::Layout layout = body.plan.layouts->record(types);
  const auto address = [&](size_t i) { return body.ir.offset(body.parameter(0), layout.offsets[i]); };
  const Value result = body.expand(body.scope, entry.body->type, [&] {
    for (size_t i = 0; i < entry.given; ++i) {
      bind(body, entry.variables[i], retain(body, body.load(types[i], address(i)), entry.span));
    }
    Value value = emit(body, *entry.body);
    for (size_t i = 0; i < types.size(); ++i) body.store(read_local(body, entry.variables[i]), address(i));
    return value;
  });
  if (entry.kind == check::EntryKind::Snippet) body.store(result, body.parameter(1));
}

Function handler_function(Generator& generator, const lower::CellType& type, size_t index) {
  const check::Handler& handler = generator.program.classes[type.id].handlers[index];
  const check::Signal& signal = generator.program.signals[handler.signal];
  const std::string name =
      "on." + signal.name + "." + std::to_string(type.index) + "." + std::to_string(index);
  return generator.function({name, {Scalar::I32, Scalar::Pointer}}, [&](Body& body) {
    body.scope = scope_of(body, {.type = &type, .row = body.parameter(0), .is_running = true});
    std::vector<TypeRef> types;
    types.reserve(signal.parameters.size());
    for (const check::Field& parameter : signal.parameters) types.push_back(parameter.type);
    const std::vector<Value> arguments = body.load_record(types, body.parameter(1));
    for (size_t i = 0; i < handler.parameters.size(); ++i) {
      const check::LocalId id = handler.parameters[i];
      bind(body, id, convert(body, arguments[i], body.program.locals[id].type, handler.span));
    }
    remember_lazies(body, {handler.body});
    emit_returnable(body, *handler.body, body.unit().type);
  });
}

}  // namespace gai::codegen
