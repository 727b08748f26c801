// The methods of graphs. A small graph's routes are read from its tables in place; a large one's are searched
// for by the runtime.

#include "compiler/codegen/emit.h"

namespace gai::codegen {

using check::GraphMethod;

namespace {

class GraphCall {
 public:
  GraphCall(Body& body, const Expr& expr)
      : body_(body),
        llvm_(body.llvm),
        expr_(expr),
        graph_(llvm_.i32(index_of(expr.as<check::GraphCall>().graph))),
        int_(body.generator.type(TypeKind::Int)) {}

  Value emit() {
    const GraphMethod method = expr_.as<check::GraphCall>().method;
    if (method == GraphMethod::Around) return collect(body_, expr_);
    if (method == GraphMethod::Closest) return closest();
    in_ = emit_operands(body_, expr_);
    body_.settle();
    switch (method) {
      case GraphMethod::Nodes: return nodes();
      case GraphMethod::IsOpen: return ask(expr_.type, &abi::Services::is_open, *in_[0]);
      case GraphMethod::NodeAt:
        return unless_negative(ask(int_, &abi::Services::node_at, spill_position(body_, in_[0])));
      case GraphMethod::Sees:
        return search(expr_.type, &abi::Services::sees, spill_position(body_, in_[0]),
                      spill_position(body_, in_[1]));
      case GraphMethod::Connected: return search(expr_.type, &abi::Services::connected, *in_[0], *in_[1]);
      case GraphMethod::InReach: return search(expr_.type, &abi::Services::in_reach, *in_[0], *in_[1]);
      case GraphMethod::Neighbours: return ask(expr_.type, &abi::Services::neighbours, *in_[0]);
      case GraphMethod::HasEdge: return has_edge();
      case GraphMethod::Position: return position(*in_[0]);
      case GraphMethod::Nearest:
        return ask(int_, &abi::Services::nearest_node, spill_position(body_, in_[0]));
      case GraphMethod::Distance: return distance();
      case GraphMethod::BareDistance:
        return unless_negative(
            search(expr_.type->element, &abi::Services::bare_distance, *in_[0], *in_[1], *in_[2]));
      case GraphMethod::Path: return search(expr_.type, &abi::Services::path, *in_[0], *in_[1]);
      case GraphMethod::NextStep: return next_step();
      case GraphMethod::NodeOf: return unless_negative({int_, {node_of(in_[0])}});
      case GraphMethod::Contains: return {expr_.type, {node_of(in_[0]) >= llvm_.i32(0)}};
      case GraphMethod::CellsAt: return cells_at(*in_[0]);
      case GraphMethod::AddEdge: return edit(abi::GraphEdit::AddEdge, *in_[1], *in_[2], edge_options());
      case GraphMethod::RemoveEdge:
        return edit(abi::GraphEdit::RemoveEdge, *in_[1], llvm_.f32(0), llvm_.i32(0));
      case GraphMethod::Block: return edit(abi::GraphEdit::Block, *in_[0], llvm_.f32(0), llvm_.i32(0));
      case GraphMethod::Unblock: return edit(abi::GraphEdit::Unblock, *in_[0], llvm_.f32(0), llvm_.i32(0));
      case GraphMethod::SetCost:
        return edit(abi::GraphEdit::SetCost, *in_[0], *in_[1], llvm_.i32(abi::kGivesCost));
      case GraphMethod::AddRef: return edit_ref(abi::GraphEdit::AddRef, *in_[1]);
      case GraphMethod::Claim: return edit_ref(abi::GraphEdit::Claim, *in_[1]);
      case GraphMethod::ClearRef: return edit_ref(abi::GraphEdit::ClearRef, llvm_.i32(0));
      default: untranslatable(expr_);
    }
  }

 private:
  Val view() { return body_.view_entry(&abi::View::graphs, graph_); }
  Val side() { return load_field(view(), &abi::GraphView::side, body_.fixed()); }
  Val in_tables(Val a, Val b) { return llvm_.below(a, side()) & llvm_.below(b, side()); }

  Access tables() const { return body_.in_host() ? Access{} : region::kRoutes; }

  // Reads one entry of a table with rows of `width` entries. The table is empty if the graph is large.
  template <typename Entry>
  Val entry(const Entry* abi::GraphView::* field, Val rows, Val width, Val row, Val column, Val valid) {
    constexpr Scalar kType = scalar_of<Entry>();
    Val table = load_field(view(), field, body_.fixed());
    Val index = (row * width) + column;
    if (!body_.in_lanes()) return llvm_.load(kType, llvm_.element(table, index, sizeof(Entry)), tables());
    Val count = rows * width;
    if (!row.is_varying() && column.is_varying()) {
      table = llvm_.element(table, llvm_.select(llvm_.below(row, rows), row * width, llvm_.i32(0)),
                            sizeof(Entry));
      count = smaller(count, width);
      index = column;
    }
    return llvm_.look_up(valid, kType, table, count, index, abi::kTableWindow, tables());
  }

