// Blocks world and logistics as booleans and ground actions, at sizes that a blind search cannot reach.
#include <map>

#include <gtest/gtest.h>

#include "tests/unit/planner_compiled/model.h"

namespace gai::test {
namespace {

class Strips {
 public:
  using Atoms = std::vector<std::string>;

  void action(const Atoms& needs, const Atoms& adds, const Atoms& removes) {
    ModelAction added;
    for (const std::string& atom : needs) added.conditions.push_back(model_.is(number_of(atom), 1));
    for (const std::string& atom : removes) added.effects.push_back(model_.set(number_of(atom), 0));
    for (const std::string& atom : adds) added.effects.push_back(model_.set(number_of(atom), 1));
    model_.actions.push_back(std::move(added));
  }

  std::optional<double> solve(const Atoms& start, const Atoms& goal) {
    model_.wants.clear();
    for (const std::string& atom : goal) model_.wants.push_back(model_.is(number_of(atom), 1));
    model_.starts = {ModelState(model_.variables.size())};
    for (const std::string& atom : start) model_.starts[0].at(number_of(atom)) = 1;
    const std::optional<ModelPlan> plan = plans_of(model_, "-O2").at(0);
    if (!plan) return std::nullopt;
    EXPECT_EQ(replayed_cost(model_, model_.starts[0], *plan), plan->cost);
    return plan->cost;
  }

 private:
  size_t number_of(const std::string& atom) {
    const auto [found, is_new] = numbers_.try_emplace(atom, numbers_.size());
    if (is_new) model_.variables.push_back({"v_" + atom});
    return found->second;
  }

  Model model_;
  std::map<std::string, size_t> numbers_;
};

std::string atom(const std::string& name, int a, int b = 0) {
  return name + "_" + std::to_string(a) + "_" + std::to_string(b);
}

Strips blocks_world(int blocks) {
  Strips world;
  for (int b = 0; b < blocks; ++b) {
    const Strips::Atoms held{atom("held", b)};
    const Strips::Atoms on_table{atom("clear", b), atom("table", b), "free"};
    world.action(on_table, held, on_table);
    world.action(held, on_table, held);
    for (int under = 0; under < blocks; ++under) {
      if (under == b) continue;
      const Strips::Atoms apart{atom("held", b), atom("clear", under)};
      const Strips::Atoms stacked{atom("clear", b), atom("on", b, under), "free"};
      world.action(apart, stacked, apart);
      world.action(stacked, apart, stacked);
    }
  }
  return world;
}

// From the table upwards.
Strips::Atoms tower(const std::vector<int>& blocks) {
  Strips::Atoms atoms{atom("table", blocks.front()), atom("clear", blocks.back()), "free"};
  for (size_t i = 1; i < blocks.size(); ++i) atoms.push_back(atom("on", blocks[i], blocks[i - 1]));
  return atoms;
}

TEST(BlocksWorld, MovesATowerOfSevenOntoItsTop) {
  EXPECT_EQ(blocks_world(7).solve(tower({0, 1, 2, 3, 4, 5, 6}), tower({6, 0, 1, 2, 3, 4, 5})), 24);
}

TEST(BlocksWorld, TurnsOverATowerOfTwelve) {
  EXPECT_EQ(blocks_world(12).solve(tower({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}),
                                   tower({11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0})),
            24);
}

TEST(BlocksWorld, FindsNoWayToPutTwoBlocksOnEachOther) {
  EXPECT_EQ(blocks_world(5).solve(tower({0, 1, 2, 3, 4}), {atom("on", 0, 1), atom("on", 1, 0)}),
            std::nullopt);
}

// Each city has an airport, at an even place, and a depot at the next. The last vehicle is the plane.
TEST(Logistics, DeliversSixParcels) {
  const std::vector<std::vector<int>> stops{{1, 0}, {3, 2}, {5, 4}, {0, 2, 4}};
  const std::vector<std::pair<int, int>> trips{{1, 0}, {1, 3}, {3, 2}, {3, 4}, {5, 4}, {0, 4}};
  Strips world;
  Strips::Atoms start;
  Strips::Atoms goal;
  for (int vehicle = 0; const std::vector<int>& places : stops) {
    start.push_back(atom("stands", vehicle, places.front()));
    for (const int place : places) {
      const std::string stands = atom("stands", vehicle, place);
      for (const int to : places) {
        if (to != place) world.action({stands}, {atom("stands", vehicle, to)}, {stands});
      }
      for (int parcel = 0; parcel < std::ssize(trips); ++parcel) {
        const std::string lies = atom("lies", parcel, place);
        const std::string aboard = atom("aboard", parcel, vehicle);
        world.action({stands, lies}, {aboard}, {lies});
        world.action({stands, aboard}, {lies}, {aboard});
      }
    }
    ++vehicle;
  }
  for (int parcel = 0; const auto& [from, to] : trips) {
    start.push_back(atom("lies", parcel, from));
    goal.push_back(atom("lies", parcel++, to));
  }
  EXPECT_EQ(world.solve(start, goal), 24);
}

}  // namespace
}  // namespace gai::test
