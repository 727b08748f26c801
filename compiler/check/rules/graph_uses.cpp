// Follows which nodes each graph has through the steps that build it, and checks the vars that track it.
#include "compiler/check/rules/rules.h"
#include "compiler/check/typing/conversions.h"
#include "compiler/check/wording.h"

namespace gai::check {
namespace {

// The nodes of one graph, as changes to those of its base.
class NodeSet {
 public:
  NodeSet() = default;
  NodeSet(const Graph& graph, const NodeSet* base)
      : graph_(&graph), base_(base), is_unsure_(base != nullptr && base->is_unsure_) {}

  void follow(Context& cx, const GraphStep& step) {
    using Kind = GraphStep::Kind;
    const auto& operands = step.operands;
    switch (step.kind) {
      case Kind::Node: add(cx, operands[0]); break;
      case Kind::Grid:
        is_unsure_ = !is_known(operands[0]) || !is_known(operands[1]);
        if (!is_unsure_) grid_area_ = operands[0]->as<int32_t>() * operands[1]->as<int32_t>();
        break;
      case Kind::Edge:
      case Kind::Arc:
      case Kind::WithoutEdge:
        require(cx, operands[0]);
        require(cx, operands[1]);
        break;
      case Kind::WithoutNode:
        if (require(cx, operands[0])) removed_.try_emplace(operands[0]->as<int32_t>(), operands[0]->span);
        break;
      default: break;
    }
  }

 private:
  static bool is_known(ExprRef number) { return number->op == Op::Literal; }

  bool has(int32_t node) const {
    const NodeSet* set = this;
    while (!set->removed_.contains(node) && set->base_ != nullptr) set = set->base_;
    const std::string& open = set->graph_->map.open;
    const auto tile = static_cast<size_t>(node);
    return !set->removed_.contains(node) &&
           (set->listed_.contains(node) || node < set->grid_area_ || (tile < open.size() && open[tile] != 0));
  }

  void add(Context& cx, ExprRef node) {
    is_unsure_ |= !is_known(node);
    if (!is_known(node)) return;
    if (const auto [first, is_new] = listed_.try_emplace(node->as<int32_t>(), node->span); !is_new) {
      cx.report(diag::Duplicate, node->span, "node " + std::to_string(first->first))
          .label(first->second, "first declared here");
    }
  }

  bool require(Context& cx, ExprRef node) const {
    if (!is_known(node) || is_unsure_) return false;
    const int32_t number = node->as<int32_t>();
    if (has(number)) return true;
    Report report = cx.report(diag::UnknownNode, node->span,
                              base_ != nullptr ? base_->graph_->name : graph_->name, number);
    if (const auto gone = removed_.find(number); gone != removed_.end()) {
      report.label(gone->second, "it is taken out here");
    } else if (base_ != nullptr) {
      report.label(base_->graph_->span, "declared here");
    } else if (grid_area_ == 0 && graph_->map.open.empty()) {
      report.hint("declare it with " + backticked("node " + std::to_string(number)));
    }
    return false;
  }

  const Graph* graph_ = nullptr;
  const NodeSet* base_ = nullptr;
  bool is_unsure_ = false;  // some number could not be worked out
  int32_t grid_area_ = 0;
  std::map<int32_t, Span> listed_;
  std::map<int32_t, Span> removed_;
};

void check_tracker(Context& cx, const Member& var, GraphId id) {
  const Graph& graph = cx.program.graphs[id];
  if (failed(var.type) || failed(graph.position) || var.type == cx.int_type) return;
  if (is_point(var.type) && !cx.graphs[id].has_positions) {
    cx.report(diag::NoPositions, var.span, var.name, graph.name)
        .hint("place the nodes with `at point(x, y)`, or track the graph with an `int`");
  } else if (var.type != graph.position) {
    cx.report(diag::UnsuitableType, var.span, backticked("tracks " + graph.name),
              "a var of type `int` or " + backticked(cx.name_of(graph.position)), cx.name_of(var.type));
  }
}

void check_one_ref_each(Context& cx, const Class& type) {
  std::map<GraphId, Span> tracked;
  for (const MemberId id : type.members) {
    const Member& var = cx.program.members[id];
    const auto graph = type.tracks.find(id);
    if (graph == type.tracks.end()) continue;
    if (const auto [first, is_new] = tracked.try_emplace(graph->second, var.span); !is_new) {
      cx.report(diag::Repeated, var.span,
                "a var that tracks " + backticked(cx.program.graphs[graph->second].name))
          .label(first->second, "it is here")
          .hint("a cell has one ref in a graph");
    }
  }
}

}  // namespace

void check_graph_uses(Context& cx) {
  std::vector<NodeSet> sets(cx.program.graphs.size());
  for (const GraphId id : cx.program.graph_order) {
    const Graph& graph = cx.program.graphs[id];
    if (failed(graph.position)) continue;
    NodeSet& nodes = sets[index_of(id)] = NodeSet(graph, graph.base ? &sets[index_of(*graph.base)] : nullptr);
    for (const GraphStep& step : graph.steps) nodes.follow(cx, step);
    for (const MemberId var : cx.graphs[id].trackers) check_tracker(cx, cx.program.members[var], id);
  }
  for (const Class& type : cx.program.classes) check_one_ref_each(cx, type);
}

}  // namespace gai::check
