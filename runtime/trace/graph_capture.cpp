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

// For each node, how many arcs leave it, and the indices of their ends. Empty if there are too many.
Blob describe_arcs(Recording& recording, const GraphShape& shape) {
  Words words(&recording.memory());
  for (int32_t from = 0; from < shape.nodes.size(); ++from) {
    const size_t count = words.size();
    words.push_back(0);
    shape.for_each_neighbour(from, [&](int32_t to) { words.push_back(static_cast<Word>(to)); });
    words[count] = static_cast<Word>(words.size() - count - 1);
    if (words.size() - from > kMostArcs) return 0;
  }
  return recording.tuple(words);
}

// A lattice's positions follow from its width. The arcs are those after `edits`.
Blob describe_graph(Recording& recording, const GraphShape& shape, Blob edits) {
  const Lattice lattice = shape.lattice.value_or(Lattice{});
  return recording.tuple({static_cast<Word>(lattice.width), static_cast<Word>(lattice.height),
                          describe_numbers(recording, shape.nodes.numbers()),
                          shape.lattice ? 0 : describe_positions(recording, shape.nodes),
                          describe_arcs(recording, shape), edits});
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
  if (is_new) recording.set(subject_->tracks[0], describe_graph(recording, graph.shape(), edits));
  recording.set(subject_->tracks[1], edits);
}

}  // namespace gai::runtime::trace
