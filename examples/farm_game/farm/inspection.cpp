#include "farm/inspection.h"

#include <cstdio>
#include <cstring>
#include <span>

#include <nlohmann/json.hpp>

namespace farm_game {
namespace {

std::string rounded(const char* format, float number) {
  char text[64];
  std::snprintf(text, sizeof text, format, static_cast<double>(number));
  return text;
}

void add_links(const gai_type& type, const void* value, std::vector<gai_cell>& links) {
  if (type.kind == GAI_CELL) links.push_back(*static_cast<const gai_cell*>(value));
  if (type.kind != GAI_LIST || type.element->kind != GAI_CELL) return;
  const auto& list = *static_cast<const gai_list*>(value);
  const auto* cells = static_cast<const gai_cell*>(list.data);
  links.insert(links.end(), cells, cells + list.length);
}

void add_property(gai::World& world, gai_cell cell, const gai_member_info& member, Inspection& inspection) {
  const gai_type& type = *member.type;
  Property& property = inspection.properties.emplace_back(Property{.name = member.name});
  std::vector<std::byte> value(type.size);
  if (gai_get(world.get(), cell, member.handle, type.kind, value.data(), value.size()) != GAI_OK) {
    property.value = gai_world_error(world.get());  // a lazy val with a fault
    return;
  }
  add_links(type, value.data(), inspection.links);
  if (type.kind != GAI_FLOAT) {
    property.value = world.format({&type, value.data()});
    return;
  }
  float number = 0;
  std::memcpy(&number, value.data(), sizeof number);
  if (std::strcmp(type.name, "percent") == 0) property.percent = number;
  property.value = rounded(property.percent ? "%.0f%%" : "%.2f", number);
}

// The API puts code in backticks, which a player has no use for.
std::string reason_of(const nlohmann::json& verdict) {
  std::string reason = verdict.value("reason", "");
  std::erase(reason, '`');
  return reason;
}

void add_offers(const nlohmann::json& offers, Inspection& inspection) {
  for (const nlohmann::json& offer : offers) {
    inspection.offers.push_back({offer.value("name", "") + " " + offer.value("object", ""), reason_of(offer),
                                 offer.value("verdict", "") == "open"});
  }
}

void add_reasons(const nlohmann::json& why, Inspection& inspection) {
  if (const nlohmann::json& option = why.at("pursuing"); !option.is_null()) {
    inspection.doing.push_back(option.value("title", ""));
    if (option.contains("offer")) inspection.doing.back() += ": " + option.value("offer", "");
  }
  for (const nlohmann::json& action : why.at("actions")) inspection.doing.push_back(action.value("name", ""));
  for (const nlohmann::json& option : why.at("options")) {
    inspection.options.push_back({option.value("name", ""), reason_of(option.at("combinations").at(0)),
                                  option.value("verdict", "") == "chosen"});
    if (option.contains("offers")) add_offers(option.at("offers"), inspection);
  }
}

}  // namespace

Inspection inspect(gai::World& world, gai_cell cell) {
  Inspection inspection{.name = world.format(cell)};
  const gai_cell_type_info& type = *gai_cell_type_of(world.get(), cell);
  for (const gai_member_info& member : std::span(type.members, type.member_count)) {
    // The map shows where it is, and a struct is too long for a line.
    if (member.type->kind == GAI_VEC2 || member.type->kind == GAI_STRUCT) continue;
    add_property(world, cell, member, inspection);
  }
  add_reasons(nlohmann::json::parse(world.explain(cell, GAI_FORMAT_JSON)), inspection);
  return inspection;
}

}  // namespace farm_game
