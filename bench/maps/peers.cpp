#include "bench/maps/peers.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>

namespace gai::bench {
namespace {

// Their ratio is the square root of 2 to seven digits.
constexpr uint32_t kStraight = 2378;
constexpr uint32_t kDiagonal = 3363;
// A place is y * kStride + x, both counted from the border.
constexpr int32_t kStride = 1024;

uint32_t octile(int32_t a, int32_t b) {
  const int32_t dx = std::abs((a % kStride) - (b % kStride));
  const int32_t dy = std::abs((a / kStride) - (b / kStride));
  return (std::max(dx, dy) * kStraight) + (std::min(dx, dy) * (kDiagonal - kStraight));
}

// A* over the places that `Derived::expand` reaches.
template <typename Derived>
class BestFirst : public RoutePeer {
 public:
  explicit BestFirst(const TileMap& map)
      : side_(map.side), factors_(size_t{kStride} * (side_ + 2)), labels_(factors_.size()) {
    for (int32_t tile = 0; tile < side_ * side_; ++tile) factors_[place_of(tile)] = map.factors[tile];
  }

  double find(int32_t from, int32_t to, std::vector<int32_t>& route) override {
    epoch_ += 2;
    heap_.clear();
    goal_ = place_of(to);
    reach(place_of(from), 0, 0, 0);
    for (int32_t place = pop(); place != goal_; place = pop()) {
      if (labels_[place].mark != epoch_) continue;
      labels_[place].mark = epoch_ + 1;
      static_cast<Derived*>(this)->expand(place, labels_[place].cost);
    }
    trace(to, route);
    return static_cast<double>(labels_[goal_].cost) / kStraight;
  }

 protected:
  struct Label {
    uint32_t cost;
    uint32_t mark;
    int32_t parent;
    int32_t direction;  // in which it was entered
  };

  void reach(int32_t place, uint32_t cost, int32_t parent, int32_t direction) {
    Label& label = labels_[place];
    if (label.mark >= epoch_ && label.cost <= cost) return;
    label = {cost, epoch_, parent, direction};
    // The bound, then the estimate so that ties go to the place nearest the goal, then the place.
    const uint32_t estimate = octile(place, goal_);
    const uint64_t entry = (uint64_t{cost + estimate} << 32) | (estimate >> 10 << kPlaceBits) | place;
    size_t at = heap_.size();
    heap_.push_back(entry);
    for (; at > 0 && entry < heap_[(at - 1) / 2]; at = (at - 1) / 2) heap_[at] = heap_[(at - 1) / 2];
    heap_[at] = entry;
  }

  [[nodiscard]] int32_t side() const { return side_; }
  [[nodiscard]] int32_t goal() const { return goal_; }
  [[nodiscard]] uint32_t factor(int32_t place) const { return factors_[place]; }
  [[nodiscard]] int32_t direction_into(int32_t place) const { return labels_[place].direction; }

 private:
  static constexpr int kPlaceBits = 20;

  [[nodiscard]] int32_t place_of(int32_t tile) const {
    return (((tile / side_) + 1) * kStride) + (tile % side_) + 1;
  }

  // Moves the hole to the bottom without a branch, and then the last entry up from there.
  int32_t pop() {
    const uint64_t first = heap_.front();
    const uint64_t last = heap_.back();
    const size_t size = heap_.size() - 1;
    size_t at = 0;
    for (size_t child = 1; child < size; child = (2 * at) + 1) {
      child += heap_[child + 1] < heap_[child] ? 1 : 0;
      heap_[at] = heap_[child];
      at = child;
    }
    for (; at > 0 && last < heap_[(at - 1) / 2]; at = (at - 1) / 2) heap_[at] = heap_[(at - 1) / 2];
    heap_[at] = last;
    heap_.pop_back();
    return static_cast<int32_t>(first % (1U << kPlaceBits));
  }

  // From a parent the route goes diagonally first, so backwards it goes straight first.
  void trace(int32_t tile, std::vector<int32_t>& route) const {
    route.assign(1, tile);
    for (int32_t place = goal_; labels_[place].parent != 0; place = labels_[place].parent) {
      const int32_t dx = (labels_[place].parent % kStride) - (place % kStride);
      const int32_t dy = (labels_[place].parent / kStride) - (place / kStride);
      const int32_t across = dx < 0 ? -1 : 1;
      const int32_t along = dy < 0 ? -side_ : side_;
      const int32_t straight = std::abs(dx) > std::abs(dy) ? across : along;
      for (int32_t i = std::abs(std::abs(dx) - std::abs(dy)); i > 0; --i) route.push_back(tile += straight);
      for (int32_t i = std::min(std::abs(dx), std::abs(dy)); i > 0; --i)
        route.push_back(tile += across + along);
    }
    std::ranges::reverse(route);
  }

  int32_t side_;
  std::vector<uint8_t> factors_;
  std::vector<Label> labels_;
  std::vector<uint64_t> heap_;
  uint32_t epoch_ = 0;
  int32_t goal_ = 0;
};

class AStar final : public BestFirst<AStar> {
 public:
  using BestFirst::BestFirst;

