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

// Stores one value after another, and at the end raises the first fault. The others may be what a later round
// needs to get that one right.
class Fillings {
 public:
  explicit Fillings(Body& body) : body_(body), first_(body.ir.stack(Scalar::I32)) {
    body.ir.store(body.ir.i32(0), first_);
  }

  void fill(const Expr& value, Val address) {
    const auto store = [&] { body_.store(emit(body_, value), address); };
    if (lower::is_spelled_out(value)) return store();
    note(body_.attempt(store));
  }
  void note(Val fault) {
    Ir& ir = body_.ir;
    const Val earlier = ir.load(Scalar::I32, first_);
    ir.store(ir.select(earlier != ir.i32(0), earlier, fault), first_);
  }
  void finish() { body_.raise_if_any(body_.ir.load(Scalar::I32, first_)); }

 private:
  Body& body_;
  Val first_;
};

Function defaults_function(Generator& generator, const std::string& name, std::vector<Default> fields) {
  const Signature signature{"defaults." + name, {Scalar::Pointer, Scalar::Pointer}, Mode::Host};
  return generator.function(signature, [fields = std::move(fields)](Body& body) {
    Ir& ir = body.ir;
    body.scope.asker = load_field(body.context, &abi::Context::target);
    Fillings fillings(body);
    std::vector<TypeRef> types;
    types.reserve(fields.size());
    for (const Default& field : fields) types.push_back(field.type);
    const lower::Layout layout = body.plan.layouts->record(types);
    for (uint32_t i = 0; i < fields.size(); ++i) {
      const Default& field = fields[i];
      const Val address = ir.offset(body.parameter(0), layout.offsets[i]);
      if (field.value != nullptr) {
        ir.when(ir.load(Scalar::I8, ir.offset(body.parameter(1), i)) == ir.i8(0),
                [&] { fillings.fill(*field.value, address); });
      }
      if (field.var) body.scope.unborn_vars[*field.var] = body.load(field.type, address);
    }
    fillings.finish();
  });
}

Function cell_defaults_function(Generator& generator, check::ClassId id) {
  std::vector<Default> defaults;
  for (const check::Initialiser& initialiser : generator.program.classes[id].initialisers)
    defaults.push_back(
        {generator.program.members[initialiser.var].type, initialiser.default_value, initialiser.var});
  return defaults_function(generator, "cell." + std::to_string(index_of(id)), std::move(defaults));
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

void fill_named_cell(Body& body, const Expr& spawn, Val record) {
  const std::vector<check::Initialiser>& vars = body.program.classes[spawn.as<check::ClassId>()].initialisers;
  std::vector<TypeRef> types;
  types.reserve(vars.size());
  for (const check::Initialiser& var : vars) types.push_back(body.program.members[var.var].type);
  const lower::Layout layout = body.plan.layouts->record(types);
  std::string is_given(vars.size(), '\0');
  Fillings fillings(body);
  for (const Expr* given : spawn.operands) {
    const auto field =
        std::ranges::find(vars, given->as<check::MemberId>(), &check::Initialiser::var) - vars.begin();
    is_given[field] = 1;
    fillings.fill((*given)[0], body.ir.offset(record, layout.offsets[field]));
  }
  fillings.note(body.call(cell_defaults_function(body.generator, spawn.as<check::ClassId>()),
                          {record, body.ir.text(is_given)}));
  fillings.finish();
}

Val cell_record_descriptor(Generator& generator, check::ClassId id) {
  const check::Class& declared = generator.program.classes[id];
  std::vector<FieldInfo> fields;
  for (const check::Initialiser& initialiser : declared.initialisers) {
    const check::Member& var = generator.program.members[initialiser.var];
    fields.push_back({var.name, var.type, initialiser.default_value != nullptr, var.was});
  }
  Record<abi::Type> record = generator.describe_record(declared.name, fields);
  record.set(&abi::Type::was, declared.was).set(&abi::Type::removed, declared.removed);
  if (generator.options.contents == Contents::Everything)
    record.set(&abi::Type::fill_defaults, cell_defaults_function(generator, id));
  return record.emit("cell_record");
}

void set_defaults(Generator& generator, Record<abi::Type>& record, const std::string& name,
                  const std::vector<check::Field>& fields) {
  if (std::ranges::none_of(fields, &check::Field::default_value)) return;
  std::vector<Default> defaults;
  defaults.reserve(fields.size());
  for (const check::Field& field : fields) defaults.push_back({field.type, field.default_value});
  record.set(&abi::Type::fill_defaults, defaults_function(generator, name, std::move(defaults)));
}

}  // namespace gai::codegen
