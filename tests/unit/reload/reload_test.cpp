// What a reload keeps of the host's, and what it does when it cannot finish.
#include <gmock/gmock.h>

#include "tests/unit/reload/counting_allocator.h"
#include "tests/unit/reload/worlds.h"

namespace gai::test {
namespace {

TEST(Reloads, ARunThatIsReloadedAtEveryIterationStaysTheSameInFlatMemory) {
  const Module first = compiled(village());
  const Module second = compiled(village() + "// edited\n");
  World unbroken = stepped(first, 0);
  World world = stepped(first, 0);
  size_t early_bytes = 0;
  for (int iteration = 0; iteration < 1000; ++iteration) {
    world.reload(iteration % 2 == 0 ? second : first);
    if (iteration < 100) early_bytes = std::max(early_bytes, gai_world_memory(world.get()));
    ASSERT_LE(gai_world_memory(world.get()), early_bytes * 5 / 4) << iteration;
    advance(world, 1);
    advance(unbroken, 1);
    ASSERT_EQ(world.hash(), unbroken.hash()) << iteration;
  }
}

TEST(Reloads, KeepIdsStringsAndTheHandlesThatStillFit) {
  const std::string script = "cell A { var word = \"\"; var n = 1 }";
  const Module module = compiled(script);
  const gai_member word = module.member("A", "word");
  const gai_member n = module.member("A", "n");
  World world = stepped(module, 0);
  const gai_string hello = world.intern("hello");
  const gai_cell gone = world.spawn(module.cell_type("A"));
  const gai_cell cell = world.spawn(module.cell_type("A"), {init(word, hello)});
  world.despawn(gone);

  world.reload(compiled("cell B { var s = \"other\" }\n" + replaced(script, "1", "1.5")));
  EXPECT_EQ(world.read<gai_string>(cell, word).id, hello.id);
  EXPECT_STREQ(world.text(hello), "hello");
  world.spawn(module.cell_type("A"));
  EXPECT_FALSE(world.exists(gone));
  int32_t value = 0;
  EXPECT_EQ(gai_get(world.get(), cell, n, GAI_INT, &value, sizeof value), GAI_ERROR_NOT_FOUND);
}

TEST(Reloads, KeepBindingsWhileTheirTypesFit) {
  const std::string script = "extern fn ask(n: int) -> int = 0\ncell A {}\nspawn A a {}";
  World world = stepped(compiled(script), 0);
  const auto ask = [](gai_world*, void*, const void*, void* result) { *static_cast<int32_t*>(result) = 42; };
  world.bind({.name = "ask", .signature = "(int) -> int", .function = ask});

  world.reload(
      compiled("extern fn other() -> int = 1\n" + replaced(script, "A {}", "A { var n = ask(1) }"), {"a.n"}));
  EXPECT_EQ(answer(world), "42");
  world.reload(compiled(replaced(script, "n: int", "renamed: int"), {"ask(1)"}));
  EXPECT_EQ(answer(world), "42");
}

TEST(Reloads, KeepThePrintHandlerAndTheLimits) {
  std::string printed;
  gai_world_def def = gai_default_world_def();
  def.limits.cells = 1;
  def.user = &printed;
  def.on_print = [](void* user, const gai_print* print) { *static_cast<std::string*>(user) += print->text; };
  World world = stepped(compiled("cell A {}"), 0, def);
  world.reload(compiled("cell A {}", {"print(1); spawn A {}; print(2); spawn A {}; print(3)"}));
  EXPECT_EQ(gai_run_snippet(world.get(), 0, nullptr), GAI_ERROR_FAULT);
  EXPECT_EQ(printed, "12");
}

TEST(Reloads, KeepExternGraphsAndLoadsBringBackTheirEdits) {
  const std::string script = "extern graph nav\nglobal g = 1.5";
  const std::vector<std::string> snippets = {"[nav.has_edge(0, 1), nav.has_edge(1, 2)]"};
  World world(compiled(script, snippets));
  const gai_node nodes[] = {{0}, {1}, {2}};
  const gai_edge edges[] = {{0, 1}, {1, 2}};
  world.check(gai_add_nodes(world.get(), "nav", nodes, 3));
  world.check(gai_add_edges(world.get(), "nav", edges, 2));
  world.start();
  world.check(gai_remove_edge(world.get(), "nav", 0, 1));
  const std::string save = world.save();
  world.check(gai_remove_edge(world.get(), "nav", 1, 2));

  const Module misfit = compiled("extern graph nav\ngraph other = grid(2, 2)\nglobal g = 1");
  EXPECT_EQ(gai_world_reload(world.get(), misfit.get()), GAI_ERROR_MISMATCH);
  EXPECT_EQ(answer(world), "[false, false]");
  world.reload(compiled("graph first = grid(2, 2)\n" + script, snippets));
  EXPECT_EQ(answer(world), "[false, false]");
  world.load(save);
  EXPECT_EQ(answer(world), "[false, true]");
}

TEST(Reloads, EditsOfAnExternGraphOutlastTheHostsAdditions) {
  World world(compiled("extern graph nav", {"[nav.distance(1, 2) ?? -1, nav.distance(2, 3) ?? -1]"}));
  const gai_node nodes[] = {{1}, {2}, {3}, {0}};
  const gai_edge edges[] = {{1, 2, false, true, 4}, {2, 3}, {2, 3, false, true, 9}};
  world.check(gai_add_nodes(world.get(), "nav", nodes, 3));
  world.check(gai_add_edges(world.get(), "nav", edges, 2));
  world.start();
  const std::string unedited = world.save();
  world.check(gai_remove_edge(world.get(), "nav", 1, 2));
  world.check(gai_remove_edge(world.get(), "nav", 2, 3));
  world.check(gai_add_nodes(world.get(), "nav", nodes + 3, 1));
  world.check(gai_add_edges(world.get(), "nav", edges + 2, 1));
  EXPECT_EQ(answer(world), "[-1, 9]");
  const std::string edited = world.save();
  world.load(unedited);
  EXPECT_EQ(answer(world), "[4, 1]");
  world.load(edited);
  EXPECT_EQ(answer(world), "[-1, 9]");
}

TEST(Reloads, ReportAnExternGraphThatIsGone) {
  World world(compiled("extern graph nav"));
  const gai_node nodes[] = {{0}, {1}};
  world.check(gai_add_nodes(world.get(), "nav", nodes, 2));
  world.start();
  world.reload(compiled("graph nav = grid(2, 2)"));
  ASSERT_EQ(world.changes().size(), 1U);
  EXPECT_STREQ(world.changes()[0].message,
               "dropped the extern graph `nav`, with the 2 nodes that the host had added");
}

TEST(Reloads, BuildNoGraphThatIsUnchangedOrPrepared) {
  CountingAllocator allocator;
  World world = stepped(compiled("graph g = grid(200, 200)"), 0, allocator.world_def());
  const int64_t graph_bytes = allocator.bytes;
  const auto most_bytes_added_by = [&](const Module& module) {
    allocator.most_bytes = allocator.bytes;
    const int64_t before = allocator.bytes;
    world.reload(module);
    return allocator.most_bytes - before;
  };
  EXPECT_LT(most_bytes_added_by(compiled("graph g = grid(200, 200)\nglobal n = 1")), graph_bytes / 10);
  const Module wider = compiled("graph g = grid(201, 200)", {"g.nodes().len()"});
  ASSERT_EQ(gai_world_prepare_reload(world.get(), wider.get(), nullptr), GAI_OK);
  EXPECT_LT(most_bytes_added_by(wider), graph_bytes / 10);
  EXPECT_EQ(answer(world), "40200");
}

TEST(Reloads, AFailedAllocationLeavesTheWorldAsItWas) {
  const Module module = compiled(village());
  const Module edited = compiled(replaced(village(), "var logs", "var rings = [1]\nvar logs"));
  const std::string save = stepped(module, 40).save();
  for (const bool is_load : {false, true}) {
    CountingAllocator allocator;
    World world = stepped(module, 23, allocator.world_def());
    const std::string before = world.save();
    for (int64_t allowed = 0;; ++allowed) {
      allocator.fails_from = allocator.allocations + allowed;
      const gai_status status = is_load ? gai_world_load(world.get(), save.data(), save.size())
                                        : gai_world_reload(world.get(), edited.get());
      allocator.fails_from = INT64_MAX;
      if (status == GAI_OK) break;
      ASSERT_EQ(status, GAI_ERROR_MEMORY) << allowed;
      ASSERT_TRUE(world.save() == before) << allowed;
    }
    advance(world, 20);
  }
}

}  // namespace
}  // namespace gai::test
