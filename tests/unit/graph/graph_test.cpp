// Grids, large graphs, refusals, edits and memory.
#include <random>

#include <gtest/gtest.h>

#include "runtime/graph/builder.h"
#include "runtime/graph/route_limit.h"
#include "tests/support/metered_memory.h"

namespace gai::runtime {
namespace {

using Nodes = std::vector<int32_t>;

Nodes nodes_in(std::span<const int32_t> span) { return {span.begin(), span.end()}; }

struct Graphs : testing::Test {
  Graph grid(int32_t width, int32_t height, bool diagonal = true, bool wrap = false) {
    EXPECT_EQ(builder.grid(width, height, diagonal, wrap), GraphError::None);
    return builder.finish();
  }
  Graph inverse(const Graph& graph) {
    builder.copy(graph);
    builder.invert();
    return builder.finish();
  }
  static std::vector<EdgeEdit> edits_of(const Graph& graph) {
    std::vector<EdgeEdit> edits;
    graph.for_each_edge_edit([&](EdgeEdit edit) { edits.push_back(edit); });
    return edits;
  }

  test::MeteredMemory memory;
  GraphBuilder builder{&memory};
  GraphScratch scratch{&memory};
};

TEST(RouteCosts, FollowTheShortestDecimal) {
  EXPECT_EQ(cost_from_float(0.1F), 100'000'000);
  EXPECT_EQ(cost_from_float(16.2F), 16'200'000'000);
  EXPECT_EQ(cost_from_float(1e-12F), 0);
  EXPECT_EQ(cost_from_float(kMaxEdgeCost), kUnitCost * kUnitCost);
  for (const float bad : {-0.5F, NAN, INFINITY, 1.1e9F}) EXPECT_EQ(cost_from_float(bad), std::nullopt);
}

TEST(RouteCosts, ALineCostsAsMuchAsItsParts) {
  EXPECT_EQ(cost_of_line({}, {7, 7, 0}), 7 * kDiagonalCost);
  EXPECT_EQ(cost_of_line({}, {1.5, 0, 2}), 2'500'000'000);
}

TEST_F(Graphs, BadStepsAreRefused) {
  EXPECT_EQ(builder.add_node(-1), GraphError::BadNode);
  EXPECT_EQ(builder.add_node(1 << 24), GraphError::TooLarge);
  EXPECT_EQ(builder.add_node(0, Position{NAN, 0, 0}), GraphError::BadPosition);
  EXPECT_EQ(builder.add_node((1 << 24) - 1), GraphError::None);
  EXPECT_EQ(builder.add_node(0), GraphError::None);
  EXPECT_EQ(builder.add_node(0), GraphError::DuplicateNode);
  EXPECT_EQ(builder.add_edge(0, 1), GraphError::UnknownNode);
  EXPECT_EQ(builder.add_edge(0, 0, -1), GraphError::BadCost);
  EXPECT_EQ(builder.without_node(5), GraphError::UnknownNode);
  EXPECT_EQ(builder.grid(0, 4, false, false), GraphError::BadSize);
  EXPECT_EQ(builder.grid(100'000, 100'000, false, false), GraphError::TooLarge);
  EXPECT_EQ(builder.tile_map(2, 2, {}), GraphError::BadSize);
  builder.invert();
  EXPECT_EQ(builder.add_node(3), GraphError::Inverted);
  const Graph graph = builder.finish();
  EXPECT_EQ(nodes_in(graph.nodes()), (Nodes{0, (1 << 24) - 1}));
  EXPECT_LT(memory.bytes_in_use(), 4096U);
}

TEST_F(Graphs, UnknownNodesAreUnreachable) {
  for (const Graph& graph : {builder.finish(), grid(3, 3), grid(20, 20)}) {
    for (const int32_t unknown : {-1, 400, INT32_MAX}) {
      EXPECT_EQ(graph.distance(unknown, unknown, scratch), kNoRoute);
      EXPECT_EQ(graph.next_step(unknown, 0, scratch), unknown);
      EXPECT_TRUE(graph.path(0, unknown, scratch).empty());
      EXPECT_TRUE(graph.neighbours(unknown, scratch).empty());
      EXPECT_EQ(graph.closest(Nodes{0}, unknown, scratch), kNoNode);
    }
  }
}

TEST_F(Graphs, RoutesTooDearToAddUpAreRefused) {
  for (const int32_t first : {0, 1000}) {
    for (int32_t node = first; node < first + 12; ++node) {
      ASSERT_EQ(builder.add_node(node), GraphError::None);
      if (node == first) continue;
      ASSERT_EQ(builder.add_edge(node - 1, node, kMaxEdgeCost), GraphError::None);
    }
    const Graph graph = builder.finish();
    EXPECT_EQ(graph.distance(first, first + 8, scratch), kMaxRouteCost);
    EXPECT_TRUE(graph.connected(first, first + 11, scratch));
    EXPECT_THROW((void)graph.distance(first, first + 11, scratch), RouteTooDear);
  }
}

TEST_F(Graphs, ARouteThatIsTooDearDiffersFromNone) {
  for (const int32_t length : {14, 400}) {
    for (const bool is_one_way : {false, true}) {
      Graph graph = grid(length, 1, false, false);
      for (int32_t node = 0; node < length; ++node)
        ASSERT_EQ(graph.set_factor(node, kMaxEdgeCost), GraphError::None);
      ASSERT_EQ(graph.remove_edge(11, 12), GraphError::None);
      if (is_one_way) {
        ASSERT_EQ(graph.add_edge(12, 11, 1, true), GraphError::None);
      }
      graph.refresh();
      EXPECT_TRUE(graph.connected(0, 11, scratch));
      EXPECT_THROW((void)graph.path(0, 11, scratch), RouteTooDear);
      EXPECT_THROW((void)graph.next_step(0, 11, scratch), RouteTooDear);
      EXPECT_THROW((void)graph.closest(Nodes{11, 12}, 0, scratch), RouteTooDear);
      EXPECT_THROW((void)graph.in_reach(0, 1e10F, scratch), RouteTooDear);
      EXPECT_EQ(graph.closest(Nodes{11, 8}, 0, scratch), 8);
      EXPECT_EQ(graph.in_reach(5, 1e10F, scratch).size(), 12U);
      EXPECT_FALSE(graph.connected(0, 12, scratch));
      EXPECT_EQ(graph.distance(0, 12, scratch), kNoRoute);
      EXPECT_EQ(graph.closest(Nodes{12, 13}, 0, scratch), kNoNode);
    }
  }
}

TEST_F(Graphs, NarrowGridsWrapWithoutLoopsOrTwins) {
  EXPECT_EQ(nodes_in(grid(1, 1, true, true).neighbours(0, scratch)), Nodes{});
  EXPECT_EQ(nodes_in(grid(2, 2, true, true).neighbours(0, scratch)), (Nodes{1, 2, 3}));
  EXPECT_EQ(grid(1, 3, true, true).distance(0, 2, scratch), kUnitCost);
  EXPECT_EQ(nodes_in(grid(4, 4, false, true).neighbours(0, scratch)), (Nodes{1, 3, 4, 12}));
}

TEST_F(Graphs, SearchMatchesTablesOnGrids) {
  for (const bool diagonal : {false, true}) {
    for (const bool wrap : {false, true}) {
      const Graph small = grid(9, 6, diagonal, wrap);
      const Graph large = grid(45, 30, diagonal, wrap);
      builder.copy(small);
      ASSERT_EQ(builder.add_node(999), GraphError::None);
      const Graph searched = builder.finish();
      for (const int32_t to : small.nodes()) {
        EXPECT_EQ(nodes_in(searched.path(20, to, scratch)), nodes_in(small.path(20, to, scratch)));
        const int32_t five_times_as_far = to / 9 * 5 * 45 + to % 9 * 5;
        EXPECT_EQ(large.distance(0, five_times_as_far, scratch), 5 * small.distance(0, to, scratch));
      }
    }
  }
}

TEST_F(Graphs, ALargeGridInvertsInLinearMemory) {
  constexpr int32_t kSide = 512;
  constexpr int32_t kLast = kSide * kSide - 1;
  const Graph board = grid(kSide, kSide);
  Graph inverted = inverse(board);
  EXPECT_LT(memory.bytes_in_use(), size_t{300} * kSide * kSide);
  EXPECT_EQ(inverted.neighbours(0, scratch).size(), board.nodes().size() - 4);
  EXPECT_EQ(inverted.distance(0, kLast, scratch), (kSide - 1) * kDiagonalCost);
  EXPECT_EQ(inverted.next_step(0, kLast, scratch), 2 * kSide + 2);
  EXPECT_EQ(inverted.path(0, 1, scratch).size(), 3U);
  EXPECT_EQ(inverted.closest(board.nodes().subspan(1), 0, scratch), 2);
  ASSERT_EQ(inverted.add_edge(0, 1), GraphError::None);
  inverted.refresh();
  EXPECT_EQ(inverted.distance(0, 1, scratch), kUnitCost);
  EXPECT_EQ(nodes_in(inverse(inverted).neighbours(0, scratch)), (Nodes{kSide, kSide + 1}));
}

TEST_F(Graphs, EditsAreNetAndOrdered) {
  Graph graph = grid(3, 3, false);
  for (const EdgeEdit edit :
       {EdgeEdit::joined(8, 0), EdgeEdit::parted(1, 0), EdgeEdit::parted(4, 5), EdgeEdit::joined(5, 4)}) {
    ASSERT_EQ(graph.apply(edit), GraphError::None);
  }
  const uint64_t version = graph.version();
  EXPECT_EQ(graph.add_edge(1, 2), GraphError::None);
  EXPECT_EQ(graph.remove_edge(2, 6), GraphError::None);
  EXPECT_EQ(graph.add_edge(1, 9), GraphError::UnknownNode);
  EXPECT_EQ(graph.version(), version);
  EXPECT_EQ(edits_of(graph), (std::vector<EdgeEdit>{EdgeEdit::parted(0, 1), EdgeEdit::joined(0, 8)}));
}

TEST_F(Graphs, SteadyEditsAndQueriesAllocateNothing) {
  for (const int32_t side : {8, 40}) {
    Graph graph = grid(side, side);
    const auto swing_a_door = [&] {
      for (const bool joined : {false, true}) {
        ASSERT_EQ(joined ? graph.add_edge(0, 1) : graph.remove_edge(0, 1), GraphError::None);
        graph.refresh();
        EXPECT_EQ(graph.path(0, 1, scratch).size(), joined ? 2U : 3U);
      }
    };
    swing_a_door();
    swing_a_door();
    const size_t warm = memory.allocations();
    swing_a_door();
    EXPECT_EQ(memory.allocations(), warm);
  }
}

TEST_F(Graphs, AnEditThatRunsOutOfMemoryChangesNothing) {
  Graph graph = grid(4, 4, false);
  for (const int32_t node : {15, 14, 13, 12, 11, 10}) {
    memory.starve([&] { EXPECT_EQ(graph.add_edge(0, node), GraphError::None); },
                  [&] { EXPECT_EQ(graph.edge_edit_count(), static_cast<size_t>(15 - node)); });
    EXPECT_TRUE(graph.has_edge(node, 0));
  }
}

TEST_F(Graphs, AFactorRoundsUpAndStaysInRange) {
  EXPECT_EQ(scale_cost(kDiagonalCost, 3 * kUnitCost), 3 * kDiagonalCost);
  EXPECT_EQ(scale_cost(1, 1), 1);
  EXPECT_EQ(scale_cost(kDiagonalCost, 0), 0);
  EXPECT_EQ(scale_cost(kMaxArcCost, kMaxArcCost), kMaxArcCost);
}

TEST_F(Graphs, StaleTablesComeBackOnceSearchesHavePaidForThem) {
  Graph graph = grid(16, 16);
  ASSERT_EQ(graph.set_blocked(17, true), GraphError::None);
  graph.refresh();
  const Nodes searched = nodes_in(graph.path(0, 255, scratch));
  EXPECT_FALSE(graph.tables().are_current());
  for (int i = 0; i < 5000; ++i) ASSERT_EQ(graph.next_step(0, 255, scratch), searched[1]);
  EXPECT_TRUE(graph.tables().are_current());
  EXPECT_EQ(nodes_in(graph.path(0, 255, scratch)), searched);
  EXPECT_EQ(scratch.visits(), 0);
}

// Points on quarters of tiles often lie on borders and corners, where the arithmetic below is still exact.
TEST_F(Graphs, SightAgreesWithTestingEachWall) {
  std::mt19937 random(1);
  Graph graph = grid(12, 9);
  for (int i = 0; i < 10; ++i) ASSERT_EQ(graph.set_blocked(random() % 108, true), GraphError::None);
  const auto any_point = [&] { return Position{(random() % 80) / 4.0F - 4, (random() % 64) / 4.0F - 4, 0}; };
  const auto meets_wall = [&](Position p, Position q, double half) {
    for (int32_t tile = 0; tile < 108; ++tile) {
      const auto [x, y, z] = *graph.position(tile);
      const double dx = q[0] - p[0];
      const double dy = q[1] - p[1];
      if (!graph.is_open(tile) && std::abs(x - p[0] - dx / 2) <= half + std::abs(dx) / 2 &&
          std::abs(y - p[1] - dy / 2) <= half + std::abs(dy) / 2 &&
          std::abs((x - p[0]) * dy - (y - p[1]) * dx) <= half * (std::abs(dx) + std::abs(dy)))
        return true;
    }
    return false;
  };
  int64_t effort = 0;
  for (int i = 0; i < 5000; ++i) {
    const Position p = any_point();
    const Position q = any_point();
    const bool sees = graph.sees(p, q, effort);
    ASSERT_EQ(graph.sees(q, p, effort), sees);
    ASSERT_TRUE(sees ? !meets_wall(p, q, 0.499) : meets_wall(p, q, 0.5)) << i;
  }
  EXPECT_FALSE(graph.sees({NAN, 0, 0}, {}, effort));
  EXPECT_TRUE(graph.sees({-1e30F, -5, 0}, {1e30F, -5, 0}, effort));
  EXPECT_TRUE(graph.sees({1e30F, 1e30F, 0}, {-1e30F, 3e30F, 0}, effort));
}

}  // namespace
}  // namespace gai::runtime
