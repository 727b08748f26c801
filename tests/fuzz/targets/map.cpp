// A map is read whole, or refused with a line that it has.
#include <algorithm>

#include "compiler/check/declare/tile_map.h"
#include "compiler/source/sources.h"
#include "tests/fuzz/fuzzer.h"
#include "tests/support/files.h"
#include "tests/support/paths.h"
#include "tools/format/format.h"

namespace gai::fuzz {
namespace {

constexpr std::string_view kNotepadText("\xFF\xFE\r\0\n\0", 6);

void read_map(std::string_view input) {
  const std::string text = source::normalize_text(input);
  const auto result = check::read_tile_map(input);
  if (const auto* error = std::get_if<check::MapError>(&result)) {
    const auto lines = static_cast<size_t>(std::ranges::count(text, '\n')) + 1;
    require(error->line >= 1 && error->line <= lines + 1 && !error->message.empty(), "an error has a place");
    return;
  }
  const auto& map = std::get<check::TileMap>(result);
  require(map.width > 0 && map.height > 0, "a map has tiles");
  require(map.open.size() == static_cast<size_t>(map.width) * map.height, "a map has all its tiles");
  const auto resaved = check::read_tile_map(tools::format::encode_like(kNotepadText, text));
  const auto* same = std::get_if<check::TileMap>(&resaved);
  require(same != nullptr && same->open == map.open, "a map is the same in UTF-16 with CRLF");
}

Inputs map_seeds() {
  Inputs seeds;
  const std::string folder = test::source_dir() + "/tests/scripts/";
  for (const std::string& file : test::find_files(folder, ".map")) {
    seeds.push_back(test::read_file(folder + file));
    seeds.push_back(tools::format::encode_like(kNotepadText, source::normalize_text(seeds.back())));
  }
  return seeds;
}

}  // namespace

const Fuzzer kMapFuzzer{"map", read_map, map_seeds, nullptr};

}  // namespace gai::fuzz
