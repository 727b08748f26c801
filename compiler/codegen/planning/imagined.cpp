#include "compiler/codegen/planning/imagined.h"

#include <limits>

namespace gai::codegen {

namespace {

Value read_imagined(Body& body, uint32_t variable, TypeRef type, Val cell) {
  Ir& ir = body.ir;
  const Val imagination = body.scope.frame;
  const Val address = ir.stack(Scalar::Pointer);
  body.raise_if_any(ir.call(load_field(imagination, &abi::Imagination::read), Scalar::I32,
                            std::array{imagination, ir.i32(variable), cell, address}));
  return body.load(type, ir.load(Scalar::Pointer, address));
}

// `within` or `nearest` among cells that the plan moves, which the spatial index knows nothing of.
Value query_moved_cells(Body& body, const Expr& query, uint32_t position) {
  Ir& ir = body.ir;
  const std::vector<Value> in = emit_operands(body, query);
  const Expr everyone{Op::Builtin, body.program.types.list(query.type->element), query.span,
                      Builtin::AllCells};
  const auto for_each_other = [&](const std::function<void(const Value&, Val)>& visit) {
    for_each(body, emit_cell_builtin(body, everyone), Walk::Whole, query.span, [&](const Value& cell) {
      body.when(*cell != body.scope.asker, [&] {
        visit(cell, distance_between(in[0], read_imagined(body, position, in[0].type, *cell)));
      });
    });
  };
  if (query.is(Builtin::Within)) {
    ListBuilder found(body, body.zero(query.type), query.span);
    for_each_other(
        [&](const Value& cell, Val distance) { body.when(distance <= *in[1], [&] { found.add(cell); }); });
    return found.finish();
  }
  const Variable nearest = body.variable(body.zero(query.type));
  const Variable least =
      body.variable({body.generator.type(TypeKind::Float), {ir.f32(std::numeric_limits<float>::infinity())}});
  for_each_other([&](const Value& cell, Val distance) {
    body.when(distance < *body.get(least), [&] {
      body.set(least, {least.type, {distance}});
      body.set(nearest, {query.type, cell.parts});
    });
  });
  return body.get(nearest);
}

Value query_imagined(Body& body, const Expr& query, uint32_t position) {
  Ir& ir = body.ir;
  const Val imagination = body.scope.frame;
  const Val has_moved = ir.call(load_field(imagination, &abi::Imagination::changes_others), Scalar::I32,
                                std::array{imagination, ir.i32(position), body.scope.asker});
  return body.choose(
      has_moved != ir.i32(0), query.type, [&] { return query_moved_cells(body, query, position); },
      [&] { return emit_cell_builtin(body, query); });
}

std::optional<Value> redirect_read(Body& body, const lower::Domain& domain, const Expr& expr) {
  const std::optional<lower::Subject> subject = lower::subject_of(body.program, expr);
  const auto found = subject ? domain.numbers.find(*subject) : domain.numbers.end();
  if (found == domain.numbers.end()) return std::nullopt;
  const uint32_t variable = found->second;
  if (expr.op == Op::Global) return read_imagined(body, variable, expr.type, body.ir.i64(0));
  if (expr.op == Op::Builtin) {
    if (!domain.variables[variable].is_planned) return std::nullopt;
    return query_imagined(body, expr, variable);
  }
  const Value cell = emit_receiver(body, expr[0]);
  if (!cell.location) body.require(is_alive(body, *cell), abi::Problem::CellGone, expr.span);
  return read_imagined(body, variable, expr.type, *cell);
}

}  // namespace

void imagine(Body& body, const Imagined& world) {
  body.intercept = [&body, world](const Expr& expr) { return redirect_read(body, world->domain, expr); };
  body.overlay = {
      .name = world->name,
      .covers = [world](const Expr& code) { return world->variables.reaches(code); },
      .install = [world](Body& callee) { imagine(callee, world); },
  };
}

Function derive_function(Generator& generator, const Imagined& world, lower::Subject lazy,
                         const lower::CellType* type) {
  const check::Program& program = generator.program;
  const std::string& name =
      lazy.is_global ? program.globals[lazy.global()].name : program.members[lazy.member()].name;
  const std::string owner = type == nullptr ? "top" : std::to_string(type->index);
  const Signature signature{world->name + ".derive." + name + "." + std::to_string(lazy.id) + "." + owner,
                            {Scalar::Pointer, Scalar::I32, Scalar::Pointer}};
  return generator.function(signature, [world, lazy, type, name](Body& body) {
    const Expr& definition = *lower::definition_of(body.program, lazy);
    std::optional<Location> cell;
    if (type != nullptr) {
      cell = Location{type, body.parameter(1)};
      body.scope = scope_of(body, *cell);
    }
    body.scope.frame = body.parameter(0);
    body.ir.copy(body.scope.frame, lazy_frame(body, name, definition, cell), body.ir.i64(sizeof(abi::Frame)));
    imagine(body, world);
    body.store(emit_returnable(body, definition, lower::type_of(body.program, lazy)), body.parameter(2));
  });
}

}  // namespace gai::codegen
