// `all`, `within`, `nearest` and `around`. Where they ask for one cell type they give rows, so that a loop
// over them reads columns directly.
#include "compiler/codegen/emit.h"

namespace gai::codegen {

namespace {

// The one cell type that a query asks for, or null.
const lower::CellType* queried_type(const Body& body, const Expr& query) {
  const std::optional<check::ClassId> id = lower::queried_class(query);
  return id && !body.program.classes[*id].is_behaviour ? &body.plan.cell_type(*id) : nullptr;
}

Val queried_set(Body& body, const Expr& query) {
  return body.llvm.i32(body.plan.cell_set(lower::queried_class(query)));
}

// The type of what the services give for a query.
TypeRef answer_type(const Body& body, const Expr& query) {
  return queried_type(body, query) == nullptr ? query.type
                                              : body.program.types.list(body.generator.type(TypeKind::Int));
}

Val row_count(Body& body, const lower::CellType& type) {
  return body.llvm.load(Scalar::I32, body.view_entry(&abi::View::counts, body.llvm.i32(type.index)),
                        body.fixed());
}

Value all_cells(Body& body, const Expr& query) {
  body.settle();
  const lower::CellType* type = queried_type(body, query);
  if (type == nullptr)
    return body.ask(query.span, query.type, &abi::Services::all_cells, queried_set(body, query));
  const Val count = row_count(body, *type);
  return {
      query.type,
      {column_entry(body, type->self_column(), {type, body.llvm.i32(0)}, sizeof(abi::Ref)), count, count}};
}

Value cells_within(Body& body, const Expr& query) {
  const std::vector<Value> in = emit_operands(body, query);
  body.settle();
  return body.ask(query.span, answer_type(body, query), &abi::Services::within, queried_set(body, query),
                  spill_position(body, in[0]), *in[1], body.scope.asker);
}

Value cells_around(Body& body, const Expr& query, Val node, int64_t index) {
  LlvmBuilder& llvm = body.llvm;
  const TypeRef type = answer_type(body, query);
  const Val kept = body.view_entry(&abi::View::arounds, llvm.i32(index));
  const auto from_table = [&] {
    const Val first =
        llvm.element(load_field(kept, &abi::AroundView::first, body.fixed()), node, sizeof(uint32_t));
    const Val begin = llvm.load(Scalar::I32, first, body.fixed());
    const Val count = llvm.load(Scalar::I32, llvm.offset(first, sizeof(uint32_t)), body.fixed()) - begin;
    const Val cells = load_field(kept, &abi::AroundView::cells, body.fixed());
    return Value{type, {llvm.element(cells, begin, body.plan.layout(type->element).size), count, count}};
  };
  const auto from_service = [&] {
    return body.ask(query.span, type, &abi::Services::around, llvm.i32(index), node);
  };
  return body.choose(llvm.below(node, load_field(kept, &abi::AroundView::bound, body.fixed())), type,
                     from_table, from_service);
}

// Lanes can follow nodes whose cells lie side by side, as on a board: each neighbour is then a block of rows.
// Elsewhere they give up, as gathering would be slower than running the rows one by one.
void walk_around_in_lanes(Body& body, const Expr& query, Val node, int64_t index, Walk walk,
                          const Visit& visit) {
  LlvmBuilder& llvm = body.llvm;
  const Val kept = body.view_entry(&abi::View::arounds, llvm.i32(index));
  const Val leader = llvm.first_lane(node);
  const Val is_listed = llvm.below(leader, load_field(kept, &abi::AroundView::bound, body.fixed()));
  const auto read = [&](auto field, Val at) {
    const Val table = load_field(kept, field, body.fixed());
    return llvm.load_where(is_listed, Scalar::I32, llvm.element(table, at, sizeof(int32_t)), body.fixed());
  };
  Val source = llvm.select(is_listed, leader, llvm.i32(0));
  Val fits = is_listed;
  if (node.is_varying()) {
    source =
        read(&abi::AroundView::last_alike, source);  // whose list a whole run shares, and finds in the cache
    fits = is_listed & (llvm.lane_bits(node != leader + llvm.lane_numbers()) == llvm.i32(0)) &
           (source - leader >= llvm.i32(llvm.lane_count() - 1));
  }
  body.give_up_if(!fits);
  const Val begin = read(&abi::AroundView::first, source);
  const Val end = llvm.select(fits, read(&abi::AroundView::first, source + llvm.i32(1)), begin);
  const Val cells = load_field(kept, &abi::AroundView::cells, body.fixed());
  count_up(body, begin, end, walk, query.span, [&](Val place) {
    const Val row =
        llvm.load(Scalar::I32, llvm.element(cells, place, sizeof(int32_t)), body.fixed()) - (source - leader);
    visit(cell_at(body, {.type = queried_type(body, query), .row = row, .is_block = node.is_varying()}));
  });
}

// For code that only the host runs, which the module's table of such queries leaves out.
void walk_around(Body& body, const Expr& query, Val node, Walk walk, const Visit& visit) {
  const Val graph = body.llvm.i32(index_of(query.as<check::GraphCall>().graph));
  const check::Types& types = body.program.types;
  const Value neighbours =
      body.ask(query.span, types.list(types.basic(TypeKind::Int)), &abi::Services::neighbours, graph, node);
  for_each(body, neighbours, walk, query.span, [&](const Value& neighbour) {
    const Value cells = body.ask(query.span, query.type, &abi::Services::cells_at, graph, *neighbour);
    for_each(body, cells, walk, query.span, [&](const Value& cell) {
      body.when(is_of(body, cell, lower::queried_class(query)), [&] { visit(cell); });
    });
  });
}

}  // namespace

Val spill_position(Body& body, const Value& point) {
  Value position{body.generator.type(TypeKind::Point3), point.parts};
  position.parts.resize(3, body.llvm.f32(0));
  return body.spill(position);
}

Val neighbours_within(Body& body, const Expr& query) {
  const std::vector<Value> in = emit_operands(body, query);
  const Val found = body.llvm.stack_bytes(body.llvm.size_of<abi::Neighbours>());
  body.request(query.span, &abi::Services::within_placed, queried_set(body, query),
               spill_position(body, in[0]), *in[1], body.scope.asker, found);
  return found;
}

void for_each_found(Body& body, const Expr& query, Walk walk, const Visit& visit) {
  const lower::CellType* type = queried_type(body, query);
  const auto visit_row = [&](Val row) { visit(cell_at(body, {type, row})); };
  const auto visit_all = [&](const Value& found) {
    for_each(
        body, found, walk, query.span, type == nullptr ? visit : [&](const Value& row) { visit_row(*row); });
  };
  if (query.is(Builtin::Within)) {
    visit_all(cells_within(body, query));
  } else if (query.is(Builtin::AllCells)) {
    const Value cells = all_cells(body, query);
    if (type == nullptr) {
      visit_all(cells);
    } else {
      count_up(body, body.llvm.i32(0), cells.length(), walk, query.span, visit_row);
    }
  } else {
    const Val node = *emit(body, query[0]);
    body.settle();
    const std::vector<abi::Around>& known = body.plan.arounds;
    const auto found = std::ranges::find_if(known, [&](const abi::Around& around) {
      return around.graph == index_of(query.as<check::GraphCall>().graph) &&
             around.cell_set == body.plan.cell_set(lower::queried_class(query));
    });
    if (found == known.end()) {
      walk_around(body, query, node, walk, visit);
    } else if (body.in_lanes()) {
      walk_around_in_lanes(body, query, node, found - known.begin(), walk, visit);
    } else {
      visit_all(cells_around(body, query, node, found - known.begin()));
    }
  }
}

Value emit_cell_builtin(Body& body, const Expr& expr) {
  if (expr.is(Builtin::AllCells)) return all_cells(body, expr);
  if (expr.is(Builtin::Within)) return collect(body, expr);
  const Value operand = emit(body, expr[0]);
  if (expr.is(Builtin::Exists)) return {expr.type, {is_of(body, operand, std::nullopt)}};
  if (!expr.is(Builtin::Nearest)) untranslatable(expr);
  body.settle();
  return body.ask(expr.span, expr.type, &abi::Services::nearest, queried_set(body, expr),
                  spill_position(body, operand), body.scope.asker);
}

}  // namespace gai::codegen
