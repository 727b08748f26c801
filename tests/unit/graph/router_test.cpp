// Edits grids and other graphs at random, beside a plain model, and compares their routes with Dijkstra's. A
// twin that gets only the net edits, and has no caches, must choose the very same routes.
#include <algorithm>
#include <map>
#include <queue>
#include <random>

#include <gtest/gtest.h>

#include "runtime/graph/builder.h"
#include "tests/support/metered_memory.h"

namespace gai::runtime {
namespace {

using Route = std::vector<int32_t>;

Route route_of(std::span<const int32_t> nodes) { return {nodes.begin(), nodes.end()}; }

struct GridModel {
  GridModel(const Lattice& layout, bool has_tiles)
      : lattice(layout), has_tiles(has_tiles), terrain(layout.width * layout.height), arcs(terrain.size()) {
    for (int32_t a = 0; a < size(); ++a) {
      for (int32_t b = 0; b < size(); ++b) {
        const auto [dx, dy] = apart(a, b);
        if (dx + dy == 1 || (dx == 1 && dy == 1 && lattice.diagonal))
          arcs[a][b] = dx == dy ? kDiagonalCost : kUnitCost;
      }
    }
  }

  int32_t size() const { return static_cast<int32_t>(terrain.size()); }

  std::pair<int32_t, int32_t> apart(int32_t a, int32_t b) const {
    const int32_t dx = std::abs(a % lattice.width - b % lattice.width);
    const int32_t dy = std::abs(a / lattice.width - b / lattice.width);
    if (!lattice.wrap) return {dx, dy};
    return {std::min(dx, lattice.width - dx), std::min(dy, lattice.height - dy)};
  }

  RouteCost cost(int32_t a, int32_t b) const {
    const auto arc = arcs[a].find(b);
    if (arc == arcs[a].end() || terrain[a].is_blocked || terrain[b].is_blocked) return kNoRoute;
    const int32_t shift = b % lattice.width - a % lattice.width;
    const bool is_diagonal = has_tiles && apart(a, b) == std::pair(1, 1);
    if (is_diagonal && (terrain[a + shift].is_blocked || terrain[b - shift].is_blocked)) return kNoRoute;
    return scale_cost(arc->second, terrain[b].factor);
  }

  std::vector<RouteCost> dijkstra(int32_t from) const {
    std::vector<RouteCost> best(size(), kNoRoute);
    std::priority_queue<std::pair<RouteCost, int32_t>> open;
    if (!terrain[from].is_blocked) open.emplace(0, from);
    while (!open.empty()) {
      const auto [negated, node] = open.top();
      open.pop();
      if (best[node] != kNoRoute) continue;
      best[node] = -negated;
      for (const auto& [next, bare] : arcs[node]) {
        if (const RouteCost step = cost(node, next); step != kNoRoute) open.emplace(negated - step, next);
      }
    }
    return best;
  }

  Lattice lattice;
  bool has_tiles;
  std::vector<Terrain> terrain;
  std::vector<std::map<int32_t, RouteCost>> arcs;
};

struct EditMix {
  Lattice lattice;
  int walls = 15;              // of 100 tiles
  std::vector<float> costs{};  // for `set_factor`
  bool edits_edges = false;
  enum { Tiles, Listed, Inverted } form = Tiles;
};

class RandomEdits : public testing::TestWithParam<EditMix> {
 protected:
  int32_t below(size_t limit) { return static_cast<int32_t>(random_() % limit); }
  int32_t any_node() { return below(model_.size()); }

  Graph build() {
    const auto [width, height, diagonal, wrap] = mix_.lattice;
    GraphBuilder builder(&memory_);
    if (mix_.form == EditMix::Listed) {
      const GridModel plain(mix_.lattice, false);
      for (int32_t a = 0; a < plain.size(); ++a) {
        const int32_t row = a / width;
        EXPECT_EQ(builder.add_node(a, Position{1.0F * (a % width), 1.0F * row, 0}), GraphError::None);
      }
      for (int32_t a = 0; a < plain.size(); ++a) {
        for (const auto& [b, cost] : plain.arcs[a]) EXPECT_EQ(builder.add_arc(a, b), GraphError::None);
      }
    } else {
      EXPECT_EQ(builder.grid(width, height, diagonal, wrap), GraphError::None);
    }
    if (mix_.form == EditMix::Inverted) builder.invert();
    return builder.finish();
  }

  void invert_model() {
    for (int32_t a = 0; a < model_.size(); ++a) {
      for (int32_t b = 0; b < model_.size(); ++b) {
        if (a != b && model_.arcs[a].erase(b) == 0)
          model_.arcs[a][b] = graph_.shape().nodes.default_cost(a, b);
      }
    }
  }

