// Marks the tiles of a grid at which a cheapest route may have to turn, and finds which of them can be
// reached from a tile without turning. This is the subgoal graph of Uras, Koenig and Hernández, extended to
// terrain.
//
// A subgoal is an open tile at the outer corner of a wall, beside a tile of another cost, or at or beside an
// edited edge. Any other open tile is free: all round it, steps are plain and cost the same. Two tiles are
// directly linked if every shortest line of steps between them, a parallelogram, has only free tiles in
// between. Some cheapest route between any two tiles consists of such links, and single steps.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory_resource>
#include <vector>

#include "runtime/graph/lattice.h"

namespace gai::runtime {

class SubgoalGrid {
 public:
  enum class Kind : uint8_t { Free, Subgoal, Blocked };

  // All tiles start free. The lattice does not wrap.
  SubgoalGrid(const Lattice& lattice, std::pmr::memory_resource* memory);

  void set(int32_t x, int32_t y, Kind kind);

  // Calls `visit(tile, straight_steps, diagonal_steps)` for each subgoal that is directly linked to the open
  // tile `from`, until that returns false.
  template <typename Visit>
  void for_each_link(int32_t from, Visit visit) const;

  // The line between two tiles takes all its steps of one direction, and then all of the other. The direction
  // that leads to the lower tile comes first.
  struct Leg {
    int32_t dx;
    int32_t dy;
    int32_t steps;
  };
  using Line = std::array<Leg, 2>;
  [[nodiscard]] Line line_by(int32_t dx, int32_t dy) const;
  [[nodiscard]] Line line(int32_t from, int32_t to) const {
    return line_by((to % width_) - (from % width_), (to / width_) - (from / width_));
  }
  // Whether the line cuts no corner, and has only free tiles between its ends.
  [[nodiscard]] bool is_clear(int32_t from, const Line& line) const;
  // Appends the tiles of the line that starts at the route's last tile.
  void extend(std::pmr::vector<int32_t>& route, const Line& line) const;
  // Like `extend`, but takes the line's steps in any order, and dodges an obstacle by a step of the other
  // direction. It enters a subgoal only if `is_plain(tile)`. Returns false if it gets stuck.
  template <typename IsPlain>
  bool weave(std::pmr::vector<int32_t>& route, const Line& line, IsPlain is_plain) const;

 private:
  // A bit for each tile that is not free, line after line. A set bit stands before and after each line.
  class BitLines {
   public:
    BitLines(int32_t lines, int32_t length, std::pmr::memory_resource* memory);
    void set(int32_t line, int32_t at, bool value);
    // How many clear bits follow the one `at`, in the direction of `sign`.
    [[nodiscard]] int32_t run(int32_t line, int32_t at, int32_t sign) const {
      const size_t from = bit_of(line, at + sign);
      const uint64_t* word = &words_[from / 64];
      const auto offset = static_cast<int32_t>(from % 64);
      if (sign > 0) {
        if (const uint64_t rest = *word >> offset) return std::countr_zero(rest);
        int32_t count = 64 - offset;
        for (; *++word == 0; count += 64) continue;
        return count + std::countr_zero(*word);
      }
      if (const uint64_t rest = *word << (63 - offset)) return std::countl_zero(rest);
      int32_t count = offset + 1;
      for (; *--word == 0; count += 64) continue;
      return count + std::countl_zero(*word);
    }

   private:
    [[nodiscard]] size_t bit_of(int32_t line, int32_t at) const { return (line * stride_) + (at + 1); }

    size_t stride_;
    std::pmr::vector<uint64_t> words_;
  };

  // Tiles just outside the grid are blocked.
  [[nodiscard]] size_t place_of(int32_t x, int32_t y) const {
    return (static_cast<size_t>(y + 1) * (width_ + 2)) + (x + 1);
  }
  [[nodiscard]] Kind kind(int32_t x, int32_t y) const { return kinds_[place_of(x, y)]; }
  [[nodiscard]] bool cuts_corner(int32_t x, int32_t y, int32_t dx, int32_t dy) const {
    return kind(x + dx, y) == Kind::Blocked || kind(x, y + dy) == Kind::Blocked;
  }
  // How many free tiles follow (x, y) along a row or a column.
  [[nodiscard]] int32_t free_run(int32_t x, int32_t y, int32_t dx, int32_t dy) const {
    return dx != 0 ? rows_.run(y, x, dx) : columns_.run(x, y, dy);
  }