  void expand(int32_t place, uint32_t cost) {
    const auto step = [&](int32_t offset, uint32_t length) {
      if (factor(place + offset) == 0) return false;
      reach(place + offset, cost + (length * factor(place + offset)), place, 0);
      return true;
    };
    const bool west = step(-1, kStraight);
    const bool east = step(1, kStraight);
    for (const int32_t along : {-kStride, kStride}) {
      if (!step(along, kStraight)) continue;
      if (west) step(along - 1, kDiagonal);
      if (east) step(along + 1, kDiagonal);
    }
  }
};

class JumpPointSearch final : public BestFirst<JumpPointSearch> {
 public:
  explicit JumpPointSearch(const TileMap& map) : BestFirst(map) {
    for (auto& walls : walls_) walls.assign(size_t{kStride} * (side() + 3) / 8, 0xFF);
    for (int32_t place = 0; place < kStride * (side() + 1); ++place) {
      if (factor(place) == 0) continue;
      clear_bit<1>(place);
      clear_bit<-1>(place);
      clear_bit<kStride>(place);
      clear_bit<-kStride>(place);
    }
  }

  void expand(int32_t place, uint32_t cost) {
    from_ = place;
    switch (direction_into(place)) {
      case 1: return go_on<1, kStride>(cost);
      case -1: return go_on<-1, kStride>(cost);
      case kStride: return go_on<kStride, 1>(cost);
      case -kStride: return go_on<-kStride, 1>(cost);
      default:
        fan<1, kStride>(cost);
        fan<kStride, -1>(cost);
        fan<-1, -kStride>(cost);
        fan<-kStride, 1>(cost);
    }
  }

 private:
  // Each direction has its own copy of the map, turned so that the direction is towards higher bits.
  template <int32_t Step>
  static constexpr size_t kCopy = (Step < 0 ? 1 : 0) + (Step == 1 || Step == -1 ? 0 : 2);

  template <int32_t Step>
  [[nodiscard]] uint32_t bit_of(uint32_t place) const {
    const uint32_t line = kCopy<Step> < 2 ? place / kStride : place % kStride;
    const uint32_t at = kCopy<Step> < 2 ? place % kStride : place / kStride;
    return (line * kStride) + (Step > 0 ? at : side() + 1 - at);
  }

  template <int32_t Step>
  void clear_bit(int32_t place) {
    walls_[kCopy<Step>][bit_of<Step>(place) / 8] &= ~(1U << (bit_of<Step>(place) % 8));
  }

  template <int32_t Step>
  [[nodiscard]] uint64_t bits_from(uint32_t bit) const {
    uint64_t word = 0;
    std::memcpy(&word, &walls_[kCopy<Step>][bit / 8], sizeof(word));
    return word >> (bit % 8);
  }

  // Scans for the goal, or for a tile at which a wall to the side has just ended.
  template <int32_t Step>
  void jump(int32_t place, uint32_t cost) {
    constexpr uint32_t kBlock = 56;
    const uint32_t first = bit_of<Step>(place);
    for (uint32_t bit = first;; bit += kBlock) {
      const uint64_t ahead = bits_from<Step>(bit) >> 1;
      const uint64_t left = bits_from<Step>(bit - kStride);
      const uint64_t right = bits_from<Step>(bit + kStride);
      const uint64_t stops =
          (ahead | (left & ~(left >> 1)) | (right & ~(right >> 1))) & ((uint64_t{1} << kBlock) - 1);
      if (stops == 0) continue;
      const int32_t stop = std::countr_zero(stops);
      const uint32_t steps = 1 + std::min(bit - first + stop, bit_of<Step>(goal()) - first - 1);
      const int32_t end = place + (static_cast<int32_t>(steps) * Step);
      if (end == goal() || ((ahead >> stop) & 1) == 0) reach(end, cost + (steps * kStraight), from_, Step);
      return;
    }
  }

  template <int32_t A, int32_t B>
  void slant(uint32_t cost) {
    for (int32_t place = from_;
         factor(place + A) != 0 && factor(place + B) != 0 && factor(place + A + B) != 0;) {
      place += A + B;
      cost += kDiagonal;
      if (place == goal()) return reach(place, cost, from_, 0);
      jump<A>(place, cost);
      jump<B>(place, cost);
    }
  }

  // Straight along `Step`, and diagonally between that and `Other`.
  template <int32_t Step, int32_t Other>
  void fan(uint32_t cost) {
    jump<Step>(from_, cost);
    slant<Step, Other>(cost);
  }

  template <int32_t Step, int32_t Side>
  void go_on(uint32_t cost) {
    jump<Step>(from_, cost);
    if (factor(from_ - Step + Side) == 0 && factor(from_ + Side) != 0) fan<Side, Step>(cost);
    if (factor(from_ - Step - Side) == 0 && factor(from_ - Side) != 0) fan<-Side, Step>(cost);
  }

  std::array<std::vector<uint8_t>, 4> walls_;
  int32_t from_ = 0;
};

}  // namespace

std::unique_ptr<RoutePeer> make_jump_point_search(const TileMap& map) {
  return std::make_unique<JumpPointSearch>(map);
}
std::unique_ptr<RoutePeer> make_a_star(const TileMap& map) { return std::make_unique<AStar>(map); }

}  // namespace gai::bench
