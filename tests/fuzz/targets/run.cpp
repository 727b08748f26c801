// A script that compiles runs within its limits, gives the same state on both tiers, and survives a save.
#include "tests/fuzz/scripts.h"
#include "tests/fuzz/worlds.h"

namespace gai::fuzz {
namespace {

void play(World& world) {
  for (int steps = 0; steps < 4; ++steps) orderly(world.get(), gai_step(world.get(), 0.25F));
}

void expect_save_to_continue(World& world, const Module& module, const gai_world_def& def) {
  World loaded(module, def);
  loaded.load(world.save());
  play(world);
  play(loaded);
  require(loaded.hash() == world.hash(), "a loaded world goes on as the saved one does");
}

// Empty if the script does not start.
std::vector<uint64_t> hashes_of_run(const Module& module) {
  gai_world_def def = gai_default_world_def();
  def.limits = tight_limits();
  World world(module, def);
  if (orderly(world.get(), gai_world_start(world.get())) != GAI_OK) return {};
  play(world);
  look_at(world.get());
  std::vector<uint64_t> hashes{world.hash()};
  for (uint32_t test = 0; test < module.schema().test_count; ++test) {
    orderly(world.get(), gai_run_test(world.get(), test));
    hashes.push_back(world.hash());
  }
  expect_save_to_continue(world, module, def);
  return hashes;
}

void run_script(std::string_view input) {
  Program program = program_of(input);
  if (program.has_errors()) return;
  const std::vector<uint64_t> unoptimised = hashes_of_run(program.jit(GAI_TIER_UNOPTIMISED));
  require(hashes_of_run(program.jit(GAI_TIER_OPTIMISED)) == unoptimised, "both tiers compute the same bits");
}

}  // namespace

const Fuzzer kRunFuzzer{"run", run_script, script_seeds, mutate_script};

}  // namespace gai::fuzz
