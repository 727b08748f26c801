#include "runtime/graph/subgoal_grid.h"

#include <algorithm>
#include <cstdlib>

namespace gai::runtime {

SubgoalGrid::BitLines::BitLines(int32_t lines, int32_t length, std::pmr::memory_resource* memory)
    : stride_(static_cast<size_t>(length) + 1), words_((lines * stride_ / 64) + 1, memory) {
  for (int32_t line = 0; line <= lines; ++line) set(line, -1, true);
}

void SubgoalGrid::BitLines::set(int32_t line, int32_t at, bool value) {
  const size_t bit = bit_of(line, at);
  const uint64_t mask = uint64_t{1} << (bit % 64);
  words_[bit / 64] = value ? words_[bit / 64] | mask : words_[bit / 64] & ~mask;
}

SubgoalGrid::SubgoalGrid(const Lattice& lattice, std::pmr::memory_resource* memory)
    : width_(lattice.width),
      diagonal_(lattice.diagonal),
      kinds_(place_of(lattice.width, lattice.height) + 1, Kind::Blocked, memory),
      rows_(lattice.height, lattice.width, memory),
      columns_(lattice.width, lattice.height, memory) {
  for (int32_t y = 0; y < lattice.height; ++y) std::fill_n(&kinds_[place_of(0, y)], width_, Kind::Free);
}

void SubgoalGrid::set(int32_t x, int32_t y, Kind kind) {
  if (kinds_[place_of(x, y)] == kind) return;
  kinds_[place_of(x, y)] = kind;
  rows_.set(y, x, kind != Kind::Free);
  columns_.set(x, y, kind != Kind::Free);
}

SubgoalGrid::Line SubgoalGrid::line_by(int32_t dx, int32_t dy) const {
  Leg first{dx < 0 ? -1 : 1, 0, std::abs(dx)};
  Leg second{0, dy < 0 ? -1 : 1, std::abs(dy)};
  if (diagonal_) {
    const Leg slanted{first.dx, second.dy, std::min(first.steps, second.steps)};
    if (first.steps < second.steps) first = second;
    first.steps -= slanted.steps;
    second = slanted;
  }
  const auto offset = [&](const Leg& leg) { return (leg.dy * width_) + leg.dx; };
  if (first.steps == 0 || (second.steps != 0 && offset(second) < offset(first))) return {second, first};
  return {first, second};
}

bool SubgoalGrid::is_clear(int32_t from, const Line& line) const {
  int32_t x = from % width_;
  int32_t y = from / width_;
  int32_t left = line[0].steps + line[1].steps;
  for (const auto [dx, dy, steps] : line) {
    if (steps != 0 && (dx == 0 || dy == 0)) {
      if (free_run(x, y, dx, dy) < std::min(steps, left - 1)) return false;
      x += dx * steps;
      y += dy * steps;
      left -= steps;
      continue;
    }
    for (int32_t step = 0; step < steps; ++step) {
      if (cuts_corner(x, y, dx, dy)) return false;
      x += dx;
      y += dy;
      if (--left != 0 && kind(x, y) != Kind::Free) return false;
    }
  }
  return true;
}

void SubgoalGrid::extend(std::pmr::vector<int32_t>& route, const Line& line) const {
  int32_t tile = route.back();
  for (const auto [dx, dy, steps] : line) {
    const int32_t offset = (dy * width_) + dx;
    for (int32_t step = 0; step < steps; ++step) route.push_back(tile += offset);
  }
}

}  // namespace gai::runtime
