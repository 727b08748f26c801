// planning.gai by hand: A* over bit masks, with a binary heap and an open-addressed hash table that is never
// cleared. Its estimate, the cheapest last step towards each wanted fact, never overstates.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <functional>

#include "bench/workloads/workload.h"

namespace gai::bench {
namespace planning {

using Facts = uint32_t;

enum Fact : Facts {
  kAxe = 1 << 0,
  kPick = 1 << 1,
  kWood = 1 << 2,
  kOre = 1 << 3,
  kCoal = 1 << 4,
  kIron = 1 << 5,
  kPlanks = 1 << 6,
  kNails = 1 << 7,
  kGrain = 1 << 8,
  kFlour = 1 << 9,
  kWater = 1 << 10,
  kCoin = 1 << 11,
  kFire = 1 << 12,
  kRested = 1 << 13,
  kSheltered = 1 << 14,
  kFed = 1 << 15,
};

struct Action {
  Facts needs;
  Facts sets;
  Facts clears;
  uint32_t cost;
};

constexpr Action kActions[] = {
    {kRested, kCoin, kRested, 3},                         // labour
    {0, kRested, 0, 4},                                   // sleep
    {kCoin, kAxe, kCoin, 1},                              // buy_axe
    {kCoin, kPick, kCoin, 1},                             // buy_pick
    {kAxe, kWood, 0, 2},                                  // chop
    {0, kWood, 0, 7},                                     // gather
    {kPick, kOre, 0, 3},                                  // mine_ore
    {kPick, kCoal, 0, 2},                                 // mine_coal
    {kWood, kFire, kWood, 1},                             // burn_wood
    {kCoal, kFire, kCoal, 1},                             // burn_coal
    {kOre | kFire, kIron, kOre, 2},                       // smelt
    {kIron, kNails, kIron, 2},                            // forge_nails
    {kCoin, kNails, kCoin, 3},                            // buy_nails
    {kWood | kAxe, kPlanks, kWood, 2},                    // saw
    {kIron, kCoin, kIron, 1},                             // sell_iron
    {kWood, kCoin, kWood, 2},                             // sell_wood
    {kRested, kGrain, kRested, 3},                        // reap
    {kGrain, kFlour, kGrain, 2},                          // mill
    {0, kWater, 0, 1},                                    // draw_water
    {kFlour | kWater | kFire, kFed, kFlour | kWater, 2},  // bake
    {kGrain | kWater, kFed, kGrain | kWater, 3},          // cook_porridge
    {kCoin, kFed, kCoin, 5},                              // eat_out
    {kPlanks | kNails, kSheltered, kPlanks | kNails, 3},  // build_house
    {kWood | kRested, kSheltered, kWood | kRested, 6},    // build_hut
};
constexpr Facts kWanted = kSheltered | kFed;
constexpr int kDeals = 16'384;
constexpr int kStride = 10'007;

constexpr uint32_t cheapest_way_to(Facts fact) {
  uint32_t cheapest = UINT32_MAX;
  for (const Action& action : kActions) {
    if (action.sets & fact) cheapest = std::min(cheapest, action.cost);
  }
  return cheapest;
}

uint32_t estimate(Facts facts) {
  constexpr uint32_t kShelter = cheapest_way_to(kSheltered);
  constexpr uint32_t kFood = cheapest_way_to(kFed);
  return (facts & kSheltered ? 0 : kShelter) + (facts & kFed ? 0 : kFood);
}

// A bit for each action that is allowed and achieves something.
uint32_t useful_actions(Facts facts) {
  uint32_t useful = 0;
#pragma GCC unroll 24
  for (uint32_t a = 0; a < std::size(kActions); ++a) {
    const Action& action = kActions[a];
    useful |= uint32_t{(facts & (action.needs | action.sets)) == action.needs} << a;
  }
  return useful;
}

class Planner {
 public:
  using Plan = std::vector<uint8_t>;  // last step first

