// A graph's declaration becomes the steps that build it: listed nodes and edges, a grid, a map, or changes
// to another graph.
#include <algorithm>

#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/declare/declare.h"
#include "compiler/check/declare/imports.h"
#include "compiler/check/declare/tile_map.h"
#include "compiler/check/limits.h"
#include "compiler/check/scope.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/typing/fold.h"

namespace gai::check {
namespace {

class GraphChecker {
 public:
  GraphChecker(Context& cx, GraphId id) : cx_(cx), graph_(cx.program.graphs[id]), info_(cx.graphs[id]) {}

  void check(const ast::Graph& written) {
    if (written.is_extern) {
      take_position_from_trackers();
    } else if (!written.value) {
      check_listing(written);
    } else if (!check_source(*written.value)) {
      position_ = cx_.error_type;
    }
    graph_.position = position_ != nullptr ? position_ : cx_.types.basic(TypeKind::Point);
  }

 private:
  using Kind = GraphStep::Kind;

  ExprRef constant(ExprRef value) {
    return with_purity_limit(cx_, value, Limit::Constant, "a part of a graph");
  }
  ExprRef constant(const ast::Expr& written, TypeRef type) { return constant(check_as(cx_, written, type)); }

  // As a literal if it can be worked out here. Otherwise it is checked when the graph is built.
  ExprRef whole_number(const ast::Expr& written, std::string_view what, int32_t low, int32_t high) {
    const ExprRef value = constant(written, cx_.int_type);
    if (!fold(cx_, value)) return value;
    const auto number = known_int(cx_, value, what, low, high);
    return number ? cx_.make(Op::Literal, cx_.int_type, written.span, {}, *number) : cx_.error(written.span);
  }
  ExprRef node(const ast::Expr& written) { return whole_number(written, "a node", 0, kMaxNodes - 1); }

  void take_position_from_trackers() {
    for (const MemberId id : info_.trackers) {
      const Member& var = cx_.program.members[id];
      const TypeRef type = demand_type(cx_, var.type, cx_.member_tasks[id], var.span);
      if (type->is(TypeKind::Point3)) position_ = type;
    }
  }

  void check_listing(const ast::Graph& written) {
    for (const auto& [span, id, position] : written.nodes) {
      GraphStep step{Kind::Node, span, {node(*id)}};
      if (position) {
        const ExprRef place = check_value(cx_, *position);
        if (position_ == nullptr && is_point(place->type)) position_ = place->type;
        step.operands.push_back(constant(
            coerce(cx_, place, position_ != nullptr ? position_ : cx_.types.basic(TypeKind::Point))));
      }
      graph_.steps.push_back(std::move(step));
    }
    info_.has_positions =
        std::ranges::any_of(graph_.steps, [](const GraphStep& step) { return step.operands.size() > 1; });
    for (const ast::GraphEdge& edge : written.edges) {
      GraphStep step{edge.one_way ? Kind::Arc : Kind::Edge, edge.span, {node(*edge.from), node(*edge.to)}};
      if (edge.cost)
        step.operands.push_back(not_negative(cx_, constant(*edge.cost, cx_.float_type), "an edge's cost"));
      graph_.steps.push_back(std::move(step));
    }
  }

  bool check_source(const ast::Expr& value) {
    const Override deeper(cx_.depth, cx_.depth + 1);
    if (const auto base = name_in(cx_, value)) return copy_graph(*base);
    const auto* call = std::get_if<ast::Call>(&value.node);
    if (const auto* method = call != nullptr ? std::get_if<ast::Field>(&call->callee->node) : nullptr) {
      return check_source(*method->object) && derive(call_site(method->name, call->arguments, value.span));
    }
    if (const auto* maker = call != nullptr ? std::get_if<ast::Identifier>(&call->callee->node) : nullptr) {
      const CallSite site = call_site(maker->name, call->arguments, value.span);
      if (site.name == "grid") return make_grid(site);
      if (site.name == "load_map") return load_map(site);
    }
    if (std::holds_alternative<ast::Error>(value.node)) return false;
    cx_.report(diag::BadGraph, value.span)
        .hint("use `grid(width, height)`, `load_map(path)` or another graph, as in `room.copy()`");
    return false;
  }

  bool copy_graph(const ast::Name& name) {
    const auto symbol = resolve(cx_, name, {{NameKind::Graph}, "graph"});
    if (!symbol) return false;
    const auto id = symbol->as<GraphId>();
    const Graph& base = cx_.program.graphs[id];
    if (base.is_extern) {
      cx_.report(diag::DerivedFromExtern, name.span, name.text).label(base.span, "declared here");
      return false;
    }
    position_ = demand_type(cx_, base.position, cx_.graphs[id].task, name.span);
    if (failed(position_)) return false;
    info_.has_positions = cx_.graphs[id].has_positions;
    graph_.base = id;
    graph_.steps.push_back({Kind::Copy, name.span});
    return true;
  }

