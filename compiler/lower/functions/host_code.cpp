// The code that runs outside iterations: `setup` blocks, tests and snippets, and all that computes first
// values.
#include <algorithm>
#include <cctype>

#include "compiler/lower/functions/functions.h"

namespace gai::lower {

using namespace check;

namespace {

ir::Function host_function(std::string name, ir::Kind kind, source::Span span) {
  return {.name = std::move(name), .kind = kind, .mode = ir::Mode::Host, .span = span};
}

// Fills one output after another, and at the end raises the first fault. A fault does not stop the others,
// since they may be what a later round of first values needs to get that one right.
class OutputFiller {
 public:
  explicit OutputFiller(ir::Builder build)
      : build_(build), first_fault_(build.declare("first_fault", build.type(TypeKind::Int), true)) {}

  const Expr* fill(size_t field, const Expr* value) {
    const Expr* store = build_.output(field, value);
    return is_spelled_out(*value) ? store : put_off_fault(store);
  }

  const Expr* put_off_fault(const Expr* code) {
    may_fault_ = true;
    ir::Nodes statements;
    const Expr* fault = build_.bind(statements, "fault", build_.attempt(code));
    const Expr* is_first = build_.test(Op::Equal, {build_.read(first_fault_), build_.literal(0)});
    statements.push_back(build_.when(is_first, build_.assign(first_fault_, fault)));
    return build_.block(std::move(statements));
  }

  const Expr* finish(ir::Nodes statements) const {
    if (may_fault_) {
      statements.insert(statements.begin(), build_.let(first_fault_, build_.literal(0)));
      statements.push_back(build_.statement(Op::Raise, {build_.read(first_fault_)}));
    }
    return build_.block(std::move(statements));
  }

