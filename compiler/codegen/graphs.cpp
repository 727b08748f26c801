// The methods of graphs, and the functions that build them. A small graph's routes are read from its tables
// in place; a large one's are searched for by the runtime.
#include <limits>

#include "compiler/codegen/emit.h"
#include "compiler/lower/searches.h"

namespace gai::codegen {

using check::GraphMethod;

namespace {

class GraphCall {
 public:
  GraphCall(Body& body, const Expr& expr, check::GraphId graph)
      : body_(body),
        ir_(body.ir),
        expr_(expr),
        graph_(ir_.i32(index_of(graph))),
        int_(body.generator.type(TypeKind::Int)) {}

  Value emit() {
    const GraphMethod method = expr_.as<check::GraphCall>().method;
    if (method == GraphMethod::Around) return collect(body_, expr_);
    if (method == GraphMethod::Closest) return closest();
    in_ = emit_operands(body_, expr_);
    body_.settle();
    switch (method) {
      case GraphMethod::Nodes:
        return body_.load(expr_.type, address_of(view(), &abi::GraphView::nodes), body_.fixed());
      case GraphMethod::Neighbours: return ask(expr_.type, &abi::Services::neighbours, *in_[0]);
      case GraphMethod::HasEdge: return has_edge(*in_[0], *in_[1]);
      case GraphMethod::Position: return position(*in_[0]);
      case GraphMethod::Nearest:
        return ask(int_, &abi::Services::nearest_node, spill_position(body_, in_[0]));
      case GraphMethod::Distance:
        return unless_negative(ask(expr_.type->element, &abi::Services::distance, *in_[0], *in_[1]));
      case GraphMethod::Path: return ask(expr_.type, &abi::Services::path, *in_[0], *in_[1]);
      case GraphMethod::NextStep: return next_step(*in_[0], *in_[1]);
      case GraphMethod::NodeOf: return unless_negative({int_, {node_of(in_[0])}});
      case GraphMethod::Contains: return {expr_.type, {node_of(in_[0]) >= ir_.i32(0)}};
      case GraphMethod::CellsAt: return ask(expr_.type, &abi::Services::cells_at, *in_[0]);
      case GraphMethod::AddEdge: return edit(abi::GraphEdit::AddEdge, ir_.i64(0), *in_[0], *in_[1]);
      case GraphMethod::RemoveEdge: return edit(abi::GraphEdit::RemoveEdge, ir_.i64(0), *in_[0], *in_[1]);
      case GraphMethod::AddRef: return edit(abi::GraphEdit::AddRef, *in_[0], *in_[1], ir_.i32(0));
      case GraphMethod::Claim: return edit(abi::GraphEdit::Claim, *in_[0], *in_[1], ir_.i32(0));
      default: return edit(abi::GraphEdit::ClearRef, *in_[0], ir_.i32(0), ir_.i32(0));
    }
  }

 private:
  Val view() { return body_.view_entry(&abi::View::graphs, graph_); }
  Val side() { return load_field(view(), &abi::GraphView::side, body_.fixed()); }
  Val in_tables(Val a, Val b) { return ir_.below(a, side()) & ir_.below(b, side()); }

  template <typename Entry>
  Val table_entry(const Entry* abi::GraphView::* table, Val a, Val b) {
    const Val address =
        ir_.element(load_field(view(), table, body_.fixed()), (a * side()) + b, sizeof(Entry));
    return ir_.load(scalar_of<Entry>(), address, body_.fixed());
  }

  template <typename Service, typename... Arguments>
  Value ask(TypeRef type, Service service, Arguments... arguments) {
    return body_.ask(expr_.span, type, service, graph_, arguments...);
  }

  Value unless_negative(const Value& value) {
    return select(*value >= *body_.zero(value.type), some(ir_, expr_.type, value), body_.zero(expr_.type));
  }

  Value has_edge(Val a, Val b) {
    return body_.choose(
        in_tables(a, b), expr_.type,
        [&] { return Value{expr_.type, {table_entry(&abi::GraphView::adjacent, a, b) != ir_.i8(0)}}; },
        [&] {
          return Value{expr_.type, {body_.service(&abi::Services::has_edge, graph_, a, b) != ir_.i32(0)}};
        });
  }

  Value next_step(Val a, Val b) {
    return body_.choose(
        in_tables(a, b), int_, [&] { return Value{int_, {table_entry(&abi::GraphView::next, a, b)}}; },
        [&] { return ask(int_, &abi::Services::next_step, a, b); });
  }

  Value position(Val node) {
    const TypeRef in_space = body_.generator.type(TypeKind::Point3);
    const auto from_table = [&] {
      const Val positions = load_field(view(), &abi::GraphView::positions, body_.fixed());
      return body_.load(in_space, ir_.element(positions, node, body_.plan.layout(in_space).size),
                        body_.fixed());
    };
    const Value missing{in_space, std::vector(3, ir_.f32(std::numeric_limits<float>::quiet_NaN()))};
    const Value listed = body_.choose(ir_.below(node, side()), in_space, from_table, [&] { return missing; });
    Value point = body_.choose(
        *listed == *listed, in_space, [&] { return listed; },
        [&] { return ask(in_space, &abi::Services::position, node); });
    point.parts.resize(body_.generator.shapes.of(expr_.type).size());
    return {expr_.type, point.parts};
  }

