// Extern functions and extern graphs.
#include <array>
#include <atomic>
#include <string>
#include <thread>

#include <gtest/gtest.h>

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

const Module& asking() {
  static const Module module = module_of(R"(
    enum Side { left, right }
    extern fn side_of(n: int) -> Side = Side.left
    extern fn name_of(c: Cell) -> string
    cell Asker { var n = 0; result side = side_of(n); lazy name = name_of(self) }
    spawn Asker first { }
    setup { for i in 0..5000 { spawn Asker { n: i } } })");
  return module;
}

enum class Side : int32_t { Left, Right };

Side side_after_a_step(World& world) {
  world.step(0.1F);
  return world.read<Side>(world.cell("first"),
                          asking().member("Asker", "side", "Side; enum Side { left, right }"));
}

void answer_right(gai_world*, void*, const void*, void* result) { *static_cast<Side*>(result) = Side::Right; }

TEST(Extern, TheBodyServesWhileNothingIsBound) {
  World world = started(asking());
  EXPECT_EQ(side_after_a_step(world), Side::Left);
  world.bind({"side_of", "(int) -> Side; enum Side { left, right }", answer_right});
  EXPECT_EQ(side_after_a_step(world), Side::Right);
  world.bind({"side_of"});
  EXPECT_EQ(side_after_a_step(world), Side::Left);
}

TEST(Extern, IsTypeCheckedWhenBound) {
  const World world(asking());
  gai_extern binding = {"side_of", "(float) -> Side; enum Side { left, right }", answer_right};
  EXPECT_EQ(gai_bind_extern(world.get(), &binding), GAI_ERROR_WRONG_TYPE);
  EXPECT_STREQ(gai_world_error(world.get()),
               "the script declares `side_of` as `(int) -> Side; enum Side { left, right }`, not `(float) -> "
               "Side; enum Side { left, right }`");
  binding.name = "side";
  EXPECT_EQ(gai_bind_extern(world.get(), &binding), GAI_ERROR_NOT_FOUND);
}

TEST(Extern, PercentsInResultsAndSignalsAreClamped) {
  const Module module = module_of(R"(
    extern fn levels() -> [percent]
    signal told(one: percent, more: [percent])
    global heard = 0.0
    lazy asked = levels()[0] * 1000.0 + levels()[1]
    cell A { on told(one, more) { next heard = one * 1000.0 + more[0] + more[1] } }
    spawn A a { })");
  static constexpr std::array<float, 2> kLevels = {150, -5};
  World world = started(module);
  world.bind({"levels", "() -> [percent]", [](gai_world*, void*, const void*, void* result) {
                *static_cast<gai_list*>(result) = {kLevels.data(), 2};
              }});
  EXPECT_EQ(world.read<float>(module.global("asked")), 100'000);
  const struct {
    float one;
    gai_list more;
  } told = {250, {kLevels.data(), 2}};
  world.send(world.cell("a"), module.signal("told", "(percent, [percent])"), told);
  world.step(0.1F);
  EXPECT_EQ(world.read<float>(module.global("heard")), 100'100);
}

TEST(Extern, AnInvalidResultOrAnExceptionIsAFault) {
  gai_extern_fn* const out_of_range = [](gai_world*, void*, const void*, void* result) {
    *static_cast<int32_t*>(result) = 2;
  };
  gai_extern_fn* const throwing = [](gai_world*, void*, const void*, void*) {
    throw std::runtime_error("no");
  };
  for (gai_extern_fn* function : {out_of_range, throwing}) {
    World world = started(asking());
    world.bind({"side_of", "(int) -> Side; enum Side { left, right }", function});
    world.step(0.1F);
    ASSERT_FALSE(world.faults().empty());
    EXPECT_EQ(world.faults()[0].kind, GAI_FAULT_BAD_EXTERN_RESULT);
  }
}

TEST(Extern, MayInternStringsAndAskForACellsType) {
  World world = started(asking());
  world.bind(
      {"name_of", "(Cell) -> string", [](gai_world* asked, void*, const void* arguments, void* result) {
         const char* type = gai_cell_type_of(asked, *static_cast<const gai_cell*>(arguments))->name;
         gai_intern(asked, type, static_cast<gai_string*>(result));
       }});
  EXPECT_STREQ(world.text(world.read<gai_string>(world.cell("first"), asking().member("Asker", "name"))),
               "Asker");
}

TEST(Extern, ACallInTheMiddleOfAStepIsRefusedOnEveryThread) {
  const Jobs jobs(4);
  gai_world_def def = gai_default_world_def();
  def.jobs = jobs.get();
  World world = started(asking(), def);
  std::atomic<int> refused = 0;
  world.bind({"side_of", "(int) -> Side; enum Side { left, right }",
              [](gai_world* asked, void* count, const void*, void*) {
                if (gai_step(asked, 0.1F) == GAI_ERROR_BUSY && gai_world_destroy(asked) == GAI_ERROR_BUSY) {
                  ++*static_cast<std::atomic<int>*>(count);
                }
              },
              &refused});
  world.step(0.1F);
  EXPECT_GE(refused, 5001);
  EXPECT_STREQ(gai_world_error(world.get()), "the world is in the middle of a step or of another call");
}

TEST(Extern, CanBeKeptToTheSteppingThread) {
  const Jobs jobs(4);
  gai_world_def def = gai_default_world_def();
  def.jobs = jobs.get();
  World world = started(asking(), def);
  struct Witness {
    std::thread::id stepping = std::this_thread::get_id();
    std::atomic<int> here = 0;
    std::atomic<int> elsewhere = 0;
  } witness;
  world.bind({"side_of", "(int) -> Side; enum Side { left, right }",
              [](gai_world*, void* user, const void*, void*) {
                Witness& seen = *static_cast<Witness*>(user);
                ++(std::this_thread::get_id() == seen.stepping ? seen.here : seen.elsewhere);
              },
              &witness, true});
  for (int i = 0; i < 20; ++i) world.step(0.1F);
  EXPECT_GE(witness.here, 20 * 5001);
  EXPECT_EQ(witness.elsewhere, 0);
}

TEST(ExternGraph, IsBuiltBeforeTheStartAndEditedAfterIt) {
  const Module module = module_of(R"(
    extern graph nav
    global corner = nav.position(2)
    lazy across = nav.distance(0, 2) ?? -1)");
  World world(module);
  const std::array<gai_node, 3> nodes = {{{0, true, {0, 0}}, {1, true, {3, 4}}, {2, true, {9, 9}}}};
  const std::array<gai_edge, 2> edges = {{{0, 1}, {1, 2, true, true, 2}}};
  world.check(gai_add_nodes(world.get(), "nav", nodes.data(), nodes.size()));
  world.check(gai_add_edges(world.get(), "nav", edges.data(), edges.size()));
  world.start();
  EXPECT_EQ(world.read<gai_vec2>(module.global("corner")).x, 9);
  EXPECT_EQ(world.read<float>(module.global("across")), 7);

  world.check(gai_remove_edge(world.get(), "nav", 1, 0));
  EXPECT_EQ(world.read<float>(module.global("across")), -1);
  const gai_edge nowhere = {0, 8};
  EXPECT_EQ(gai_add_edges(world.get(), "nav", &nowhere, 1), GAI_ERROR_ARGUMENT);
  EXPECT_TRUE(std::string(gai_world_error(world.get())).starts_with("the edge from 0 to 8 in `nav`: "));
  EXPECT_EQ(gai_add_edges(world.get(), "map", &nowhere, 1), GAI_ERROR_NOT_FOUND);
}

}  // namespace
}  // namespace gai::test
