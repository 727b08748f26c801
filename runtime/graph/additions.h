// What the host has added to an extern graph since its world started. The graph that it built before the
// start is the base, which a save leaves out because the host builds it again. The additions are state: they
// are saved, and a rollback takes them back.
//
// They are kept as the difference from the base, so the order in which they were made does not matter.
#pragma once

#include <memory_resource>
#include <optional>
#include <span>
#include <vector>

#include "runtime/graph/growth.h"
#include "runtime/graph/shape.h"

namespace gai::runtime {

struct AddedNode {
  int32_t node;
  std::optional<Position> position;
  bool operator==(const AddedNode&) const = default;
};

// An arc that is new, or has another cost than in the base. The cost is kNoRoute where an edge has become
// one-way.
struct ChangedArc {
  int32_t from;
  int32_t to;
  RouteCost cost;
  bool operator==(const ChangedArc&) const = default;
};

// Both lists are in ascending order.
struct AdditionsView {
  std::span<const AddedNode> nodes;
  std::span<const ChangedArc> arcs;

  size_t size() const { return nodes.size() + arcs.size(); }
  bool operator==(const AdditionsView& other) const;
};

class Additions {
 public:
  explicit Additions(std::pmr::memory_resource* memory) : nodes_(memory), arcs_(memory) {}

  AdditionsView view() const { return {nodes_, arcs_}; }
  void assign(AdditionsView other);
  // `shape` has all the nodes of `base`. Neither is inverted.
  void assign_difference(const GraphShape& base, const GraphShape& shape);
  // Notes an arc's new cost, and what it costs in the base.
  void set_arc(ChangedArc arc, RouteCost in_base);
  // After this, two calls of `set_arc` allocate nothing.
  void make_room() { reserve_growing(arcs_, arcs_.size() + 2); }

 private:
  std::pmr::vector<AddedNode> nodes_;
  std::pmr::vector<ChangedArc> arcs_;
};

// A hash of all the nodes, positions, terrain, arcs and costs. It is 0 for an empty graph. It is a sum, so
// that one part can be swapped for another.
uint64_t digest_of(const GraphShape& shape);
uint64_t digest_of(const ChangedArc& arc);
uint64_t digest_of(int32_t node, Terrain terrain);

// The bare cost of the arc between two node numbers, or kNoRoute.
RouteCost cost_between(const GraphShape& shape, int32_t from, int32_t to);

}  // namespace gai::runtime