  // The plan's cost, or -1.
  int search(Facts start, Plan& plan) {
    ++search_;
    open_.clear();
    reach(start, 0, 0, 0);
    while (!open_.empty()) {
      std::ranges::pop_heap(open_, std::greater());
      const uint32_t entry = open_.back();
      open_.pop_back();
      const uint32_t slot = entry % kSlots;
      const Node node = nodes_[slot];
      if (entry != heap_entry(node, slot)) continue;
      if ((node.facts & kWanted) == kWanted) {
        plan.clear();
        for (Node at = node; at.facts != start; at = nodes_[at.parent]) plan.push_back(at.action);
        return node.cost;
      }
      for (uint32_t useful = useful_actions(node.facts); useful != 0; useful &= useful - 1) {
        const int a = std::countr_zero(useful);
        reach((node.facts & ~kActions[a].clears) | kActions[a].sets, node.cost + kActions[a].cost, slot, a);
      }
    }
    return -1;
  }

 private:
  static constexpr uint32_t kSlots = 1 << 16;  // as many as there are states, so it never fills up

  struct Node {
    uint32_t search;  // other searches' nodes count as empty
    uint16_t facts;
    uint16_t parent;
    uint8_t cost;
    uint8_t action;
  };

  // Ordered by the estimated total, and then by what is left.
  static uint32_t heap_entry(const Node& node, uint32_t slot) {
    const uint32_t left = estimate(node.facts);
    return ((node.cost + left) * 256 + left) * kSlots + slot;
  }

  void reach(Facts facts, uint32_t cost, uint32_t parent, int action) {
    uint32_t slot = facts * 0x9E3779B1U >> 16;
    while (nodes_[slot].search == search_ && nodes_[slot].facts != facts) slot = (slot + 1) % kSlots;
    Node& node = nodes_[slot];
    if (node.search == search_ && node.cost <= cost) return;
    node = {search_, static_cast<uint16_t>(facts), static_cast<uint16_t>(parent), static_cast<uint8_t>(cost),
            static_cast<uint8_t>(action)};
    open_.push_back(heap_entry(node, slot));
    std::ranges::push_heap(open_, std::greater());
  }

  std::vector<Node> nodes_ = std::vector<Node>(kSlots);
  std::vector<uint32_t> open_;
  uint32_t search_ = 0;
};

class Peer final : public Side {
 public:
  explicit Peer(const State& start)
      : deal_(converted<int>(start[0])),
        facts_(deal_.size()),
        plan_count_(deal_.size()),
        plans_(deal_.size()) {}

  void step() override {
    const auto size = static_cast<int>(deal_.size());
    for (int i = 0; i < size; ++i) {
      plan_count_[i] += planner_.search(facts_[i], plans_[i]) > 0;
      facts_[i] = deal_[i];
      deal_[i] = (deal_[i] + size * kStride) % kDeals;
    }
  }

  State state() override {
    Column costs;
    Planner::Plan plan;
    for (const Facts facts : facts_) costs.push_back(static_cast<float>(planner_.search(facts, plan)));
    return {converted<float>(deal_), converted<float>(plan_count_), costs};
  }

 private:
  Planner planner_;
  std::vector<int> deal_;
  std::vector<Facts> facts_;
  std::vector<int> plan_count_;
  std::vector<Planner::Plan> plans_;
};

}  // namespace planning

// Cheapest plans may differ, so the sides compare how many they made and what the next one costs.
Workload planning_workload() {
  using enum Member::Kind;
  return {.name = "planning",
          .script = "planning",
          .size = 1500,
          .tiny_size = 50,
          .steps = 1,
          .cell_type = "Settler",
          .members = {{"deal", Int}, {"plans", Int}, {"plan_cost", Float}},
          .agreement = Agreement::Exact,
          .make_peer = make_side<planning::Peer>,
          .before_reading = R"(for s in all(Settler) { s.plan_cost = cost_for(s, "settle") ?? -1 })",
          .repeats = true};
}

}  // namespace gai::bench