  // Takes the answer from the tables if they have it, and otherwise asks the runtime. Lanes give up instead
  // of asking.
  Value listed_or_asked(Val is_listed, TypeRef type, const std::function<Value()>& listed,
                        const std::function<Value()>& asked) {
    if (!body_.in_lanes()) return body_.choose(is_listed, type, listed, asked);
    body_.give_up_if(!is_listed);
    return listed();
  }

  // What a table, or else a service, says of the two nodes that are the operands.
  template <typename Entry>
  Value of_pair(TypeRef type, const Entry* abi::GraphView::* table, const std::function<Value()>& asked) {
    const Val is_listed = in_tables(*in_[0], *in_[1]);
    const auto listed = [&] {
      const Val found = entry(table, side(), side(), *in_[0], *in_[1], is_listed);
      return Value{type, {type->is(TypeKind::Bool) ? found != llvm_.i8(0) : found}};
    };
    return listed_or_asked(is_listed, type, listed, asked);
  }

  template <typename Service, typename... Arguments>
  Value ask(TypeRef type, Service service, Arguments... arguments) {
    return body_.ask(expr_.span, type, service, graph_, arguments...);
  }

  // The runtime charges a search to the context's frame, so that borrows this code's budget meanwhile.
  template <typename Service, typename... Arguments>
  Value search(TypeRef type, Service service, Arguments... arguments) {
    const auto steps_of = [](Val frame) {
      return load_field(frame, &abi::Frame::steps_left, region::kFrame);
    };
    const auto set_steps = [](Val frame, Val steps) {
      store_field(frame, &abi::Frame::steps_left, steps, region::kFrame);
    };
    const Val shared = address_of(body_.context, &abi::Context::frame);
    const Val earlier = steps_of(shared);
    const Val answer = body_.room_for(type);
    set_steps(shared, steps_of(body_.scope.frame));
    const Val problem = body_.service(service, graph_, arguments..., answer);
    const Val left = steps_of(shared);
    set_steps(shared, earlier);
    set_steps(body_.scope.frame, left);
    body_.raise_problem(problem, body_.generator.fault(expr_.span, abi::Problem::None));
    return body_.load(type, answer);
  }

  Value unless_negative(const Value& value) {
    return select(*value >= *body_.zero(value.type), some(llvm_, expr_.type, value), body_.zero(expr_.type));
  }

  Value nodes() {
    Value listed = body_.load(expr_.type, address_of(view(), &abi::GraphView::nodes), body_.fixed());
    return listed_or_asked(
        listed.length() >= llvm_.i32(0), expr_.type, [&] { return listed; },
        [&] { return ask(expr_.type, &abi::Services::nodes); });
  }

  Value has_edge() {
    return of_pair(expr_.type, &abi::GraphView::adjacent, [&] {
      return Value{expr_.type,
                   {body_.service(&abi::Services::has_edge, graph_, *in_[0], *in_[1]) != llvm_.i32(0)}};
    });
  }

  Value distance() {
    const TypeRef real = expr_.type->element;
    return unless_negative(of_pair(real, &abi::GraphView::distances,
                                   [&] { return search(real, &abi::Services::distance, *in_[0], *in_[1]); }));
  }

  Value next_step() {
    return of_pair(int_, &abi::GraphView::next,
                   [&] { return search(int_, &abi::Services::next_step, *in_[0], *in_[1]); });
  }

  Value position(Val node) {
    const size_t dimensions = body_.generator.shapes.of(expr_.type).size();
    const Val is_listed = llvm_.below(node, side());
    const auto listed = [&] {
      Value point{expr_.type};
      for (uint32_t i = 0; i < dimensions; ++i) {
        point.parts.push_back(
            entry(&abi::GraphView::positions, side(), llvm_.i32(3), node, llvm_.i32(i), is_listed));
      }
      return point;
    };
    const auto asked = [&] {
      Value point = ask(body_.generator.type(TypeKind::Point3), &abi::Services::position, node);
      point.parts.resize(dimensions);
      return Value{expr_.type, point.parts};
    };
    Value point = listed_or_asked(is_listed, expr_.type, listed, asked);
    return listed_or_asked(
        !is_nan(*point), expr_.type, [&] { return point; }, asked);  // which says what is missing
  }