  // A line of tiles, so that walls come to shut places off.
  void edit_terrain() {
    const int32_t stride = below(2) == 0 ? 1 : mix_.lattice.width;
    const bool blocks = below(100) < mix_.walls;
    const bool sets_cost = !mix_.costs.empty() && below(3) == 0;
    const float factor = sets_cost ? mix_.costs[below(mix_.costs.size())] : 1;
    for (int32_t node = any_node(), left = below(2) * below(12); left >= 0 && node < model_.size();
         --left, node += stride) {
      ASSERT_EQ(sets_cost ? graph_.set_factor(node, factor) : graph_.set_blocked(node, blocks),
                GraphError::None);
      if (sets_cost) {
        model_.terrain[node].factor = *cost_from_float(factor);
      } else {
        model_.terrain[node].is_blocked = blocks;
      }
      if (below(4) != 0) graph_.refresh();
    }
  }

  void edit_edge() {
    const int32_t a = any_node();
    const int32_t b =
        below(4) == 0 ? any_node() : (a + 1 + below(2) * (mix_.lattice.width - below(2))) % model_.size();
    const auto cost = static_cast<float>(1 + below(6)) / 2;
    const bool one_way = below(2) == 0;
    if (below(2) == 0) {
      ASSERT_EQ(graph_.remove_edge(a, b), GraphError::None);
      model_.arcs[a].erase(b);
      model_.arcs[b].erase(a);
      return;
    }
    ASSERT_EQ(graph_.add_edge(a, b, cost, one_way), GraphError::None);
    model_.arcs[a][b] = *cost_from_float(cost);
    if (!one_way) model_.arcs[b][a] = model_.arcs[a][b];
  }

  Graph twin() {
    std::vector<EdgeEdit> edges;
    std::vector<NodeEdit> nodes;
    graph_.for_each_edge_edit([&](EdgeEdit edit) { edges.push_back(edit); });
    graph_.for_each_node_edit([&](NodeEdit edit) { nodes.push_back(edit); });
    Graph edited = build();
    edited.set_edits({edges, nodes});
    GraphBuilder builder(&memory_);
    builder.copy(edited);
    return builder.finish();
  }

  void compare_route(const Graph& twin, int32_t from, int32_t to, RouteCost cheapest) {
    SCOPED_TRACE(testing::Message() << from << " to " << to);
    const Route route = route_of(graph_.path(from, to, scratch_));
    ASSERT_EQ(graph_.distance(from, to, scratch_), cheapest);
    ASSERT_EQ(graph_.connected(from, to, scratch_), cheapest != kNoRoute);
    ASSERT_EQ(graph_.next_step(from, to, scratch_), route.size() < 2 ? from : route[1]);
    GraphScratch fresh(&memory_);
    ASSERT_EQ(route_of(twin.path(from, to, fresh)), route);
    ASSERT_EQ(route.empty(), cheapest == kNoRoute);
    if (route.empty()) return;
    ASSERT_EQ(std::pair(route.front(), route.back()), std::pair(from, to));
    for (size_t i = 1; i < route.size(); ++i) {
      ASSERT_NE(model_.cost(route[i - 1], route[i]), kNoRoute);
      cheapest -= model_.cost(route[i - 1], route[i]);
    }
    ASSERT_EQ(cheapest, 0);
  }

  void compare_surroundings(int32_t from, const std::vector<RouteCost>& best) {
    Route ranked;
    Route open;
    for (int32_t node = 0; node < model_.size(); ++node) {
      if (best[node] != kNoRoute) ranked.push_back(node);
      if (!model_.terrain[node].is_blocked) open.push_back(node);
      ASSERT_EQ(graph_.has_edge(from, node), model_.cost(from, node) != kNoRoute);
    }
    graph_.list_nodes();
    ASSERT_EQ(route_of(graph_.nodes()), open);
    std::ranges::sort(ranked, {}, [&](int32_t node) { return std::pair(best[node], node); });
    Route goals(below(2) == 0 ? 4 : 30);
    std::ranges::generate(goals, [&] { return any_node(); });
    const auto closest = std::ranges::find_first_of(ranked, goals);
    ASSERT_EQ(graph_.closest(goals, from, scratch_), closest == ranked.end() ? kNoNode : *closest);
    std::erase_if(ranked, [&](int32_t node) { return cost_to_float(best[node]) > 4; });
    ASSERT_EQ(route_of(graph_.in_reach(from, 4, scratch_)), ranked);
  }

  // Many routes go to one target, which so gets a flow field.
  void compare() {
    graph_.refresh();
    const Graph other = twin();
    const int32_t popular = any_node();
    for (int i = 0; i < 4 && !HasFailure(); ++i) {
      const int32_t from = any_node();
      const std::vector<RouteCost> best = model_.dijkstra(from);
      for (const int32_t to : {popular, popular, any_node(), any_node(), (from + 2) % model_.size()})
        compare_route(other, from, to, best[to]);
      compare_surroundings(from, best);
      graph_.tune_routes();
    }
  }

