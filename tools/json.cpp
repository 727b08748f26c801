#include "tools/json.h"

#include <span>

#include <nlohmann/json.hpp>

namespace gai::tools {
namespace {

std::string bracketed(char open, const std::vector<std::string>& items, char close, int depth) {
  const bool is_spread = depth != kOneLine && !items.empty();
  const std::string margin = is_spread ? "\n" + std::string(static_cast<size_t>(depth) * 2, ' ') : "";
  const std::string separator = is_spread ? "," + margin + "  " : ", ";
  std::string text = open + (is_spread ? margin + "  " : "");
  for (const std::string& item : items) {
    if (&item != items.data()) text += separator;
    text += item;
  }
  return text + margin + close;
}

JsonFields located(const gai_location& location, const char* message) {
  return {{"file", json_string(location.file)},        {"line", std::to_string(location.line)},
          {"column", std::to_string(location.column)}, {"begin", std::to_string(location.begin)},
          {"end", std::to_string(location.end)},       {"message", json_string(message)}};
}

}  // namespace

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_array(const std::vector<std::string>& items, int depth) {
  return bracketed('[', items, ']', depth);
}

std::string json_object(const JsonFields& fields, int depth) {
  std::vector<std::string> items;
  items.reserve(fields.size());
  for (const auto& [name, value] : fields) items.push_back(json_string(name) + ": " + value);
  return bracketed('{', items, '}', depth);
}

std::string json_of(const gai_diagnostic& diagnostic) {
  std::vector<std::string> labels;
  for (const gai_label& label : std::span(diagnostic.labels, diagnostic.label_count)) {
    labels.push_back(json_object(located(label.location, label.text)));
  }
  std::vector<std::string> hints;
  for (const char* hint : std::span(diagnostic.hints, diagnostic.hint_count))
    hints.push_back(json_string(hint));

  JsonFields fields = located(diagnostic.location, diagnostic.message);
  fields.emplace_back("severity",
                      json_string(diagnostic.severity == GAI_SEVERITY_ERROR ? "error" : "warning"));
  fields.emplace_back("name", json_string(diagnostic.name));
  fields.emplace_back("labels", json_array(labels));
  fields.emplace_back("hints", json_array(hints));
  return json_object(fields);
}

std::string json_of(const gai_fault& fault) {
  JsonFields fields = located(fault.location, fault.message);
  fields.emplace_back("cell", fault.cell.id != 0 ? json_string(fault.cell_name) : "null");
  fields.emplace_back("iteration", std::to_string(fault.iteration));
  return json_object(fields);
}

}  // namespace gai::tools
