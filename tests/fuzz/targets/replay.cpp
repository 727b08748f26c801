// A replay with good checksums plays until it ends for a stated reason, and leaves a world as sound as any
// other. An input is a byte that picks a sample module and a way to play, and then the replay's entries.
#include <algorithm>

#include "runtime/snapshot/envelope.h"
#include "tests/fuzz/worlds.h"
#include "tests/unit/replay/tape.h"
#include "tools/replay/comparison.h"

namespace gai::fuzz {
namespace {

constexpr uint8_t kComparesScripts = 0x10;
constexpr uint8_t kIsWholeFile = 0x20;
constexpr int64_t kMostReplayedSteps = 50;

std::string bytes_of(uint32_t number) { return {reinterpret_cast<const char*>(&number), sizeof number}; }

test::Tape as_one_chunk(std::string_view entries) {
  const auto size = static_cast<uint32_t>(entries.size());
  const uint32_t checksum = runtime::crc32({reinterpret_cast<const uint8_t*>(entries.data()), size});
  return {std::string(replay::kSignature.begin(), replay::kSignature.end()) + bytes_of(replay::kVersion) +
          bytes_of(size) + bytes_of(~size) + std::string(entries) + bytes_of(checksum)};
}

std::string entries_of(std::string_view file) {
  std::string entries;
  for (file.remove_prefix(replay::kSignature.size() + sizeof replay::kVersion); !file.empty();) {
    const auto size = runtime::load<uint32_t>(file.data());
    entries += file.substr(replay::kChunkHeaderSize, size);
    file.remove_prefix(replay::kChunkHeaderSize + size + sizeof(uint32_t));
  }
  return entries;
}

replay::PlayerSettings tight_settings(const test::Tape& tape, const Module& module) {
  replay::PlayerSettings settings = tape.under(module);
  settings.def.limits = tight_limits();
  settings.planning = GAI_DEFAULT_PLANNING_BUDGET;
  return settings;
}

void play_replay(std::string_view input) {
  if (input.empty()) return;
  const auto way = static_cast<uint8_t>(input[0]);
  const Module& module = sample_modules()[way % sample_modules().size()];
  const test::Tape tape =
      (way & kIsWholeFile) != 0 ? test::Tape{std::string(input.substr(1))} : as_one_chunk(input.substr(1));
  const replay::PlayerSettings settings = tight_settings(tape, module);
  std::optional<replay::Player> player;
  try {
    player.emplace(settings);
  } catch (const std::runtime_error& error) {
    return require(*error.what() != '\0', "a refusal has a message");
  }
  const replay::Outline outline = replay::outline_of(settings.source, tight_limits().memory_bytes, nullptr);
  while (player->steps() < kMostReplayedSteps && player->prepare())
    orderly(player->world().get(), player->perform());
  require(player->steps() <= outline.steps, "the outline counts every step");
  if (player->ending() && player->ending()->kind >= replay::Ending::Kind::Damaged)
    require(!player->ending()->reason.empty(), "a replay that stops says why");
  if (!player->has_started()) return;
  look_at(player->world().get());
  if ((way & kComparesScripts) != 0)
    compare_scripts(tight_settings(tape, sample_modules()[0]), settings, player->steps());
}

// Of the API's fuzzer, whose calls reach every kind of entry.
Inputs replay_seeds() {
  Inputs seeds;
  for (const std::string& calls : kApiFuzzer.seeds()) {
    const std::string file = replay_of_calls(calls);
    const char ways[] = {0, 1, 2 | kComparesScripts, kIsWholeFile};
    const char way = ways[seeds.size() % std::size(ways)];
    if (!file.empty()) seeds.push_back(way + (way == kIsWholeFile ? file : entries_of(file)));
  }
  return seeds;
}

// Changes a byte in its place, which keeps the entries' sizes right. The inputs are towards the end.
void mutate_entry(std::string& input, Random& random) {
  constexpr uint8_t kEdges[] = {0, 1, 2, 0x7F, 0x80, 0xFF};
  const size_t span = std::min<size_t>(input.size(), size_t{64} << (random() % 10));
  char& byte = input[input.size() - 1 - (random() % span)];
  switch (random() % 3) {
    case 0: byte = static_cast<char>(byte + (random() % 2 == 0 ? 1 : -1)); break;
    case 1: byte = static_cast<char>(random() % 32); break;
    default: byte = static_cast<char>(kEdges[random() % std::size(kEdges)]);
  }
}

}  // namespace

const Fuzzer kReplayFuzzer{"replay", play_replay, replay_seeds, mutate_entry};

}  // namespace gai::fuzz
