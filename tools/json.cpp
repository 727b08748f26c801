#include "tools/json.h"

#include <span>

namespace gai::tools {
namespace {

void append_json(std::string& text, const Json& value, int spread_levels, size_t indent) {
  if (value.is_binary()) {
    text.append(value.get_binary().begin(), value.get_binary().end());
    return;
  }
  if (!value.is_structured() || value.empty()) {
    text += value.dump(-1, ' ', false, Json::error_handler_t::replace);
    return;
  }
  const bool is_spread = spread_levels > 0;
  text += value.is_object() ? '{' : '[';
  for (auto item = value.begin(); item != value.end(); ++item) {
    if (item != value.begin()) text += is_spread ? "," : ", ";
    if (is_spread) text.append("\n").append(indent + 2, ' ');
    if (value.is_object()) text += json_text(item.key()) + ": ";
    append_json(text, *item, spread_levels - 1, indent + 2);
  }
  if (is_spread) text.append("\n").append(indent, ' ');
  text += value.is_object() ? '}' : ']';
}

Json located(const gai_location& location, const char* message) {
  return {{"file", location.file},   {"line", location.line}, {"column", location.column},
          {"begin", location.begin}, {"end", location.end},   {"message", message}};
}

const char* name_of(gai_change_kind kind) {
  switch (kind) {
    case GAI_CHANGE_ADDED: return "added";
    case GAI_CHANGE_RENAMED: return "renamed";
    case GAI_CHANGE_CONVERTED: return "converted";
    case GAI_CHANGE_DROPPED: return "dropped";
    case GAI_CHANGE_RETUNED: return "retuned";
  }
  return "";
}

}  // namespace

// JSON has no binary values of its own, so the library's type for them is free to carry the text.
Json verbatim(std::string_view text) { return Json::binary({text.begin(), text.end()}); }

std::string json_text(const Json& value, int spread_levels) {
  std::string text;
  append_json(text, value, spread_levels, 0);
  return text;
}

Json json_of(const gai_diagnostic& diagnostic) {
  Json json = located(diagnostic.location, diagnostic.message);
  json["severity"] = diagnostic.severity == GAI_SEVERITY_ERROR ? "error" : "warning";
  json["name"] = diagnostic.name;
  json["labels"] = Json::array();
  for (const gai_label& label : std::span(diagnostic.labels, diagnostic.label_count))
    json["labels"].push_back(located(label.location, label.text));
  json["hints"] = Json::array();
  for (const char* hint : std::span(diagnostic.hints, diagnostic.hint_count)) json["hints"].push_back(hint);
  return json;
}

Json json_of(const gai_fault& fault) {
  Json json = located(fault.location, fault.message);
  json["cell"] = fault.cell.id != 0 ? Json(fault.cell_name) : Json();
  json["iteration"] = fault.iteration;
  return json;
}

Json json_of(const gai_change& change) {
  return {{"kind", name_of(change.kind)}, {"name", change.name}, {"message", change.message}};
}

}  // namespace gai::tools