  // On a small graph the nodes need no list: the closest is the one of least rank.
  Value closest() {
    const Val from = *codegen::emit(body_, expr_[1]);
    const Val count = side();
    const Val is_listed = llvm_.below(from, count);
    const Variable least = body_.variable({int_, {llvm_.i32(abi::kNoRank)}});
    std::optional<ListBuilder> nodes;
    if (!body_.in_lanes()) nodes.emplace(body_, body_.zero(expr_[0].type), expr_.span);
    for_each(body_, expr_[0], Walk::Whole, [&](const Value& node) {
      const auto rank = [&] {
        // The last row stands for every unknown node.
        const Val row = llvm_.select(llvm_.below(*node, count), *node, count);
        const Val own = entry(&abi::GraphView::ranks, count + llvm_.i32(1), count, row, from, is_listed);
        body_.set(least, {int_, {smaller(*body_.get(least), own)}});
      };
      if (nodes) {
        llvm_.when(is_listed, rank, [&] { nodes->add(node); }, Likely::True);
      } else {
        body_.unless_idle(body_.unit().type, [&] {
          rank();
          return body_.unit();
        });
      }
    });
    const auto listed = [&] {
      const Val rank = *body_.get(least);
      return Value{int_,
                   {llvm_.select(rank < llvm_.i32(abi::kNoRank), rank & llvm_.i32(abi::kRankedNodeMask),
                                 llvm_.i32(-1))}};
    };
    const auto asked = [&] {
      const Value list = nodes ? nodes->finish() : body_.zero(expr_[0].type);
      return search(int_, &abi::Services::closest, list.data(), list.length(), from);
    };
    return unless_negative(listed_or_asked(is_listed, int_, listed, asked));
  }

  Value cells_at(Val node) {
    const auto asked = [&] { return ask(expr_.type, &abi::Services::cells_at, node); };
    if (body_.in_host()) return asked();
    const auto listed = [&] {
      const Val lists = load_field(view(), &abi::GraphView::occupants, body_.fixed());
      return body_.load(expr_.type, llvm_.element(lists, node, llvm_.size_of<abi::List>()), body_.fixed());
    };
    const Variable cells = body_.variable(body_.zero(expr_.type));
    llvm_.when(
        llvm_.below(node, load_field(view(), &abi::GraphView::occupied_side, body_.fixed())),
        [&] { body_.set(cells, listed()); }, [&] { body_.set(cells, asked()); }, Likely::True);
    return body_.get(cells);
  }

  Val node_of(const Value& cell) {
    if (cell.type->is(TypeKind::Optional) && !cell.type->element->is_cell()) return llvm_.i32(-1);
    const Val table = load_field(view(), &abi::GraphView::node_of, body_.fixed());
    const Val slot = llvm_.convert(*cell, Scalar::I32);
    const Val node = cell.location && cell.location->is_block
                         ? llvm_.load_mostly_in_order(Scalar::I32, table, slot, tables())
                         : llvm_.load(Scalar::I32, llvm_.element(table, slot, sizeof(int32_t)), tables());
    return llvm_.select(is_of(body_, cell, std::nullopt), node, llvm_.i32(-1));
  }

  Val edge_options() {
    const auto bit = [&](const Value& flag, uint32_t value) {
      return llvm_.select(*flag, llvm_.i32(value), llvm_.i32(0));
    };
    return bit(in_[3], abi::kOneWay) | bit(in_[4], abi::kGivesCost) | bit(in_[5], abi::kGivesDirection);
  }

  // The first operand is a node.
  Value edit(abi::GraphEdit edit, Val other, Val cost, Val options) {
    body_.request(expr_.span, &abi::Services::edit_graph, graph_, llvm_.i32(static_cast<int64_t>(edit)),
                  *in_[0], other, cost, options, body_.generator.site(expr_.span));
    return body_.unit();
  }

  Value edit_ref(abi::GraphEdit edit, Val node) {
    body_.request(expr_.span, &abi::Services::edit_ref, graph_, llvm_.i32(static_cast<int64_t>(edit)),
                  *in_[0], node);
    return body_.unit();
  }

  Body& body_;
  LlvmBuilder& llvm_;
  const Expr& expr_;
  Val graph_;
  TypeRef int_;
  std::vector<Value> in_;
};

}  // namespace

Value emit_graph_call(Body& body, const Expr& expr) { return GraphCall(body, expr).emit(); }

}  // namespace gai::codegen
