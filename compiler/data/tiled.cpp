// Tiled's maps, as XML (.tmx) by way of pugixml, and as JSON (.tmj). Both have the same attributes.
#include <algorithm>

#include <pugixml.hpp>

#include "compiler/data/layers.h"
#include "compiler/data/limits.h"

namespace gai::data {
namespace {

constexpr std::string_view kObjectLayer = "an object layer";
constexpr std::string_view kImageLayer = "an image layer";
// Of the names of the groups round a layer, which also bounds their depth.
constexpr size_t kLongestGroupPath = 512;
constexpr size_t kMaxLayers = 10'000;

// An isometric or an oblique map is a square grid that is only drawn askew.
bool is_square_grid(const File& file, const Text& orientation, const Text& infinite) {
  if (infinite.text == "1" || infinite.text == "true") {
    file.report(diag::NotAGrid, infinite.span, "infinite")
        .hint("in Tiled, clear Infinite in the map's properties");
    return false;
  }
  const std::string& name = orientation.text;
  if (name.empty() || name == "orthogonal" || name == "isometric" || name == "oblique") return true;
  file.report(diag::NotAGrid, orientation.span,
              name == "hexagonal" || name == "staggered" ? name : shown(name))
      .hint("a grid has square tiles; build a graph of another shape from nodes and edges");
  return false;
}

std::nullopt_t refuse_encoding(const File& file, const Text& encoding) {
  return refuse_level(file, encoding.span, "the encoding " + shown(encoding.text) + " is not csv or base64");
}

// A map's layers, with those in its groups.
template <typename Node>
struct Layers {
  std::vector<Part> parts;
  std::vector<Node> nodes;
  bool is_too_large = false;

  void add(Part part, Node node) {
    is_too_large |= parts.size() >= kMaxLayers;
    if (is_too_large) return;
    parts.push_back(std::move(part));
    nodes.push_back(node);
  }
  bool can_enter(const std::string& groups) {
    is_too_large |= groups.size() > kLongestGroupPath;
    return !is_too_large;
  }
  std::optional<Node> choose(const File& file, const TileRequest& request) const {
    if (is_too_large)
      return refuse_level(file, file.span(0, 0), "it has too many layers, or groups within groups");
    if (has_no_use_for(file, request.level, "level")) return std::nullopt;
    const std::optional<size_t> index = choose_part(file, request, "layer", parts, request.layer);
    return index ? std::optional(nodes[*index]) : std::nullopt;
  }
};

void gather(Layers<const Json*>& layers, const Json& parent, const std::string& groups) {
  for (const Json& layer : member_array(parent, "layers")) {
    const std::string type = member_text(layer, "type").text;
    const std::string name = member_text(layer, "name").text;
    if (type == "group" && layers.can_enter(groups + name)) gather(layers, layer, groups + name + "/");
    if (type == "tilelayer") layers.add({name, groups, ""}, &layer);
    if (type == "objectgroup") layers.add({name, groups, kObjectLayer}, &layer);
    if (type == "imagelayer") layers.add({name, groups, kImageLayer}, &layer);
  }
}

void gather(Layers<pugi::xml_node>& layers, pugi::xml_node parent, const std::string& groups) {
  for (const pugi::xml_node layer : parent.children()) {
    const std::string_view type = layer.name();
    const std::string name = layer.attribute("name").value();
    if (type == "group" && layers.can_enter(groups + name)) gather(layers, layer, groups + name + "/");
    if (type == "layer") layers.add({name, groups, ""}, layer);
    if (type == "objectgroup") layers.add({name, groups, kObjectLayer}, layer);
    if (type == "imagelayer") layers.add({name, groups, kImageLayer}, layer);
  }
}

// The document is parsed in place, so each of its strings lies at its own offset into the file.
class XmlMap {
 public:
  explicit XmlMap(const File& file) : file_(file), buffer_(file.text) {}

