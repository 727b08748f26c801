// A host states compound types in full, and a reload never cuts what it has bound.
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

using testing::HasSubstr;

constexpr const char* kSide = "enum Side { left, right }";
constexpr const char* kHit = "struct Hit { at: float, side: Side }";
constexpr const char* kLook =
    "(Side) -> Hit; enum Side { left, right }; struct Hit { at: float, side: Side }";
constexpr const char* kAim = "([Hit]); struct Hit { at: float, side: Side }; enum Side { left, right }";
constexpr const char* kExterns = R"(
  extern fn look(towards: Side) -> Hit = Hit { at: 1, side: towards }
  cell A { extern action aim(at: [Hit]) { }; choice c { do aim([]) } })";

Module shooter(const std::string& side = kSide, const std::string& hit = kHit,
               const std::string& externs = kExterns) {
  return module_of((side + "\n" + hit + "\n" + externs + "\nlazy seen = look(Side.left).at").c_str());
}

void look_far(gai_world* /*world*/, void* /*user*/, const void* /*arguments*/, void* result) {
  *static_cast<float*>(result) = 42;
}

gai_status bind_look(const World& world, const char* signature) {
  const gai_extern binding = {"look", signature, look_far};
  return gai_bind_extern(world.get(), &binding);
}

float seen_in(World& world) { return world.read<float>(world.schema().globals[0].handle); }

TEST(Signatures, ANameAloneIsRefusedWithTheTextToUse) {
  const World world(shooter());
  EXPECT_EQ(bind_look(world, "(Side) -> Hit"), GAI_ERROR_WRONG_TYPE);
  EXPECT_THAT(gai_world_error(world.get()), HasSubstr(kLook));
  EXPECT_EQ(bind_look(world, kLook), GAI_OK);
  for (const char* partial : {"([Hit])", static_cast<const char*>(nullptr)}) {
    EXPECT_EQ(gai_bind_action(world.get(), "aim", partial), GAI_ERROR_WRONG_TYPE);
    EXPECT_THAT(gai_world_error(world.get()), HasSubstr(kAim));
  }
  EXPECT_STREQ(world.schema().externs[0].signature, kLook);
  EXPECT_STREQ(world.schema().actions[0].signature, kAim);
}

TEST(Signatures, OnlyCasesAtTheEndMayDiffer) {
  const auto status_with = [](const char* side, const char* hit) {
    const World world(shooter(side, hit));
    EXPECT_EQ(gai_bind_action(world.get(), "aim", kAim), bind_look(world, kLook));
    return bind_look(world, kLook);
  };
  EXPECT_EQ(status_with("enum Side { left, right, back, front }", kHit), GAI_OK);
  for (const char* side :
       {"enum Side { right, left }", "enum Side { left }", "enum Side { left, rightmost }"})
    EXPECT_EQ(status_with(side, kHit), GAI_ERROR_WRONG_TYPE) << side;
  for (const char* hit :
       {"struct Hit { side: Side, at: float }", "struct Hit { at: float, side: Side, n = 0 }"})
    EXPECT_EQ(status_with(kSide, hit), GAI_ERROR_WRONG_TYPE) << hit;
}

TEST(Signatures, ALookUpStatesACompoundType) {
  const Module module = module_of(R"(
    struct Tree { kids: [string: Tree] }
    cell A { var path: [point] = []; var tree: Tree? = none; var mate: A? = none }
    global marks = [1]
    signal one(n: int)
    signal two(n: int, x: float))");
  EXPECT_THROW(module.member("A", "path"), Error);
  EXPECT_THROW(module.member("A", "path", "[int]"), Error);
  EXPECT_THROW(module.member("A", "tree", "Tree?"), Error);
  EXPECT_THROW(module.global("marks"), Error);
  EXPECT_THROW(module.signal("two"), Error);
  EXPECT_NE(module.member("A", "path", "[point]").id, 0U);
  EXPECT_NE(module.member("A", "tree", "Tree?;\n struct Tree {kids: [string: Tree]}").id, 0U);
  EXPECT_NE(module.member("A", "mate").id, 0U);
  EXPECT_NE(module.signal("one").id, 0U);
  EXPECT_NE(module.signal("two", module.schema().signals[1].signature).id, 0U);
}

TEST(Signatures, AVeryLongOneIsAbbreviated) {
  std::string side = "enum Side { left";
  for (int i = 0; i < 500; ++i) side += ", case" + std::to_string(i);
  World world = started(shooter(side + " }"));
  const std::string abbreviation = world.schema().externs[0].signature;
  EXPECT_THAT(abbreviation, testing::StartsWith("(Side) -> Hit #"));
  EXPECT_EQ(bind_look(world, "(Side) -> Hit"), GAI_ERROR_WRONG_TYPE);
  EXPECT_THAT(gai_world_error(world.get()), HasSubstr(abbreviation));
  EXPECT_EQ(bind_look(world, abbreviation.c_str()), GAI_OK);
  world.reload(shooter(side + ", last }"));
  EXPECT_EQ(seen_in(world), 42);
}

