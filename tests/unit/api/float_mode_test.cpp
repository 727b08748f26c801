// The floating-point mode of a game's threads changes no result, and is the same afterwards.
#include <cfenv>
#include <limits>
#include <string>

#include <gtest/gtest.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "tests/unit/api/scripts.h"

namespace gai::test {
namespace {

// Rounds up and, on x86, also flushes to zero and traps on overflow, division by zero and invalid operands.
class OddFloats {
 public:
  OddFloats() {
    std::fegetenv(&before_);
    std::fesetround(FE_UPWARD);
#if defined(__x86_64__)
    constexpr unsigned kFlush = 0x8040;
    _mm_setcsr((_mm_getcsr() | kFlush) & ~unsigned{_MM_MASK_INVALID | _MM_MASK_DIV_ZERO | _MM_MASK_OVERFLOW});
#endif
  }
  OddFloats(const OddFloats&) = delete;
  OddFloats& operator=(const OddFloats&) = delete;
  ~OddFloats() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

bool rounds_up() {
  const volatile float tiny = 1e-10F;
  return 1 + tiny > 1;
}

uint64_t hash_of_motes(const gai_world_def& def) {
  const Module module = module_of(R"(
    const TURN = 1deg / 3
    cell Mote {
      var size = 1e-37
      var heading = 0.0
      var zero = 0.0
      result wild = 1 / zero + sqrt(zero - 1)
      update { next size /= 3; next heading += TURN * random() }
    }
    setup { for i in 0..2000 { spawn Mote { heading: i / 7.0 } } })");
  World world = started(module, def);
  for (int i = 0; i < 5; ++i) world.step(0.1F);
  return world.hash();
}

TEST(FloatMode, OfTheCallingThreadChangesNothing) {
  const uint64_t expected = hash_of_motes(gai_default_world_def());
  const OddFloats odd;
  EXPECT_EQ(hash_of_motes(gai_default_world_def()), expected);
  EXPECT_TRUE(rounds_up());
}

uint64_t hash_after_writes_from_the_host() {
  const std::string script = R"(
    cell Mote { var level: percent = 0; var count = 16_777_217; var third = level / 3 }
    signal fill(level: percent)
    global tide: percent = 0)";
  const Module module = module_of(script.c_str());
  World world = started(module);
  const gai_member level = module.member("Mote", "level");
  for (const float value :
       {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::denorm_min()}) {
    world.spawn(module.cell_type("Mote"), {init(level, value)});
    const gai_cell mote = world.spawn(module.cell_type("Mote"));
    world.write(mote, level, value);
    world.write(module.global("tide"), value);
    world.send(mote, module.signal("fill"), value);
  }
  world.load(world.save());
  world.reload(module_of(std::string(script).replace(script.find("count ="), 7, "count: float =").c_str()));
  return world.hash();
}

TEST(FloatMode, ReachesNoSpawnWriteLoadOrReload) {
  const uint64_t expected = hash_after_writes_from_the_host();
  const OddFloats odd;
  EXPECT_EQ(hash_after_writes_from_the_host(), expected);
  EXPECT_TRUE(rounds_up());
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
}

TEST(FloatMode, OfTheJobSystemChangesNothing) {
  gai_world_def def = gai_default_world_def();
  def.jobs.thread_count = 2;
  def.jobs.parallel_for = [](void* /*user*/, uint32_t count, gai_task* task, void* context) {
    const OddFloats odd;
    for (uint32_t index = 0; index < count; ++index) task(context, index);
    EXPECT_TRUE(rounds_up());
  };
  EXPECT_EQ(hash_of_motes(def), hash_of_motes(gai_default_world_def()));
}

}  // namespace
}  // namespace gai::test
