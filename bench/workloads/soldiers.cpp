// soldiers.gai by hand. Sets of nodes are bit masks, and routes come from tables. Soldiers in the same case
// go the same way, so each case is decided once in a step, and the loops before and after that vectorise.
#include <bit>
#include <utility>

#include "bench/workloads/geometry.h"
#include "bench/workloads/route_table.h"
#include "bench/workloads/workload.h"

namespace gai::bench {
namespace soldiers {

using NodeSet = uint32_t;

constexpr int kNodeCount = 10;  // there is no node 0
constexpr int kDoor = 1;
constexpr NodeSet kTagNodes = 0b11'1111'1100;
constexpr Vec kPositions[kNodeCount] = {{},     {3, 0}, {1, 2}, {0, 4}, {0, 7},
                                        {3, 4}, {6, 7}, {3, 7}, {6, 4}, {5, 2}};
constexpr std::pair<int, int> kEdges[] = {{1, 2}, {2, 3}, {3, 4}, {4, 7}, {6, 7},
                                          {6, 8}, {8, 9}, {1, 9}, {5, 7}};
constexpr int kPatrol[] = {2, 3, 4, 7, 6, 8, 9, 1};
constexpr float kSpeed = 2;
constexpr float kConeSlope = 0.08748866F;  // the tangent of 5 degrees

int edge_cost(int a, int b) {
  if (std::ranges::count(kEdges, std::pair(std::min(a, b), std::max(a, b))) == 0) return 0;
  return static_cast<int>(length(kPositions[a] - kPositions[b]) * 1e6F);
}

inline int nearest_node(Vec pos) {
  int nearest = 0;
  float best = INFINITY;
#pragma GCC unroll 9
  for (int n = 1; n < kNodeCount; ++n) {
    const float square = dot(kPositions[n] - pos, kPositions[n] - pos);
    nearest = square < best ? n : nearest;
    best = square < best ? square : best;
  }
  return nearest;
}

enum Shape : int { kFit, kHurt, kEmpty, kShapeCount };

// All that a soldier without a tag decides by
struct Case {
  int shape;
  int here;
  int post;

  static constexpr int kCount = kShapeCount * kNodeCount * kNodeCount;
  static Case from(int key) {
    return {key / kNodeCount / kNodeCount, key / kNodeCount % kNodeCount, key % kNodeCount};
  }
  int key() const { return (shape * kNodeCount + here) * kNodeCount + post; }
};

// An order is the next node of the route, a flag, and the destination as a set of one node.
constexpr int kNodeBits = 15;
constexpr int kAims = 16;
constexpr int kWants = 32;

[[gnu::noinline]] void classify(size_t count, const float* __restrict x, const float* __restrict y,
                                const float* __restrict health, const float* __restrict ammo,
                                const int* __restrict post, int* __restrict key) {
  for (size_t i = 0; i < count; ++i) {
    const int armed_shape = health[i] >= 50 ? kFit : kHurt;
    key[i] = Case{ammo[i] > 0 ? armed_shape : kEmpty, nearest_node({x[i], y[i]}), post[i]}.key();
  }
}

// A chain of selects, which unlike a lookup needs no gather
inline Vec position_of(int node) {
  Vec position{};
#pragma GCC unroll 9
  for (int n = 1; n < kNodeCount; ++n) position = either(node == n, kPositions[n], position);
  return position;
}

[[gnu::noinline]] void act(size_t count, Vec player, const int* __restrict order, float* __restrict x,
                           float* __restrict y, float* __restrict rot_x, float* __restrict rot_y,
                           float* __restrict ammo, float* __restrict shoot) {
  for (size_t i = 0; i < count; ++i) {
    const Vec pos{x[i], y[i]};
    const Vec rot{rot_x[i], rot_y[i]};
    const Vec move_to = position_of(order[i] & kNodeBits);
    const bool aims = (order[i] & kAims) != 0;
    const Vec facing = either(aims, player, move_to) - pos;
    const bool shoots = aims & (std::abs(cross(rot, facing)) <= kConeSlope * dot(rot, facing));
    const Vec moved = move_towards(pos, move_to, kSpeed * kDt);
    const float size = length(facing);
    const Vec turned = either(size > 0, facing / size, rot);
    x[i] = moved.x;
    y[i] = moved.y;
    rot_x[i] = turned.x;
    rot_y[i] = turned.y;
    shoot[i] = shoots ? 1.0F : 0.0F;
    ammo[i] -= shoot[i];
  }
}

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : columns_(start), post_(converted<int>(start[6])), key_(post_.size()), order_(post_.size()) {
    Room::each_pair([&](int a, int b) {
      if (a == b || edge_cost(a, b) != 0 || (std::min(a, b) == 4 && std::max(a, b) == 6))
        sight_[a] |= 1U << b;
    });
    std::ranges::fill(holder_, kNobody);
  }

