#include "runtime/snapshot/graph_transfer.h"

#include "runtime/world/state.h"

namespace gai::runtime {
namespace {

// From the node numbers of one graph to those of its successor.
class Renumbering {
 public:
  Renumbering(int32_t old_width, int32_t width) : old_width_(old_width), width_(width) {}

  bool changes_numbers() const { return old_width_ != 0 && width_ != 0 && old_width_ != width_; }

  // kNoNode for a tile in a column that has been cut off.
  int32_t operator()(int32_t node) const {
    if (!changes_numbers() || node < 0) return node;
    const int32_t x = node % old_width_;
    const int64_t number = (int64_t{node / old_width_} * width_) + x;
    return x < width_ && number <= INT32_MAX ? static_cast<int32_t>(number) : kNoNode;
  }

 private:
  int32_t old_width_;
  int32_t width_;
};

// This and the next count what has lost its node.
size_t move_edits(EditsView old, Renumbering renumber, Graphs& graphs, uint32_t index, Arena& arena) {
  const std::span edges = take_zeros<EdgeEdit>(arena, old.edges.size());
  const std::span nodes = take_zeros<NodeEdit>(arena, old.nodes.size());
  size_t edge_count = 0;
  size_t node_count = 0;
  for (const auto& [a, b, forward, back] : old.edges) {
    if (renumber(a) != kNoNode && renumber(b) != kNoNode)
      edges[edge_count++] = {renumber(a), renumber(b), forward, back};
  }
  for (const auto& [node, passage, factor] : old.nodes) {
    if (renumber(node) != kNoNode) nodes[node_count++] = {renumber(node), passage, factor};
  }
  const EditsView moved{edges.first(edge_count), nodes.first(node_count)};
  return old.size() - moved.size() + graphs.set_edits(index, moved);
}

size_t move_refs(const int32_t* node_of, Renumbering renumber, State& state, int32_t index) {
  size_t lost = 0;
  for (uint32_t type = 0; type < state.cells.type_count(); ++type) {
    for (const abi::Ref cell : state.cells.refs(type)) {
      if (node_of[slot_of(cell)] == kNoNode) continue;
      const int32_t node = renumber(node_of[slot_of(cell)]);
      if (index != kNoMatch && state.graphs.graph(index).is_open(node)) {
        state.graphs.edit_ref(index, abi::GraphEdit::AddRef, cell, node);
      } else {
        ++lost;
      }
    }
  }
  return lost;
}

// Where the tile is gone, the value becomes -1. Counts the values that change.
size_t renumber_column(Cells& cells, uint32_t type, uint32_t column, Renumbering renumber) {
  if (cells.schema(column).type->kind != abi::Kind::Int) return 0;
  size_t changed = 0;
  for (int32_t& node : std::span(static_cast<int32_t*>(cells.at(column, 0)), cells.count(type))) {
    const int32_t renumbered = renumber(node);
    changed += std::exchange(node, renumbered) != renumbered ? 1 : 0;
  }
  cells.touch(column);
  return changed;
}

// Without this, the next iteration would put their cells back on the old numbers.
void renumber_trackers(const MigrationPlan& plan, Renumbering renumber, State& state, int32_t index,
                       Report& report) {
  Cells& cells = state.cells;
  for (uint32_t type = 0; type < cells.type_count(); ++type) {
    for (uint32_t column = cells.first_column(type); column < cells.end_column(type); ++column) {
      const abi::Column& var = cells.schema(column);
      if (var.role != abi::Role::Var || var.tracks != index || plan.columns[column].index == kNoMatch)
        continue;
      const size_t changed = renumber_column(cells, type, column, renumber);
      if (changed == 0) continue;
      report.add(Change::Kind::Converted, {state.module.cell_types[type].name, var.name},
                 "renumbered `%s` in %zu cell%s, as `%.200s` has another width", changed, plural_s(changed),
                 state.module.graphs[index].name);
    }
  }
  state.begin_epoch();
}

}  // namespace

void transfer_graphs(const Image& old, const MigrationPlan& plan, State& state, Report& report,
                     Arena& arena) {
  for (uint32_t old_index = 0; old_index < old.graphs.size(); ++old_index) {
    const GraphImage& graph = old.graphs[old_index];
    const int32_t index = plan.graphs.new_of[old_index];
    const Renumbering renumber(graph.width, index != kNoMatch ? width_of(state.graphs.graph(index)) : 0);
    const size_t lost_edits = index != kNoMatch
                                  ? move_edits(graph.edits, renumber, state.graphs, index, arena)
                                  : graph.edits.size();
    const size_t lost_refs = move_refs(graph.node_of, renumber, state, index);
    if (renumber.changes_numbers()) renumber_trackers(plan, renumber, state, index, report);
    if (lost_edits + lost_refs == 0) continue;
    report.add(Change::Kind::Dropped, QualifiedName(old.schema->graphs[old_index].name),
               "the graph `%s` no longer has the nodes of %zu edit%s and %zu ref%s", lost_edits,
               plural_s(lost_edits), lost_refs, plural_s(lost_refs));
  }
}

}  // namespace gai::runtime
