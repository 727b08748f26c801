#include "tools/explore/running_steps.h"

#include <nlohmann/json.hpp>

namespace gai::tools::explore {
namespace {

RunningStep step_of(const nlohmann::json& step) {
  const auto kind = step.at("kind").get<std::string>();
  const auto title = step.at("title").get<std::string>();
  if (kind == "wait_until" || kind == "wait_on") return {RunningStep::Kind::Wait, title, 0};
  if (kind != "action" || step.at("remaining").get<float>() > 0)
    return {RunningStep::Kind::Passing, title, 0};
  return {RunningStep::Kind::Action, title.substr(0, title.find('(')), step.at("elapsed").get<float>()};
}

// Each step is followed by those within it.
std::vector<RunningStep> innermost_of(const nlohmann::json& channel) {
  const nlohmann::json& steps = channel.at("steps");
  std::vector<RunningStep> innermost;
  for (size_t i = 0; i < steps.size(); ++i) {
    const bool has_inner =
        i + 1 < steps.size() && steps[i + 1].at("depth").get<int>() > steps[i].at("depth").get<int>();
    if (!has_inner && steps[i].at("phase").get<std::string>() != "ended")
      innermost.push_back(step_of(steps[i]));
  }
  return innermost;
}

}  // namespace

std::vector<std::vector<RunningStep>> innermost_steps(World& world, gai_cell cell) {
  const nlohmann::json explanation = nlohmann::json::parse(world.explain(cell, GAI_FORMAT_JSON));
  if (!explanation.contains("channels")) return {innermost_of(explanation)};
  std::vector<std::vector<RunningStep>> channels;
  for (const nlohmann::json& channel : explanation.at("channels")) channels.push_back(innermost_of(channel));
  return channels;
}

}  // namespace gai::tools::explore
