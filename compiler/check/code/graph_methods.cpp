// The queries and edits of a graph. A graph is no value, so its name stands right before the method.
#include <algorithm>

#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
#include "compiler/check/typing/fold.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// The types of what a graph takes and gives.
enum class Shape : uint8_t {
  Nothing,
  Bool,
  Node,
  MaybeNode,
  Nodes,
  Cost,
  MaybeCost,
  Position,
  Cell,
  Cells,
  CellType
};

struct GraphSignature {
  std::string_view name() const { return operation_of(method).name; }

  GraphMethod method;
  Slots slots;
  std::vector<Shape> parameters;
  Shape result;
};

const std::vector<GraphSignature>& graph_signatures() {
  using enum Shape;
  static const std::vector<GraphSignature> kSignatures{
      {GraphMethod::Nodes, {}, {}, Nodes},
      {GraphMethod::IsOpen, {"n"}, {Node}, Bool},
      {GraphMethod::Neighbours, {"n"}, {Node}, Nodes},
      {GraphMethod::HasEdge, {"a", "b"}, {Node, Node}, Bool},
      {GraphMethod::Position, {"n"}, {Node}, Position},
      {GraphMethod::Nearest, {"p"}, {Position}, Node},
      {GraphMethod::NodeAt, {"p"}, {Position}, MaybeNode},
      {GraphMethod::Sees, {"p", "q"}, {Position, Position}, Bool},
      {GraphMethod::Connected, {"a", "b"}, {Node, Node}, Bool},
      {GraphMethod::InReach, {"n", "cost"}, {Node, Cost}, Nodes},
      {GraphMethod::Distance, {"a", "b"}, {Node, Node}, MaybeCost},
      {GraphMethod::BareDistance, {"a", "b", "limit"}, {Node, Node, Cost}, MaybeCost},
      {GraphMethod::Path, {"a", "b"}, {Node, Node}, Nodes},
      {GraphMethod::NextStep, {"a", "b"}, {Node, Node}, Node},
      {GraphMethod::Closest, {"nodes", "from"}, {Nodes, Node}, MaybeNode},
      {GraphMethod::NodeOf, {"c"}, {Cell}, MaybeNode},
      {GraphMethod::Contains, {"c"}, {Cell}, Bool},
      {GraphMethod::CellsAt, {"n"}, {Node}, Cells},
      {GraphMethod::Around, {"n", "T"}, {Node, CellType}, Cells},
      {GraphMethod::AddEdge,
       {"a", "b", {"cost", true}, {"one_way", true}},
       {Node, Node, Cost, Bool},
       Nothing},
      {GraphMethod::RemoveEdge, {"a", "b"}, {Node, Node}, Nothing},
      {GraphMethod::Block, {"n"}, {Node}, Nothing},
      {GraphMethod::Unblock, {"n"}, {Node}, Nothing},
      {GraphMethod::SetCost, {"n", "factor"}, {Node, Cost}, Nothing},
      {GraphMethod::AddRef, {"n"}, {Node}, Nothing},
      {GraphMethod::Claim, {"n"}, {Node}, Nothing},
      {GraphMethod::ClearRef, {}, {}, Nothing},
  };
  return kSignatures;
}

TypeRef type_of_shape(Context& cx, Shape shape, GraphId graph, Span use) {
  switch (shape) {
    case Shape::Bool: return cx.bool_type;
    case Shape::Node: return cx.int_type;
    case Shape::MaybeNode: return cx.types.optional(cx.int_type);
    case Shape::Nodes: return cx.types.list(cx.int_type);
    case Shape::Cost: return cx.float_type;
    case Shape::MaybeCost: return cx.types.optional(cx.float_type);
    case Shape::Position:
      return demand_type(cx, cx.program.graphs[graph].position, cx.graphs[graph].task, use);
    case Shape::Cells: return cx.types.list(cx.cell_type);
    default: return cx.unit_type;
  }
}

ExprRef unknown_graph_method(Context& cx, GraphId graph, const CallSite& site) {
  if (site.name.empty()) return check_failed_call(cx, site);
  if (site.name == "copy" || site.name == "invert" || site.name == "without_edge" ||
      site.name == "without_node") {
    cx.report(diag::Misplaced, site.name_span, site.name, "in a declaration that starts `graph name =`");
    return check_failed_call(cx, site);
  }
  std::vector<std::string> known{"id", "is_grid"};
  for (const GraphSignature& signature : graph_signatures()) known.emplace_back(signature.name());
  return unknown_method(cx, cx.program.graphs[graph].name, site, known);
}