  Value closest() {
    const Variable found = body_.variable({int_, {ir_.i32(-1)}});
    const Block done = ir_.block("closest");
    if (const auto search = lower::find_closest_search(body_.plan.analysis, expr_);
        search && !body_.in_host()) {
      search_outwards(*search, found, done);
    }
    in_ = emit_operands(body_, expr_);
    body_.charge(in_[0].length(), expr_.span);
    body_.set(found, ask(int_, &abi::Services::closest, in_[0].data(), in_[0].length(), *in_[1]));
    ir_.jump(done);
    ir_.enter(done);
    return unless_negative(body_.get(found));
  }

  // Jumps to `done`, unless a graph is large or a premise faults.
  void search_outwards(const lower::ClosestSearch& search, const Variable& found, Block done) {
    GraphCall source(body_, expr_, search.source);
    const auto outer_premises = body_.scope.premises;
    body_.attempt([&] {
      const Val from = *codegen::emit(body_, expr_[1]);
      ir_.when(ir_.below(from, side()) & (source.side() > ir_.i32(0)), [&] {
        for (const Expr* premise : search.premises)
          body_.scope.premises.emplace(premise, codegen::emit(body_, *premise));
        const Val table = load_field(view(), &abi::GraphView::by_distance, body_.fixed());
        const Val row = ir_.element(table, from * (side() + ir_.i32(1)), sizeof(int32_t));
        ir_.count(ir_.i32(0), side(), [&](Val rank, Block next) {
          const Value node = body_.load(int_, ir_.element(row, rank, sizeof(int32_t)), body_.fixed());
          const auto skip_unless = [&](Val passes) { ir_.when(!passes, [&] { ir_.jump(next); }); };
          ir_.when(*node < ir_.i32(0), [&] { ir_.jump(done); });
          if (search.source != expr_.as<check::GraphCall>().graph) {
            skip_unless(*node < source.side());
            skip_unless(source.table_entry(&abi::GraphView::cost, *node, *node) == ir_.i64(0));
          }
          for (const Expr* test : search.tests) skip_unless(*apply_lambda(body_, *test, node));
          body_.set(found, node);
          ir_.jump(done);
        });
        ir_.jump(done);
      });
    });
    body_.scope.premises = outer_premises;
  }

  Val node_of(const Value& cell) {
    if (cell.type->is(TypeKind::Optional) && !cell.type->element->is_cell()) return ir_.i32(-1);
    const Val table = load_field(view(), &abi::GraphView::node_of, body_.fixed());
    const Val node =
        ir_.load(Scalar::I32, ir_.element(table, *cell & ir_.i64(0xffff'ffff), 4), body_.fixed());
    return ir_.select(is_of(body_, cell, std::nullopt), node, ir_.i32(-1));
  }

  Value edit(abi::GraphEdit edit, Val cell, Val a, Val b) {
    body_.request(expr_.span, &abi::Services::edit_graph, graph_, ir_.i32(static_cast<int64_t>(edit)), cell,
                  a, b, ir_.i32(body_.generator.site(expr_.span)));
    return body_.unit();
  }

  Body& body_;
  Ir& ir_;
  const Expr& expr_;
  Val graph_;
  TypeRef int_;
  std::vector<Value> in_;
};

// A step's operands go to the fields of their type, in order.
void fill_graph_step(Body& body, const check::Graph& graph, const check::GraphStep& step, Val target) {
  Ir& ir = body.ir;
  std::vector<Val> ints;
  std::vector<Val> floats;
  std::vector<Val> flags;
  if (step.kind == check::GraphStep::Kind::Map) ints = {ir.i32(graph.map.width), ir.i32(graph.map.height)};
  if (step.kind == check::GraphStep::Kind::Copy && graph.base) ints = {ir.i32(index_of(*graph.base))};
  for (const Expr* operand : step.operands) {
    for (const Val part : emit(body, *operand).parts) {
      if (part.type() == Scalar::F32) {
        floats.push_back(part);
      } else {
        (part.type() == Scalar::Bool ? flags : ints).push_back(part);
      }
    }
  }
  const auto store_all = [&](const std::vector<Val>& values, Val first, uint32_t stride) {
    for (uint32_t i = 0; i < values.size(); ++i) ir.store(values[i], ir.offset(first, int64_t{i} * stride));
  };
  ir.clear(target, sizeof(abi::GraphStep));
  static_assert(static_cast<int>(check::GraphStep::Kind::WithoutNode) ==
                static_cast<int>(abi::GraphStep::Kind::WithoutNode));
  store_field(target, &abi::GraphStep::kind, ir.i32(static_cast<int64_t>(step.kind)));
  store_field(target, &abi::GraphStep::has_numbers, ir.i32(floats.empty() ? 0 : 1));
  store_all(ints, address_of(target, &abi::GraphStep::a), sizeof(int32_t));
  store_all(floats, address_of(target, &abi::GraphStep::numbers), sizeof(float));
  store_all(flags, address_of(target, &abi::GraphStep::diagonal), 1);
  if (step.kind == check::GraphStep::Kind::Map)
    store_field(target, &abi::GraphStep::open, ir.text(graph.map.open));
}

}  // namespace

Value emit_graph_call(Body& body, const Expr& expr) {
  return GraphCall(body, expr, expr.as<check::GraphCall>().graph).emit();
}

Function graph_builder_function(Generator& generator, check::GraphId id) {
  return generator.function({"graph." + std::to_string(index_of(id)), {}, Mode::Host}, [id](Body& body) {
    const check::Graph& graph = body.program.graphs[id];
    const Val target = body.ir.stack_bytes(sizeof(abi::GraphStep));
    for (const check::GraphStep& step : graph.steps) {
      fill_graph_step(body, graph, step, target);
      body.request(step.span, &abi::Services::build_graph, body.ir.i32(index_of(id)), target);
    }
  });
}

}  // namespace gai::codegen
