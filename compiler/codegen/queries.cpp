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

// Calls `visit` with each row in the kept answer for `node`, which is the same in all lanes.
void walk_kept_rows(Body& body, const Expr& query, Val kept, Val node, Walk walk,
                    const std::function<void(Val row)>& visit) {
  const auto read = [&](auto table, Val index) {
    const Val entry = body.llvm.element(load_field(kept, table, body.fixed()), index, sizeof(int32_t));
    return body.llvm.load(Scalar::I32, entry, body.fixed());
  };
  count_up(body, read(&abi::AroundView::first, node), read(&abi::AroundView::first, node + body.llvm.i32(1)),
           walk, query.span, [&](Val place) { visit(read(&abi::AroundView::cells, place)); });
}

// The lanes have the nodes from `leader` on. Those in one run (see AroundView::last_alike) go together, and
// each of their neighbours is a block of rows. A block at the edge of a board has a few runs.
void walk_around_runs(Body& body, const Expr& query, Val kept, Val leader, Walk walk, const Visit& visit) {
  constexpr int kMostRuns = 4;
  LlvmBuilder& llvm = body.llvm;
  const lower::CellType* type = queried_type(body, query);
  const Val last_nodes =
      llvm.element(load_field(kept, &abi::AroundView::last_alike, body.fixed()), leader, sizeof(int32_t));
  const Val block_starts = larger(row_count(body, *type) - llvm.i32(llvm.lane_count() - 1), llvm.i32(0));
  const Val runs = llvm.stack(Scalar::I32);
  llvm.store(llvm.i32(0), runs);
  const Exit walked = body.new_exit("walked");
  body.repeat([&] {
    const Val lane = llvm.lowest_bit(llvm.lane_bits(body.active() & !body.gave_up()));
    const Val last = llvm.load(Scalar::I32, llvm.element(last_nodes, lane, sizeof(int32_t)), body.fixed());
    body.when(leader + llvm.lane_numbers() <= last, [&] {
      walk_kept_rows(body, query, kept, last, walk, [&](Val row_of_last) {
        const Val row = row_of_last - (last - leader);
        llvm.when(
            llvm.below(row, block_starts),
            [&] { visit(cell_at(body, {.type = type, .row = row, .is_block = true})); },
            [&] { body.give_up_if(llvm.boolean(true)); }, Likely::True);
      });
      body.leave(walked);
    });
    llvm.store(llvm.load(Scalar::I32, runs) + llvm.i32(1), runs);
    body.give_up_if(llvm.load(Scalar::I32, runs) == llvm.i32(kMostRuns));
  });
  body.arrive(walked);
}

// Lanes can follow nodes whose cells lie side by side, as on a board. Elsewhere they give up, as gathering
// would be slower than running the rows one by one.
void walk_around_in_lanes(Body& body, const Expr& query, Val node, int64_t index, Walk walk,
                          const Visit& visit) {
  LlvmBuilder& llvm = body.llvm;
  const Val kept = body.view_entry(&abi::View::arounds, llvm.i32(index));
  const Val leader = llvm.first_lane(node);
  const Val bound = load_field(kept, &abi::AroundView::bound, body.fixed());
  const auto give_up = [&] { body.give_up_if(llvm.boolean(true)); };
  if (!node.is_varying()) {
    const auto visit_row = [&](Val row) { visit(cell_at(body, {queried_type(body, query), row})); };
    return llvm.when(
        llvm.below(node, bound), [&] { walk_kept_rows(body, query, kept, node, walk, visit_row); }, give_up,
        Likely::True);
  }
  const Val fits = llvm.below(leader, larger(bound - llvm.i32(llvm.lane_count() - 1), llvm.i32(0))) &
                   (llvm.lane_bits(node != leader + llvm.lane_numbers()) == llvm.i32(0));
  llvm.when(fits, [&] { walk_around_runs(body, query, kept, leader, walk, visit); }, give_up, Likely::True);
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
  if (query.is(Builtin::Within) && body.in_lanes()) {
    walk_within_in_lanes(body, query, walk, visit);
  } else if (query.is(Builtin::Within)) {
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