  bool derive(const CallSite& site) {
    if (site.name == "copy") return bind_arguments(cx_, site, {}).has_value();
    if (site.name == "invert") return add_change(Kind::Invert, site, {});
    if (site.name == "without_edge") return add_change(Kind::WithoutEdge, site, {"a", "b"});
    if (site.name == "without_node") return add_change(Kind::WithoutNode, site, {"n"});
    if (!site.name.empty())
      unknown_method(cx_, "graph =", site, {"copy", "invert", "without_edge", "without_node"});
    return false;
  }

  bool add_change(Kind kind, const CallSite& site, const Slots& slots) {
    const auto bound = bind_arguments(cx_, site, slots);
    if (!bound) return false;
    GraphStep step{kind, site.span};
    for (const ast::Expr* argument : *bound) step.operands.push_back(node(*argument));
    graph_.steps.push_back(std::move(step));
    return true;
  }

  bool make_grid(const CallSite& site) {
    const auto bound =
        bind_arguments(cx_, site, {"width", "height", {"diagonal", true}, {"wrap", true}, {"cost", true}});
    if (!bound) return false;
    const ExprRef width = whole_number(*(*bound)[0], "a grid's width", 1, INT32_MAX);
    const ExprRef height = whole_number(*(*bound)[1], "a grid's height", 1, INT32_MAX);
    const auto flag = [&](const ast::Expr* given) -> ExprRef {
      return given != nullptr ? constant(*given, cx_.bool_type)
                              : cx_.make(Op::Literal, cx_.bool_type, site.span, {}, false);
    };
    graph_.steps.push_back({Kind::Grid, site.span, {width, height, flag((*bound)[2]), flag((*bound)[3])}});
    if (failed(width) || failed(height)) return false;
    if (const ast::Expr* cost = (*bound)[4]) add_costs(*cost, width, height);
    if (width->op != Op::Literal || height->op != Op::Literal) return true;
    if (int64_t{width->as<int32_t>()} * height->as<int32_t>() <= kMaxNodes) return true;
    cx_.report(diag::TooMany, site.span, kMaxNodes, "nodes in a graph");
    return false;
  }

  // The step's operand is `(0..width * height).map(cost)`.
  void add_costs(const ast::Expr& written, ExprRef width, ExprRef height) {
    const Span span = written.span;
    const TypeRef factor = cx_.types.optional(cx_.float_type);
    const ExprRef cost = check_lambda(cx_, written, "cost:", cx_.int_type, factor);
    if (failed(cost)) return;
    const ExprRef first = cx_.make(Op::Literal, cx_.int_type, span, {}, int32_t{0});
    const ExprRef end = cx_.make(Op::Multiply, cx_.int_type, span, {width, height});
    const ExprRef tiles = cx_.make(Op::Range, cx_.types.list(cx_.int_type), span, {first, end});
    const ExprRef costs = cx_.make(Op::Builtin, cx_.types.list(factor), span, {tiles, cost}, Builtin::Map);
    graph_.steps.push_back({Kind::Costs, span, {constant(costs)}});
  }

  bool load_map(const CallSite& site) {
    const auto bound = bind_arguments(cx_, site, {"path", {"open", true}});
    if (!bound) return false;
    const ExprRef written = check_as(cx_, *bound->front(), cx_.string_type);
    const auto path = known_text(cx_, written, "a map's path");
    if (!path) return false;
    const auto open = (*bound)[1] == nullptr
                          ? std::string(kUsualOpenTiles)
                          : known_text(cx_, check_as(cx_, *(*bound)[1], cx_.string_type), "`open`");
    const auto bytes = load_beside(cx_, *path, written->span);
    if (!open || !bytes) return false;
    auto map = read_tile_map(*bytes, *open);
    if (const auto* error = std::get_if<MapError>(&map)) {
      cx_.report(diag::BadMap, written->span, error->line, *path, error->message);
      return false;
    }
    graph_.map = std::get<TileMap>(std::move(map));
    graph_.steps.push_back({Kind::Map, site.span});
    return true;
  }

  Context& cx_;
  Graph& graph_;
  GraphInfo& info_;
  TypeRef position_ = nullptr;
};

}  // namespace

GraphId declare_graph(Context& cx, const ast::Graph& graph) {
  const GraphId id = cx.program.graphs.add({graph.name.text, graph.name.span, graph.is_extern});
  const auto check = [&cx, id, &graph] {
    GraphChecker(cx, id).check(graph);
    // Its base has been demanded, and so is in the order already.
    cx.program.graph_order.push_back(id);
  };
  cx.graphs.add({cx.tasks.add({.name = graph.name.text, .kind = NameKind::Graph, .run = check})});
  return id;
}

}  // namespace gai::check
