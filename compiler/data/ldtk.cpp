// The IntGrid layers of an LDtk project (.ldtk), or of a level that it keeps in a file of its own (.ldtkl).
#include "compiler/data/layers.h"
#include "compiler/data/limits.h"

namespace gai::data {
namespace {

std::string_view kind_of_other_layer(std::string_view type) {
  if (type == "IntGrid") return {};
  return type == "Entities" ? "an entity layer" : "a layer of pictures rather than an IntGrid";
}

std::optional<Tiles> read_int_grid(const File& file, const Json& level, const TileRequest& request) {
  const std::vector<Json>& layers = member_array(level, "layerInstances");
  std::vector<Part> parts;
  for (const Json& layer : layers)
    parts.push_back({member_text(layer, "__identifier").text, "",
                     kind_of_other_layer(member_text(layer, "__type").text)});
  const std::optional<size_t> index = choose_part(file, request, "layer", parts, request.layer);
  if (!index) return std::nullopt;
  const Json& layer = layers[*index];
  const Json* values = layer.find("intGridCsv");
  if (values == nullptr || !values->is(Json::Kind::Array))
    return refuse_level(file, layer.token.span,
                        "the layer has no `intGridCsv`; save the project with a newer LDtk");
  std::optional<Tiles> tiles = sized_tiles(file, member_text(layer, "__cWid"), member_text(layer, "__cHei"));
  return tiles ? tiles_from_array(file, std::move(*tiles), *values) : std::nullopt;
}

// A project has levels, or worlds that have them. A level's own file is that one level.
const Json* choose_level(const File& file, const Json& root, const TileRequest& request) {
  std::vector<Part> parts;
  std::vector<const Json*> levels;
  const auto add = [&](const Json& level, const std::string& world) {
    parts.push_back({member_text(level, "identifier").text, world, ""});
    levels.push_back(&level);
  };
  if (root.find("layerInstances") != nullptr) add(root, "");
  for (const Json& level : member_array(root, "levels")) add(level, "");
  for (const Json& world : member_array(root, "worlds")) {
    constexpr size_t kLongestName = 512;  // Each of its levels has a copy.
    const std::string name = member_text(world, "identifier").text.substr(0, kLongestName) + "/";
    for (const Json& level : member_array(world, "levels")) add(level, name);
  }
  const std::optional<size_t> index = choose_part(file, request, "level", parts, request.level);
  return index ? levels[*index] : nullptr;
}

}  // namespace

std::optional<Tiles> read_ldtk(const File& file, const Json& root, const TileRequest& request) {
  const Json* level = choose_level(file, root, request);
  if (level == nullptr) return std::nullopt;
  const Text path = member_text(*level, "externalRelPath");
  if (level == &root || path.text.empty() || !member_array(*level, "layerInstances").empty())
    return read_int_grid(file, *level, request);
  const std::optional<File> apart = request.open_beside(path);
  const std::optional<Json> content = apart ? read_json(*apart, kMaxLevelValues) : std::nullopt;
  return content ? read_int_grid(*apart, *content, request) : std::nullopt;
}

}  // namespace gai::data
