// Builds, derives and edits random graphs beside a plain matrix of costs, and compares every answer.
#include <algorithm>
#include <random>

#include <gtest/gtest.h>

#include "runtime/graph/builder.h"

namespace gai::runtime {
namespace {

// Nodes go by their rank in `numbers`.
struct Matrix {
  using Length = std::pair<RouteCost, int>;  // the cost, and how many arcs are free
  using Lengths = std::vector<std::vector<Length>>;

  std::vector<int32_t> numbers;
  std::vector<std::optional<Position>> positions;
  std::vector<std::vector<RouteCost>> arcs;

  [[nodiscard]] size_t size() const { return numbers.size(); }
  [[nodiscard]] RouteCost plain_cost(size_t a, size_t b) const {
    return default_cost(positions[a], positions[b]);
  }

  void invert() {
    const auto old = arcs;
    for (size_t a = 0; a < size(); ++a) {
      for (size_t b = 0; b < size(); ++b) {
        arcs[a][b] = a != b && old[a][b] == kNoRoute && old[b][a] == kNoRoute ? plain_cost(a, b) : kNoRoute;
      }
    }
  }

  void drop(ptrdiff_t node) {
    numbers.erase(numbers.begin() + node);
    positions.erase(positions.begin() + node);
    arcs.erase(arcs.begin() + node);
    for (auto& row : arcs) row.erase(row.begin() + node);
  }

  static Length sum(Length a, Length b) {
    if (a.first == kNoRoute || b.first == kNoRoute) return {kNoRoute, 0};
    return {a.first + b.first, a.second + b.second};
  }
  [[nodiscard]] Length arc(size_t a, size_t b) const { return {arcs[a][b], arcs[a][b] == 0 ? 1 : 0}; }

  [[nodiscard]] Lengths shortest() const {
    Lengths best(size());
    for (size_t a = 0; a < size(); ++a) {
      for (size_t b = 0; b < size(); ++b) best[a].push_back(a == b ? Length{} : arc(a, b));
    }
    for (size_t via = 0; via < size(); ++via) {
      for (auto& row : best) {
        for (size_t b = 0; b < size(); ++b) row[b] = std::min(row[b], sum(row[via], best[via][b]));
      }
    }
    return best;
  }

  [[nodiscard]] std::vector<int32_t> path(const Lengths& best, size_t from, size_t to) const {
    if (best[from][to].first == kNoRoute) return {};
    std::vector<int32_t> route = {numbers[from]};
    while (from != to) {
      size_t next = 0;
      while (sum(arc(from, next), best[next][to]) != best[from][to]) ++next;
      route.push_back(numbers[from = next]);
    }
    return route;
  }
};

class RandomGraph : public testing::Test {
 protected:
  size_t below(size_t limit) { return random_() % limit; }
  float whole(size_t limit) { return static_cast<float>(below(limit)); }

  void add_nodes(GraphBuilder& builder, int32_t spacing) {
    const size_t placing = below(4);
    for (int32_t i = 0, count = 3 + static_cast<int32_t>(below(14)); i < count; ++i) {
      std::optional<Position> position;
      if (placing == 1 || (placing == 2 && below(4) > 0)) position = {whole(5), whole(5), 0};
      if (placing == 3) position = {whole(1000) / 7, whole(1000) / 7, whole(1000) / 7};
      model_.numbers.push_back(i * spacing + spacing / 2);
      model_.positions.push_back(position);
      ASSERT_EQ(builder.add_node(model_.numbers.back(), position), GraphError::None);
    }
    model_.arcs.assign(model_.size(), std::vector(model_.size(), kNoRoute));
  }

  void add_arcs(GraphBuilder& builder, size_t count) {
    const size_t pricing = below(3);
    for (; count > 0; --count) {
      const size_t a = below(model_.size());
      const size_t b = below(model_.size());
      const size_t tenths = pricing == 1 ? below(4) : 1 + below(40);
      const bool priced = pricing != 0 && below(4) > 0;
      const auto cost = priced ? std::optional(static_cast<float>(tenths) / 10) : std::nullopt;
      const RouteCost fixed =
          priced ? static_cast<RouteCost>(tenths) * kUnitCost / 10 : model_.plain_cost(a, b);
      const bool both_ways = below(3) > 0;
      const auto add = both_ways ? &GraphBuilder::add_edge : &GraphBuilder::add_arc;
      ASSERT_EQ((builder.*add)(model_.numbers[a], model_.numbers[b], cost), GraphError::None);
      model_.arcs[a][b] = std::min(model_.arcs[a][b], fixed);
      if (both_ways) model_.arcs[b][a] = std::min(model_.arcs[b][a], fixed);
    }
  }

