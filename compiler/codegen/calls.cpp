// A script's functions. Each is compiled once for each cell type that has it and for each way in which its
// effects land, so there is no dispatch inside it.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

struct Instance {
  check::FunctionId id{};
  const lower::CellType* type = nullptr;  // of `self`, unless the function is top-level or `in_host`
  bool in_host = false;
  bool is_running = false;  // `self` is the running cell
};

std::string name_of(const check::Program& program, const Instance& instance) {
  std::string name =
      "fn." + program.functions[instance.id].name + "." + std::to_string(index_of(instance.id));
  if (instance.type != nullptr) name += "." + std::to_string(instance.type->index);
  if (instance.in_host) name += ".host";
  return instance.is_running ? name + ".own" : name;
}

Value run_body(Body& body, const check::Function& function, Scope scope,
               const std::vector<Value>& arguments) {
  // Calls that branch out can take for ever without a loop or a cycle.
  constexpr uint32_t kLargestFreeCall = 64;
  if (body.plan.analysis.of(*function.body).own_size > kLargestFreeCall)
    body.charge(body.ir.i32(1), function.span);
  return body.expand(std::move(scope), function.result, [&] {
    for (size_t i = 0; i < arguments.size(); ++i) bind(body, function.parameters[i], arguments[i]);
    remember_lazies(body, {function.body});
    return emit(body, *function.body);
  });
}

Value run_extern(Body& body, check::FunctionId id, const std::vector<Value>& arguments) {
  Ir& ir = body.ir;
  const check::Function& function = body.program.functions[id];
  const auto& functions = body.program.functions;
  const Val index = ir.i32(std::count_if(functions.begin(), functions.begin() + index_of(id),
                                         [](const check::Function& earlier) { return earlier.is_extern; }));
  const Val is_bound = ir.load(Scalar::Bool, body.view_entry(&abi::View::bound_externs, index), body.fixed());
  const auto ask_host = [&] {
    return body.ask(function.span, function.result, &abi::Services::call_extern, index,
                    body.spill_record(arguments));
  };
  if (function.body != nullptr) {
    return body.choose(is_bound, function.result, ask_host,
                       [&] { return run_body(body, function, body.scope, arguments); });
  }
  body.require(is_bound, abi::Problem::UnboundExtern, function.span);
  return ask_host();
}

// The count gives the same limit on every tier. The stack pointer is the last resort on a small stack.
void descend(Body& body, source::Span span) {
  Ir& ir = body.ir;
  const Val depth = load_field(body.scope.frame, &abi::Frame::depth_left, region::kFrame);
  body.require(depth > ir.i32(0), abi::Problem::TooDeep, span);
  require_stack(body, span);
  store_field(body.scope.frame, &abi::Frame::depth_left, depth - ir.i32(1), region::kFrame);
}

void ascend(Body& body) {
  const Val depth = load_field(body.scope.frame, &abi::Frame::depth_left, region::kFrame);
  store_field(body.scope.frame, &abi::Frame::depth_left, depth + body.ir.i32(1), region::kFrame);
}

// The parameters are the Frame, the cell, where the result goes, and the parts of the arguments. The cell is
// a row where its type is known, and otherwise the Ref of `self` or of the cell that asks.
void write_function(Body& body, const Instance& instance) {
  const check::Function& function = body.program.functions[instance.id];
  const Val cell = body.parameter(1);
  if (instance.type != nullptr) {
    body.scope = scope_of(body, {.type = instance.type, .row = cell, .is_running = instance.is_running});
  } else {
    body.scope.asker = cell;
    if (function.owner) body.scope.self = {body.program.types.of(*function.owner), {cell}};
  }
  body.scope.frame = body.parameter(0);
  body.ir.set_readable(1, sizeof(abi::Frame));

  std::vector<Value> arguments;
  unsigned next = 3;
  for (const check::LocalId parameter : function.parameters) {
    for (Val& part : arguments.emplace_back(body.zero(body.program.locals[parameter].type)).parts) {
      part = body.parameter(next++);
    }
  }
  const bool recurs = body.plan.analysis.closes_cycle(instance.id);
  if (recurs) {
    descend(body, function.span);
  } else if (function.body != nullptr) {
    guard_stack(body, *function.body, function.span);
  }
  const Value result = function.is_extern ? run_extern(body, instance.id, arguments)
                                          : run_body(body, function, body.scope, arguments);
  if (recurs) ascend(body);
  body.store(result, body.parameter(2));
}