// The graph that this one is derived from, or else itself.
const Graph& origin_of(const Context& cx, GraphId id) {
  const Graph* source = &cx.program.graphs[id];
  while (source->base) source = &cx.program.graphs[*source->base];
  return *source;
}

bool is_grid(const Context& cx, GraphId id) {
  return std::ranges::any_of(origin_of(cx, id).steps, [](const GraphStep& step) {
    return step.kind == GraphStep::Kind::Grid || step.kind == GraphStep::Kind::Map;
  });
}

// A behaviour may be given any graph, and can ask `is_grid`.
void require_tiles(Context& cx, GraphId id, const CallSite& site) {
  const Graph& graph = cx.program.graphs[id];
  const bool is_in_behaviour = cx.frame->owner && cx.program.classes[*cx.frame->owner].is_behaviour;
  if (is_in_behaviour || graph.position == nullptr || failed(graph.position) || is_grid(cx, id)) return;
  cx.report(diag::NotAGrid, site.name_span, site.name, graph.name)
      .label(origin_of(cx, id).span, "declared here");
}

// `id` and `is_grid` follow from the graph's declaration, so they are literals.
ExprRef declared_property(Context& cx, GraphId id, const CallSite& site) {
  if (!bind_arguments(cx, site, Slots{})) return cx.error(site.span);
  if (site.name == "id") return cx.make(Op::Literal, cx.int_type, site.span, {}, static_cast<int32_t>(id));
  // A graph's steps are known once the type of its positions is.
  if (failed(type_of_shape(cx, Shape::Position, id, site.span))) return cx.error(site.span);
  return cx.make(Op::Literal, cx.bool_type, site.span, {}, is_grid(cx, id));
}

// Stands for an option that was left out.
ExprRef unused_operand(Context& cx, Shape shape, Span span) {
  if (shape == Shape::Cost) return cx.make(Op::Literal, cx.float_type, span, {}, 0.0F);
  return cx.make(Op::Literal, cx.bool_type, span, {}, false);
}

}  // namespace

ExprRef call_graph_method(Context& cx, GraphId graph, const CallSite& site) {
  if (site.name == "id" || site.name == "is_grid") return declared_property(cx, graph, site);
  const auto& signatures = graph_signatures();
  const std::string_view name = site.name == "neighbors" ? "neighbours" : site.name;
  const auto signature = std::ranges::find(signatures, name, &GraphSignature::name);
  if (signature == signatures.end()) return unknown_graph_method(cx, graph, site);
  const auto bound = bind_arguments(cx, site, signature->slots);
  if (!bound) return cx.error(site.span);

  const GraphMethod method = signature->method;
  Expr* call = cx.make(Op::Graph, type_of_shape(cx, signature->result, graph, site.span), site.span, {},
                       GraphCall{graph, method});
  if (method == GraphMethod::AddRef || method == GraphMethod::Claim || method == GraphMethod::ClearRef) {
    call->operands.push_back(self_for(cx, site.name, site.name_span));
  }
  for (size_t i = 0; i < bound->size(); ++i) {
    const ast::Expr* argument = (*bound)[i];
    const Shape shape = signature->parameters[i];
    if (argument == nullptr) {
      call->operands.push_back(unused_operand(cx, shape, site.span));
    } else if (shape == Shape::Cost && signature->result == Shape::Nothing) {
      call->operands.push_back(not_negative(cx, check_as(cx, *argument, cx.float_type), "a cost"));
    } else if (shape == Shape::CellType) {
      call->type = cx.types.list(check_type_argument(cx, *argument, site.name));
    } else if (shape == Shape::Cell) {
      call->operands.push_back(check_cell(cx, *argument, backticked(site.name)));
    } else {
      call->operands.push_back(check_as(cx, *argument, type_of_shape(cx, shape, graph, site.span)));
    }
  }
  for (size_t i = 0; i < bound->size(); ++i) {
    if (signature->slots[i].is_optional)
      call->operands.push_back(cx.make(Op::Literal, cx.bool_type, site.span, {}, (*bound)[i] != nullptr));
  }
  if (method == GraphMethod::Sees || method == GraphMethod::NodeAt) require_tiles(cx, graph, site);
  return call;
}

}  // namespace gai::check
