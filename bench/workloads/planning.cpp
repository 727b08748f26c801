// planning.gai by hand. Sixteen facts make only 65,536 states, so the exact cost from each to the goal is
// worked out once, in a few milliseconds. With an estimate so good, a plan is read off the table without a
// search.
#include <cstdint>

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

constexpr Facts after(Facts facts, const Action& action) { return (facts & ~action.clears) | action.sets; }

class Planner {
 public:
  using Plan = std::vector<uint8_t>;

  // Value iteration. Actions mostly set bits, so a sweep from the top down settles most states.
  Planner() {
    for (Facts facts = 0; facts < kStates; ++facts) cost_[facts] = (facts & kWanted) == kWanted ? 0 : kNoPlan;
    for (bool has_changed = true; has_changed;) {
      has_changed = false;
      for (Facts facts = kStates; facts-- > 0;) has_changed |= improve(facts);
    }
  }

  int cost(Facts facts) const { return cost_[facts] == kNoPlan ? -1 : cost_[facts]; }

  void find_plan(Facts facts, Plan& plan) const {
    plan.clear();
    if (cost_[facts] == kNoPlan) return;
    for (; (facts & kWanted) != kWanted; facts = after(facts, kActions[plan.back()]))
      plan.push_back(first_step_[facts]);
  }

 private:
  static constexpr Facts kStates = 1 << 16;
  static constexpr uint8_t kNoPlan = UINT8_MAX;

  bool improve(Facts facts) {
    const uint8_t before = cost_[facts];
    for (size_t a = 0; a < std::size(kActions); ++a) {
      const Action& action = kActions[a];
      const uint32_t total = action.cost + cost_[after(facts, action)];
      if ((facts & action.needs) != action.needs || total >= cost_[facts]) continue;
      cost_[facts] = static_cast<uint8_t>(total);
      first_step_[facts] = static_cast<uint8_t>(a);
    }
    return cost_[facts] != before;
  }

  std::vector<uint8_t> cost_ = std::vector<uint8_t>(kStates);
  std::vector<uint8_t> first_step_ = std::vector<uint8_t>(kStates);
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
      planner_.find_plan(facts_[i], plans_[i]);
      plan_count_[i] += !plans_[i].empty();
      facts_[i] = deal_[i];
      deal_[i] = (deal_[i] + size * kStride) % kDeals;
    }
  }

  State state() override {
    Column costs;
    for (const Facts facts : facts_) costs.push_back(static_cast<float>(planner_.cost(facts)));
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
          .members = {{"deal", Int}, {"plans", Int}},
          .agreement = Agreement::Exact,
          .make_peer = make_side<planning::Peer>,
          .more_columns = R"([all(Settler).map(settler => cost_for(settler, "settle") ?? -1)])",
          .repeats = true};
}

}  // namespace gai::bench
