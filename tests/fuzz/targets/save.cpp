// A save with a good checksum is refused and changes nothing, or gives a world as sound as any other.
// An input is a byte that picks a sample module, and then the save's contents.
#include <algorithm>

#include "runtime/snapshot/envelope.h"
#include "tests/fuzz/worlds.h"

namespace gai::fuzz {
namespace {

World new_world(const Module& module) {
  gai_world_def def = gai_default_world_def();
  def.limits = tight_limits();
  return World(module, def);
}

runtime::Bytes sealed(std::string_view contents) {
  runtime::Bytes save;
  runtime::begin_envelope(save);
  save.insert(save.end(), contents.begin(), contents.end());
  runtime::seal(save);
  return save;
}

void expect_sound_world(World& world, const Module& module) {
  World copy = new_world(module);
  copy.load(world.save());
  require(copy.hash() == world.hash(), "a save holds all of the state");
  look_at(world.get());
  for (const float dt : {0.1F, 0.5F, 2.0F}) {
    const gai_status status = orderly(world.get(), gai_step(world.get(), dt));
    require(gai_step(copy.get(), dt) == status, "a loaded world steps as the saved one does");
  }
  require(copy.hash() == world.hash(), "a loaded world goes on as the saved one does");
  copy.load(world.save());
}

void load_save(std::string_view input) {
  if (input.empty()) return;
  const Module& module = sample_modules()[static_cast<uint8_t>(input[0]) % sample_modules().size()];
  const runtime::Bytes save = sealed(input.substr(1));
  World world = new_world(module);
  if (orderly(world.get(), gai_world_load(world.get(), save.data(), save.size())) == GAI_OK) {
    expect_sound_world(world, module);
  } else {
    require(gai_step(world.get(), 0) == GAI_ERROR_STATE, "a refused save starts nothing");
  }
}

Inputs save_seeds() {
  Inputs seeds;
  for (const Module& saver : sample_modules()) {
    World world = new_world(saver);
    world.start();
    for (int steps = 1; steps <= 45; ++steps) {
      world.step(0.1F);
      if (steps % 11 != 1) continue;
      const std::string save = world.save();
      const auto contents =
          runtime::open_envelope({reinterpret_cast<const uint8_t*>(save.data()), save.size()}).bytes;
      for (const char loader : {'\0', '\2'})
        seeds.push_back(loader + std::string(contents.begin(), contents.end()));
    }
  }
  return seeds;
}

// Changes a number in its place. Most of libFuzzer's changes shift all that follows, which never loads.
void mutate_number(std::string& input, Random& random) {
  constexpr uint32_t kEdges[] = {0,          1,          2,          255,        0x7F800000,
                                 0x7FC00000, 0x7FFFFFFF, 0x80000000, 0xBF800000, UINT32_MAX};
  const size_t place = random() % input.size();
  switch (random() % 4) {
    case 0: input[place] = static_cast<char>(input[place] + (random() % 2 == 0 ? 1 : -1)); return;
    case 1: input[place] = static_cast<char>(random() % 16); return;
    default: break;
  }
  const uint32_t edge = kEdges[random() % std::size(kEdges)];
  const bool is_wide = random() % 3 == 0;
  const uint64_t number = is_wide ? (uint64_t{edge} << 32) | (edge % 2 == 0 ? 0 : UINT32_MAX) : edge;
  for (size_t byte = 0; byte < std::min<size_t>(is_wide ? 8 : 4, input.size() - place); ++byte) {
    input[place + byte] = static_cast<char>(number >> (8 * byte));
  }
}

}  // namespace

const Fuzzer kSaveFuzzer{"save", load_save, save_seeds, mutate_number};

}  // namespace gai::fuzz