Value call_instance(Body& body, const Instance& instance, Val cell, const std::vector<Value>& arguments) {
  const TypeRef result = body.program.functions[instance.id].result;
  const Val out = body.room_for(result);
  std::vector<Val> parts{body.scope.frame, cell, out};
  for (const Value& argument : arguments)
    parts.insert(parts.end(), argument.parts.begin(), argument.parts.end());
  Signature signature{name_of(body.program, instance), {}, instance.in_host ? Mode::Host : Mode::Cell};
  for (const Val part : parts) signature.parameters.push_back(part.type());
  const Expr* code = body.program.functions[instance.id].body;
  const std::optional<Overlay> overlay =
      body.overlay && code != nullptr && body.overlay->covers(*code) ? body.overlay : std::nullopt;
  if (overlay) signature.name += "." + overlay->name;
  const Function function = body.generator.function(signature, [instance, overlay](Body& callee) {
    if (overlay) overlay->install(callee);
    write_function(callee, instance);
  });
  body.raise_if_any(body.call(function, parts));
  return body.load(result, out);
}

}  // namespace

void require_stack(Body& body, source::Span span) {
  const Val floor = load_field(body.context, &abi::Context::stack_floor, region::kTurn);
  body.require(body.ir.below(floor, body.ir.stack_address()), abi::Problem::TooDeep, span);
}

void guard_stack(Body& body, const Expr& code, source::Span span) {
  constexpr uint64_t kMostUnguardedBytes = 8192;
  if (body.plan.analysis.of(code).size * body.generator.largest_value() > kMostUnguardedBytes)
    require_stack(body, span);
}

Scope scope_of(Body& body, const Location& location) {
  const Value self = cell_at(body, location);
  return {.self = self, .asker = *self, .frame = body.scope.frame};
}

Value emit_call(Body& body, const Expr& expr) {
  const auto id = expr.as<check::FunctionId>();
  const check::Function& function = body.program.functions[id];
  const bool is_pure = function.purity == check::Purity::Pure;
  const Value receiver = function.owner ? emit_receiver(body, expr[0]) : Value{};
  const std::vector<Value> arguments = emit_operands(body, expr, function.owner ? 1 : 0);
  if (is_pure) body.settle();

  const bool cares_who_asks =
      function.body != nullptr && body.plan.analysis.of(*function.body).depends_on_asker;
  const bool in_host = body.in_host() && (!is_pure || cares_who_asks);
  if (!function.owner) {
    if (!body.in_lanes())
      return call_instance(body, {.id = id, .in_host = in_host}, body.scope.asker, arguments);
    return run_body(body, function, {.asker = body.scope.asker, .frame = body.scope.frame}, arguments);
  }
  if (in_host) {
    body.require(is_alive(body, *receiver), abi::Problem::CellGone, expr.span);
    return call_instance(body, {.id = id, .in_host = true}, *receiver, arguments);
  }
  return with_location(body, receiver, function.result, expr.span, [&](const Location& location) {
    if (body.in_lanes() || (body.in_kernel && body.plan.expands_in_kernel(expr))) {
      return run_body(body, function, scope_of(body, location), arguments);
    }
    return call_instance(body, {id, location.type, false, location.is_running && !is_pure}, location.row,
                         arguments);
  });
}

}  // namespace gai::codegen