  void derive(GraphBuilder& builder) {
    const size_t a = below(model_.size());
    const size_t b = below(model_.size());
    const size_t kind = below(5);
    if (kind == 0) {
      ASSERT_EQ(builder.without_edge(model_.numbers[a], model_.numbers[b]), GraphError::None);
      model_.arcs[a][b] = model_.arcs[b][a] = kNoRoute;
    } else if (kind == 1 && model_.size() > 1) {
      ASSERT_EQ(builder.without_node(model_.numbers[a]), GraphError::None);
      model_.drop(static_cast<ptrdiff_t>(a));
    } else if (kind == 2) {
      builder.copy(builder.finish());
    } else {
      builder.invert();
      model_.invert();
    }
  }

  void edit(Graph& graph, const Matrix& built) {
    const size_t a = below(model_.size());
    const size_t b = below(model_.size());
    const bool joined = below(2) == 0;
    ASSERT_EQ(
        graph.apply((joined ? EdgeEdit::joined : EdgeEdit::parted)(model_.numbers[a], model_.numbers[b])),
        GraphError::None);
    for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
      const RouteCost cost =
          built.arcs[from][to] != kNoRoute ? built.arcs[from][to] : built.plain_cost(from, to);
      model_.arcs[from][to] = joined ? cost : kNoRoute;
    }
  }

  static std::vector<int32_t> listed(std::span<const int32_t> nodes) { return {nodes.begin(), nodes.end()}; }

  void compare_from(const Graph& graph, const Matrix::Lengths& best, size_t a) {
    const int32_t from = model_.numbers[a];
    const Position place = {whole(12) / 2, whole(12) / 2 + whole(2) * 60, 0};
    std::vector<int32_t> neighbours;
    std::vector<int32_t> goals = {-1, 1 << 30};
    std::pair closest(kNoRoute, kNoNode);
    std::pair nearest(INFINITY, kNoNode);
    for (size_t b = 0; b < model_.size(); ++b) {
      const int32_t to = model_.numbers[b];
      const auto route = model_.path(best, a, b);
      ASSERT_EQ(graph.has_edge(from, to), model_.arcs[a][b] != kNoRoute);
      ASSERT_EQ(graph.distance(from, to, scratch_), best[a][b].first) << from << " to " << to;
      ASSERT_EQ(listed(graph.path(from, to, scratch_)), route);
      ASSERT_EQ(graph.next_step(from, to, scratch_), route.size() < 2 ? from : route[1]);
      if (model_.arcs[a][b] != kNoRoute) neighbours.push_back(to);
      if (const auto& at = model_.positions[b])
        nearest = std::min(nearest, {distance_between(*at, place), to});
      if (below(2) == 0) continue;
      goals.insert(goals.begin(), to);
      closest = std::min(closest, {best[a][b].first, to});
    }
    ASSERT_EQ(listed(graph.neighbours(from, scratch_)), neighbours);
    ASSERT_EQ(graph.closest(goals, from, scratch_), closest.second);
    ASSERT_EQ(graph.nearest(place), nearest.second);
    std::array<int32_t, 9> batch{};
    graph.nearest(columns_of(std::vector(batch.size(), place)), batch.data());
    ASSERT_EQ(batch.back(), nearest.second);
    ASSERT_EQ(graph.position(from), model_.positions[a]);
  }

  void compare(Graph& graph) {
    graph.refresh();
    graph.list_nodes();
    ASSERT_EQ(listed(graph.nodes()), model_.numbers);
    const auto best = model_.shortest();
    for (size_t a = 0; a < model_.size() && !HasFailure(); ++a) compare_from(graph, best, a);
  }

  template <typename Begin>
  void try_graphs(uint32_t count, Begin begin) {
    for (uint32_t seed = 0; seed < count && !HasFailure(); ++seed) {
      SCOPED_TRACE(seed);
      random_.seed(seed);
      model_ = {};
      GraphBuilder builder(std::pmr::new_delete_resource());
      begin(builder);
      for (size_t steps = below(4); steps > 0; --steps) derive(builder);
      Graph graph = builder.finish();
      const Matrix built = model_;
      compare(graph);
      for (int i = 0; i < 30; ++i) edit(graph, built);
      compare(graph);

      std::vector<EdgeEdit> edits;
      graph.for_each_edge_edit([&](EdgeEdit edit) { edits.push_back(edit); });
      graph.set_edits({});
      const Matrix edited = std::exchange(model_, built);
      compare(graph);
      for (const EdgeEdit edit : edits) ASSERT_EQ(graph.apply(edit), GraphError::None);
      model_ = edited;
      compare(graph);
    }
  }

  void try_listed_graphs(int32_t spacing) {
    try_graphs(120, [&](GraphBuilder& builder) {
      add_nodes(builder, spacing);
      add_arcs(builder, below(model_.size() * 6));
    });
  }

 private:
  std::mt19937 random_;
  Matrix model_;
  GraphScratch scratch_{std::pmr::new_delete_resource()};
};

TEST_F(RandomGraph, TablesAgreeWithAMatrix) { try_listed_graphs(3); }

TEST_F(RandomGraph, SearchAgreesWithAMatrix) { try_listed_graphs(1000); }

}  // namespace
}  // namespace gai::runtime
