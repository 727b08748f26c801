#include "runtime/snapshot/saved_graphs.h"

namespace gai::runtime {
namespace {

void write_additions(ByteWriter& out, AdditionsView additions) {
  out.count(additions.nodes.size());
  for (const auto& [node, position] : additions.nodes) {
    out.u32(node);
    out.flag(position.has_value());
    for (const float coordinate : position.value_or(Position{})) out.f32(coordinate);
  }
  out.count(additions.arcs.size());
  for (const ChangedArc& arc : additions.arcs) {
    out.u32(arc.from);
    out.u32(arc.to);
    out.u64(arc.cost);
  }
}

int32_t read_node(ByteReader& in) { return static_cast<int32_t>(in.u32()); }

AdditionsView read_additions(ByteReader& in, Arena& arena) {
  constexpr uint64_t kNodeBytes = 17;
  constexpr uint64_t kArcBytes = 16;
  const std::span nodes = take_zeros<AddedNode>(arena, in.count(kNodeBytes));
  for (AddedNode& added : nodes) {
    added.node = read_node(in);
    const bool has_position = in.flag();
    const Position position{in.f32(), in.f32(), in.f32()};
    if (has_position) added.position = position;
  }
  const std::span arcs = take_zeros<ChangedArc>(arena, in.count(kArcBytes));
  std::pair last(kNoNode, INT32_MAX);
  for (ChangedArc& arc : arcs) {
    arc = {read_node(in), read_node(in), static_cast<RouteCost>(in.u64())};
    expect_valid(std::pair(arc.from, arc.to) > last, "a graph's arcs are out of order");
    expect_valid(arc.cost == kNoRoute || (arc.cost >= 0 && arc.cost <= kMaxArcCost),
                 "a cost is out of range");
    last = {arc.from, arc.to};
  }
  return {nodes, arcs};
}

// Reads a cost or a factor, which may also be kAsBuilt or `other`.
RouteCost read_edited_cost(ByteReader& in, RouteCost other) {
  const auto cost = static_cast<RouteCost>(in.u64());
  expect_valid(cost == other || (cost >= kAsBuilt && cost <= kMaxArcCost), "a cost is out of range");
  return cost;
}

std::span<const EdgeEdit> read_edge_edits(ByteReader& in, Arena& arena) {
  constexpr uint64_t kLeastEditBytes = 9;
  const std::span edits = take_zeros<EdgeEdit>(arena, in.count(kLeastEditBytes));
  std::pair last(kNoNode, INT32_MAX);
  for (EdgeEdit& edit : edits) {
    const int32_t a = read_node(in);
    const int32_t b = read_node(in);
    if (in.version() >= 2) {
      edit = {a, b, read_edited_cost(in, kNoRoute), read_edited_cost(in, kNoRoute)};
    } else {
      edit = in.flag() ? EdgeEdit::joined(a, b) : EdgeEdit::parted(a, b);
    }
    expect_valid(a <= b && std::pair(a, b) > last, "a graph's edits are out of order");
    last = {a, b};
  }
  return edits;
}

std::span<const NodeEdit> read_node_edits(ByteReader& in, Arena& arena) {
  constexpr uint64_t kEditBytes = 13;
  const std::span edits = take_zeros<NodeEdit>(arena, in.count(kEditBytes));
  int32_t last = kNoNode;
  for (NodeEdit& edit : edits) {
    edit = {read_node(in), static_cast<NodeEdit::Passage>(in.u8()), read_edited_cost(in, kAsBuilt)};
    expect_valid(edit.passage <= NodeEdit::Passage::Blocked, "a node is neither open nor blocked");
    expect_valid(edit.node > std::exchange(last, edit.node), "a graph's edits are out of order");
  }
  return edits;
}

}  // namespace

void write_graph(ByteWriter& out, const GraphImage& graph, size_t slots) {
  out.count(graph.edits.edges.size());
  for (const EdgeEdit& edit : graph.edits.edges) {
    out.u32(edit.a);
    out.u32(edit.b);
    out.u64(edit.forward);
    out.u64(edit.back);
  }
  for (size_t slot = 1; slot < slots; ++slot) out.u32(graph.node_of[slot]);
  out.u32(graph.width);
  write_additions(out, graph.additions);
  out.count(graph.edits.nodes.size());
  for (const NodeEdit& edit : graph.edits.nodes) {
    out.u32(edit.node);
    out.u8(static_cast<uint8_t>(edit.passage));
    out.u64(edit.factor);
  }
}

GraphImage read_graph(ByteReader& in, size_t slots, Arena& arena) {
  GraphImage graph{.edits = {.edges = read_edge_edits(in, arena)}};
  in.expect_room(slots - 1, sizeof(int32_t));
  const std::span nodes = take_zeros<int32_t>(arena, slots);
  for (int32_t& node : nodes.subspan(1)) node = read_node(in);
  graph.node_of = nodes.data();
  if (in.version() >= 2) {
    graph.width = static_cast<int32_t>(in.index_below(INT32_MAX));
    graph.additions = read_additions(in, arena);
    graph.edits.nodes = read_node_edits(in, arena);
  }
  return graph;
}

}  // namespace gai::runtime