  const EditMix& mix_ = GetParam();
  std::mt19937 random_{static_cast<uint32_t>(
      GTEST_FLAG_GET(random_seed))};  // 0, unless `--gtest_random_seed` asks for other edits
  test::MeteredMemory memory_;
  GridModel model_{mix_.lattice, mix_.form == EditMix::Tiles};
  Graph graph_ = build();
  GraphScratch scratch_{&memory_};
};

TEST_P(RandomEdits, RoutesAreCheapestAndFollowFromTheState) {
  if (mix_.form == EditMix::Inverted) invert_model();
  for (int round = 0; round < 40 && !HasFailure(); ++round) {
    SCOPED_TRACE(round);
    for (int edits = 1 + below(12); edits > 0; --edits)
      mix_.edits_edges&& below(4) == 0 ? edit_edge() : edit_terrain();
    compare();
  }
}

INSTANTIATE_TEST_SUITE_P(Graphs, RandomEdits,
                         testing::Values(EditMix{{70, 12, true}}, EditMix{{12, 70, false}},
                                         EditMix{{28, 28, true}, 55}, EditMix{{28, 28, false}, 45, {}, true},
                                         EditMix{{28, 28, true}, 30, {}, true},
                                         EditMix{{28, 28, true}, 15, {0.3F, 1, 3, 3, 500}},
                                         EditMix{{28, 28, false}, 25, {0.5F, 2}, true},
                                         EditMix{{20, 20, true}, 20, {0, 1, 1, 1, 1}},
                                         EditMix{{20, 20, true, true}, 40, {2}, true},
                                         EditMix{{20, 20, true}, 50, {0.5F, 2}, true, EditMix::Listed},
                                         EditMix{{12, 12, true}, 30, {0.5F, 2}, true},
                                         EditMix{{1, 400, true}, 3, {2}, true},
                                         EditMix{{6, 6, true}, 30, {0.5F, 2}, true, EditMix::Inverted}));

// A room in the middle of a field of pillars.
struct ShutRoom : testing::Test {
  static constexpr int32_t kSide = 128;
  static int32_t tile(int32_t x, int32_t y) { return y * kSide + x; }

  static Graph build(std::pmr::memory_resource* memory) {
    std::mt19937 random(1);
    std::vector<uint8_t> open(kSide * kSide);
    for (int32_t node = 0; node < kSide * kSide; ++node) {
      const int32_t ring = std::max(std::abs(node % kSide - 64), std::abs(node / kSide - 64));
      open[node] = ring != 4 && (ring < 7 || ring > 60 || random() % 10 != 0);
    }
    GraphBuilder builder(memory);
    EXPECT_EQ(builder.tile_map(kSide, kSide, open), GraphError::None);
    return builder.finish();
  }

  test::MeteredMemory memory;
  Graph graph = build(&memory);
  GraphScratch scratch{&memory};
};

TEST_F(ShutRoom, TakesNoSearchAndItsDoorIsMendedLocally) {
  const int64_t built = graph.effort();
  for (const bool is_shut : {true, false, true}) {
    ASSERT_EQ(graph.set_blocked(tile(60, 64), is_shut), GraphError::None);
    graph.refresh();
    const int64_t visits = scratch.uncached_visits();
    EXPECT_EQ(graph.path(0, tile(64, 64), scratch).empty(), is_shut);
    EXPECT_EQ(scratch.uncached_visits() == visits, is_shut);
  }
  EXPECT_LT(graph.effort() - built, built / 20);
}

TEST_F(ShutRoom, ACrowdWithOneTargetSharesTheSearchButEachPaysTheSame) {
  const auto ask = [&] {
    const std::pair before(scratch.visits(), scratch.uncached_visits());
    for (int32_t node = 0; node < kSide * kSide; node += 17)
      (void)graph.next_step(node, tile(127, 90), scratch);
    return std::pair(scratch.visits() - before.first, scratch.uncached_visits() - before.second);
  };
  const auto [first_price, first_work] = ask();
  const auto [second_price, second_work] = ask();
  EXPECT_LT(first_work, kSide * kSide);
  EXPECT_LT(second_work, first_work / 100);
  EXPECT_EQ(second_price, first_price);
}

TEST_F(ShutRoom, AnEditThatRunsOutOfMemoryLeavesRoutesRight) {
  memory.starve([&] { EXPECT_EQ(graph.set_blocked(tile(60, 64), false), GraphError::None); },
                [&] { EXPECT_FALSE(graph.is_open(tile(60, 64))); });
  graph.refresh();
  EXPECT_EQ(graph.distance(tile(58, 64), tile(64, 64), scratch), 6 * kUnitCost);
}

}  // namespace
}  // namespace gai::runtime