  int32_t width_;
  bool diagonal_;
  std::pmr::vector<Kind> kinds_;
  BitLines rows_;
  BitLines columns_;
};

template <typename IsPlain>
bool SubgoalGrid::weave(std::pmr::vector<int32_t>& route, const Line& line, IsPlain is_plain) const {
  int32_t x = route.back() % width_;
  int32_t y = route.back() / width_;
  Line left = line;
  const auto can_step = [&](int32_t from_x, int32_t from_y, const Leg& leg) {
    return leg.steps != 0 && kind(from_x + leg.dx, from_y + leg.dy) != Kind::Blocked &&
           !cuts_corner(from_x, from_y, leg.dx, leg.dy);
  };
  // It looks one step further, since an obstacle straight ahead also bars the diagonal.
  const auto try_step = [&](Leg& leg, const Leg& other) {
    if (!can_step(x, y, leg)) return false;
    const auto [dx, dy, steps] = leg;
    const int32_t tile = route.back() + (dy * width_) + dx;
    if (kind(x + dx, y + dy) == Kind::Subgoal && !is_plain(tile)) return false;
    if (steps + other.steps > 1 && !can_step(x + dx, y + dy, {dx, dy, steps - 1}) &&
        !can_step(x + dx, y + dy, other))
      return false;
    x += dx;
    y += dy;
    --leg.steps;
    route.push_back(tile);
    return true;
  };
  // Using up the more plentiful direction first keeps a choice for as long as can be.
  while (left[0].steps + left[1].steps != 0) {
    const size_t first = left[0].steps < left[1].steps ? 1 : 0;
    if (!try_step(left[first], left[1 - first]) && !try_step(left[1 - first], left[first])) return false;
  }
  return true;
}

// Goes outward along each diagonal, or on a grid without diagonals along the column, and looks sideways from
// each tile. A look ends where any earlier one did, since the parallelogram would hold that obstacle.
template <typename Visit>
void SubgoalGrid::for_each_link(int32_t from, Visit visit) const {
  constexpr int32_t kUnlimited = INT32_MAX;
  const int32_t from_x = from % width_;
  const int32_t from_y = from / width_;
  bool goes_on = true;
  // Returns the new reach.
  const auto look = [&](int32_t x, int32_t y, int32_t dx, int32_t dy, int32_t reach, int32_t outward) {
    const int32_t run = reach == 0 ? 0 : free_run(x, y, dx, dy);
    if (run >= reach) return reach;
    const int32_t end_x = x + ((run + 1) * dx);
    const int32_t end_y = y + ((run + 1) * dy);
    if (goes_on && kind(end_x, end_y) == Kind::Subgoal)
      goes_on = visit((end_y * width_) + end_x, run + 1 + (diagonal_ ? 0 : outward), diagonal_ ? outward : 0);
    return run;
  };
  const std::array across{look(from_x, from_y, -1, 0, kUnlimited, 0),
                          look(from_x, from_y, 1, 0, kUnlimited, 0)};
  const std::array along{look(from_x, from_y, 0, -1, kUnlimited, 0),
                         look(from_x, from_y, 0, 1, kUnlimited, 0)};
  for (int32_t quadrant = 0; quadrant < 4; ++quadrant) {
    const int32_t dx = (quadrant % 2 * 2) - 1;
    const int32_t dy = (quadrant / 2 * 2) - 1;
    int32_t row_reach = across[quadrant % 2];
    int32_t column_reach = along[quadrant / 2];
    for (int32_t i = 1; !diagonal_ && goes_on && i <= column_reach && row_reach > 0; ++i)
      row_reach = look(from_x, from_y + (i * dy), dx, 0, row_reach, i);
    for (int32_t i = 1, x = from_x, y = from_y; diagonal_ && goes_on && !cuts_corner(x, y, dx, dy); ++i) {
      x += dx;
      y += dy;
      if (kind(x, y) == Kind::Subgoal) goes_on = visit((y * width_) + x, 0, i);
      if (kind(x, y) != Kind::Free) break;
      row_reach = look(x, y, dx, 0, row_reach, i);
      column_reach = look(x, y, 0, dy, column_reach, i);
    }
  }
}

}  // namespace gai::runtime