  void step() override {
    State& c = columns_;
    const size_t count = post_.size();
    player_node_ = nearest_node(player_);
    classify(count, c[0].data(), c[1].data(), c[4].data(), c[5].data(), post_.data(), key_.data());
    give_orders();
    act(count, player_, order_.data(), c[0].data(), c[1].data(), c[2].data(), c[3].data(), c[5].data(),
        c[7].data());
    grant_claims();
    player_ = move_towards(player_, kPositions[kPatrol[iteration_++ / 12 % 8]], 2.9F * kDt);
  }

  State state() override { return columns_; }

 private:
  using Room = RouteTable<kNodeCount>;
  static constexpr int kNobody = -1;

  void give_orders() {
    int orders[Case::kCount] = {};
    for (int shape = 0; shape < kShapeCount; ++shape) {
      for (int here = 1; here < kNodeCount; ++here) {
        const int spot = spot_for(shape, here, free_);
        for (int post = 1; post < kNodeCount; ++post) {
          const Case soldier{shape, here, post};
          orders[soldier.key()] = order_for(soldier, spot);
        }
      }
    }
    for (size_t i = 0; i < key_.size(); ++i) order_[i] = orders[key_[i]];
    for (int n = 1; n < kNodeCount; ++n) {
      if (holder_[n] == kNobody) continue;
      const Case soldier = Case::from(key_[holder_[n]]);
      order_[holder_[n]] = order_for(soldier, spot_for(soldier.shape, soldier.here, free_ | 1U << n));
    }
  }

  // 0 if there is none
  int spot_for(int shape, int here, NodeSet free) const {
    const NodeSet seen = sight_[player_node_];
    NodeSet spots =
        shape == kFit ? free & seen & ~(1U << player_node_) : (shape == kHurt ? kTagNodes : free) & ~seen;
    int found = 0;
    for (int best = Room::kFar; spots != 0; spots &= spots - 1) {
      const int n = std::countr_zero(spots);
      found = room_.distance[here][n] < best ? n : found;
      best = std::min(best, room_.distance[here][n]);
    }
    return found;
  }

  int order_for(Case soldier, int spot) const {
    const int otherwise = soldier.shape == kFit ? soldier.here : soldier.post;
    const int destination = spot != 0 ? spot : otherwise;
    const bool aims = soldier.shape != kEmpty && (sight_[player_node_] >> soldier.here & 1) != 0;
    return room_.next_step[soldier.here][destination] | (aims ? kAims : 0) | kWants << destination;
  }

  // The oldest soldier that wants a free node gets it, and lets go of the one that it held.
  void grant_claims() {
    for (int i = 0; i < std::ssize(order_) && free_ != 0; ++i) {
      const NodeSet wanted = static_cast<NodeSet>(order_[i]) / kWants & free_;
      if (wanted == 0) continue;
      if (int* held = std::ranges::find(holder_, i); held != std::end(holder_)) {
        *held = kNobody;
        free_ |= 1U << (held - holder_);
      }
      free_ &= ~wanted;
      holder_[std::countr_zero(wanted)] = i;
    }
  }

  Room room_{edge_cost};
  NodeSet sight_[kNodeCount] = {};
  NodeSet free_ = kTagNodes;
  int holder_[kNodeCount] = {};
  Vec player_ = kPositions[kDoor];
  int player_node_ = kDoor;
  int iteration_ = 0;
  State columns_;
  std::vector<int> post_;
  std::vector<int> key_;
  std::vector<int> order_;
};

}  // namespace soldiers

Workload soldiers_workload() {
  using enum Member::Kind;
  return {.name = "soldiers",
          .script = "soldiers",
          .size = 10'000,
          .tiny_size = 200,
          .steps = 20,
          .cell_type = "Soldier",
          .members = {{"pos", Point},
                      {"rot", Point},
                      {"health", Float},
                      {"ammo", Float},
                      {"post", Int},
                      {"shoot", Bool}},
          .agreement = Agreement::Rounded,
          .make_peer = make_side<soldiers::Peer>};
}

}  // namespace gai::bench