  std::optional<Tiles> read(const TileRequest& request) {
    // Without this null, the parser would overwrite the last character with its own.
    const pugi::xml_parse_result parsed = document_.load_buffer_inplace(
        buffer_.data(), buffer_.size() + 1, pugi::parse_default, pugi::encoding_utf8);
    if (!parsed) {
      const size_t at = std::min(static_cast<size_t>(parsed.offset), file_.text.size());
      return refuse_level(file_, file_.span(at, at), std::string("it is not XML: ") + parsed.description());
    }
    const pugi::xml_node map = document_.document_element();
    if (std::string_view(map.name()) != "map")
      return refuse_level(file_, text_at(map.name()).span,
                          "a map starts with `<map>`, not with " + shown(map.name()));
    if (!is_square_grid(file_, attribute(map, "orientation"), attribute(map, "infinite")))
      return std::nullopt;
    Layers<pugi::xml_node> layers;
    gather(layers, map, "");
    const std::optional<pugi::xml_node> layer = layers.choose(file_, request);
    return layer ? read_layer(*layer) : std::nullopt;
  }

 private:
  Text text_at(std::string_view text) const {
    const auto begin = static_cast<size_t>(text.data() - buffer_.data());
    return {std::string(text), file_.span(begin, begin + text.size())};
  }
  Text text_or_nothing(std::string_view text, pugi::xml_node owner) const {
    return text.empty() ? Text{"", text_at(owner.name()).span} : text_at(text);
  }
  Text attribute(pugi::xml_node node, const char* name) const {
    return text_or_nothing(node.attribute(name).value(), node);
  }

  std::optional<Tiles> read_layer(pugi::xml_node layer) const {
    std::optional<Tiles> tiles = sized_tiles(file_, attribute(layer, "width"), attribute(layer, "height"));
    if (!tiles) return std::nullopt;
    const pugi::xml_node data = layer.child("data");
    if (data.empty()) return refuse_level(file_, text_at(layer.name()).span, "the layer has no data");
    const Text encoding = attribute(data, "encoding");
    const Text content = text_or_nothing(trimmed(data.child_value()), data);
    if (encoding.text == "base64")
      return tiles_from_base64(file_, std::move(*tiles), content, attribute(data, "compression"));
    if (encoding.text != "csv" && !encoding.text.empty()) return refuse_encoding(file_, encoding);
    const bool are_sound = encoding.text == "csv" ? add_listed(*tiles, content) : add_elements(*tiles, data);
    return are_sound ? complete_tiles(file_, std::move(*tiles), text_at(data.name()).span) : std::nullopt;
  }

  bool add_listed(Tiles& tiles, const Text& list) const {
    const std::string_view text = list.text;
    for (size_t begin = 0; begin < text.size() && tiles.ids.size() <= kMaxTiles;) {
      const size_t end = std::min(text.find(',', begin), text.size());
      if (!add_tile(file_, tiles, list.part(text.substr(begin, end - begin)))) return false;
      begin = end + 1;
    }
    return true;
  }

  bool add_elements(Tiles& tiles, pugi::xml_node data) const {
    for (const pugi::xml_node tile : data.children("tile")) {
      const Text id = attribute(tile, "gid");
      if (!add_tile(file_, tiles, id.text.empty() ? Text{"0", id.span} : id)) return false;
    }
    return true;
  }

  const File& file_;
  std::string buffer_;
  pugi::xml_document document_;
};

}  // namespace

std::optional<Tiles> read_tiled_xml(const File& file, const TileRequest& request) {
  if (static_cast<size_t>(std::ranges::count(file.text, '<')) <= kMaxLevelValues)
    return XmlMap(file).read(request);
  file.report(diag::TooMuchData, file.span(0, 0), "this file", kMaxLevelValues, "tags");
  return std::nullopt;
}

std::optional<Tiles> read_tiled_json(const File& file, const Json& map, const TileRequest& request) {
  if (!is_square_grid(file, member_text(map, "orientation"), member_text(map, "infinite")))
    return std::nullopt;
  Layers<const Json*> layers;
  gather(layers, map, "");
  const std::optional<const Json*> chosen = layers.choose(file, request);
  if (!chosen) return std::nullopt;
  const Json& layer = **chosen;
  std::optional<Tiles> tiles = sized_tiles(file, member_text(layer, "width"), member_text(layer, "height"));
  if (!tiles) return std::nullopt;
  const Json* data = layer.find("data");
  if (data == nullptr) return refuse_level(file, layer.token.span, "the layer has no data");
  if (data->is(Json::Kind::Array)) return tiles_from_array(file, std::move(*tiles), *data);
  if (const Text encoding = member_text(layer, "encoding"); encoding.text != "base64")
    return refuse_encoding(file, encoding);
  return tiles_from_base64(file, std::move(*tiles), data->token, member_text(layer, "compression"));
}

}  // namespace gai::data
