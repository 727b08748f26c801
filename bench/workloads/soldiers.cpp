// soldiers.gai by hand. Sets of nodes are bit masks, and routes come from tables.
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

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : x_(start[0]),
        y_(start[1]),
        rot_x_(start[2]),
        rot_y_(start[3]),
        health_(start[4]),
        ammo_(start[5]),
        post_(converted<int>(start[6])),
        shoot_(x_.size()),
        here_(x_.size()),
        destination_(x_.size()),
        tag_(x_.size()) {
    Room::each_pair([&](int a, int b) {
      if (a == b || edge_cost(a, b) != 0 || (std::min(a, b) == 4 && std::max(a, b) == 6))
        sight_[a] |= 1U << b;
    });
  }

  void step() override {
    const int player_node = nearest_node(player_);
    for (size_t i = 0; i < x_.size(); ++i) here_[i] = nearest_node({x_[i], y_[i]});
    for (size_t i = 0; i < x_.size(); ++i) {
      destination_[i] = destination(i, player_node);
      act(i, (sight_[player_node] >> here_[i] & 1) != 0);
    }
    for (size_t i = 0; i < x_.size(); ++i) {
      const NodeSet wanted = 1U << destination_[i];
      if ((wanted & free_) == 0) continue;
      free_ = (free_ | tag_[i]) & ~wanted;
      tag_[i] = wanted;
    }
    player_ = move_towards(player_, kPositions[kPatrol[iteration_++ / 12 % 8]], 2.9F * kDt);
  }

  State state() override {
    return {x_, y_, rot_x_, rot_y_, health_, ammo_, converted<float>(post_), converted<float>(shoot_)};
  }

 private:
  using Room = RouteTable<kNodeCount>;

  int destination(size_t i, int player_node) const {
    const NodeSet free = free_ | tag_[i];
    const bool has_ammo = ammo_[i] > 0;
    if (has_ammo && health_[i] >= 50)
      return closest(free & sight_[player_node] & ~(1U << player_node), here_[i], here_[i]);
    return closest((has_ammo ? kTagNodes : free) & ~sight_[player_node], here_[i], post_[i]);
  }

  int closest(NodeSet nodes, int from, int otherwise) const {
    int found = otherwise;
    for (int best = Room::kFar; nodes != 0; nodes &= nodes - 1) {
      const int n = std::countr_zero(nodes);
      found = room_.distance[from][n] < best ? n : found;
      best = std::min(best, room_.distance[from][n]);
    }
    return found;
  }

  void act(size_t i, bool player_visible) {
    const Vec pos{x_[i], y_[i]};
    const Vec rot{rot_x_[i], rot_y_[i]};
    const Vec move_to = kPositions[room_.next_step[here_[i]][destination_[i]]];
    const bool aims = player_visible & (ammo_[i] > 0);
    const Vec facing = either(aims, player_, move_to) - pos;
    const bool shoots = aims & (std::abs(cross(rot, facing)) <= kConeSlope * dot(rot, facing));
    const Vec moved = move_towards(pos, move_to, kSpeed * kDt);
    const float size = length(facing);
    const Vec turned = either(size > 0, facing / size, rot);
    x_[i] = moved.x;
    y_[i] = moved.y;
    rot_x_[i] = turned.x;
    rot_y_[i] = turned.y;
    ammo_[i] -= static_cast<float>(shoots);
    shoot_[i] = shoots;
  }

  Room room_{edge_cost};
  NodeSet sight_[kNodeCount] = {};
  NodeSet free_ = kTagNodes;
  Vec player_ = kPositions[kDoor];
  int iteration_ = 0;
  Column x_;
  Column y_;
  Column rot_x_;
  Column rot_y_;
  Column health_;
  Column ammo_;
  std::vector<int> post_;
  std::vector<int> shoot_;
  std::vector<int> here_;
  std::vector<int> destination_;
  std::vector<NodeSet> tag_;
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
