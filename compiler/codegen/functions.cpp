// The calling convention of each kind of function: its parameters after the Context, and how it finds its
// cell, its Frame and its records before the body runs. Every function returns a Fault, but one in lanes
// returns the bits of the lanes that gave up.
#include "compiler/codegen/brain/scoring.h"
#include "compiler/codegen/emit.h"
#include "runtime/abi/planning.h"

namespace gai::codegen {
namespace {

void enter_row(Body& body, check::ClassId type, Val row) {
  body.scope = scope_of(body, {&body.plan.cell_type(type), row});
}

// The cell is a row where its type is known. Otherwise it is the Ref of `self`, or of the cell that asks.
bool takes_row(const ir::Function& function) { return function.self && function.mode != Mode::Host; }

// The Frame, the cell, where the result goes, and the parts of the arguments.
void write_script_function(Body& body) {
  const ir::Function& function = body.function;
  const Val cell = body.parameter(1);
  if (takes_row(function)) {
    enter_row(body, *function.self, cell);
  } else {
    body.scope.asker = cell;
    if (function.self) body.scope.self = {body.program.types.of(*function.self), {cell}};
  }
  body.scope.frame = body.parameter(0);
  body.llvm.set_readable(1, body.llvm.size_of<abi::Frame>());
  unsigned next = 3;
  for (const check::LocalId parameter : function.parameters) {
    Value argument = body.zero(body.type_of(parameter));
    for (Val& part : argument.parts) part = body.parameter(next++);
    bind(body, parameter, std::move(argument));
  }
  body.store(emit(body, *function.body), body.parameter(2));
}

// In the clauses of an offer the object becomes `self` if the code needs it, and the running cell is the
// worker.
void enter_clause(Body& body) {
  const ir::Function& function = body.function;
  const Val activity = activity_of(body);
  enter_row(body, function.worker ? function.worker->type : *function.self,
            load_field(activity, &abi::Activity::row));
  body.inputs.address = load_field(activity, &abi::Activity::record);
  if (!function.worker) return;
  body.locals[function.worker->local] = {.value = body.scope.self};
  if (function.self_is_running) return;
  const Value object = body.load(function.inputs.front(), body.inputs.address);
  enter_row(body, *function.self, locate_by_slot(body, object, function.span).row);
}

// The Frame of planned code is the abi::PlanState.
void enter_planning_cell(Body& body) {
  body.scope.frame = body.parameter(0);
  enter_row(body, *body.function.self, load_field(body.parameter(0), &abi::PlanState::row));
  body.inputs.address = body.parameter(1);
}

}  // namespace

std::vector<Scalar> parameters_of(Generator& generator, const ir::Function& function) {
  using enum Scalar;
  switch (function.kind) {
    case ir::Kind::Script: {
      std::vector scalars{Pointer, takes_row(function) ? I32 : I64, Pointer};
      for (const check::LocalId parameter : function.parameters) {
        for (const Part& part : generator.shapes.of(generator.code.module.locals[parameter].type))
          scalars.push_back(part.scalar);
      }
      return scalars;
    }
    case ir::Kind::Lazy:
      return function.mode == Mode::Lanes ? std::vector{I32, Pointer, I32} : std::vector{I32, Pointer};
    case ir::Kind::Kernel: return {I32};
    case ir::Kind::Handler: return {I32, Pointer};
    case ir::Kind::Initialiser: return {Pointer};
    case ir::Kind::Entry:
    case ir::Kind::Defaults:
    case ir::Kind::Clause:
    case ir::Kind::Variants:
    case ir::Kind::Ground: return {Pointer, Pointer};
    case ir::Kind::Score: return {function.mode == Mode::Lanes ? I32 : Pointer, Pointer};
    case ir::Kind::PlanClause: return {Pointer, Pointer, Pointer};
    case ir::Kind::Derive: return {Pointer, I32, Pointer};
    case ir::Kind::GraphBuilder:
    case ir::Kind::Definition: break;
  }
  return {};
}

void write_function(Body& body) {
  const ir::Function& function = body.function;
  switch (function.kind) {
    case ir::Kind::Script: return write_script_function(body);
    case ir::Kind::Lazy: return body.in_lanes() ? write_lane_lazy(body) : write_lazy(body);
    case ir::Kind::Kernel: enter_kernel(body); break;
    case ir::Kind::Handler:
      enter_row(body, *function.self, body.parameter(0));
      body.inputs.address = body.parameter(1);
      break;
    case ir::Kind::Defaults:
      body.scope.asker = load_field(body.context, &abi::Context::target);
      [[fallthrough]];
    case ir::Kind::Initialiser:
    case ir::Kind::Entry: body.inputs.address = body.outputs.address = body.parameter(0); break;
    case ir::Kind::Clause:
      enter_clause(body);
      body.outputs.address = body.parameter(1);
      break;
    case ir::Kind::Variants:
      enter_clause(body);
      body.outputs.address = body.inputs.address;
      break;
    case ir::Kind::Score:
      if (body.in_lanes()) return write_scoring_ahead(body);
      enter_clause(body);
      return write_scoring(body, body.parameter(1));
    case ir::Kind::Ground:
      enter_planning_cell(body);
      body.outputs.address = body.llvm.stack_bytes(body.outputs.layout.size);
      break;
    case ir::Kind::PlanClause:
      enter_planning_cell(body);
      body.outputs.address = body.parameter(2);
      break;
    case ir::Kind::Derive:
      body.scope.frame = body.parameter(0);
      if (function.self) enter_row(body, *function.self, body.parameter(1));
      body.outputs.address = body.parameter(2);
      break;
    case ir::Kind::GraphBuilder:
    case ir::Kind::Definition: break;
  }
  const Value value = emit(body, *function.body);
  if (function.result != nullptr) body.store(value, body.parameter(1));  // a snippet's
}

}  // namespace gai::codegen