 private:
  ir::Builder build_;
  LocalId first_fault_;
  bool may_fault_ = false;
};

// `values` has a default, or null, for each output.
ir::Function defaults_function(Lowering& lowering, const std::string& name, source::Span span,
                               std::vector<TypeRef> outputs, const ir::Nodes& values) {
  const ir::Builder build = lowering.at(span);
  OutputFiller filler(build);
  ir::Nodes statements;
  for (size_t i = 0; i < values.size(); ++i) {
    if (values[i] == nullptr) continue;
    const Expr* is_given = build.test(Op::IsGiven, {}, static_cast<int32_t>(i));
    statements.push_back(build.when(build.test(Op::Not, {is_given}), filler.fill(i, values[i])));
  }
  ir::Function function = host_function("defaults." + name, ir::Kind::Defaults, span);
  function.outputs = std::move(outputs);
  function.body = filler.finish(std::move(statements));
  return function;
}

std::vector<TypeRef> var_types(const Program& program, ClassId id) {
  std::vector<TypeRef> types;
  for (const Initialiser& initialiser : program.classes[id].initialisers)
    types.push_back(program.members[initialiser.var].type);
  return types;
}

std::string entry_name(const Entry& entry) {
  if (entry.kind != EntryKind::Test) return entry.kind == EntryKind::Setup ? "setup" : "snippet";
  // A test's name is any text, and this one becomes a symbol.
  std::string name = entry.name;
  std::ranges::replace_if(
      name, [](unsigned char letter) { return letter > 'z' || std::isalnum(letter) == 0; }, '_');
  return "test." + name;
}

}  // namespace

InstanceId add_entry(Lowering& lowering, const Entry& entry) {
  const ir::Builder build = lowering.at(entry.span);
  ir::Function function = host_function(entry_name(entry), ir::Kind::Entry, entry.span);
  for (const LocalId id : entry.variables) function.inputs.push_back(lowering.program.locals[id].type);
  function.outputs = function.inputs;
  if (entry.kind == EntryKind::Snippet) function.result = entry.body->type;

  ir::Nodes statements;
  for (size_t i = 0; i < entry.given; ++i)
    statements.push_back(build.let(entry.variables[i], build.input(i, function.inputs[i])));
  const Expr* value = entry.variables.empty() ? entry.body : build.bind(statements, "value", entry.body);
  for (size_t i = 0; i < entry.variables.size(); ++i)
    statements.push_back(build.output(i, build.read(entry.variables[i])));
  statements.push_back(value);
  function.body = build.returnable(build.sequence(std::move(statements)), entry.body->type);
  return lowering.add(std::move(function));
}

InstanceId add_initialiser(Lowering& lowering, GlobalId id) {
  const Global& global = lowering.program.globals[id];
  const ir::Builder build = lowering.at(global.span);
  ir::Function function = host_function("initial." + global.name, ir::Kind::Initialiser, global.span);
  function.outputs = {global.type};
  function.body = build.output(0, build.returnable(global.value, global.type));
  return lowering.add(std::move(function));
}

InstanceId add_initialiser(Lowering& lowering, NamedCellId id) {
  const NamedCell& cell = lowering.program.named_cells[id];
  const std::vector<Initialiser>& vars = lowering.program.classes[cell.type].initialisers;
  const ir::Builder build = lowering.at(cell.span);
  OutputFiller filler(build);
  ir::Nodes statements;
  ir::Nodes given_fields;
  for (const Expr* given : cell.spawn->operands) {
    const auto field = std::ranges::find(vars, given->as<MemberId>(), &Initialiser::var) - vars.begin();
    given_fields.push_back(build.literal(static_cast<int32_t>(field)));
    statements.push_back(filler.fill(field, given->operands[0]));
  }
  statements.push_back(filler.put_off_fault(
      build.statement(Op::FillDefaults, std::move(given_fields), cell_defaults(lowering, cell.type))));

  ir::Function function = host_function("initial." + cell.name, ir::Kind::Initialiser, cell.span);
  function.outputs = var_types(lowering.program, cell.type);
  function.body = filler.finish(std::move(statements));
  return lowering.add(std::move(function));
}

InstanceId add_graph_builder(Lowering& lowering, GraphId id) {
  const Graph& graph = lowering.program.graphs[id];
  ir::Nodes steps;
  for (const GraphStep& step : graph.steps)
    steps.push_back(
        lowering.at(step.span).statement(Op::GraphStep, step.operands, static_cast<int32_t>(steps.size())));
  ir::Function function = host_function("initial." + graph.name, ir::Kind::GraphBuilder, graph.span);
  function.body = lowering.at(graph.span).statement(Op::BuildGraph, std::move(steps), id);
  return lowering.add(std::move(function));
}

InstanceId cell_defaults(Lowering& lowering, ClassId id) {
  return lowering.add_once({id}, [&] {
    const Class& declared = lowering.program.classes[id];
    const std::vector<TypeRef> types = var_types(lowering.program, id);
    std::map<MemberId, const Expr*> earlier_vars;
    ir::Nodes values;
    for (const Initialiser& initialiser : declared.initialisers) {
      const size_t field = values.size();
      const Expr* value = initialiser.default_value;
      values.push_back(value == nullptr ? nullptr : with_vars(lowering.module, value, earlier_vars));
      earlier_vars[initialiser.var] =
          lowering.at(declared.span).make(Op::OldOutput, types[field], {}, static_cast<int32_t>(field));
    }
    return defaults_function(lowering, declared.name, declared.span, types, values);
  });
}

std::optional<InstanceId> add_defaults(Lowering& lowering, const std::string& name,
                                       const std::vector<Field>& fields) {
  if (std::ranges::none_of(fields, &Field::default_value)) return std::nullopt;
  std::vector<TypeRef> types;
  ir::Nodes values;
  for (const Field& field : fields) {
    types.push_back(field.type);
    values.push_back(field.default_value);
  }
  return lowering.add(defaults_function(lowering, name, fields.front().span, std::move(types), values));
}

const Expr* with_vars(ir::Module& module, const Expr* default_value,
                      const std::map<MemberId, const Expr*>& vars) {
  if (default_value->op == Op::Member && is_self((*default_value)[0]))
    return vars.at(default_value->as<MemberId>());
  return ir::map_values(module, default_value,
                        [&](const Expr* operand) { return with_vars(module, operand, vars); });
}

}  // namespace gai::lower
