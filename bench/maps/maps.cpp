#include "bench/maps/maps.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

namespace gai::bench {
namespace {

class MapMaker {
 public:
  explicit MapMaker(int32_t side) : side_(side) {}

  // A perfect maze with walls one tile thick, carved depth first.
  TileMap maze(int32_t corridor) {
    TileMap map = filled("maze, corridors of " + std::to_string(corridor), 0);
    const int32_t pitch = corridor + 1;
    const int32_t cells = (side_ + 1) / pitch;
    std::vector<bool> is_carved(static_cast<size_t>(cells) * cells);
    std::vector<std::array<int32_t, 2>> stack{{0, 0}};
    is_carved[0] = true;
    while (!stack.empty()) {
      const auto [x, y] = stack.back();
      std::vector<std::array<int32_t, 2>> ways{{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}};
      std::erase_if(ways, [&](const auto& to) {
        return std::ranges::min(to) < 0 || std::ranges::max(to) >= cells ||
               is_carved[(to[1] * cells) + to[0]];
      });
      if (ways.empty()) {
        stack.pop_back();
        continue;
      }
      const auto [to_x, to_y] = stack.emplace_back(ways[below(ways.size())]);
      is_carved[(to_y * cells) + to_x] = true;
      paint(map, std::min(x, to_x) * pitch, std::min(y, to_y) * pitch, corridor + (x != to_x ? pitch : 0),
            corridor + (y != to_y ? pitch : 0), 1);
    }
    return map;
  }

  // Four walls in five have a door of one tile.
  TileMap rooms(int32_t size) {
    TileMap map = filled("rooms of " + std::to_string(size), 0);
    for (int32_t y = 0; y < side_; y += size) {
      for (int32_t x = 0; x < side_; x += size) {
        paint(map, x, y, size - 1, size - 1, 1);
        if (below(5) != 0) paint(map, x + size - 1, y + below(size - 1), 1, 1, 1);
        if (below(5) != 0) paint(map, x + below(size - 1), y + size - 1, 1, 1, 1);
      }
    }
    return map;
  }

  TileMap rocks(int32_t percent) {
    TileMap map = filled("open, " + std::to_string(percent) + "% rocks", 1);
    for (uint8_t& factor : map.factors) factor = below(100) < percent ? 0 : 1;
    return map;
  }

  TileMap lakes() {
    TileMap map = filled("open, with lakes", 1);
    const std::vector<float> height = hills();
    for (size_t tile = 0; tile < height.size(); ++tile) map.factors[tile] = height[tile] < 0.33F ? 0 : 1;
    return map;
  }

  // Bands of ground that cost from 1 to 5.
  TileMap with_patches(TileMap map) {
    const std::vector<float> height = hills();
    for (size_t tile = 0; tile < height.size(); ++tile)
      map.factors[tile] *= static_cast<uint8_t>(std::clamp((height[tile] - 0.3F) * 12, 1.0F, 5.0F));
    return {map.name + ", patches of terrain", side_, map.factors, true};
  }

  TileMap with_noise(TileMap map) {
    for (uint8_t& factor : map.factors) factor *= 1 + below(5);
    return {map.name + ", a random cost for each tile", side_, map.factors, true};
  }

 private:
  int32_t below(size_t limit) { return static_cast<int32_t>(random_() % limit); }

  TileMap filled(std::string name, uint8_t factor) const {
    return {std::move(name), side_, std::vector<uint8_t>(static_cast<size_t>(side_) * side_, factor)};
  }

  void paint(TileMap& map, int32_t left, int32_t top, int32_t width, int32_t height, uint8_t factor) const {
    for (int32_t y = top; y < std::min(top + height, side_); ++y) {
      for (int32_t x = left; x < std::min(left + width, side_); ++x) map.factors[(y * side_) + x] = factor;
    }
  }

  // Two octaves of value noise, from 0 to 1.
  std::vector<float> hills() {
    std::vector<float> height(static_cast<size_t>(side_) * side_);
    for (const auto& [pitch, weight] : {std::pair(40, 0.75F), std::pair(10, 0.25F)}) {
      const int32_t knots = (side_ / pitch) + 2;
      std::vector<float> values(static_cast<size_t>(knots) * knots);
      for (float& value : values) value = weight * static_cast<float>(below(1000)) / 1000;
      for (int32_t tile = 0; tile < side_ * side_; ++tile) {
        const float* knot = &values[(tile / side_ / pitch * knots) + (tile % side_ / pitch)];
        const float u = static_cast<float>(tile % side_ % pitch) / static_cast<float>(pitch);
        const float v = static_cast<float>(tile / side_ % pitch) / static_cast<float>(pitch);
        height[tile] +=
            std::lerp(std::lerp(knot[0], knot[1], u), std::lerp(knot[knots], knot[knots + 1], u), v);
      }
    }
    return height;
  }

  int32_t side_;
  std::mt19937 random_;
};

}  // namespace

std::vector<TileMap> generate_maps(int32_t side) {
  MapMaker make(side);
  return {make.maze(1),
          make.maze(8),
          make.maze(32),
          make.rooms(8),
          make.rooms(32),
          make.rocks(1),
          make.rocks(15),
          make.lakes(),
          make.with_patches(make.maze(8)),
          make.with_patches(make.rooms(32)),
          make.with_patches(make.lakes()),
          make.with_noise(make.lakes())};
}

}  // namespace gai::bench
