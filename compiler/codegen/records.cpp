// Default values. A `spawn` in a script computes them in place; the host and a migration call a function that
// fills in whatever they did not give.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

struct Default {
  TypeRef type = nullptr;
  const Expr* value = nullptr;
  std::optional<check::MemberId> var{};  // later defaults may read it
};

Function defaults_function(Generator& generator, const std::string& name, std::vector<Default> fields) {
  const Signature signature{"defaults." + name, {Scalar::Pointer, Scalar::Pointer}, Mode::Host};
  return generator.function(signature, [fields = std::move(fields)](Body& body) {
    Ir& ir = body.ir;
    std::vector<TypeRef> types;
    types.reserve(fields.size());
    for (const Default& field : fields) types.push_back(field.type);
    const lower::Layout layout = body.plan.layouts->record(types);
    for (uint32_t i = 0; i < fields.size(); ++i) {
      const Default& field = fields[i];
      const Val address = ir.offset(body.parameter(0), layout.offsets[i]);
      if (field.value != nullptr) {
        ir.when(ir.load(Scalar::I8, ir.offset(body.parameter(1), i)) == ir.i8(0),
                [&] { body.store(emit(body, *field.value), address); });
      }
      if (field.var) body.scope.unborn_vars[*field.var] = body.load(field.type, address);
    }
  });
}

}  // namespace

std::vector<Value> emit_cell_record(Body& body, const Expr& spawn) {
  Scope unborn{.asker = body.ir.i64(0), .frame = body.scope.frame};
  for (const Expr* given : spawn.operands)
    unborn.unborn_vars[given->as<check::MemberId>()] = emit(body, (*given)[0]);
  std::vector<Value> record;
  body.expand(std::move(unborn), body.unit().type, [&] {
    for (const check::Initialiser& initialiser :
         body.program.classes[spawn.as<check::ClassId>()].initialisers) {
      if (!body.scope.unborn_vars.contains(initialiser.var)) {
        const Value value = emit(body, *initialiser.default_value);
        body.scope.unborn_vars[initialiser.var] = value;
      }
      record.push_back(body.scope.unborn_vars.at(initialiser.var));
    }
    return body.unit();
  });
  return record;
}

Val cell_record_descriptor(Generator& generator, check::ClassId id) {
  const check::Class& declared = generator.program.classes[id];
  std::vector<FieldInfo> fields;
  std::vector<Default> defaults;
  for (const check::Initialiser& initialiser : declared.initialisers) {
    const check::Member& var = generator.program.members[initialiser.var];
    fields.push_back({var.name, var.type, initialiser.default_value != nullptr, var.was});
    defaults.push_back({var.type, initialiser.default_value, initialiser.var});
  }
  Record<abi::Type> record = generator.describe_record(declared.name, fields);
  if (generator.options.contents == Contents::Everything) {
    const std::string name = "cell." + std::to_string(index_of(id));
    record.set(&abi::Type::fill_defaults, defaults_function(generator, name, std::move(defaults)));
  }
  return record.emit("cell_record");
}

Function struct_defaults_function(Generator& generator, TypeRef type) {
  std::vector<Default> defaults;
  for (const check::Field& field : generator.program.structs[type->struct_id()].fields) {
    defaults.push_back({field.type, field.default_value});
  }
  return defaults_function(generator, "struct." + std::to_string(type->declaration), std::move(defaults));
}

}  // namespace gai::codegen
