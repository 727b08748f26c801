#include "runtime/trace/graph_capture.h"

#include <bit>

namespace gai::runtime::trace {
namespace {

// More arcs than this could not be told apart on a screen.
constexpr size_t kMostArcs = 200'000;

// Each edit is two nodes, and whether they are joined.
Blob describe_edits(Recording& recording, const Graph& graph) {
  Words words(&recording.memory());
  graph.for_each_edge_edit([&](const EdgeEdit& edit) {
    const bool is_joined = edit != EdgeEdit::parted(edit.a, edit.b);
    words.insert(words.end(), {static_cast<Word>(edit.a), static_cast<Word>(edit.b), is_joined ? 1U : 0U});
  });
  return recording.tuple(words);
}

// The bits of a node's factor, or of -1 if it is blocked.
Word describe_terrain(Terrain terrain) {
  return std::bit_cast<Word>(terrain.is_blocked ? -1.0F : cost_to_float(terrain.factor));
}

// Each edit is a node, and its terrain now.
Blob describe_node_edits(Recording& recording, const Graph& graph) {
  const GraphShape& shape = graph.shape();
  Words words(&recording.memory());
  graph.for_each_node_edit([&](const NodeEdit& edit) {
    words.insert(words.end(), {static_cast<Word>(edit.node),
                               describe_terrain(shape.terrain(shape.nodes.index_of(edit.node)))});
  });
  return recording.tuple(words);
}

// The terrain as it was built, run-length encoded: a terrain, then how many nodes in a row have it.
Blob describe_built_terrain(Recording& recording, const Graph& graph) {
  Words runs(&recording.memory());
  for (int32_t index = 0; index < graph.shape().nodes.size(); ++index) {
    const Word terrain = describe_terrain(graph.built_terrain(index));
    if (runs.empty() || runs[runs.size() - 2] != terrain) runs.insert(runs.end(), {terrain, 0});
    ++runs.back();
  }
  return recording.tuple(runs);
}

// The node numbers, run-length encoded: how many numbers are skipped, then how many are nodes.
Blob describe_numbers(Recording& recording, std::span<const int32_t> numbers) {
  Words runs(&recording.memory());
  int64_t next = 0;
  for (const int32_t number : numbers) {
    if (runs.empty() || number != next) runs.insert(runs.end(), {static_cast<Word>(number - next), 0});
    ++runs.back();
    next = int64_t{number} + 1;
  }
  return recording.tuple(runs);
}

Blob describe_positions(Recording& recording, const NodeSet& nodes) {
  Words words(&recording.memory());
  for (const Position& position : nodes.positions()) {
    for (const float coordinate : position) words.push_back(std::bit_cast<Word>(coordinate));
  }
  return recording.tuple(words);
}

// For each node, how many bare arcs leave it, and the indices of their ends. Empty if there are too many.
Blob describe_arcs(Recording& recording, const GraphShape& shape) {
  Words words(&recording.memory());
  for (int32_t from = 0; from < shape.nodes.size(); ++from) {
    const size_t count = words.size();
    words.push_back(0);
    shape.for_each_bare_target(from, [&](int32_t to) { words.push_back(static_cast<Word>(to)); });
    words[count] = static_cast<Word>(words.size() - count - 1);
    if (words.size() - from > kMostArcs) return 0;
  }
  return recording.tuple(words);
}

// A lattice's positions follow from its width. The arcs are those after `edits`.
Blob describe_graph(Recording& recording, const Graph& graph, Blob edits) {
  const GraphShape& shape = graph.shape();
  const Lattice lattice = shape.lattice.value_or(Lattice{});
  return recording.tuple({static_cast<Word>(lattice.width), static_cast<Word>(lattice.height),
                          describe_numbers(recording, shape.nodes.numbers()),
                          shape.lattice ? 0 : describe_positions(recording, shape.nodes),
                          describe_arcs(recording, shape), edits, describe_built_terrain(recording, graph)});
}

}  // namespace

void GraphCapture::capture(BlobEncoder& encoder) {
  Recording& recording = encoder.recording;
  const Graphs& graphs = encoder.state.graphs;
  const Graph& graph = graphs.graph(index_);
  subject_->last_frame = recording.frame();
  const bool is_new = builds_ != graphs.builds(index_);
  if (!is_new && version_ == graph.version()) return;
  builds_ = graphs.builds(index_);
  version_ = graph.version();

  const Blob edits = describe_edits(recording, graph);
  if (is_new) recording.set(subject_->tracks[0], describe_graph(recording, graph, edits));
  recording.set(subject_->tracks[1], edits);
  recording.set(subject_->tracks[2], describe_node_edits(recording, graph));
}

}  // namespace gai::runtime::trace
