// Builds a Graph step by step: from nodes and edges, as a grid, or from another graph. A step that fails, or
// that runs out of memory, changes nothing.
#pragma once

#include <cstdint>
#include <map>
#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "runtime/graph/additions.h"
#include "runtime/graph/graph.h"

namespace gai::runtime {

struct GraphLimits {
  int32_t nodes = 1 << 24;  // every node number is below this
};

class GraphBuilder {
 public:
  explicit GraphBuilder(std::pmr::memory_resource* memory, GraphLimits limits = {});

  [[nodiscard]] GraphError add_node(int32_t node, const std::optional<Position>& position = std::nullopt);
  // An edge goes both ways and an arc one way, between nodes that were added before. Without a cost it
  // costs the distance, or 1. Where a pair is joined twice, the cheaper cost counts.
  [[nodiscard]] GraphError add_edge(int32_t a, int32_t b, std::optional<float> cost = std::nullopt);
  [[nodiscard]] GraphError add_arc(int32_t from, int32_t to, std::optional<float> cost = std::nullopt);

  // Gives a node its factor, or blocks it if there is none.
  [[nodiscard]] GraphError set_terrain(int32_t node, std::optional<float> factor);

  // These replace whatever was built so far.
  [[nodiscard]] GraphError grid(int32_t width, int32_t height, bool diagonal, bool wrap);
  // `open` has a byte for each tile, row by row: 0 for a blocked one.
  [[nodiscard]] GraphError tile_map(int32_t width, int32_t height, std::span<const uint8_t> open);
  void copy(const Graph& graph) { copy(graph.shape()); }
  void copy(const GraphShape& shape);

  // Makes the additions again, and counts those that fail, such as arcs to unknown nodes. A node that is
  // there already stays as it is. If memory runs out, some may have been made.
  size_t add_all(AdditionsView additions);

  // Joins exactly the pairs of different nodes that were joined in neither direction.
  void invert();
  [[nodiscard]] GraphError without_edge(int32_t a, int32_t b);
  [[nodiscard]] GraphError without_node(int32_t node) { return set_terrain(node, std::nullopt); }

  // How many nodes and arcs have been made by steps that rebuilt the whole graph. It is a measure of their
  // work.
  [[nodiscard]] int64_t made() const { return made_; }

  // Leaves the builder empty, even if memory runs out. An untouched builder gives the empty graph.
  [[nodiscard]] Graph finish();

 private:
  struct Arc {
    int32_t from;
    int32_t to;
    RouteCost cost;
    auto operator<=>(const Arc&) const = default;
  };

  [[nodiscard]] bool has_node(int32_t node) const;
  [[nodiscard]] std::optional<Position> position_of(int32_t node) const;
  [[nodiscard]] GraphError check_size(int32_t width, int32_t height) const;
  GraphError join(int32_t from, int32_t to, std::optional<float> cost, bool both_ways);
  void replace(GraphShape shape);
  [[nodiscard]] NodeSet merged_nodes() const;
  void merge_additions();

  std::pmr::memory_resource* memory_;
  GraphLimits limits_;
  GraphShape shape_;
  // These two are merged into `shape_` when it is next needed.
  std::pmr::map<int32_t, std::optional<Position>> added_nodes_;
  std::pmr::vector<Arc> added_arcs_;
  int64_t made_ = 0;
};

}  // namespace gai::runtime
