#include "compiler/data/layers.h"

#include <algorithm>
#include <charconv>

#include "compiler/data/limits.h"

namespace gai::data {
namespace {

std::optional<int64_t> whole_number(std::string_view text) {
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// Those that are spelled so, or else those that fold alike. A useful part hides others of its name.
std::vector<size_t> parts_named(const std::vector<Part>& parts, const std::optional<Text>& wanted) {
  const std::string loose = wanted ? folded(wanted->text) : "";
  std::vector<size_t> found;
  int best = 1;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    const std::string path = part.groups + part.name;
    int fit = 0;
    if (wanted && (folded(part.name) == loose || folded(path) == loose)) fit = 1;
    if (wanted && part.name == wanted->text) fit = 2;
    if (wanted && path == wanted->text) fit = 3;
    if ((fit > 0 || !wanted) && part.instead.empty()) fit += 4;
    if (fit > best) found.clear();
    if (fit >= best) found.push_back(i);
    best = std::max(best, fit);
  }
  return found;
}

std::string useful_names(const std::vector<Part>& parts) {
  constexpr size_t kLongestList = 200;
  std::string names;
  for (const Part& part : parts) {
    if (!part.instead.empty()) continue;
    if (names.size() > kLongestList) return names + ", ...";
    names += (names.empty() ? "" : ", ") + shown(part.groups + part.name);
  }
  return names;
}

}  // namespace

std::optional<size_t> choose_part(const File& file, const TileRequest& request, std::string_view noun,
                                  const std::vector<Part>& parts, const std::optional<Text>& wanted) {
  const std::vector<size_t> found = parts_named(parts, wanted);
  if (found.size() == 1 && parts[found[0]].instead.empty()) return found[0];

  const std::string kind(noun);
  const std::string names = useful_names(parts);
  std::string problem = found.empty() ? "no " + kind : std::to_string(found.size()) + " " + kind + "s";
  if (wanted) problem += " named " + shown(wanted->text);
  if (!wanted && found.empty()) problem += " that gives a grid of ids";
  if (!found.empty() && !parts[found[0]].instead.empty())
    problem =
        shown(wanted->text) + " as " + std::string(parts[found[0]].instead) + ", which gives no grid of ids";
  file.report(diag::NoSuchPart, wanted ? wanted->span : request.call, problem)
      .hint(names.empty() ? "" : "give `" + kind + ":` one of " + names);
  return std::nullopt;
}

bool has_no_use_for(const File& file, const std::optional<Text>& wanted, std::string_view noun) {
  if (wanted) {
    file.report(diag::NoSuchPart, wanted->span, "no " + std::string(noun) + "s to choose from")
        .hint("leave out `" + std::string(noun) + ":`");
  }
  return wanted.has_value();
}

std::nullopt_t refuse_level(const File& file, Span span, std::string_view why) {
  file.report(diag::BadLevel, span, why);
  return std::nullopt;
}

std::optional<Tiles> sized_tiles(const File& file, const Text& width, const Text& height) {
  const int64_t across = whole_number(width.text).value_or(0);
  const int64_t down = whole_number(height.text).value_or(0);
  if (across < 1 || down < 1)
    return refuse_level(file, (across < 1 ? width : height).span,
                        "a layer needs a width and a height of at least 1");
  if (across > static_cast<int64_t>(kMaxTiles) / down) {
    file.report(diag::TooMuchData, width.span, "a layer", kMaxTiles, "tiles");
    return std::nullopt;
  }
  return Tiles{static_cast<int32_t>(across), static_cast<int32_t>(down), {}};
}

bool add_tile(const File& file, Tiles& tiles, const Text& id) {
  const std::optional<int64_t> value = whole_number(id.text);
  if (!value || *value < INT32_MIN || *value > UINT32_MAX) {
    refuse_level(file, id.span,
                 "a tile is a whole number, but this is " + (id.text.empty() ? "empty" : shown(id.text)));
    return false;
  }
  // Tiled's CSV export has -1 for no tile, and prints a flipped one as a large negative number.
  const bool is_plain = *value < 0 && *value > -int64_t{kTileIdMask / 2};
  tiles.ids.push_back(static_cast<int32_t>(is_plain ? *value : *value & kTileIdMask));
  return true;
}

std::optional<Tiles> complete_tiles(const File& file, Tiles tiles, Span data) {
  const size_t area = static_cast<size_t>(tiles.width) * static_cast<size_t>(tiles.height);
  if (tiles.ids.size() == area) return tiles;
  const std::string count = tiles.ids.size() > area ? "more" : std::to_string(tiles.ids.size());
  return refuse_level(file, data,
                      "the layer is " + std::to_string(tiles.width) + " by " + std::to_string(tiles.height) +
                          ", but has " + count + " tiles");
}

std::optional<Tiles> tiles_from_array(const File& file, Tiles tiles, const Json& array) {
  for (const Json& id : array.items) {
    if (!add_tile(file, tiles, id.token)) return std::nullopt;
  }
  return complete_tiles(file, std::move(tiles), array.token.span);
}

Text member_text(const Json& object, std::string_view name) {
  const Json* member = object.find(name);
  return member != nullptr && !member->is(Json::Kind::Null) ? member->token : Text{"", object.token.span};
}

const std::vector<Json>& member_array(const Json& object, std::string_view name) {
  static const std::vector<Json> kNone;
  const Json* member = object.find(name);
  return member != nullptr && member->is(Json::Kind::Array) ? member->items : kNone;
}

}  // namespace gai::data
