// The validation of a world must notice damage, or the builds that run it after each step prove nothing.
#include "runtime/world/validation.h"

#include <gtest/gtest.h>

#include "runtime/api/world.h"
#include "runtime/brain/brains.h"
#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

class Validation : public testing::Test {
 protected:
  Validation() { world.step(0.1F); }

  static const Module& lodging() {
    static const Module module = module_of(R"(
      cell Bed { }
      cell Lodger {
        var rested: percent = 10
        var friends: [Cell] = [bed]
        action sleep { until false }
        choice turn_in { claims bed; do sleep() }
      }
      spawn Bed bed { }
      spawn Lodger lodger { })");
    return module;
  }

  runtime::State& state() { return world.get()->core.state(); }
  runtime::Mind& mind() { return *brains_of(state()).find(world.cell("lodger").id); }
  void* var(std::string_view name) {
    uint32_t column = 0;
    while (name != state().cells.schema(column).name) ++column;
    return state().cells.at(column, 0);
  }

  // What the validation says while `place` holds `damage`.
  template <typename T>
  std::string verdict_with(T& place, T damage) {
    const T sound = std::exchange(place, damage);
    const char* broken = runtime::find_broken_invariant(state());
    place = sound;
    return broken != nullptr ? broken : "";
  }

  World world = started(lodging());
};

TEST_F(Validation, PassesASoundWorld) { EXPECT_EQ(runtime::find_broken_invariant(state()), nullptr); }

TEST_F(Validation, FindsBadValues) {
  EXPECT_EQ(verdict_with(*static_cast<float*>(var("rested")), 101.0F), "a percent is out of range");
  abi::Ref& friend_of_lodger = *static_cast<abi::Ref*>(static_cast<abi::List*>(var("friends"))->data);
  EXPECT_EQ(verdict_with(friend_of_lodger, friend_of_lodger + (abi::Ref{1} << 32)),
            "a stored value keeps a cell that is gone");
}

TEST_F(Validation, FindsBadMinds) {
  EXPECT_EQ(verdict_with(mind().main.root.request, runtime::Request::Pending),
            "a mind is in the middle of its turn");
  EXPECT_EQ(verdict_with(mind().main.root.holds[0].key.pool, runtime::ClaimKey::kOffer),
            "a claim is not counted");
  EXPECT_EQ(verdict_with(mind().main.held_since, int64_t{1} << 40), "a past moment is still to come");
}

}  // namespace
}  // namespace gai::test
