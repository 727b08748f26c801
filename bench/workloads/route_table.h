// Distances and first steps between all nodes of a small graph, made once by Floyd and Warshall's method.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

namespace gai::bench {

template <int NodeCount>
struct RouteTable {
  template <typename T>
  using Matrix = std::array<std::array<T, NodeCount>, NodeCount>;

  static constexpr int32_t kFar = INT32_MAX / 2;

  // `edge_cost(a, b)` is 0 where there is no edge. The lowest node wins a tie.
  explicit RouteTable(auto edge_cost) {
    each_pair([&](int a, int b) { distance[a][b] = a == b ? 0 : edge_cost(a, b) ? edge_cost(a, b) : kFar; });
    for (int via = 0; via < NodeCount; ++via) {
      each_pair([&](int a, int b) {
        distance[a][b] = std::min(distance[a][b], distance[a][via] + distance[via][b]);
      });
    }
    each_pair([&](int a, int b) {
      next_step[a][b] = static_cast<uint8_t>(a);
      for (int via = NodeCount - 1; via >= 0; --via) {
        if (edge_cost(a, via) && edge_cost(a, via) + distance[via][b] == distance[a][b])
          next_step[a][b] = static_cast<uint8_t>(via);
      }
    });
  }

  static void each_pair(auto visit) {
    for (int a = 0; a < NodeCount; ++a) {
      for (int b = 0; b < NodeCount; ++b) visit(a, b);
    }
  }

  Matrix<int32_t> distance;
  Matrix<uint8_t> next_step;
};

}  // namespace gai::bench
