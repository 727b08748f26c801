// The working memory of a Router's queries on one thread, and the searches that it keeps for popular targets.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <memory_resource>
#include <vector>

#include "runtime/graph/open_list.h"

namespace gai::runtime {

// How much of a route a query needs.
enum class RouteDetail : uint8_t { Cost, FirstStep, Nodes };

// A link to a waypoint of a RouteNetwork.
struct Link {
  int32_t node;
  int32_t id;
  RouteCost cost;
};

// A search that spreads backwards from a target, and labels each waypoint with its cost to get there.
struct SearchTree {
  struct Label {
    RouteCost cost;
    RouteCost estimate;  // of the cost from the start to here
    uint32_t mark;       // tells which search wrote the label, so that none has to clear them
    uint32_t access;     // its place among the start's links, if the link in that place leads here
  };

  explicit SearchTree(std::pmr::memory_resource* memory) : labels(memory), open(memory), exits(memory) {}

  std::pmr::vector<Label> labels;
  uint32_t epoch = 0;
  OpenList open;
  std::pmr::vector<Link> exits;  // from the network to the target
};

// A target in one state of one graph.
struct TargetKey {
  const void* router = nullptr;
  uint64_t version = 0;
  int32_t target = 0;
  bool operator==(const TargetKey&) const = default;
};

// A tree that was grown without a heuristic, and so serves every start. It grows only as far as they need.
struct FlowField {
  SearchTree tree;
  TargetKey key{};
  std::shared_ptr<const void> router{};  // keeps the address in `key` from being given to another Router
  uint64_t last_used = 0;
};

struct RouterScratch {
  struct Demand {
    TargetKey key;
    int64_t visits = 0;  // by the searches for this target so far
  };
  struct Choice {
    int32_t id;
    uint32_t tried;   // how many of its links
    RouteCost spent;  // from the start to here
  };

  explicit RouterScratch(std::pmr::memory_resource* memory)
      : tree(memory), access(memory), choices(memory), fields(memory) {}

  SearchTree tree;
  std::pmr::vector<Link> access;  // from the start to the network
  std::pmr::vector<Choice> choices;
  std::array<Demand, 61> demands{};  // a hash table in which a new target replaces the old
  std::pmr::vector<FlowField> fields;
  uint64_t queries = 0;
};

}  // namespace gai::runtime
