// What the readers of the level formats share. Each function that gives nothing has reported why.
#pragma once

#include "compiler/data/json.h"
#include "compiler/data/tiles.h"

namespace gai::data {

// A layer or a level, as the script may ask for it.
struct Part {
  std::string name;
  std::string groups;        // the names of those around it, each with a `/` after it
  std::string_view instead;  // "an object layer"; empty if it is of use
};

// The index of the part that is `wanted`, or of the only useful one. `noun` is also the parameter's name.
std::optional<size_t> choose_part(const File& file, const TileRequest& request, std::string_view noun,
                                  const std::vector<Part>& parts, const std::optional<Text>& wanted);
// Reports `wanted`, if the script gave it, for a format that has no such parts.
bool has_no_use_for(const File& file, const std::optional<Text>& wanted, std::string_view noun);
std::nullopt_t refuse_level(const File& file, Span span, std::string_view why);

// Tiles of that size, as yet without ids.
std::optional<Tiles> sized_tiles(const File& file, const Text& width, const Text& height);
// Adds the tile that `id` spells, without its flip bits.
bool add_tile(const File& file, Tiles& tiles, const Text& id);
// Gives the tiles if they are as many as their size asks for.
std::optional<Tiles> complete_tiles(const File& file, Tiles tiles, Span data);
// Adds the ids in a JSON array, and completes the tiles.
std::optional<Tiles> tiles_from_array(const File& file, Tiles tiles, const Json& array);
// Likewise for Tiled's Base64, whose bytes may be compressed.
std::optional<Tiles> tiles_from_base64(const File& file, Tiles tiles, const Text& data,
                                       const Text& compression);

// A member that is a scalar, or else an empty text at the object.
Text member_text(const Json& object, std::string_view name);
// The elements of a member that is an array, or else none.
const std::vector<Json>& member_array(const Json& object, std::string_view name);

// tiled.cpp
std::optional<Tiles> read_tiled_xml(const File& file, const TileRequest& request);
std::optional<Tiles> read_tiled_json(const File& file, const Json& map, const TileRequest& request);
// ldtk.cpp
std::optional<Tiles> read_ldtk(const File& file, const Json& root, const TileRequest& request);

// Tiled keeps four bits for flips and turns above a tile's id.
inline constexpr uint32_t kTileIdMask = 0x0FFF'FFFF;

}  // namespace gai::data
