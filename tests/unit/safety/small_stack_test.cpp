// Everything that recurses, on a thread with a stack of 256 KB. An overflow ends the test program.
#include <functional>

#include <gmock/gmock.h>
#include <pthread.h>

#include "tests/support/patterns.h"
#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

// A sanitizer makes the runtime's own frames several times as large.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
constexpr size_t kStackBytes = 2 << 20;
#elif defined(__has_feature)
constexpr size_t kStackBytes =
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) ? 2 << 20 : 256 << 10;
#else
constexpr size_t kStackBytes = 256 << 10;
#endif

void on_small_stack(std::function<void()> work) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  ASSERT_EQ(pthread_attr_setstacksize(&attributes, kStackBytes), 0);
  const auto run = [](void* function) -> void* {
    try {
      (*static_cast<std::function<void()>*>(function))();
    } catch (const Error& error) {
      ADD_FAILURE() << error.what();
    }
    return nullptr;
  };
  pthread_t thread{};
  ASSERT_EQ(pthread_create(&thread, &attributes, run, &work), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

std::vector<gai_fault_kind> faults_of_a_step(World& world) {
  gai_step(world.get(), 0.1F);
  std::vector<gai_fault_kind> kinds;
  for (const gai_fault& fault : world.faults()) kinds.push_back(fault.kind);
  return kinds;
}

gai_world_def without_a_limit_on_calls() {
  gai_world_def def = gai_default_world_def();
  def.limits.recursion_depth = INT32_MAX;
  return def;
}

constexpr const char* kRecursion = R"(
  signal s
  fn down(n: int) -> int = if n == 0 { 0 } else { down(n - 1) % 7 + 1 }
  global depth = 999
  cell Updater { var n = 0; update { next n = down(depth) } }
  cell Handler { var n = 0; on s { next n = down(depth) }; update { send s to self } }
  cell Chooser { action wait { }; choice c { weight down(depth); do wait() } }
  cell Planner { var n = 0; goal g { wants down(depth + n) < 0; limit 2 }; action a { effects n -= 1 } }
  setup { spawn Updater { }; send s to spawn Handler { }; spawn Chooser { }; spawn Planner { } })";

TEST(SmallStack, AllowsAThousandCallsAndEndsEndlessOnes) {
  for (const gai_tier tier : {GAI_TIER_UNOPTIMISED, GAI_TIER_OPTIMISED}) {
    on_small_stack([&] {
      const Module module = program_of(kRecursion, {{"endless", "down(-1)"}}).jit(tier);
      World world = started(module, without_a_limit_on_calls());
      EXPECT_THAT(faults_of_a_step(world), ElementsAre());

      world.write(module.global("depth"), -1);
      world.spawn(module.cell_type("Planner"));
      EXPECT_THAT(faults_of_a_step(world),
                  testing::AllOf(testing::SizeIs(testing::Ge(4)), Each(GAI_FAULT_TOO_DEEP)));
      EXPECT_THAT(world.explain(world.cells(module.cell_type("Chooser"))[0]),
                  HasSubstr("recursion is too deep"));
      ASSERT_EQ(gai_run_snippet(world.get(), 0, nullptr), GAI_ERROR_FAULT);
      EXPECT_EQ(gai_world_failure(world.get())->kind, GAI_FAULT_TOO_DEEP);
    });
  }
}

// Without a cycle, nothing counts the calls. A lower limit lets the chains be short enough to compile
// quickly.
TEST(SmallStack, EndsLongChains) {
  const std::string wide =
      "struct W { p: point3 = point3(0, 0, 0), n: int }\nfn more(w: W) -> W = W { n: w.n + 1 }\nglobal g = "
      "1\n";
  const std::vector<std::string> chains{
      "fn f0() -> W = W { n: g }\n" + repeated(400, "fn f$() -> W = more(f@())\n") +
          "cell A { result r = f400().n }",
      "lazy z0 = W { n: g }\n" + repeated(400, "lazy z$ = more(z@)\n") + "cell A { result r = z400.n }",
      "cell A {\nlazy z0 = W { n: g }\n" + repeated(400, "lazy z$ = more(other!.z@)\n") +
          "var other: A? = none\nresult r = z400.n\n}\nsetup { a.other = a }"};
  for (const std::string& chain : chains) {
    const Module module = module_of((wide + chain + "\nspawn A a { }").c_str());
    on_small_stack([&] {
      gai_world_def def = gai_default_world_def();
      World roomy = started(module, def);
      EXPECT_THAT(faults_of_a_step(roomy), ElementsAre()) << chain.substr(0, 60);
      def.limits.stack_bytes = 16 << 10;
      World cramped = started(module, def);
      EXPECT_THAT(faults_of_a_step(cramped), ElementsAre(GAI_FAULT_TOO_DEEP)) << chain.substr(0, 60);
    });
  }
}

TEST(SmallStack, RefusesAFunctionThatIsLargerThanIt) {
  const std::string script = "struct Big { " + repeated(100, "f@: int = 0, ") + "}\nsignal s(big: Big)\n" +
                             "setup { let big = Big { }\n" + repeated(250, "emit s(big)\n") + "}";
  const Module module = module_of(script.c_str());
  gai_world* refused = nullptr;
  gai_error_info error;
  EXPECT_EQ(gai_world_create(module.get(), nullptr, &refused, &error), GAI_ERROR_LIMIT);
  EXPECT_THAT(error.message, HasSubstr("bytes of stack"));
  EXPECT_EQ(gai_world_reload(started(module_of("")).get(), module.get()), GAI_ERROR_LIMIT);

  gai_world_def def = gai_default_world_def();
  def.limits.stack_bytes = 1 << 20;
  EXPECT_EQ(started(module, def).events().size(), 250U);
}

