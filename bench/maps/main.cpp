// Times routes and edits on large maps, against jump point search and A*. It calls the runtime's Graph, as
// the services behind `path` and `block` do. `gai_bench_maps [--check] [PART OF A MAP'S NAME]`
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>
#include <random>
#include <stdexcept>
#include <string_view>

#include "bench/maps/peers.h"
#include "runtime/graph/builder.h"

namespace gai::bench {
namespace {

using runtime::Graph;
using runtime::GraphError;

struct Sizes {
  int32_t side;
  int32_t routes;
  int32_t rounds;
  int32_t crowd;
};

// CPU time in microseconds, divided by `count`.
template <typename Work>
double time_each(int32_t count, const Work& work) {
  const std::clock_t start = std::clock();
  for (int32_t i = 0; i < count; ++i) work(i);
  return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC / count;
}

double median_of(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

void expect(bool holds, const char* what) {
  if (!holds) throw std::runtime_error(what);
}

Graph graph_of(const TileMap& map) {
  runtime::GraphBuilder builder(std::pmr::new_delete_resource());
  GraphError error = builder.grid(map.side, map.side, /*diagonal=*/true, /*wrap=*/false);
  for (int32_t tile = 0; error == GraphError::None && tile < std::ssize(map.factors); ++tile)
    error = builder.set_terrain(
        tile, map.factors[tile] != 0 ? std::optional<float>(map.factors[tile]) : std::nullopt);
  expect(error == GraphError::None, "the map cannot be built");
  return builder.finish();
}

class MapRace {
 public:
  MapRace(const TileMap& map, Sizes sizes) : map_(map), sizes_(sizes) {
    build_time_ = time_each(1, [&](int32_t) { graph_ = graph_of(map); });
    // A large network gets some of its landmarks from its first searches. The race is for the time after
    // that.
    for (int i = 0; i < 4; ++i) graph_->prepare_routes();
    while (std::ssize(pairs_) < std::max(sizes.routes, sizes.crowd)) {
      const std::pair pair(any_open_tile(), any_open_tile());
      if (graph_->connected(pair.first, pair.second, scratch_)) pairs_.push_back(pair);
    }
  }

  void run() {
    const auto [own, peer, ratio] = race();
    const double crowd = one_target();
    const double edit = edits();
    const double after_edits = time_each(sizes_.routes, [&](int32_t i) { own_route(i); });
    std::printf("| %s | %.1f | %.0f | %.2f | %.1f | %.1f | %.1f | %.0f |\n", map_.name.c_str(), own, peer,
                ratio, crowd, edit, after_edits, build_time_ / 1000);
    std::fflush(stdout);
  }

 private:
  int32_t any_open_tile() { return graph_->nodes()[random_() % graph_->nodes().size()]; }

  void own_route(int32_t i) {
    graph_->tune_routes();
    const auto route = graph_->path(pairs_[i].first, pairs_[i].second, scratch_);
    route_.assign(route.begin(), route.end());
  }

  std::array<double, 3> race() {
    const auto peer = map_.has_terrain ? make_a_star(map_) : make_jump_point_search(map_);
    for (const auto& [from, to] : std::span(pairs_).first(sizes_.routes)) {
      const double cost = runtime::cost_to_float(graph_->distance(from, to, scratch_));
      expect(std::abs(peer->find(from, to, route_) - cost) <= cost * 1e-6 && route_.front() == from,
             "the peer finds another cost");
    }
    std::array<std::vector<double>, 3> rounds;
    for (int32_t round = 0; round < sizes_.rounds; ++round) {
      scratch_ =
          runtime::GraphScratch(std::pmr::new_delete_resource());  // forgets the targets of earlier rounds
      own_route(0);
      rounds[0].push_back(time_each(sizes_.routes, [&](int32_t i) { own_route(i); }));
      rounds[1].push_back(time_each(
          sizes_.routes, [&](int32_t i) { peer->find(pairs_[i].first, pairs_[i].second, route_); }));
      rounds[2].push_back(rounds[0].back() / rounds[1].back());
    }
    return {median_of(rounds[0]), median_of(rounds[1]), median_of(rounds[2])};
  }

  // Each of a crowd asks for its next step to one target, which none has asked for before.
  double one_target() {
    return time_each(sizes_.crowd,
                     [&](int32_t i) { (void)graph_->next_step(pairs_[i].first, pairs_[1].first, scratch_); });
  }

  // Blocks or opens random tiles, and then changes them back. Each edit is mended by itself.
  double edits() {
    std::vector<int32_t> tiles(sizes_.routes);
    for (int32_t& tile : tiles) tile = static_cast<int32_t>(random_() % map_.factors.size());
    return time_each(2 * sizes_.routes, [&](int32_t i) {
      const int32_t tile = tiles[i % tiles.size()];
      expect(graph_->set_blocked(tile, graph_->is_open(tile)) == GraphError::None, "an edit fails");
      graph_->refresh();
    });
  }

  const TileMap& map_;
  Sizes sizes_;
  std::optional<Graph> graph_;
  runtime::GraphScratch scratch_{std::pmr::new_delete_resource()};
  std::mt19937 random_;
  std::vector<std::pair<int32_t, int32_t>> pairs_;
  std::vector<int32_t> route_;
  double build_time_ = 0;
};

}  // namespace
}  // namespace gai::bench

int main(int argc, char** argv) try {
  using namespace gai::bench;
  const std::string_view argument = argc > 1 ? argv[1] : "";
  const bool is_check = argument == "--check";
  const Sizes sizes = is_check ? Sizes{70, 30, 1, 30} : Sizes{512, 500, 5, 1000};
  std::puts(
      "| Map | GAI, µs | Peer, µs | GAI / peer | One target, µs | An edit, µs | After the edits, µs | "
      "Building, ms |");
  std::puts("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
  for (const TileMap& map : generate_maps(sizes.side)) {
    if (!is_check && map.name.find(argument) == std::string::npos) continue;
    // A* takes milliseconds.
    MapRace(map, {sizes.side, sizes.routes / (map.has_terrain ? 5 : 1), sizes.rounds, sizes.crowd}).run();
  }
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
