// The queries and edits of a graph. A graph is no value, so its name stands right before the method.
#include <algorithm>

#include "compiler/check/code/builtins.h"
#include "compiler/check/code/code.h"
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
      {GraphMethod::Neighbours, {"n"}, {Node}, Nodes},
      {GraphMethod::HasEdge, {"a", "b"}, {Node, Node}, Bool},
      {GraphMethod::Position, {"n"}, {Node}, Position},
      {GraphMethod::Nearest, {"p"}, {Position}, Node},
      {GraphMethod::Distance, {"a", "b"}, {Node, Node}, MaybeCost},
      {GraphMethod::Path, {"a", "b"}, {Node, Node}, Nodes},
      {GraphMethod::NextStep, {"a", "b"}, {Node, Node}, Node},
      {GraphMethod::Closest, {"nodes", "from"}, {Nodes, Node}, MaybeNode},
      {GraphMethod::NodeOf, {"c"}, {Cell}, MaybeNode},
      {GraphMethod::Contains, {"c"}, {Cell}, Bool},
      {GraphMethod::CellsAt, {"n"}, {Node}, Cells},
      {GraphMethod::Around, {"n", "T"}, {Node, CellType}, Cells},
      {GraphMethod::AddEdge, {"a", "b"}, {Node, Node}, Nothing},
      {GraphMethod::RemoveEdge, {"a", "b"}, {Node, Node}, Nothing},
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
  std::vector<std::string> known;
  for (const GraphSignature& signature : graph_signatures()) known.emplace_back(signature.name());
  return unknown_method(cx, cx.program.graphs[graph].name, site, known);
}

}  // namespace

ExprRef call_graph_method(Context& cx, GraphId graph, const CallSite& site) {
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
    const ast::Expr& argument = *(*bound)[i];
    const Shape shape = signature->parameters[i];
    if (shape == Shape::CellType) {
      call->type = cx.types.list(check_type_argument(cx, argument, site.name));
    } else if (shape == Shape::Cell) {
      call->operands.push_back(check_cell(cx, argument, backticked(site.name)));
    } else {
      call->operands.push_back(check_as(cx, argument, type_of_shape(cx, shape, graph, site.span)));
    }
  }
  return call;
}

}  // namespace gai::check