constexpr const char* kNests = R"(
  struct Nest { inner: [Nest], owner: Cell? = none }
  fn nest(depth: int) -> Nest {
    var whole = Nest { inner: [] }
    for i in 0..depth { whole = Nest { inner: [whole] } }
    return whole
  }
  global depth = 127
  signal s(nest: Nest)
)";

TEST(SmallStack, WalksTheDeepestValueAtTheEndOfTheDeepestRecursion) {
  const std::string script = std::string(kNests) + R"(
    global kept = nest(0)
    fn dive(deep: Nest) {
      if deep == deep && [deep.inner: 1][deep.inner] == 1 { kept = deep }
      print(deep)
      dive(deep)
    })";
  on_small_stack([&] {
    World world =
        started(module_of(script.c_str(), {{"dive", "dive(nest(126))"}}), without_a_limit_on_calls());
    ASSERT_EQ(gai_run_snippet(world.get(), 0, nullptr), GAI_ERROR_FAULT);
    EXPECT_EQ(gai_world_failure(world.get())->kind, GAI_FAULT_TOO_DEEP);
  });
}

constexpr const char* kNesters = R"(
  cell Keeper { var kept = nest(0); update { next kept = nest(depth); send s(nest(depth)) to self } }
  cell Chooser { action hold(n: Nest) { until false }; choice c { for n in [nest(depth)]; do hold(n) } }
  cell Planner {
    var kept = nest(0)
    var ready = false
    goal g { wants ready && !kept.inner.is_empty() }
    action a { for n in [nest(depth)]; effects kept = n, ready = true; duration 9s }
  }
  setup { spawn Keeper { }; spawn Chooser { }; spawn Planner { } })";

TEST(SmallStack, StoresExplainsSavesAndReloadsTheDeepestValue) {
  on_small_stack([] {
    const std::string script = std::string(kNests) + kNesters;
    World world = started(module_of(script.c_str()));
    world.start_trace();
    EXPECT_THAT(faults_of_a_step(world), ElementsAre());
    for (const gai_cell cell : world.cells()) EXPECT_NE(world.explain(cell, GAI_FORMAT_JSON), "");
    const uint64_t hash = world.hash();
    Snapshot snapshot;
    world.snapshot(snapshot);
    world.restore(snapshot);
    world.load(world.save());
    EXPECT_EQ(world.hash(), hash);
    std::string edited = script;
    edited.insert(edited.find("owner:"), "added: int = 1, ");
    world.reload(module_of(edited.c_str()));
    EXPECT_THAT(faults_of_a_step(world), ElementsAre());
  });
}

TEST(SmallStack, RefusesADeeperValueEverywhere) {
  on_small_stack([] {
    const Module module = module_of((std::string(kNests) + kNesters).c_str(), {{"deep", "nest(depth)"}});
    World world = started(module);
    world.write(module.global("depth"), 100'000);
    world.start_trace();
    gai_set_log(world.get(), GAI_LOG_BRAIN | GAI_LOG_PLANNER, [](void*, const gai_log_line*) {}, nullptr);
    EXPECT_THAT(faults_of_a_step(world), testing::AllOf(testing::SizeIs(3), Each(GAI_FAULT_VALUE_TOO_LARGE)));
    for (const gai_cell cell : world.cells()) EXPECT_NE(world.explain(cell), "");
    gai_value value{};
    const char* text = nullptr;
    if (gai_run_snippet(world.get(), 0, &value) == GAI_OK) {
      EXPECT_EQ(gai_format_value(world.get(), value, GAI_FORMAT_JSON, &text), GAI_ERROR_LIMIT);
    }
    world.load(world.save());
  });
}

TEST(SmallStack, CountsThePathOfAWriteTowardsTheDepth) {
  const std::string write = "kept" + repeated(40, ".inner[0]") + " = nest(depth)";
  const Module module =
      module_of((std::string(kNests) + "global kept = nest(40)").c_str(), {{"write", write.c_str()}});
  World world = started(module);
  ASSERT_EQ(gai_run_snippet(world.get(), 0, nullptr), GAI_ERROR_FAULT);
  EXPECT_EQ(gai_world_failure(world.get())->kind, GAI_FAULT_VALUE_TOO_LARGE);
  world.write(module.global("depth"), 40);
  EXPECT_EQ(gai_run_snippet(world.get(), 0, nullptr), GAI_OK);
}

TEST(SmallStack, CompilesAndFreesTheDeepestCode) {
  const std::string script = "global g = 1\nconst A = " + repeated(250, "(") + "1" + repeated(250, ")") +
                             "\nfn f() = g" + repeated(1990, " + g") +
                             "\ncell C { result r = f() + A }\nspawn C c { }";
  on_small_stack([&] {
    const Module module = module_of(script.c_str());
    World world = started(module);
    world.step(0.1F);
    EXPECT_EQ(world.read<int32_t>(world.cell("c"), module.member("C", "r")), 1992);
    EXPECT_THAT(program_of((script + "\nconst B = " + repeated(100'000, "(")).c_str()).report(),
                HasSubstr("nested"));
  });
}

}  // namespace
}  // namespace gai::test