TEST(Signatures, ActionsOfOneNameAreAllStated) {
  const World world(module_of(R"(
    cell A { extern action go(to: point) { }; choice c { do go(point(0, 0)) } }
    cell B { extern action go(to: int) { }; choice c { do go(1) } })"));
  EXPECT_EQ(gai_bind_action(world.get(), "go", "(point)"), GAI_ERROR_WRONG_TYPE);
  EXPECT_THAT(gai_world_error(world.get()), HasSubstr("`(point) | (int)`"));
  EXPECT_EQ(gai_bind_action(world.get(), "go", "(int) | (point)"), GAI_OK);
}

TEST(BoundReloads, KeepBindingsWhenAnEnumGrowsAndShrinksBack) {
  World world = started(shooter());
  world.check(bind_look(world, kLook));
  world.bind_action("aim", kAim);
  for (const char* side : {"enum Side { left, right, back }", kSide}) {
    const Module edited = shooter(side);
    world.reload(edited);
    EXPECT_EQ(seen_in(world), 42);
    world.spawn(edited.cell_type("A"));
    world.step(0.1F);
    EXPECT_EQ(world.action_events().size(), 1U);
  }
}

TEST(BoundReloads, AreRefusedWhenParametersMoveOrOneTypeTakesItsActionBack) {
  const auto script = [](const std::string& parameters, const std::string& second) {
    return module_of(
        ("extern fn look(" + parameters + ") -> float = 0\ncell A { extern action go(" + parameters +
         ") { }; choice c { do go(1, 2) } }\ncell B { action idle { }; choice c { do idle() }; " + second +
         " }")
            .c_str());
  };
  const std::string kept = "extern action go(a: int, b: int) { }";
  World world = started(script("a: int, b: int", kept));
  const auto status_of = [&](const Module& edited) { return gai_world_reload(world.get(), edited.get()); };
  world.check(bind_look(world, "(int, int) -> float"));
  EXPECT_EQ(status_of(script("b: int, a: int", kept)), GAI_ERROR_MISMATCH);
  world.bind({.name = "look"});
  world.bind_action("go", "(int, int)");
  EXPECT_EQ(status_of(script("b: int, a: int", kept)), GAI_ERROR_MISMATCH);
  EXPECT_EQ(status_of(script("a: int, b: int", "action go(a: int, b: int) { }")), GAI_ERROR_MISMATCH);
  EXPECT_EQ(status_of(script("a: int, b: int", "extern action run was go(a: int, b: int) { }")),
            GAI_ERROR_MISMATCH);
  EXPECT_EQ(status_of(script("first: int, b: int", "")), GAI_OK);
}

TEST(BoundReloads, KeepHandlesWhileAnEnumOnlyGrows) {
  const auto script = [](const std::string& cases) {
    return module_of(("enum Side { " + cases + R"( }
      global wind = Side.right
      signal turn(to: Side)
      behaviour Facing { var side = Side.left; on turn(to) { next side = to } }
      cell A: Facing { }
      spawn A a { })")
                         .c_str());
  };
  const Module first = script("left, right");
  const std::string side = "; enum Side { left, right }";
  const gai_global wind = first.global("wind", ("Side" + side).c_str());
  const gai_signal turn = first.signal("turn", ("(Side)" + side).c_str());
  enum class Side : int32_t { Left, Right };
  World world = started(first);
  for (const char* cases : {"left, right, up", "left, right, up, down", "left, right"}) {
    world.reload(script(cases));
    for (const char* owner : {"A", "Facing"}) {
      const gai_member member = first.member(owner, "side", ("Side" + side).c_str());
      world.write(world.cell("a"), member, Side::Left);
      world.send(world.cell("a"), turn, world.read<Side>(wind));
      world.step(0.1F);
      EXPECT_EQ(world.read<Side>(world.cell("a"), member), Side::Right) << cases;
    }
  }
  world.reload(script("left, right, up"));
  world.reload(script("right, left, up"));
  EXPECT_THROW(world.read<Side>(wind), Error);
}

TEST(BoundReloads, AreRefusedUntilTheHostUnbinds) {
  const std::string plain = "fn look(towards: Side) -> Hit = Hit { at: 1, side: towards }\n";
  const Module edits[] = {
      shooter("enum Side { back, left, right }"),
      shooter(kSide, "struct Hit { side: Side, at: float }"),
      shooter(kSide, kHit, plain + "cell A { action aim(at: [Hit]) { }; choice c { do aim([]) } }"),
  };
  for (const Module& edited : edits) {
    World world = started(shooter());
    world.check(bind_look(world, kLook));
    EXPECT_EQ(gai_world_reload(world.get(), edited.get()), GAI_ERROR_MISMATCH);
    EXPECT_THAT(gai_world_error(world.get()), HasSubstr("the extern fn `look`"));
    EXPECT_EQ(seen_in(world), 42);

    world.bind({.name = "look"});
    world.bind_action("aim", kAim);
    EXPECT_EQ(gai_world_reload(world.get(), edited.get()), GAI_ERROR_MISMATCH);
    EXPECT_THAT(gai_world_error(world.get()), HasSubstr("the extern action `aim`"));

    world.check(gai_unbind_action(world.get(), "aim"));
    world.reload(edited);
    EXPECT_EQ(seen_in(world), 1);
  }
}

}  // namespace
}  // namespace gai::test
